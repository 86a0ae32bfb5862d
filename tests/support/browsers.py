"""A Chromium for tests to treat as remote, and pages that only a browser can read."""

import contextlib
import functools
import json
import os
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import serve

from pagewell import PluginError
from pagewell_plugins.fetch.cdp.launch import find_program
from tests.support.pages import PARAGRAPHS

CONTENT = "<h1>The harbour wall</h1>" + "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
#: Every other name and address fails before a packet is sent.
LOOPBACK_ONLY = "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.2, EXCLUDE localhost"
UNWANTED_FEATURES = (
    "AutofillServerCommunication,MediaRouter,WebRtcHideLocalIpsWithMdns,"
    "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup"
)


def app(script="show()", body='<div id="root">Loading...</div>', head=""):
    """A shell whose script can call `show()` to fill in the article."""
    return (
        f"<!DOCTYPE html><html><head><title>The harbour wall</title>{head}</head><body>{body}"
        f"<script>const CONTENT = {json.dumps(CONTENT)};\n"
        "const show = (extra = '') => "
        "{ root.innerHTML = `<article>${CONTENT}<p>${extra}</p></article>` };\n"
        f"{script}</script></body></html>"
    )


def eventually(condition, seconds=15):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return outcome


class Chromium:
    """Started as automation tools start it: with a port, and with pop-ups allowed."""

    def __init__(self, folder, *flags):
        self.process = subprocess.Popen(
            [
                find_program(None),
                "--headless",
                "--remote-debugging-port=0",
                f"--user-data-dir={folder}",
                f"--host-resolver-rules={LOOPBACK_ONLY}",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                f"--disable-features={UNWANTED_FEATURES}",
                "--disable-popup-blocking",
                "--disable-gpu",
                "--no-first-run",
                *["--no-sandbox"] * (os.geteuid() == 0),
                *flags,
                "about:blank",
            ],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        announced = folder / "DevToolsActivePort"

        def is_listening():
            assert self.process.poll() is None, "the browser exited"
            return announced.exists() and "/devtools/" in announced.read_text()

        try:
            eventually(is_listening, 60)
        except AssertionError:
            self.kill()
            raise
        self.port, path = announced.read_text().split()
        self.endpoint = f"ws://127.0.0.1:{self.port}"
        self.debugger = self.endpoint + path

    def ask(self, method):
        with connect(self.debugger, proxy=None) as websocket:
            websocket.send(json.dumps({"id": 1, "method": method}))
            return json.loads(websocket.recv())["result"]

    @property
    def contexts(self):
        return self.ask("Target.getBrowserContexts")["browserContextIds"]

    def kill(self):
        if self.process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


@functools.cache
def browser_starts():
    """A program on PATH may be an installer's stub, or unable to set up its sandbox."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            Chromium(Path(folder)).kill()
        except (PluginError, AssertionError):
            return False
    return True


@contextlib.contextmanager
def relay(browser, edit):
    """Yield an endpoint that passes each command through `edit` on its way to the browser."""

    def serve_client(client):
        with connect(browser.debugger, proxy=None, max_size=None) as upstream:

            def answer():
                with contextlib.suppress(ConnectionClosed):
                    for message in upstream:
                        client.send(message)

            threading.Thread(target=answer, daemon=True).start()
            with contextlib.suppress(ConnectionClosed):
                for message in client:
                    upstream.send(json.dumps(edit(json.loads(message))))

    with serve(serve_client, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
