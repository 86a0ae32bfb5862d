"""Gives a fetcher its `Request`, and asks the plugins about each URL and reply on the way."""

from __future__ import annotations

import contextlib
from collections.abc import AsyncIterator, Callable, Mapping
from contextvars import ContextVar
from typing import Any

import attrs

from pagewell.chain.admission import Admission
from pagewell.chain.call import Call, call_hook
from pagewell.errors import BlockedUrlError, FetchError, HttpStatusError
from pagewell.net.connections import Connections
from pagewell.net.reply import Reply
from pagewell.net.session import Session
from pagewell.page import Page
from pagewell.plugins.attempts import expect
from pagewell.request import Request
from pagewell.toolkit.media import HTML_TYPES, MARKDOWN_TYPE, covers, media_type_of
from pagewell.toolkit.secrets import mask_parameters
from pagewell.toolkit.urls import same_origin

#: Each validator's key in a result's metadata, its header in a reply, and in a request.
VALIDATORS = (
    ("etag", "etag", "if-none-match"),
    ("last_modified", "last-modified", "if-modified-since"),
)
#: The page whose parts this task fetches. Going to one on its origin is no redirect.
_parts_of: ContextVar[str | None] = ContextVar("parts_of", default=None)


@attrs.define
class Requests:
    """The requests of one call. Without a login each has its own cookies, as two may overlap."""

    call: Call
    checked_urls: set[str] = attrs.Factory(set)

    @contextlib.asynccontextmanager
    async def open(
        self,
        url: str,
        hosts: list[str],
        stored: Mapping[str, Any] = {},
        *,
        needs_html: bool = False,
        any_type: bool = False,
    ) -> AsyncIterator[Request]:
        """`hosts` collects those contacted. `stored` is the metadata of a result to revalidate."""
        call, config = self.call, self.call.registry.config
        connections = Connections(config.network, call.policy, call.proxy, call.transport, hosts)
        admission = Admission(call.registry, call.options.strategy, call.attempts)
        readable = (*HTML_TYPES, "*/*") if any_type else admission.readable_types
        checks = _Checks(call, admission, self.checked_urls, stored)
        fetchers = call.registry.implementing("fetch")
        agents = (getattr(plugin.instance, "user_agent", None) for plugin in fetchers)
        agent = call.headers.get("user-agent") or next(filter(None, agents), None)
        jar = call.cookies
        checks.request = Request(
            user_agent=agent,
            url=url,
            options=call.options,
            headers=call.headers if same_origin(call.url, url) else {},
            deadline=call.started + call.timeout,
            media_types=tuple(t for t in readable if not (needs_html and t == MARKDOWN_TYPE)),
            limits=call.limits,
            network=config.network,
            policy=call.policy,
            cookies=jar,
            session=Session(connections, call.limits, call.url, call.headers, call.on_pause, jar),
            checks=checks,
        )
        yield checks.request

    async def with_parts(self, page: Page, request: Request) -> Page:
        _parts_of.set(page.url)
        for plugin in self.call.registry.implementing("fetch_parts"):
            with self.call.attempts.step(plugin.name, "fetch_parts", quiet=True):
                answer = await call_hook(plugin, "fetch_parts", page=page, request=request)
                page = expect(answer, Page) or page
        return page


def status_error(call: Call, reply: Reply) -> FetchError:
    plugins = call.registry.implementing("explain_status")
    error = call.attempts.first_answer(plugins, "explain_status", HttpStatusError, reply=reply)
    return error or reply.as_error()


@attrs.define
class _Checks:
    call: Call
    admission: Admission
    checked_urls: set[str]
    stored: Mapping[str, Any]
    request: Request = attrs.field(init=False)

    async def check_url(self, url: str) -> None:
        """A check that cannot be made refuses the URL, which it might have forbidden."""
        if url in self.checked_urls:
            return
        is_part = (home := _parts_of.get()) and same_origin(home, url)
        if self.call.check_redirect and url != self.call.url and not is_part:
            self.call.check_redirect(url)
        for info in self.call.registry.infos:
            if info.state == "broken" and "check_url" in info.hooks:
                raise _unchecked(f"the plugin {info.name!r} is broken ({info.reason})")
        for plugin in self.call.registry.implementing("check_url"):
            with self.call.attempts.step(plugin.name, "check_url", quiet=True) as step:
                await call_hook(plugin, "check_url", url=url, request=self.request)
            if step.error:
                raise _unchecked(step.error.cause) from step.error.__cause__
        self.checked_urls.add(url)

    def conditions(self, url: str) -> Mapping[str, str]:
        stored = self.stored if self.stored.get("final_url") == mask_parameters(url) else {}
        return {header: stored[key] for key, _, header in VALIDATORS if stored.get(key)}

    def head_check(self, url: str, headers: Mapping[str, str]) -> Callable[[bytes], None] | None:
        label = media_type_of(headers.get("content-type", ""))
        if not label or covers(self.request.media_types, label):
            return None

        def check(head: bytes) -> None:
            self.admission.true_type(head, url, dict(headers))

        return check

    def status_error(self, reply: Reply) -> FetchError:
        return status_error(self.call, reply)

    async def find_redirect(self, page: Page) -> str | None:
        for plugin in self.call.registry.implementing("find_redirect"):
            with self.call.attempts.step(plugin.name, "find_redirect", quiet=True):
                if target := expect(await call_hook(plugin, "find_redirect", page=page), str):
                    return target
        return None


def _unchecked(cause: str) -> BlockedUrlError:
    return BlockedUrlError(f"the URL is refused because it could not be checked: {cause}")
