"""Time to render pages that scrolling adds nothing to, in the local browser.

Run `python -m benchmarks.browser`. CPU time includes the browser's processes.
"""

import argparse
import contextlib
import statistics
import time

import psutil

from pagewell import Fetch
from tests.support.pages import PARAGRAPHS, article
from tests.support.server import Server

SCRIPTS = {
    "no script": "",
    "a script": "<script>document.body.className = 'ready'</script>",
    "watches scrolling": """<script>
        addEventListener("scroll", () => document.body.classList.toggle("down", scrollY > 0));
        new IntersectionObserver(() => {}).observe(document.querySelector("h1"));
    </script>""",
}
#: The long page is about 25,000 pixels high.
PARAGRAPH_COUNTS = {"short": 9, "long": 600}


def cpu_seconds():
    total = 0.0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10)
    runs = parser.parse_args().runs
    server = Server()
    fetcher = Fetch(cdp_endpoint="local", allow_private=True, cache_ttl=0)
    fetcher.fetch_content(server.serve("/", article()), strategy="cdp")
    print(f"{'page':<26}{'least ms':>10}{'median ms':>11}{'CPU ms':>8}")
    for length, count in PARAGRAPH_COUNTS.items():
        for name, script in SCRIPTS.items():
            paragraphs = [f"{n}. {PARAGRAPHS[n % 3]}" for n in range(count)]
            url = server.serve("/", article(paragraphs=paragraphs, extra=script))
            before = cpu_seconds()
            times = [fetcher.fetch_content(url, strategy="cdp")["elapsed_ms"] for _ in range(runs)]
            time.sleep(0.5)  # for the last page's process to end
            cpu = 1000 * (cpu_seconds() - before) / runs
            label = f"{length}, {name}"
            print(f"{label:<26}{min(times):>10.0f}{statistics.median(times):>11.0f}{cpu:>8.0f}")


if __name__ == "__main__":
    main()
