"""The DevTools protocol: numbered commands and their answers, and events for each session."""

from __future__ import annotations

import asyncio
import itertools
import json
import re
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

from pagewell import FetchError, Limits, PluginError

Json: TypeAlias = dict[str, Any]
Listener: TypeAlias = Callable[[str, Json], None]

#: The session of commands and events that concern the whole browser.
BROWSER = ""

_ANSWER_ID = re.compile(rb'\{"id":(\d+),')


def message_limit(limits: Limits) -> int:
    """Return the longest message to take in. Escaped for JSON, text grows up to threefold."""
    return 3 * limits.max_body_bytes + 1_000_000


class CommandRefused(PluginError):
    """The browser answered a command with an error."""


class Disconnected(PluginError):
    """The browser is gone."""


class MessageTooLong(Exception):
    """A channel skipped a message that was too long. The argument is its opening."""


class Channel(Protocol):
    """Carries whole messages. Raises a `FetchError` once it can carry no more."""

    async def send(self, message: str) -> None: ...
    async def receive(self) -> bytes: ...
    async def close(self) -> None: ...


class Connection:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._ids = itertools.count(1)
        self._outgoing: asyncio.Queue[str] = asyncio.Queue()
        self._answers: dict[int, asyncio.Future[Json]] = {}
        self._failure: FetchError = Disconnected("the connection to the browser was closed")
        self.is_open = True
        self.listeners: dict[str, Listener] = {}
        #: Done once the connection has ended, for whatever reason.
        self.ended = asyncio.create_task(self._run())

    @property
    def failure(self) -> FetchError:
        """Why the connection ended. Each caller gets a copy, since the chain edits errors."""
        return type(self._failure)(self._failure.cause, *self._failure.remedies)

    async def call(self, session: str, method: str, /, **params: Any) -> Json:
        if not self.is_open:
            raise self.failure
        number = self.send(session, method, **params)
        answer = self._answers[number] = asyncio.get_running_loop().create_future()
        try:
            message = await answer
        finally:
            del self._answers[number]
        if "error" in message:
            raise CommandRefused(f"the browser refused {method}: {message['error'].get('message')}")
        result: Json = message.get("result") or {}
        return result

    def send(self, session: str, method: str, /, **params: Any) -> int:
        """Send a command whose answer does not matter."""
        command = {"id": (number := next(self._ids)), "method": method, "params": params}
        if session:
            command["sessionId"] = session
        self._outgoing.put_nowait(json.dumps(command))
        return number

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            # Not at once: a task that is cancelled before its first step would not clean up.
            self.ended.get_loop().call_soon(self.ended.cancel)

    async def _run(self) -> None:
        writing = asyncio.create_task(self._write())
        try:
            while True:
                await self._read_one()
                # A page can log or request without pause, and other calls share this loop.
                await asyncio.sleep(0)
        except FetchError as error:
            self._failure = error
        except (ValueError, LookupError, TypeError, AttributeError):
            self._failure = PluginError("the endpoint does not speak the DevTools protocol")
        finally:
            self.is_open = False
            writing.cancel()
            for number in self._answers:
                self._fail(number, self.failure)
            await self._channel.close()

    async def _write(self) -> None:
        try:
            while True:
                await self._channel.send(await self._outgoing.get())
        except FetchError:
            return  # the reader learns of it too

    async def _read_one(self) -> None:
        try:
            message = json.loads((await self._channel.receive()).decode(errors="replace"))
        except MessageTooLong as skipped:
            if answered := _ANSWER_ID.match(skipped.args[0]):
                self._fail(int(answered[1]), MessageTooLong())
            return
        if "id" in message:
            if (answer := self._answers.get(message["id"])) and not answer.done():
                answer.set_result(message)
        elif listener := self.listeners.get(message.get("sessionId", BROWSER)):
            listener(message["method"], message.get("params", {}))

    def _fail(self, number: int, error: Exception) -> None:
        if (answer := self._answers.get(number)) and not answer.done():
            answer.set_exception(error)
