"""Tries the fetchers in order, until a page of theirs gives a good result."""

from __future__ import annotations

import asyncio
import functools
import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import attrs

from pagewell.chain.call import Call, call_hook
from pagewell.chain.extracting import extract_page
from pagewell.chain.requesting import VALIDATORS, Requests, status_error
from pagewell.chain.results import Candidate, as_json, better
from pagewell.errors import ConfigError, FetchError, NoContentError, PluginError
from pagewell.net.reply import Reply
from pagewell.net.session import NotModified
from pagewell.page import Page
from pagewell.plugins import Plugin
from pagewell.plugins.attempts import Step, expect
from pagewell.remedies import Remedy, without_fetcher_advice
from pagewell.runtime import in_extraction_thread
from pagewell.toolkit.urls import host_of, without_credentials
from pagewell.values import Route

# Once a fetcher has used this share of the time left, the next one starts beside it.
_HEAD_START = 0.6


@attrs.frozen
class _Turn:
    fetcher: Plugin
    url: str
    needs_html: bool
    any_type: bool = False


class Fetching:
    def __init__(self, call: Call, route: Route, stored: Mapping[str, Any] = {}) -> None:
        """`stored` is the metadata of a result that stands if its page has not changed."""
        self._call, self._route, self._stored = call, route, stored
        self._requests = Requests(call)
        self._waiting = self._turns_in_order()
        self._others = {turn.fetcher.name for turn in self._waiting if not turn.fetcher.direct}
        self._best: Candidate | None = None
        self._no_store = False
        self._failures: list[tuple[str, FetchError]] = []

    async def run(self) -> Candidate:
        """Return the first good result, or else the best poor one. May raise `NotModified`."""
        call = self._call
        try:
            async with asyncio.timeout(call.remaining):
                if self._route.url:  # a route must not get round a ban on the URL asked for
                    async with self._requests.open(call.url, []) as request:
                        await request.check_url(call.url)
                await self._take_turns()
        except FetchError as error:
            # A page in hand outweighs a later fetcher's claim that it cannot be had.
            if self._best is None or isinstance(error, NotModified):
                raise
        except TimeoutError:
            self._failures.append(("", call.out_of_time()))
        if self._best is None:
            raise self._failure()
        return self._with_others_tried(self._best)

    async def download(self) -> Page:
        """Return what the site sends, whatever its type, from the first direct fetcher with it."""
        try:
            async with asyncio.timeout(self._call.remaining):
                for turn in (turn for turn in self._waiting if turn.fetcher.direct):
                    fetched = await self._fetch(attrs.evolve(turn, any_type=True))
                    if isinstance(fetched, Page):
                        return fetched
                    if fetched:
                        raise fetched
        except TimeoutError:
            raise self._call.out_of_time() from None
        raise self._failure()

    def _turns_in_order(self) -> list[_Turn]:
        call = self._call
        fetchers = call.registry.implementing("fetch", call.options.strategy)
        is_open = self._route.extra and not call.registry.named(call.options.strategy, "fetch")
        if (first := self._route.first_fetcher) and (is_open or call.options.strategy == "auto"):
            call.registry.check(attrs.evolve(call.options, extra=self._route.extra))
            if named := call.registry.named(first, "fetch"):
                fetchers = list(dict.fromkeys([named, *fetchers]))
            else:
                missing = Step("failed", f"no fetcher {first!r} is available to start with")
                call.attempts.add(first, "route", missing)
        if not fetchers:
            raise ConfigError("no fetcher is enabled", Remedy("see `pagewell plugins`", "config"))
        needs_html = self._route.needs_html or call.options.list_urls
        turns = [_Turn(fetcher, call.url, needs_html) for fetcher in fetchers]
        if not self._route.url:
            return turns
        # A route's address is only a guess, so it is not passed on after a download has failed.
        last = next((n for n, fetcher in enumerate(fetchers, 1) if fetcher.direct), len(fetchers))
        return [attrs.evolve(turn, url=self._route.url) for turn in turns[:last]] + turns

    async def _take_turns(self) -> None:
        """Start each fetcher in turn. A slow one is not stopped, since the next may decline."""
        running: dict[asyncio.Task[Page | FetchError | None], _Turn] = {}
        waiting = self._waiting
        latest, next_start, head_start = None, 0.0, 1 if self._route.extra else _HEAD_START
        try:
            while waiting or running:
                if waiting and (latest not in running or time.monotonic() >= next_start):
                    turn = waiting.pop(0)
                    running[latest := asyncio.create_task(self._fetch(turn))] = turn
                    next_start = time.monotonic() + self._call.remaining * head_start
                patience = next_start - time.monotonic() if waiting else None
                await asyncio.wait(running, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
                for task in [task for task in running if task.done()]:
                    if await self._settles(running.pop(task), task.result()):
                        return
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _fetch(self, turn: _Turn) -> Page | FetchError | None:
        try:
            with self._call.attempts.step(turn.fetcher.name, "fetch") as step:
                step.hosts = []
                try:
                    page = await self._fetch_if_permitted(turn, step.hosts)
                except NotModified as unchanged:
                    step.outcome, step.reason = "ok", unchanged.message
                    return unchanged
                step.outcome = "ok" if page else "declined"
                step.reason = page.known.get("incomplete") if page else None
                return page
        except FetchError as error:
            return error
        return step.error

    async def _fetch_if_permitted(self, turn: _Turn, hosts: list[str]) -> Page | None:
        fetcher = turn.fetcher
        stored = self._stored if fetcher.direct else {}
        wanted = {"needs_html": turn.needs_html, "any_type": turn.any_type}
        async with self._requests.open(turn.url, hosts, stored, **wanted) as request:
            # A direct fetcher is vetted as it connects. Any other must never see a refused URL.
            if not fetcher.direct:
                await request.vet(host_of(turn.url))
            await request.check_url(turn.url)
            page = expect(await call_hook(fetcher, "fetch", request=request), Page)
            if page and not turn.any_type and (page.status_code or 0) < 400:
                page = await self._requests.with_parts(page, request)
        if page and page.status_code and page.status_code >= 400:
            raise status_error(self._call, Reply(turn.url, page.status_code, page.headers))
        return request.cookies.hide_in(page) if page and request.cookies else page

    async def _settles(self, turn: _Turn, fetched: Page | FetchError | None) -> bool:
        """Extract what a fetcher brought, and say whether the call is done."""
        if fetched is None:
            return False
        outcome = await self._extract(turn, fetched) if isinstance(fetched, Page) else fetched
        is_asked = turn.url == self._call.url
        if isinstance(outcome, Candidate):
            self._best = better(self._best, outcome)
            # A fetcher says "incomplete" of a page of which no other would find more.
            if outcome.reason in (None, outcome.metadata.get("incomplete")):
                self._others.clear()
                return True
        if self._html_may_be_better(turn, fetched):
            self._waiting.insert(0, attrs.evolve(turn, needs_html=True))
            return False
        if isinstance(outcome, NotModified):
            raise outcome
        if is_asked and isinstance(outcome, FetchError):
            if outcome.ends_chain:
                raise outcome
            self._failures.append((turn.fetcher.name, outcome))
        return is_asked and self._call.options.strategy != "auto"

    def _html_may_be_better(self, turn: _Turn, fetched: Page | FetchError) -> bool:
        """Whether a poor or empty page is Markdown that the server made because we asked for it."""
        call = self._call
        could_choose = turn.fetcher.direct and not turn.needs_html and "accept" not in call.headers
        is_markdown = isinstance(fetched, Page) and fetched.media_type.endswith("markdown")
        return could_choose and is_markdown and call.options.strategy in ("auto", turn.fetcher.name)

    async def _extract(self, turn: _Turn, page: Page) -> Candidate | FetchError:
        call, direct = self._call, turn.fetcher.direct
        # A rendered page's validators are those of its shell, and say nothing of its content.
        validators = page.headers if direct else {}
        facts: dict[str, Any] = {key: validators.get(name) for key, name, _ in VALIDATORS}
        facts["fetched_at"] = now()
        directives = re.split(r"[\s,;]+", page.headers.get("cache-control", "").lower())
        # A service does not pass the site's headers on, so an earlier fetcher's reply counts too.
        self._no_store = self._no_store or "no-store" in directives
        if self._no_store:
            facts["no_store"] = True
        url = without_credentials(page.url or turn.url)
        lacked = next((name for name in self._route.extra if name != turn.fetcher.name), None)
        doubt = lacked and f"the page was fetched without the steps that are set for {lacked}"
        page = attrs.evolve(page, url=url, limits=call.limits, doubt=page.doubt or doubt)
        work = functools.partial(extract_page, call.registry, page, call.options)
        if call.executor:
            extracted = await asyncio.wrap_future(call.executor.submit(work))
        else:
            extracted = await in_extraction_thread(work)
        call.attempts.steps += extracted.attempts
        if isinstance(outcome := extracted.outcome, FetchError):
            return outcome
        strategy = outcome.strategy if direct else turn.fetcher.name
        return attrs.evolve(outcome, strategy=strategy, metadata=outcome.metadata | as_json(facts))

    def _with_others_tried(self, best: Candidate) -> Candidate:
        """Add to a poor result's reason what the other fetchers did, and advise none of them."""
        if best.reason is None or not (tried := self._others_tried(best.reason)):
            return best
        attempts, errors = self._call.attempts, dict(self._failures)
        outcomes = (
            f"{name} ({errors[name].cause if name in errors else why})" for name, why in tried
        )
        remedies = [
            remedy for name, _ in tried if name in errors for remedy in errors[name].remedies
        ]
        return attrs.evolve(
            best,
            reason=attempts.clean(f"{best.reason}. Already tried: {', '.join(outcomes)}"),
            remedies=attempts.clean_remedies(without_fetcher_advice([*best.remedies, *remedies])),
        )

    def _others_tried(self, said: str = "") -> list[tuple[str, str]]:
        """Return each fetcher that is not direct and has had a turn, with what came of it."""
        return [
            (step["plugin"], "no better" if (why := step["reason"] or "") in said else why)
            for step in self._call.attempts.steps
            if step["hook"] == "fetch"
            and step["plugin"] in self._others
            and step["outcome"] != "declined"
        ]

    def _failure(self) -> FetchError:
        """Return the error that says most about the site, mentioning the others."""
        if not self._failures:
            return NoContentError("no enabled fetcher takes this URL")
        ranked = sorted(self._failures, key=lambda failure: isinstance(failure[1], PluginError))
        (_, error), *others = ranked
        for name, other in others:
            error.cause += f". Also {name}: {other.cause}" if name else f". Then {other.cause}"
            error.remedies = error.remedies + other.remedies
        if self._others_tried():
            error.fetcher_advice = None
        return error


async def download(call: Call) -> Page:
    return await Fetching(call, Route()).download()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
