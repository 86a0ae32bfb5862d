"""Answers from the result stores where it can, and lets identical calls share one fetch."""

from __future__ import annotations

import asyncio
import copy
import functools

import attrs

from pagewell.chain.call import Call, call_hook
from pagewell.chain.fetching import Fetching, now
from pagewell.chain.results import checked, finish, stamp
from pagewell.errors import DeadlineError, FetchError
from pagewell.net.session import NotModified
from pagewell.plugins.attempts import expect
from pagewell.plugins.fingerprint import digest
from pagewell.toolkit.threads import in_thread
from pagewell.toolkit.urls import join_url, page_address, without_credentials
from pagewell.values import FetchResult, Route, Stale

# What a slow store may take of the remaining time.
_SHARE_OF_TIME = 0.25
# A result that is in hand at the deadline still gets this long to be edited, and to be stored.
_GRACE_SECONDS = 0.2

# Fetches under way. Each ends in a result or an error to share, or in None if its caller gave up.
_under_way: dict[tuple[object, ...], asyncio.Future[FetchResult | FetchError | None]] = {}


async def answer(call: Call) -> FetchResult:
    route = _find_route(call)
    has_stores = any(map(call.registry.implementing, ("lookup_result", "store_result")))
    if call.earlier is not None or not has_stores:
        result = await _fetch(call, route, _callers_own(call))
        return stamp({**result, "url": call.asked_url}, call.attempts, call.started)
    shape = (call.options, call.headers, call.proxy, route, call.registry.fingerprint)
    key = digest(page_address(call.url), *shape, call.cookies and call.cookies.digest)
    stored = None if call.fresh else await _look_up(call, key)
    if stored and not isinstance(stored, Stale):
        return _own_copy(call, stored, cached=True)
    # The loop is part of the slot, because a forked child inherits this table but not the fetches.
    # A fresh call has a slot of its own, since a fetch under way may have an older page.
    slot = (asyncio.get_running_loop(), call.registry, call.url, key, call.fresh and call)
    while slot in _under_way:
        if shared := await _share(call, _under_way[slot]):
            return shared

    _under_way[slot] = done = asyncio.get_running_loop().create_future()
    outcome: FetchResult | FetchError | None = None
    try:
        outcome = result = stamp(await _fetch(call, route, stored), call.attempts, call.started)
        if result["quality"] == "high" and not result["metadata"].get("no_store"):
            await _store(call, key, result)
        return _own_copy(call, result, cached=result["cached"])
    except FetchError as error:
        outcome = None if isinstance(error, DeadlineError) else error
        raise
    finally:
        del _under_way[slot]
        done.set_result(outcome)


def _find_route(call: Call) -> Route:
    for plugin in call.registry.implementing("route"):
        with call.attempts.step(plugin.name, "route", quiet=True) as step:
            if route := expect(plugin.call("route", url=call.url, options=call.options), Route):
                try:
                    url = join_url(call.url, route.url) if route.url else call.url
                except FetchError as error:
                    raise ValueError(f"the route's URL is refused: {error.cause}") from None
                if url != call.url:
                    step.outcome, step.reason = "ok", f"try {url} first"
                return attrs.evolve(route, url=None if url == call.url else url)
    return Route()


async def _fetch(call: Call, route: Route, stale: Stale | None) -> FetchResult:
    recipe = _recipe(call)
    try:
        best = await Fetching(call, route, stale.result["metadata"] if stale else {}).run()
    except NotModified:
        assert stale
        stale.result["cached"], stale.result["metadata"]["fetched_at"] = True, now()
        return stale.result
    if call.cookies and best.reason:
        fault = call.cookies.explain(FetchError(best.reason, *best.remedies), call.url)
        best = attrs.evolve(best, reason=fault.cause, remedies=fault.remedies)
    best.metadata["recipe"] = recipe
    work = functools.partial(
        finish, best, call.asked_url, call.registry, call.options, call.attempts
    )
    if not best.origin:
        return work()
    try:
        return await asyncio.wait_for(in_thread(work), max(call.remaining, _GRACE_SECONDS))
    except TimeoutError:
        raise call.out_of_time() from None


async def _look_up(call: Call, key: str) -> FetchResult | Stale | None:
    url = without_credentials(call.url)
    for store in call.registry.implementing("lookup_result"):
        with call.attempts.step(store.name, "lookup_result") as step:
            async with asyncio.timeout(call.remaining * _SHARE_OF_TIME):
                found = await call_hook(store, "lookup_result", key=key, url=url)
            if found is None:
                continue
            if result := _usable(call, found.result if isinstance(found, Stale) else found):
                step.outcome = "ok"
                return Stale(result) if isinstance(found, Stale) else result
    return None


def _callers_own(call: Call) -> Stale | None:
    if call.earlier and not call.fresh:
        with call.attempts.step("earlier", "lookup_result") as step:
            result = _usable(call, call.earlier)
            if result and result["metadata"].get("recipe") == _recipe(call):
                step.outcome = "ok"
                return Stale(result)
    return None


def _recipe(call: Call) -> str:
    """Return a digest of what shapes this call's result, apart from the page itself."""
    extra = {k: v for k, v in call.options.extra.items() if not call.registry.named(k, "fetch")}
    options = attrs.evolve(call.options, robots=None, extra=extra)
    accepted = [call.headers.get(name) for name in ("accept", "accept-language")]
    accepted += ["with a login"] if call.cookies else []
    return digest(options, accepted, call.registry.recipe, hiding=call.registry.secrets)[:12]


def _usable(call: Call, stored: object) -> FetchResult | None:
    result = checked(stored)
    # A fetcher that names the result may run scripts, and those can read any fragment.
    is_rendered = call.registry.named(result["strategy"], "fetch")
    return None if is_rendered and result.get("url") != without_credentials(call.url) else result


async def _store(call: Call, key: str, result: FetchResult) -> None:
    url = without_credentials(call.url)
    for store in call.registry.implementing("store_result"):
        with call.attempts.step(store.name, "store_result", quiet=True):
            kept = copy.deepcopy({**result, "url": url, "cached": False})
            async with asyncio.timeout(max(call.remaining, _GRACE_SECONDS)):
                await call_hook(store, "store_result", key=key, url=url, result=kept)


async def _share(
    call: Call, fetch: asyncio.Future[FetchResult | FetchError | None]
) -> FetchResult | None:
    await asyncio.wait([fetch], timeout=call.remaining)
    if not fetch.done():
        raise call.out_of_time()
    if (outcome := fetch.result()) is None:
        return None
    if isinstance(outcome, FetchError):
        call.attempts.steps = copy.deepcopy(outcome.attempts)
        raise copy.copy(outcome)
    call.attempts.steps = copy.deepcopy(outcome["metadata"]["attempts"])
    return _own_copy(call, outcome, cached=outcome["quality"] == "high")


def _own_copy(call: Call, original: FetchResult, *, cached: bool) -> FetchResult:
    result = copy.deepcopy(original)
    result["url"], result["cached"] = call.asked_url, cached
    return stamp(result, call.attempts, call.started)
