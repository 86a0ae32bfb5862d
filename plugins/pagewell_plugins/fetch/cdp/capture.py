"""Takes the HTML of a page that is done, with all that a reader of it has been shown."""

from __future__ import annotations

import asyncio
import contextlib

from pagewell import LimitError, Limits, Request
from pagewell_plugins.fetch.cdp.protocol import Json
from pagewell_plugins.fetch.cdp.scripts import PAGE, call_script
from pagewell_plugins.fetch.cdp.tab import Tab

_SECONDS_FOR_EDITS = 10.0
_SECONDS_BEFORE_STOPPING_SCRIPTS = 0.2

TOO_LARGE = "the page has more than fits the size limits; raise them under [limits]"
_NOT_RESTORED = "what the page dropped while it was scrolled or clicked could not be put back"
_FRAMES_UNREAD = "the page's frames could not be read"


def size_limits(limits: Limits) -> Json:
    return {"bytes": limits.max_body_bytes, "elements": limits.max_elements}


class Capture:
    def __init__(self, tab: Tab, request: Request) -> None:
        self._tab, self._request = tab, request
        #: Whether a script had to be stopped.
        self.was_frozen = False
        #: Why the HTML may lack something that the page showed.
        self.shortfall: str | None = None

    async def html(self, *, is_explored: bool, has_frames: bool) -> str:
        await self._document()
        await self._edit(is_explored, has_frames)
        root = await self._document()
        answer = await self._tab.call("DOM.getOuterHTML", backendNodeId=root, includeShadowDOM=True)
        # Scripts can leave half of a surrogate pair, which no encoder takes.
        encoded: bytes = answer["outerHTML"].encode("utf-8", "ignore")
        if len(encoded) > (limit := self._request.limits.max_body_bytes):
            raise LimitError.body_over(limit)
        return encoded.decode()

    async def _edit(self, is_explored: bool, has_frames: bool) -> None:
        """Write into the page what it dropped, its frames' content and its computed styles."""
        if is_explored or has_frames:
            # The page's scripts would undo these edits, or fail on them.
            self._disable_scripts()
        # Each edit is filed under what is lost if it fails. Without styles, the page's own count.
        edits: dict[str | None, str] = {}
        if is_explored:
            edits[_NOT_RESTORED] = f"{PAGE}.explorer.restore()"
        if has_frames:
            limits = size_limits(self._request.limits)
            edits[_FRAMES_UNREAD] = call_script("frames.js", "styles.js", values=(limits,))
        edits[None] = call_script("styles.js")
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(min(_SECONDS_FOR_EDITS, self._request.remaining / 2)):
                answers = await asyncio.gather(*map(self._tab.evaluate, edits.values()))
                for loss, answer in zip(edits, answers, strict=True):
                    if loss and not answer:
                        self.shortfall = TOO_LARGE if answer is False else loss
                    elif loss and answer is not True:
                        self.shortfall = f"a frame of the page failed (HTTP {answer:.0f})"
                return
        self.shortfall = next(iter(edits))

    async def _document(self) -> int:
        """Return the document's node, even if a script must be stopped to get it."""
        tab = self._tab
        asking = asyncio.create_task(tab.call("DOM.getDocument", depth=0))
        try:
            while not (await asyncio.wait([asking], timeout=_SECONDS_BEFORE_STOPPING_SCRIPTS))[0]:
                self.was_frozen = True
                self._disable_scripts()
                tab.connection.send(tab.session, "Runtime.terminateExecution")
        finally:
            asking.cancel()
        return int(asking.result()["root"]["backendNodeId"])

    def _disable_scripts(self) -> None:
        tab = self._tab
        tab.connection.send(tab.session, "Emulation.setScriptExecutionDisabled", value=True)
