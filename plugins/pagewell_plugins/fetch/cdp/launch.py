"""Starts the local browser, in a process that cannot outlive ours, and talks to it by a pipe."""

from __future__ import annotations

import asyncio
import atexit
import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from pagewell import ConfigError, PluginError, Remedy, strip_controls
from pagewell_plugins.fetch.cdp.protocol import Disconnected, MessageTooLong

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)
_UNWANTED_FEATURES = (
    # These would tell a third party about the pages, or send packets around the proxy.
    "AutofillServerCommunication",
    "MediaRouter",
    "OptimizationHints",
    "Translate",
    "WebRtcHideLocalIpsWithMdns",
    # These fetch https in place of the http URL that was asked for.
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsFirstModeIncognito",
    "HttpsUpgrades",
    # These start processes for every context, which cost almost as much as the page's own.
    "BackForwardCache",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
)
_FLAGS = (
    "--headless",
    # Unlike a port, a pipe is closed to other users of the machine.
    "--remote-debugging-pipe",
    # The browser can reach nothing by itself. Pages go through our proxy, which does the look-ups.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # its name in the headless shell
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-domain-reliability",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-extensions",
    "--disable-default-apps",
    "--block-new-web-contents",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-backgrounding-occluded-windows",
    "--disable-gpu",
    "--js-flags=--max-old-space-size=1024",
    "--no-first-run",
    "--no-startup-window",
    "--mute-audio",
    "--password-store=basic",
    "--use-mock-keychain",
    "--log-level=2",
)
# The rest of the environment may hold keys, and the browser runs strangers' code.
_INHERITED = ("PATH", "LANG", "LC_", "TZ", "LD_LIBRARY_PATH", "FONTCONFIG_", "CHROME_DEVEL_SANDBOX")
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----([^-]+)-----END")

# Chromium reads commands from descriptor 3 and answers on 4.
_START_SCRIPT = 'exec "$@" 3<&0 4>&0 </dev/null'
# For each process that runs a page. The cap on V8's heap leaves out buffers, canvases and the DOM.
_PAGE_MEMORY_KIB = 2 * 1024 * 1024
if sys.platform == "linux":
    _START_SCRIPT = f"ulimit -S -d {_PAGE_MEMORY_KIB}; {_START_SCRIPT}"
# Its input ends when we close it or die, even by SIGKILL. It then removes what the browser left.
_CLEANUP_SCRIPT = """
trap '' HUP INT TERM
read -r _
kill -s KILL -- "-$1"
for _ in 1 2 3 4 5; do rm -rf -- "$2" && break; sleep 1; done
"""
_CHUNK = 256 * 1024

_running: set[BrowserProcess] = set()
_inherited: list[BrowserProcess] = []


def find_program(executable: str | None) -> str:
    if os.name != "posix":
        raise PluginError(
            'the endpoint "local" needs Linux or macOS',
            Remedy(
                "start Chrome with --remote-debugging-port=9222 --user-data-dir=<a new "
                "folder> and set CDP_ENDPOINT to ws://localhost:9222",
                "config",
            ),
        )
    for name in [str(Path(executable).expanduser())] if executable else _PROGRAMS:
        if path := shutil.which(name):
            return str(Path(path).absolute())
    raise PluginError(
        f"{executable or 'Chrome or Chromium'} was not found",
        Remedy("install one, or name it as executable under [plugins.cdp]", "config"),
    )


def _command(program: str, folder: Path) -> list[str]:
    # As root, Chromium will not start with its sandbox.
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    return [program, *_FLAGS, *sandbox, f"--user-data-dir={folder}"]


def _environment(folder: Path) -> dict[str, str]:
    """Keep all that the browser writes in `folder`, which is also its working directory."""
    inherited = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    # Relative, since Chromium puts a socket there, and a socket's path must be short.
    return {**inherited, "HOME": str(folder), "TMPDIR": "."}


def read_authorities(ca_file: str | None) -> list[str]:
    if not ca_file:
        return []
    try:
        pem = Path(ca_file).read_text(encoding="latin-1")
    except OSError as error:
        remedy = Remedy(f"check network.ca_file ({ca_file})", "config")
        raise ConfigError(f"cannot load certificates: {error.strerror}", remedy) from None
    return ["".join(body.split()) for body in _CERTIFICATE.findall(pem)]


