"""One page in the browser, with the frames and workers that it starts."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from typing import Any, TypeAlias

from pagewell import PluginError
from pagewell_plugins.fetch.cdp.browsers import Context
from pagewell_plugins.fetch.cdp.protocol import BROWSER, CommandRefused, Json
from pagewell_plugins.fetch.cdp.scripts import read_script

#: Takes the session that an event came from, and its parameters.
Handler: TypeAlias = Callable[[str, Json], Coroutine[Any, Any, None] | None]

_PROBE = read_script("watch.js") + read_script("probe.js")
_CONFINE = read_script("confine.js")
# Tall, since many pages fill in only what is in view.
_VIEWPORT = {"width": 1366, "height": 2000, "deviceScaleFactor": 1, "mobile": False}
_PAUSED_AT = [
    {"requestStage": "Request"},
    {"requestStage": "Response", "resourceType": "Document"},
]
# New frames, workers and windows wait until they are under the same guard.
_HOLD_NEW_TARGETS = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}


class Tab:
    def __init__(self, context: Context, user_agent: str | None = None) -> None:
        self.context = context
        self.connection = context.connection
        #: The id of the target, which is also that of its main frame.
        self.id = self.session = ""
        self._user_agent = user_agent
        self.is_closed = False
        #: Holds the error that ends the render early, if one comes.
        self.fault: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self._handlers: dict[str, list[Handler]] = {}
        self._sessions: list[str] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self.on("Target.attachedToTarget", self._on_attached)
        self.on("Page.javascriptDialogOpening", self._on_dialog)
        self.on("Inspector.targetCrashed", self._on_crash)
        self.on("Inspector.detached", self._on_crash)

    def on(self, event: str, handler: Handler) -> None:
        self._handlers.setdefault(event, []).append(handler)

    def fail(self, error: Exception) -> None:
        if not self.fault.done():
            self.fault.set_result(error)

    async def call(self, method: str, /, **params: Any) -> Json:
        return await self.connection.call(self.session, method, **params)

    async def evaluate(self, expression: str) -> Any:
        """Return the value of a script in the page, or None if it throws or the page has gone."""
        try:
            answer = await self.call(
                "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
            )
        except CommandRefused:
            return None
        return None if "exceptionDetails" in answer else answer["result"].get("value")

    async def open(self) -> None:
        call, inside = self.connection.call, {"browserContextId": self.context.id}
        version, _, target = await asyncio.gather(
            call(BROWSER, "Browser.getVersion"),
            call(BROWSER, "Browser.setDownloadBehavior", behavior="deny", **inside),
            call(BROWSER, "Target.createTarget", url="about:blank", **inside),
        )
        self._user_agent = self._user_agent or version["userAgent"].replace(
            "HeadlessChrome", "Chrome"
        )
        self.id = target["targetId"]
        attached = await call(BROWSER, "Target.attachToTarget", targetId=self.id, flatten=True)
        self.session = attached["sessionId"]
        self._listen(self.session)
        self.connection.send(self.session, "Emulation.setDeviceMetricsOverride", **_VIEWPORT)
        await asyncio.gather(
            self._prepare_frame(self.session),
            self.call("Page.addScriptToEvaluateOnNewDocument", source=_PROBE),
        )
        if not self.context.is_filtered:
            self._listen(BROWSER)
            pages = [{"type": "page"}]
            await call(BROWSER, "Target.setAutoAttach", **_HOLD_NEW_TARGETS, filter=pages)

    def close(self) -> None:
        self.is_closed = True
        for session in self._sessions:
            if self.context.is_filtered:
                self.connection.listeners.pop(session, None)
            elif session != BROWSER:
                # The guard stays on for as long as the connection, and no script outlasts it.
                self.connection.send(session, "Emulation.setScriptExecutionDisabled", value=True)
        for task in self._tasks:
            task.cancel()

    def _listen(self, session: str) -> None:
        def dispatch(event: str, params: Json) -> None:
            for handler in self._handlers.get(event, ()):
                try:
                    if work := handler(session, params):
                        self._tasks.add(task := asyncio.create_task(work))
                        task.add_done_callback(self._on_handled)
                except Exception as error:  # it must end this render, not others' too
                    self.fail(error)

        self._sessions.append(session)
        self.connection.listeners[session] = dispatch

    def _on_handled(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.fail(error)

    async def _prepare_frame(self, session: str) -> None:
        commands: dict[str, Json] = {
            "Page.enable": {},
            "Network.enable": {"maxPostDataSize": 1000},
            "Fetch.enable": {"patterns": _PAUSED_AT, "handleAuthRequests": True},
            "Emulation.setUserAgentOverride": {"userAgent": self._user_agent},
            "Target.setAutoAttach": _HOLD_NEW_TARGETS,
        }
        if not self.context.is_filtered:
            commands["Page.addScriptToEvaluateOnNewDocument"] = {"source": _CONFINE}
        call = self.connection.call
        await asyncio.gather(*(call(session, name, **params) for name, params in commands.items()))

    async def _on_attached(self, parent: str, params: Json) -> None:
        session, target, send = params["sessionId"], params["targetInfo"], self.connection.send
        is_ours = target.get("browserContextId") == self.context.id
        if parent == BROWSER and not (is_ours and target["targetId"] != self.id):
            send(BROWSER, "Target.detachFromTarget", sessionId=session)  # not a pop-up of this page
            return
        self._listen(session)
        # If the guard cannot be set up, the target stays paused.
        with contextlib.suppress(CommandRefused):
            if target["type"] in ("iframe", "page"):
                await self._prepare_frame(session)
            else:
                send(session, "Network.enable", maxPostDataSize=1000)
                send(session, "Network.setUserAgentOverride", userAgent=self._user_agent)
                send(session, "Target.setAutoAttach", **_HOLD_NEW_TARGETS)
            send(session, "Runtime.runIfWaitingForDebugger")

    def _on_dialog(self, session: str, params: Json) -> None:
        leaving = params.get("type") == "beforeunload"
        self.connection.send(session, "Page.handleJavaScriptDialog", accept=leaving)

    def _on_crash(self, session: str, params: Json) -> None:
        if session == self.session:
            self.fail(PluginError("the page crashed in the browser, or was closed"))
