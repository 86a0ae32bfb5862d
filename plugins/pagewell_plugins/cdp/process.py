"""A browser process that cannot outlive ours, and the pipe to it."""

from __future__ import annotations

import asyncio
import atexit
import os
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

from pagewell import strip_controls
from pagewell_plugins.cdp import launch
from pagewell_plugins.cdp.protocol import Disconnected, Oversized

# Chromium reads commands from descriptor 3 and answers on 4.
_STARTER = 'exec "$@" 3<&0 4>&0 </dev/null'
# Its input ends when we close it or die, even by SIGKILL. It then removes what the browser left.
_JANITOR = """
trap '' HUP INT TERM
read -r _
kill -s KILL -- "-$1"
for _ in 1 2 3 4 5; do rm -rf -- "$2" && break; sleep 1; done
"""
_CHUNK = 256 * 1024

_running: set[BrowserProcess] = set()
_inherited: list[BrowserProcess] = []


class BrowserProcess:
    """A channel whose messages each end with a NUL byte."""

    def __init__(self, executable: str | None, ca_file: str | None) -> None:
        program = launch.find_program(executable)
        authorities = launch.read_authorities(ca_file)
        self.message_limit = 1_000_000
        self._buffer = bytearray()
        self._has_answered = False
        folder = Path(tempfile.mkdtemp(prefix="pagewell-"))
        self._log = folder / "stderr"
        launch.write_profile(folder, authorities)
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(False)
        with theirs, self._log.open("wb") as log:
            self._browser = subprocess.Popen(
                ["/bin/sh", "-c", _STARTER, "sh", *launch.command(program, folder)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=folder,
                env=launch.environment(folder),
                start_new_session=True,
            )
        self._lifeline, theirs = socket.socketpair()
        with theirs:
            self._janitor = subprocess.Popen(
                ["/bin/sh", "-c", _JANITOR, "sh", str(self._browser.pid), str(folder)],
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
            raise Oversized(opening)
        return message

    async def close(self) -> None:
        self._lifeline.close()
        await asyncio.sleep(0)  # for a cancelled write to leave the selector
        self._socket.close()
        threading.Thread(target=self.stop, name="pagewell-browser-exit", daemon=True).start()

    def stop(self) -> None:
        self._lifeline.close()
        # In this order: until it is reaped, the browser's process id cannot pass to another.
        self._janitor.wait()
        self._browser.wait()
        _running.discard(self)

    def disown(self) -> None:
        """Let go in a forked child, whose copies of the sockets would keep the browser alive."""
        self._socket.close()
        self._lifeline.close()
        _inherited.append(self)

    async def _read(self) -> bytes:
        try:
            chunk = await asyncio.get_running_loop().sock_recv(self._socket, _CHUNK)
        except OSError:
            chunk = b""
        if not chunk:
            raise self._exited()
        self._has_answered = True
        return chunk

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
