"""Shows how each extractor's time and memory grow from a usual page to one ten times as large.

    python -m benchmarks.scaling

Each measurement has a process of its own. Memory is the rise in its peak resident size, since
parsers allocate outside Python.
"""

from __future__ import annotations

import gc
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from pagewell import Fetch

EXTRACTORS = ("learned", "readability", "soup")
GROWTH = 10
# Quadratic work would grow a hundredfold. The slack is for caches and the allocator.
MOST_GROWTH = 2 * GROWTH
# Smaller rises are lost in the allocator's own steps.
LEAST_MEGABYTES = 2.0


def sentence(number: int) -> str:
    return f"Stone {number} was lifted at low tide, and the masons set it back where it had stood. "


def length(scale: int) -> str:
    paragraphs = ("".join(sentence(p * 60 + s) for s in range(60)) for p in range(50 * scale))
    return "".join(f"<p>{text}</p>" for text in paragraphs)


def siblings(scale: int) -> str:
    return "".join(f"<div class=row><p>{sentence(i)}</p></div>" for i in range(1500 * scale))


def depth(scale: int) -> str:
    def nest(first: int, levels: int) -> str:
        opening = "".join(f"<div>{sentence(first + level)}" for level in range(levels))
        return opening + "</div>" * levels

    return "".join(nest(1000 * tower, 30 * scale) for tower in range(30))


def links(scale: int) -> str:
    anchors = (f'{sentence(i)}<a href="/stones/{i}">See</a> ' for i in range(1000 * scale))
    return f"<p>{''.join(anchors)}</p>"


def cells(scale: int) -> str:
    rows = ("".join(f"<td>Stone {r}.{c}</td>" for c in range(10)) for r in range(300 * scale))
    return f"<table><tr>{'<th>Course</th>' * 10}</tr><tr>{'</tr><tr>'.join(rows)}</tr></table>"


SHAPES: tuple[Callable[[int], str], ...] = (length, siblings, depth, links, cells)


def page(body: str) -> bytes:
    opening = f"<h1>The wall</h1><p>{sentence(0) * 3}</p>"
    return f"<title>The wall</title><main><article>{opening}{body}</article></main>".encode()


def peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def measure(extractor: str, shape: Callable[[int], str], scale: int) -> tuple[float, float]:
    """Return the milliseconds of CPU, and the megabytes, that one page takes."""
    fetcher = Fetch(config={})
    fetcher.extract_content(page(""), strategy=extractor)
    html = page(shape(scale))
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = peak_megabytes()
    times = []
    for _ in range(3):
        started = time.process_time()
        fetcher.extract_content(html, "https://port.example/", strategy=extractor)
        times.append(time.process_time() - started)
        gc.collect()
    return min(times) * 1000, peak_megabytes() - before


def main() -> int:
    linear = True
    print(f"{'':24}{'ms':>9}{'ms at 10x':>11}{'growth':>8}{'MB':>8}{'MB at 10x':>11}{'growth':>8}")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for extractor in EXTRACTORS:
            for shape in SHAPES:
                ms, mb = pool.submit(measure, extractor, shape, 1).result()
                large_ms, large_mb = pool.submit(measure, extractor, shape, GROWTH).result()
                slower, larger = large_ms / ms, large_mb / max(mb, LEAST_MEGABYTES)
                linear = linear and max(slower, larger) <= MOST_GROWTH
                print(
                    f"{extractor:13}{shape.__name__:11}{ms:9.1f}{large_ms:11.1f}{slower:8.1f}"
                    f"{mb:8.1f}{large_mb:11.1f}{larger:8.1f}"
                )
    return 0 if linear else 1


if __name__ == "__main__":
    sys.exit(main())