def write_profile(folder: Path, authorities: list[str]) -> None:
    preferences = {
        "certificates": {"ca_certificates": authorities},
        "webrtc": {"ip_handling_policy": "disable_non_proxied_udp"},
        "safebrowsing": {"enabled": False},
        "alternate_error_pages": {"enabled": False},
        "net": {"network_prediction_options": 2},  # no preloading
    }
    (folder / "Default").mkdir()
    (folder / "Default" / "Preferences").write_text(json.dumps(preferences))
    (folder / "Local State").write_text(json.dumps({"dns_over_https": {"mode": "off"}}))


class BrowserProcess:
    """A channel whose messages each end with a NUL byte."""

    def __init__(self, executable: str | None, ca_file: str | None) -> None:
        program = find_program(executable)
        authorities = read_authorities(ca_file)
        self.message_limit = 1_000_000
        self._buffer = bytearray()
        self._has_answered = False
        folder = Path(tempfile.mkdtemp(prefix="pagewell-"))
        self._log = folder / "stderr"
        write_profile(folder, authorities)
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(False)
        with theirs, self._log.open("wb") as log:
            self._browser = subprocess.Popen(
                ["/bin/sh", "-c", _START_SCRIPT, "sh", *_command(program, folder)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=folder,
                env=_environment(folder),
                start_new_session=True,
            )
        self._cleaner_input, theirs = socket.socketpair()
        with theirs:
            self._cleaner = subprocess.Popen(
                ["/bin/sh", "-c", _CLEANUP_SCRIPT, "sh", str(self._browser.pid), str(folder)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={"PATH": os.environ.get("PATH", os.defpath)},
                start_new_session=True,
            )
        _running.add(self)

    async def send(self, message: str) -> None:
        try:
            await asyncio.get_running_loop().sock_sendall(self._socket, message.encode() + b"\0")
        except OSError:
            raise self._exited() from None

    async def receive(self) -> bytes:
        searched, opening = 0, None
        while (end := self._buffer.find(0, searched)) < 0:
            if len(self._buffer) > self.message_limit:
                opening = opening or bytes(self._buffer[:100])
                self._buffer.clear()
            searched = len(self._buffer)
            self._buffer += await self._read()
        message = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        if opening:
            raise MessageTooLong(opening)
        return message

    async def close(self) -> None:
        self._cleaner_input.close()
        await asyncio.sleep(0)  # for a cancelled write to leave the selector
        self._socket.close()
        threading.Thread(target=self.stop, name="pagewell-browser-exit", daemon=True).start()

    def stop(self) -> None:
        self._cleaner_input.close()
        # In this order: until it is reaped, the browser's process id cannot pass to another.
        self._cleaner.wait()
        self._browser.wait()
        _running.discard(self)

    def disown(self) -> None:
        """Let go in a forked child, whose copies of the sockets would keep the browser alive."""
        self._socket.close()
        self._cleaner_input.close()
        _inherited.append(self)

    async def _read(self) -> bytes:
        try:
            chunk = await asyncio.get_running_loop().sock_recv(self._socket, _CHUNK)
        except OSError:
            chunk = b""
        if not chunk:
            raise self._exited()
        if not self._has_answered:
            self._has_answered = True
            self._lift_memory_cap()
        return chunk

    def _lift_memory_cap(self) -> None:
        """Free the main process, which serves every call and keeps each page to a storage quota.

        By now it has started the process that pages are forked from, which keeps the cap.
        """
        if sys.platform == "linux":
            import resource

            ours = resource.getrlimit(resource.RLIMIT_DATA)
            with contextlib.suppress(OSError):
                resource.prlimit(self._browser.pid, resource.RLIMIT_DATA, ours)

    def _exited(self) -> Disconnected:
        if self._has_answered:
            return Disconnected("the browser crashed or was killed; the next call starts a new one")
        with self._log.open(errors="replace") as log:
            lines = log.read(100_000).strip().splitlines()
        cause = next((line for line in lines if "FATAL" in line), lines[-1] if lines else "")
        return Disconnected(
            f"the browser did not start: {strip_controls(cause)[:500] or 'it exited'}"
        )


@atexit.register
def _stop_all() -> None:
    for process in list(_running):
        process.stop()


def _disown_all() -> None:
    while _running:
        _running.pop().disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
