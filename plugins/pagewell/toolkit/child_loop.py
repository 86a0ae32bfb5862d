"""What runs inside a child of `processes`: it takes orders from a pipe, one at a time."""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import io
import os
import pickle
import queue
import signal
import sys
import threading
from types import FunctionType
from typing import Any, NamedTuple

COUNTS_CPU = hasattr(signal, "setitimer")
_IDLE_SECONDS = 30.0


class Order(NamedTuple):
    #: A pickled function to call.
    function: bytes
    seconds: float
    #: 0 for no limit.
    cpu_seconds: float
    #: Whether to wait for the next order for ever.
    stays: bool


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Send a plugin file along with its functions and classes, since no child can import it."""
        module = isinstance(value, type | FunctionType) and sys.modules.get(value.__module__)
        file = getattr(module, "__plugin_file__", None)
        return (file.find, (value.__qualname__,)) if file else NotImplemented


def pickled(function: object) -> bytes:
    _Pickler(buffer := io.BytesIO()).dump(function)
    return buffer.getvalue()


def run(function: bytes) -> Any:
    return pickle.loads(function)()


def set_up(memory: int | None, nice: int, preloaded: object) -> None:
    if sys.platform == "linux":
        import resource

        os.nice(nice)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if memory:
            with contextlib.suppress(ValueError):  # the host has set a lower cap
                resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    if callable(preloaded):
        preloaded()


def serve() -> None:
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)  # print() must not reach the pipe
    inbox: queue.SimpleQueue[Order] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inbox.put(pickle.load(orders))
        finally:
            os._exit(0)  # the parent has gone

    threading.Thread(target=listen, daemon=True).start()
    modules, stays = 0, False
    try:
        while True:
            order = inbox.get(timeout=None if stays else _IDLE_SECONDS)
            pickle.dump(_carry_out(order, nowhere), answers)
            answers.flush()
            stays = order.stays
            del order
            # A few small cycles can hold whole trees, which the collector is in no hurry to free.
            gc.collect()
            if modules != (modules := len(sys.modules)):
                gc.freeze()  # what was imported stays, so later collections can skip it
    finally:
        os._exit(1)


def _carry_out(order: Order, nowhere: int) -> bytes:
    # Neither timer needs the GIL to end the process, so they also end work that is stuck in C.
    faulthandler.dump_traceback_later(order.seconds, exit=True, file=nowhere)
    if COUNTS_CPU:
        signal.setitimer(signal.ITIMER_PROF, order.cpu_seconds)
    try:
        return pickle.dumps((True, run(order.function)))
    except Exception as error:
        return pickle.dumps((False, error))
    finally:
        faulthandler.cancel_dump_traceback_later()
        if COUNTS_CPU:
            signal.setitimer(signal.ITIMER_PROF, 0)
