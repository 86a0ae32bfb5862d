"""Checks that threads, descriptors and memory stay flat under long, mixed use.

    python -m benchmarks.soak

10,000 fetches from 32 threads, good and bad, then 1,000 instances that are never closed. The
loopback server has a process of its own, so that only Pagewell is measured.
"""

from __future__ import annotations

import gc
import gzip
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import NamedTuple

import psutil

from pagewell import Fetch, FetchError
from tests.support.pages import PARAGRAPHS, SHELL, article
from tests.support.server import Exchange, Server

FETCHES, ROUNDS, THREADS, INSTANCES = 10_000, 5, 32, 1_000
MOST_MEMORY_GROWTH = 1.1
PATHS = (
    *("page", "gzip", "redirect", "markdown", "json", "shell"),
    *("missing", "busy", "image", "bomb", "cut", "silent", "blocked"),
)
CONFIG = {
    "disable": ["veilrender", "cdp", "jina"],
    "network": {"allow_hosts": ["127.0.0.1"]},
    "limits": {"max_body_bytes": 1_000_000},
    "plugins": {"http": {"backoff": 0.01}},
}


class Usage(NamedTuple):
    threads: int
    descriptors: int
    megabytes: float


def serve(parent: Connection) -> None:
    def cut(exchange: Exchange) -> None:
        exchange.start(headers={"Content-Length": 9999})
        exchange.close_connection = True

    page = article(paragraphs=[f"{text} ({i})" for i in range(20) for text in PARAGRAPHS])
    zipped = {"Content-Encoding": "gzip"}
    server = Server()
    server.serve("/page", page)
    server.serve("/gzip", gzip.compress(page.encode()), headers=zipped)
    server.redirect("/redirect", "/page")
    server.serve("/markdown", "\n\n".join(PARAGRAPHS), content_type="text/markdown")
    server.serve("/json", '{"ok": true}', content_type="application/json")
    server.serve("/shell", SHELL)
    server.serve("/busy", status=503)
    server.serve("/image", b"\x89PNG" * 9999, content_type="image/png")
    server.serve("/bomb", gzip.compress(bytes(50_000_000)), headers=zipped)
    server.route("/cut", cut)
    server.route("/silent", lambda exchange: exchange.pause(1))
    server.redirect("/blocked", f"http://127.0.0.2:{server.port}/")
    parent.send(server.origin)
    parent.poll(900)


def outcome_of(fetcher: Fetch, origin: str, number: int) -> str:
    path = PATHS[number % len(PATHS)]
    try:
        url = f"{origin}/{path}?{number}"
        return fetcher.fetch_content(url, 0.2 if path == "silent" else 30)["quality"]
    except FetchError as error:
        return type(error).__name__


def report(label: str) -> Usage:
    time.sleep(0.5)
    gc.collect()
    process = psutil.Process()
    usage = Usage(process.num_threads(), process.num_fds(), process.memory_info().rss / 1e6)
    print(f"{label:26}{usage.threads:8}{usage.descriptors:13}{usage.megabytes:8.1f}")
    return usage


def main() -> int:
    context = get_context("spawn")
    here, there = context.Pipe()
    context.Process(target=serve, args=(there,), daemon=True).start()
    origin = here.recv()

    fetcher, outcomes, usages = Fetch(config=CONFIG), Counter[str](), []
    print(f"{'after':26}{'threads':>8}{'descriptors':>13}{'MB':>8}")
    for start in range(0, FETCHES, step := FETCHES // ROUNDS):
        with ThreadPoolExecutor(THREADS) as pool:
            numbers = range(start, start + step)
            outcomes.update(pool.map(lambda n: outcome_of(fetcher, origin, n), numbers))
        usages.append(report(f"{start + step:,} fetches"))
    for number in range(1, INSTANCES + 1):
        outcomes[outcome_of(Fetch(config=CONFIG), origin, number * len(PATHS))] += 1
        if number % (INSTANCES // 2) == 0:
            usages.append(report(f"{number:,} unclosed instances"))

    print(", ".join(f"{outcome} {count:,}" for outcome, count in outcomes.most_common()))
    first, last = usages[0], usages[-1]
    # Kept connections come and go, so there may be fewer descriptors at the end.
    flat = last.threads <= first.threads and last.descriptors <= first.descriptors
    flat &= last.megabytes <= first.megabytes * MOST_MEMORY_GROWTH
    return 0 if flat else 1


if __name__ == "__main__":
    sys.exit(main())
