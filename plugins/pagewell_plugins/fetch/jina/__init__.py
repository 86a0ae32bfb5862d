"""Has Jina Reader, a third party, fetch and convert the page."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import itertools
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar
from urllib.parse import urlsplit

import attrs

from pagewell import (
    NetworkError,
    Page,
    PluginError,
    Remedy,
    Reply,
    Request,
    hookimpl,
    redact,
    setting,
)
from pagewell.toolkit.services import check_final_url
from pagewell_plugins.fetch.jina.privacy import check_may_be_sent
from pagewell_plugins.fetch.jina.replies import error_message, is_poor, read_page

_FIRST_ENGINE = "browser"
_SECOND_ENGINE = "cf-browser-rendering"
# Without a key, the first engine is refused for HTML, and the choice is left to Jina.
_KEYLESS_HTML_ENGINE = "auto"
# By status: how long a key that is rejected, spent or rate-limited goes unused.
_COOLDOWN_SECONDS = {401: 3600.0, 402: 3600.0, 429: 60.0}
_NAVIGATION_FAILED = 422
# From 20 s up, Jina waits for the network to fall idle, which many pages never do.
_LONGEST_RENDER = 15
_SECONDS_TO_REPLY = 5.0
_SECONDS_TO_EXTRACT = 2.0
# The most of the time left that is kept back for either.
_RESERVED_SHARE = 0.4

_use_counter = itertools.count(1)


@attrs.frozen(kw_only=True)
class Jina:
    """Fetches through Jina Reader, which is told the URL."""

    #: Several, in a list or between commas, are used in turn.
    api_keys: str | Sequence[str] | None = setting(
        env="JINA_API_KEY", argument="api_keys", secret=True
    )
    #: Join the automatic chain without a key, and carry on without one while no key is usable.
    anonymous: bool = False
    endpoint: str = attrs.field(default="https://r.jina.ai/", repr=lambda url: repr(redact(url)))

    priority: ClassVar[int] = 900

    def __attrs_post_init__(self) -> None:
        url = urlsplit(self.endpoint)
        if url.scheme not in ("http", "https") or not url.hostname:
            raise ValueError("endpoint must be an http or https URL")

    @property
    def on_request(self) -> str | None:
        if self._secrets or self.anonymous:
            return None
        return (
            "it sends URLs to a third party; to put it in the automatic chain, set JINA_API_KEY, "
            "or anonymous = true under [plugins.jina]"
        )

    @property
    def _secrets(self) -> list[str]:
        given = [self.api_keys] if isinstance(self.api_keys, str) else self.api_keys or ()
        parts = (part.strip() for entry in given for part in entry.split(","))
        return list(dict.fromkeys(filter(None, parts)))

    @hookimpl
    async def fetch(self, request: Request) -> Page:
        await check_may_be_sent(request)
        keys = [key_for(self.endpoint, secret) for secret in self._secrets]
        keyless = [key_for(self.endpoint, "")] if self.anonymous or not keys else []

        reply = await self._post_with_any_key(request, _FIRST_ENGINE, keys + keyless)
        if reply.status_code not in (200, _NAVIGATION_FAILED):
            raise PluginError(error_message(reply))
        page = read_page(reply, request.url) if reply.status_code == 200 else None
        # The second engine reports no status, so it would pass an error page off as content.
        if page is None or (is_poor(page) and (page.status_code or 0) < 400):
            page = await self._try_second_engine(request, keys) or page
        if page is None:
            raise PluginError(error_message(reply))
        await check_final_url(request, page.url or request.url)
        return page

    async def _try_second_engine(self, request: Request, keys: list[Key]) -> Page | None:
        """Return a good page or nothing, in time for the first one to be used."""
        working = [key for key in keys if not key.cooldown_left(_FIRST_ENGINE)]
        with contextlib.suppress(PluginError, TimeoutError):
            async with asyncio.timeout(_time_left(request, keeping=_SECONDS_TO_EXTRACT)):
                page = read_page(
                    await self._post_with_any_key(request, _SECOND_ENGINE, working), request.url
                )
            return None if is_poor(page) else page
        return None

    async def _post_with_any_key(self, request: Request, engine: str, keys: list[Key]) -> Reply:
        refusal = None
        keyless_engine = engine if _takes_markdown(request) else _KEYLESS_HTML_ENGINE
        engines = {key: engine if key.secret else keyless_engine for key in keys}
        for key in _usable_keys(engines):
            reply = await self._post(request, engines[key], key)
            if reply.status_code not in _COOLDOWN_SECONDS:
                return reply
            seconds = reply.retry_after or _COOLDOWN_SECONDS[reply.status_code]
            key.start_cooldown(engines[key], seconds)
            refusal = error_message(reply)
        wait = min((key.cooldown_left(engines[key]) for key in keys), default=0)
        cause = refusal or "Jina Reader turned the last request down"
        if self._secrets:
            raise PluginError(f"{cause}, and every key is resting for {wait:.0f} s")
        raise PluginError(cause, Remedy(f"set JINA_API_KEY, or wait for {wait:.0f} s", "config"))

    async def _post(self, request: Request, engine: str, key: Key) -> Reply:
        seconds = _time_left(request, keeping=_SECONDS_TO_REPLY)
        headers = {
            "accept": "application/json",
            "x-engine": engine,
            "x-timeout": str(max(1, min(int(seconds), _LONGEST_RENDER))),
            "x-base": "final",
            # Its snapshots are shared between engines, and between URLs that differ in case.
            "x-no-cache": "true",
            "dnt": "1",
        }
        if _takes_markdown(request):
            headers["x-remove-selector"] = "nav, footer, aside"
        else:
            headers["x-return-format"] = "html"
        if key.secret:
            headers["authorization"] = f"Bearer {key.secret}"
        try:
            return await request.call_service(
                "POST", self.endpoint, headers=headers, json={"url": request.url}
            )
        except NetworkError as error:
            raise PluginError(
                f"Jina Reader is out of reach: {error.cause}", *error.remedies
            ) from None


def _takes_markdown(request: Request) -> bool:
    return "text/markdown" in request.media_types and request.options.selector is None


def _time_left(request: Request, keeping: float) -> float:
    return request.remaining - min(keeping, request.remaining * _RESERVED_SHARE)


@attrs.define(eq=False)
class Key:
    """An API key, and its state in this process: many programs make a `Fetch` for each call."""

    #: Empty for anonymous use.
    secret: str = attrs.field(repr=False)
    last_use: int = 0
    #: By engine: one can be rate-limited, or beyond a key's tier, while the other works.
    _cooldown_until: dict[str, float] = attrs.Factory(dict)

    def start_cooldown(self, engine: str, seconds: float) -> None:
        self._cooldown_until[engine] = time.monotonic() + seconds

    def cooldown_left(self, engine: str) -> float:
        return max(0.0, self._cooldown_until.get(engine, 0) - time.monotonic())


@functools.lru_cache(maxsize=1024)
def key_for(endpoint: str, secret: str) -> Key:
    return Key(secret)


def _usable_keys(engines: Mapping[Key, str]) -> Iterator[Key]:
    """Yield each key that is not cooling down: the longest unused first, anonymous use last."""
    for key in sorted(engines, key=lambda key: (not key.secret, key.last_use)):
        if not key.cooldown_left(engines[key]):
            key.last_use = next(_use_counter)
            yield key
