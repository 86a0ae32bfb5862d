"""Tries each fetcher in turn, within one deadline, until a page reads well."""

from __future__ import annotations

import asyncio
import functools
import time

import attrs

from pagewell.chain.admission import check_type, readable_types
from pagewell.chain.attempts import Step, expect
from pagewell.chain.call import Call, call_hook
from pagewell.chain.extracting import read_page
from pagewell.chain.ranking import Candidate, better
from pagewell.errors import (
    ConfigError,
    DeadlineError,
    FetchError,
    NoContentError,
    PluginError,
)
from pagewell.net.connections import Connections
from pagewell.net.reply import status_error
from pagewell.net.session import Session
from pagewell.page import Page
from pagewell.plugins import Plugin
from pagewell.request import Request
from pagewell.runtime import in_extraction_thread
from pagewell.toolkit.media import MARKDOWN_TYPE
from pagewell.toolkit.urls import host_of, without_credentials
from pagewell.values import Route

# What a fetcher may take of the remaining time while others wait behind it.
_SHARE_OF_TIME = 0.6


class Fetching:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._route = self._find_route()
        self.fetchers = self._fetchers_in_order()
        self._checked_urls: set[str] = set()
        self._best: Candidate | None = None
        self._failures: list[tuple[str, FetchError]] = []

    async def run(self) -> Candidate:
        """Return the first good result, or else the best poor one."""
        call = self._call
        config = call.registry.config
        connections = Connections(config.network, call.policy, call.proxy, call.transport)
        session = Session(connections, config.limits, call.url, call.headers, call.on_pause)
        request = self._request(session)
        try:
            async with asyncio.timeout(call.remaining):
                await self._walk(request, connections)
        except FetchError:
            # A page in hand outweighs a later fetcher's claim that it cannot be had.
            if self._best is None:
                raise
        except TimeoutError:
            self._failures.append(("", call.out_of_time()))
        finally:
            await connections.aclose()
        if self._best is None:
            raise self._failure()
        return self._with_escalations(self._best)

    def _with_escalations(self, best: Candidate) -> Candidate:
        """A poor result's reason may suggest a browser, so it must say if one has had its turn."""
        if best.reason is None:
            return best
        others = {fetcher.name for fetcher in self.fetchers if not fetcher.direct}
        tried = [
            f"{step['plugin']} ({step['reason'] or 'no better'})"
            for step in self._call.attempts.steps
            if step["hook"] == "fetch"
            and step["plugin"] in others
            and step["outcome"] != "declined"
        ]
        if not tried:
            return best
        return attrs.evolve(best, reason=f"{best.reason}. Already tried: {', '.join(tried)}")

    async def _walk(self, request: Request, connections: Connections) -> None:
        strategy = self._call.options.strategy
        for fetcher in self.fetchers:
            alone = fetcher is self.fetchers[-1] or strategy != "auto"
            seconds = self._call.remaining * (1 if alone else _SHARE_OF_TIME)
            staged = attrs.evolve(request, deadline=time.monotonic() + seconds)
            failures = len(self._failures)
            if page := await self._fetch(fetcher, staged, connections):
                await self._read(fetcher, page)
            if self._best and self._best.reason is None:
                return
            if strategy != "auto" and (page or len(self._failures) > failures):
                return

    async def _fetch(
        self, fetcher: Plugin, request: Request, connections: Connections
    ) -> Page | None:
        with self._call.attempts.step(fetcher.name, "fetch") as step:
            step.hosts = connections.hosts = []
            allowed = request.remaining
            try:
                async with asyncio.timeout(allowed) as clock:
                    page = await self._fetch_if_permitted(fetcher, request)
            except TimeoutError:
                if clock.expired():
                    message = f"timed out after {allowed:.1f} s; a longer timeout may help"
                    raise DeadlineError(message) from None
                raise
            if page is None:
                return None
            if page.status_code and page.status_code >= 400:
                raise status_error(page.status_code, page.headers)
            step.outcome = "ok"
            return page
        assert step.error
        self._failures.append((fetcher.name, step.error))
        return None

    async def _fetch_if_permitted(self, fetcher: Plugin, request: Request) -> Page | None:
        # A direct fetcher is vetted as it connects. Any other must never see a refused URL.
        if not fetcher.direct:
            await request.vet(host_of(request.url))
        await request.check_url(request.url)
        return expect(await call_hook(fetcher, "fetch", request=request), Page)

    async def _read(self, fetcher: Plugin, page: Page) -> None:
        call = self._call
        url = without_credentials(page.url or call.url)
        page = attrs.evolve(page, url=url, limits=call.registry.config.limits)
        work = functools.partial(read_page, call.registry, page, call.options)
        if call.executor:
            reading = await asyncio.wrap_future(call.executor.submit(work))
        else:
            reading = await in_extraction_thread(work)
        call.attempts.steps += reading.attempts
        if isinstance(outcome := reading.outcome, FetchError):
            if outcome.ends_chain:
                raise outcome
            self._failures.append((fetcher.name, outcome))
            return
        named = outcome if fetcher.direct else attrs.evolve(outcome, strategy=fetcher.name)
        self._best = better(self._best, named)

    def _find_route(self) -> Route:
        call = self._call
        for plugin in call.registry.implementing("route"):
            with call.attempts.step(plugin.name, "route", quiet=True):
                if route := expect(plugin.call("route", url=call.url, options=call.options), Route):
                    return route
        return Route()

    def _fetchers_in_order(self) -> list[Plugin]:
        call = self._call
        fetchers = call.registry.implementing("fetch", call.options.strategy)
        if (first := self._route.first_fetcher) and call.options.strategy == "auto":
            if named := call.registry.named(first, "fetch"):
                fetchers = list(dict.fromkeys([named, *fetchers]))
            else:
                missing = Step("failed", f"no fetcher {first!r} is available to start with")
                call.attempts.add(first, "route", missing)
        if not fetchers:
            raise ConfigError("no fetcher is enabled; `pagewell plugins` shows why")
        return fetchers

    def _request(self, session: Session) -> Request:
        call = self._call
        media_types = readable_types(call.registry, call.options.strategy)
        if self._route.needs_html:
            media_types = tuple(name for name in media_types if name != MARKDOWN_TYPE)

        async def check_url(url: str) -> None:
            if url in self._checked_urls:
                return
            for plugin in call.registry.implementing("check_url"):
                with call.attempts.step(plugin.name, "check_url", quiet=True):
                    await call_hook(plugin, "check_url", url=url, request=request)
            self._checked_urls.add(url)

        request = Request(
            url=call.url,
            options=call.options,
            headers=call.headers,
            deadline=call.started + call.timeout,
            media_types=media_types,
            robots=call.robots,
            limits=call.registry.config.limits,
            network=call.registry.config.network,
            policy=call.policy,
            session=session,
            check_url=check_url,
            check_type=functools.partial(check_type, call.registry, call.options.strategy),
        )
        return request

    def _failure(self) -> FetchError:
        """Return the error that says most about the site, mentioning the others."""
        if not self._failures:
            return NoContentError("no enabled fetcher takes this URL")
        ranked = sorted(self._failures, key=lambda failure: isinstance(failure[1], PluginError))
        (_, error), *others = ranked
        if len(self.fetchers) == 1 and isinstance(error, DeadlineError):
            return self._call.out_of_time()
        for name, other in others:
            error.message += (
                f". Also {name}: {other.message}" if name else f". Then {other.message}"
            )
        return error
