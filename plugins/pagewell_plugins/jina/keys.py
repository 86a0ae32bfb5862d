"""Takes API keys in turn, and rests those that the service turns down.

The record is the process's, since many programs make a `Fetch` for each call.
"""

from __future__ import annotations

import functools
import itertools
import time
from collections.abc import Iterator, Sequence

import attrs

_turns = itertools.count(1)


@attrs.define
class Key:
    #: Empty for anonymous use.
    secret: str = attrs.field(repr=False)
    last_turn: int = 0
    #: By engine: one can be rate-limited, or beyond a key's tier, while the other works.
    _resting_until: dict[str, float] = attrs.Factory(dict)

    def rest(self, engine: str, seconds: float) -> None:
        self._resting_until[engine] = time.monotonic() + seconds

    def rest_left(self, engine: str) -> float:
        return max(0.0, self._resting_until.get(engine, 0) - time.monotonic())


@functools.lru_cache(maxsize=1024)
def key_for(endpoint: str, secret: str) -> Key:
    return Key(secret)


def in_turn(keys: Sequence[Key], engine: str) -> Iterator[Key]:
    """Yield each key that is not resting, the longest unused first and anonymous use last."""
    for key in sorted(keys, key=lambda key: (not key.secret, key.last_turn)):
        if not key.rest_left(engine):
            key.last_turn = next(_turns)
            yield key
