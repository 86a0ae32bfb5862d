"""Answers from the result stores where it can, and lets identical calls share one fetch."""

from __future__ import annotations

import asyncio
import copy
import hashlib

import attrs

from pagewell.chain.attempts import expect
from pagewell.chain.call import Call, call_hook
from pagewell.chain.fetching import Fetching
from pagewell.chain.results import build_result, milliseconds_since
from pagewell.errors import DeadlineError, FetchError
from pagewell.toolkit.urls import without_fragment
from pagewell.values import FetchResult

# What a slow store may take of the remaining time.
_SHARE_OF_TIME = 0.25

# Fetches under way. Each ends in a result or an error to share, or in None if its caller gave up.
_under_way: dict[tuple[object, ...], asyncio.Future[FetchResult | FetchError | None]] = {}


async def answer(call: Call) -> FetchResult:
    fetching = Fetching(call)
    if not call.registry.implementing("lookup_result"):
        return await _fetch(call, fetching)
    key = _key(call, fetching)
    if stored := await _look_up(call, key):
        return _reused(call, stored, cached=True)
    # The loop is part of the slot, because a forked child inherits this table but not the fetches.
    slot = (asyncio.get_running_loop(), call.registry, key)
    while slot in _under_way:
        if shared := await _share(call, _under_way[slot]):
            return shared

    _under_way[slot] = done = asyncio.get_running_loop().create_future()
    outcome: FetchResult | FetchError | None = None
    try:
        outcome = result = await _fetch(call, fetching)
        if result["quality"] == "high":
            await _store(call, key, result)
        return copy.deepcopy(result)
    except FetchError as error:
        outcome = None if isinstance(error, DeadlineError) else error
        raise
    finally:
        del _under_way[slot]
        done.set_result(outcome)


async def _fetch(call: Call, fetching: Fetching) -> FetchResult:
    return build_result(await fetching.run(), call.asked_url, call.attempts.steps, call.started)


def _key(call: Call, fetching: Fetching) -> str:
    # Only a fetcher that runs scripts can make anything of a fragment.
    direct = all(fetcher.direct for fetcher in fetching.fetchers)
    url = without_fragment(call.url) if direct else call.url
    arguments = (url, attrs.astuple(call.options), sorted(call.headers.items()), call.proxy)
    shape = (*arguments, call.robots, call.registry.fingerprint)
    return hashlib.sha256(ascii(shape).encode()).hexdigest()


async def _look_up(call: Call, key: str) -> FetchResult | None:
    for store in call.registry.implementing("lookup_result"):
        with call.attempts.step(store.name, "lookup_result") as step:
            async with asyncio.timeout(call.remaining * _SHARE_OF_TIME):
                stored: FetchResult | None = await call_hook(store, "lookup_result", key=key)
            if expect(stored, dict):
                step.outcome = "ok"
                return stored
    return None


async def _store(call: Call, key: str, result: FetchResult) -> None:
    for store in call.registry.implementing("store_result"):
        with call.attempts.step(store.name, "store_result", quiet=True):
            async with asyncio.timeout(max(call.remaining, 0.1)):
                await call_hook(store, "store_result", key=key, result=copy.deepcopy(result))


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
    return _reused(call, outcome, cached=outcome["quality"] == "high")


def _reused(call: Call, original: FetchResult, *, cached: bool) -> FetchResult:
    result = copy.deepcopy(original)
    result["url"], result["cached"] = call.asked_url, cached
    result["elapsed_ms"] = milliseconds_since(call.started)
    result["metadata"]["attempts"] = call.attempts.steps
    return result
