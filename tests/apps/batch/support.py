"""Sites that keep time, and plugins that worker processes can import."""

import contextlib
import itertools
import json
import os
import re
import threading
import time

import psutil

from pagewell import Extraction, hookimpl
from tests.support.pages import PARAGRAPHS, article

QUICK = {"delay": 0, "processes": 0}


class Site:
    """Serves an article, titled by its path, at every path but /robots.txt and /missing."""

    def __init__(self, server, latency=0.0):
        self.server, self.latency = server, latency
        self.starts, self.peak, self._active = [], 0, 0
        self._lock = threading.Lock()
        server.serve("/robots.txt", status=404)
        server.serve("/missing", status=404)
        server.route("*", self._page)

    def urls(self, count):
        return [f"{self.server.origin}/page-{n}" for n in range(count)]

    @property
    def pages(self):
        return [path for path in self.server.paths if path != "/robots.txt"]

    @property
    def shortest_gap(self):
        return min(later - earlier for earlier, later in itertools.pairwise(self.starts))

    def _page(self, exchange):
        with self._lock:
            self.starts.append(time.monotonic())
            self._active += 1
            self.peak = max(self.peak, self._active)
        exchange.pause(self.latency)
        with self._lock:
            self._active -= 1
        exchange.reply(article(exchange.path))


class Reckless:
    """Reports its process, unless the URL tells it to crash or to hang."""

    @hookimpl
    def extract(self, page):
        if page.url.endswith("crash"):
            os._exit(3)
        if page.url.endswith("hang"):
            re.fullmatch("(a*)*b", "a" * 100)
        print("chatter that must not reach the pipe")  # noqa: T201
        time.sleep(0.05)
        return Extraction(text=" ".join(PARAGRAPHS), metadata={"pid": os.getpid()})


def stored_rows(path):
    return [json.loads(line) for line in path.read_text("utf-8-sig").splitlines() if line]


def comparable(rows):
    """Rows in a fixed order, without their timings."""
    kept = [{**row, "elapsed_ms": None} for row in rows]
    for row in kept:
        row["metadata"] = {**row.get("metadata", {}), "attempts": None, "fetched_at": None}
    return sorted(kept, key=lambda row: row["url"])


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def is_gone(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True
