"""A process that runs pickled functions, seen from inside and from outside.

Not `multiprocessing`: its workers import the caller's main module again, and outlive a parent
that is killed. This one imports only what the work names, and ends when its pipe closes.
"""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from typing import IO, Any

_START = "import sys; sys.path[:] = sys.argv[1:]; import pagewell.batch.worker as w; w.serve()"
# There is a process for each core already.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class WorkerDied(Exception):
    pass


class Worker:
    def __init__(self) -> None:
        if getattr(sys, "frozen", False) or not sys.executable:
            raise OSError("this program has no Python interpreter to start")
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**_ONE_THREAD, **os.environ},
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )

    def call(self, pickled_function: bytes, time_limit: float) -> Any:
        """Return what the function returns, or raise what it raises."""
        assert self._process.stdin and self._process.stdout
        try:
            _send(self._process.stdin, (pickled_function, time_limit))
            answer = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            raise WorkerDied(f"exit code {self._process.returncode}") from None
        returned, value = pickle.loads(answer)
        if not returned:
            raise value
        return value

    def kill(self) -> None:
        """End the process. Any thread may."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for pipe in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                assert pipe
                pipe.close()


def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)  # a plugin's print() must not reach the pipe
    inbox: queue.SimpleQueue[tuple[bytes, float]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    modules = 0
    try:
        while True:
            pickled_function, time_limit = inbox.get()
            # This watchdog needs no GIL, so it also ends work that is stuck in C.
            faulthandler.dump_traceback_later(time_limit, exit=True, file=nowhere)
            answer = _answer(pickled_function)
            faulthandler.cancel_dump_traceback_later()
            _send(answers, answer)
            # A few small cycles can hold whole trees, which the collector is in no hurry to free.
            gc.collect()
            if modules != (modules := len(sys.modules)):
                gc.freeze()  # what was imported stays, so later collections can skip it
    finally:
        os._exit(1)


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[tuple[bytes, float]]) -> None:
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)  # the parent has gone


def _answer(pickled_function: bytes) -> bytes:
    try:
        return pickle.dumps((True, pickle.loads(pickled_function)()))
    except Exception as error:
        return pickle.dumps((False, error))


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
