"""Bounds the calls that run and wait, and stops a call whose client has gone."""

from __future__ import annotations

import asyncio

import anyio
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

#: How long a running call has left once the server is told to stop.
SECONDS_TO_FINISH = 5
_LARGEST_BODY = 256 * 1024
_SECONDS_TO_REPLY = 10
_RETRY_AFTER = {"Retry-After": "2"}


class Load:
    """A call waits for its turn for up to `timeout`, and then has as long again to run."""

    def __init__(self, concurrency: int, queue: int, timeout: float) -> None:
        self._turns = asyncio.Semaphore(concurrency)
        self._places = concurrency + queue
        self._timeout = timeout
        #: The time limit of each call, and whether the call has had its turn.
        self._limits: dict[anyio.CancelScope, bool] = {}
        self._is_stopping = False

    def stop(self) -> None:
        """Refuse the calls that wait, and soon those that run."""
        self._is_stopping = True
        for limit, is_running in self._limits.items():
            end = anyio.current_time() + SECONDS_TO_FINISH * is_running
            limit.deadline = min(limit.deadline, end)

    async def run(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._places or self._is_stopping:
            raise self._unavailable()
        self._places -= 1
        body, has_replied = None, False

        async def note_reply(message: Message) -> None:
            nonlocal has_replied
            has_replied = True
            await send(message)

        with anyio.move_on_after(self._timeout) as limit:
            self._limits[limit] = False
            try:
                body = await _read_body(Request(scope, receive))
                await self._run_while_wanted(app, scope, body, receive, note_reply, limit)
            except ClientDisconnect:
                return
            finally:
                self._places += 1
                del self._limits[limit]
        if limit.cancelled_caught and not has_replied:
            if body is None and not self._is_stopping:
                raise HTTPException(408, "the request's body did not arrive")
            raise self._unavailable()

    def _unavailable(self) -> HTTPException:
        state = "shutting down" if self._is_stopping else "busy"
        return HTTPException(503, f"the server is {state}; try again soon", _RETRY_AFTER)

    async def _run_while_wanted(
        self,
        app: ASGIApp,
        scope: Scope,
        body: bytes,
        receive: Receive,
        send: Send,
        limit: anyio.CancelScope,
    ) -> None:
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def stop_on_hang_up() -> None:
            await receive()  # after the body, only the end of the exchange can come
            tasks.cancel_scope.cancel()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(stop_on_hang_up)
            async with self._turns:
                if not self._is_stopping:
                    # A fetch keeps its own deadline. This one ends a reply that nobody reads.
                    limit.deadline = anyio.current_time() + self._timeout + _SECONDS_TO_REPLY
                self._limits[limit] = True
                await app(scope, replay, send)
            tasks.cancel_scope.cancel()


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_BODY:
            raise HTTPException(413, f"a request's body may have {_LARGEST_BODY:,} bytes")
    return bytes(body)
