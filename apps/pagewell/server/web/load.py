"""Bounds the calls that run and wait, and stops a call whose client has gone."""

from __future__ import annotations

import asyncio

import anyio
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LARGEST_BODY = 256 * 1024
_SECONDS_TO_REPLY = 10
_RETRY_AFTER = {"Retry-After": "2"}


class Load:
    """A call waits for its turn for up to `timeout`, and then has as long again to run."""

    def __init__(self, concurrency: int, queue: int, timeout: float) -> None:
        self._turns = asyncio.Semaphore(concurrency)
        self._places = concurrency + queue
        self._timeout = timeout

    async def run(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._places:
            raise HTTPException(503, "the server is busy; try again soon", _RETRY_AFTER)
        self._places -= 1
        try:
            with anyio.fail_after(self._timeout):
                body = await _read_body(Request(scope, receive))
            had_turn = await self._run_while_wanted(app, scope, body, receive, send)
        except TimeoutError:
            raise HTTPException(408, "the request's body did not arrive") from None
        except ClientDisconnect:
            return
        finally:
            self._places += 1
        if not had_turn:
            raise HTTPException(503, "the server stayed busy; try again soon", _RETRY_AFTER)

    async def _run_while_wanted(
        self, app: ASGIApp, scope: Scope, body: bytes, receive: Receive, send: Send
    ) -> bool:
        """Return False if no turn came in time."""
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def stop_on_hang_up() -> None:
            await receive()  # after the body, only the end of the exchange can come
            tasks.cancel_scope.cancel()

        started = False
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(stop_on_hang_up)
            with anyio.move_on_after(self._timeout) as limit:
                async with self._turns:
                    # A fetch keeps its own deadline. This one ends an MCP stream left open.
                    limit.deadline = anyio.current_time() + self._timeout + _SECONDS_TO_REPLY
                    started = True
                    await app(scope, replay, send)
            tasks.cancel_scope.cancel()
        return started or not limit.cancelled_caught


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_BODY:
            raise HTTPException(413, f"a request's body may have {_LARGEST_BODY:,} bytes")
    return bytes(body)
