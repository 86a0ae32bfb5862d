"""Keeps a wrong token from getting this address banned, which would stop the right one too."""

from __future__ import annotations

import asyncio
import functools
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from pagewell import PluginError, Remedy, Reply

#: The service bans an address at its third refusal within five minutes.
_MOST_REFUSALS = 2
_WINDOW_SECONDS = 300
# A refusal comes at once. After this long, an empty order tests the token sooner than a render.
_SECONDS_TO_REFUSE = 1.0

REFUSED = (401, 403)
# The service reads a request, and may find fault with it, only after it has checked the token.
_ACCEPTED = (200, 400)

Post: TypeAlias = Callable[[], Awaitable[Reply]]


class Logins:
    """What one service has said to this process's tokens."""

    def __init__(self) -> None:
        self._accepted: set[str] = set()
        self._refused: deque[tuple[str, float]] = deque(maxlen=_MOST_REFUSALS)
        self._turn = asyncio.Lock()
        self._trial: asyncio.Task[Reply] | None = None

    async def send(self, token: str, order: Post, empty_order: Post) -> Reply:
        """Send `order`. Of the calls with an untried token, one goes ahead and the others wait."""
        if token in self._accepted:
            return await self._note(token, order)
        trial = None
        async with self._turn:
            if self._trial and token not in self._accepted:
                patience = None if self._refusals() else _SECONDS_TO_REFUSE
                await asyncio.wait([self._trial], timeout=patience)
            if token not in self._accepted:
                self._check(token)
                if self._trial is None or self._trial.done():
                    trial = self._trial = asyncio.create_task(self._note(token, order))
                elif (reply := await self._note(token, empty_order)).status_code not in _ACCEPTED:
                    return reply
        return await (trial or self._note(token, order))

    def _refusals(self) -> list[tuple[str, float]]:
        """Return the token and the seconds left of each refusal that still counts."""
        now = time.monotonic()
        return [(token, end - now) for token, end in self._refused if end > now]

    def _check(self, token: str) -> None:
        refusals = self._refusals()
        if token in dict(refusals) or len(refusals) == _MOST_REFUSALS:
            wait = dict(refusals).get(token, refusals[0][1])
            raise PluginError(
                f"VeilRender refused a token, and is left alone for {wait:.0f} s more so that "
                "it does not ban this address",
                Remedy("check VEILRENDER_TOKEN", "config"),
            )

    async def _note(self, token: str, post: Post) -> Reply:
        reply = await post()
        if reply.status_code in REFUSED:
            self._accepted.discard(token)
            self._refused.append((token, time.monotonic() + _WINDOW_SECONDS))
        elif reply.status_code in _ACCEPTED:
            self._accepted.add(token)
        return reply


@functools.lru_cache(maxsize=1024)
def logins_at(url: str, loop: asyncio.AbstractEventLoop) -> Logins:
    """Return this process's record for an endpoint, which outlasts any one `Fetch`."""
    return Logins()
