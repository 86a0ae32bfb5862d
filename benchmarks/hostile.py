"""Shows what hostile pages cost.

    python -m benchmarks.hostile [NAME ...]

Each page has a process of its own. The memory is that whole process's peak, or its child's.
"""

from __future__ import annotations

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.scaling import page, peak_megabytes, sentence
from pagewell import Fetch, FetchError
from tests.plugins.pdf.pdfs import nested_forms

MOST_SECONDS, MOST_MEGABYTES = 25.0, 1400
LONG = "x" * 100_000
URL = f"https://port.example/{LONG[:1900]}/"
PROSE = sentence(1)


def each(template: str, count: int) -> str:
    return "".join(template.replace("#N", str(number)) for number in range(count))


def styled(rule: str, rules: int, element: str, elements: int) -> str:
    return f"<style>{each(rule, rules)}</style>{each(element, elements)}"


HTML: dict[str, Callable[[], str]] = {
    "reopened link": lambda: f'<p><a href="/{LONG}">' + "<p>Stone" * 20_000,
    "reopened classes": lambda: "<p>" + each(f'<b class="#N{LONG[:300]}">', 16) + "<p>x" * 9000,
    "reopened attributes": lambda: f"<p><b {each('a#N ', 200)}>" + "<p>Stone" * 40_000,
    "reopened tags": lambda: "<p>" + each("<b id=#N>", 400) + "<p>x" * 450_000,
    "attributes": lambda: f"<p><b {each('a#N ', 200_000)}>Stone",
    "long base": lambda: f"<p>{PROSE}<a href=a>b</a><img src=c>" * 30_000,
    "prose": lambda: f"<p>{PROSE * 60}" * 3800,
    "most prose": lambda: f"<p>{PROSE * 60}" * 1640 + "🌊",
    "wide prose": lambda: f"<p>{PROSE * 60}" * 3700 + "🌊",
    "pictures": lambda: f"<p>{PROSE}<img src=data:,{LONG}>" * 195,
    "one word": lambda: f"<p>{LONG * 190}",
    "short words": lambda: "<p>" + "a b " * 4_900_000,
    "elements": lambda: "<p>Stone" * 2_499_000,
    "most elements": lambda: "<p>Stone" * 715_000,
    "paragraphs": lambda: each("<p>Stone #N was lifted.", 79_000),
    "most paragraphs": lambda: each("<p>Stone #N was lifted.", 535_000),
    "mixed": lambda: "<div>a<p>b</p>c</div>" * 350_000,
    "emphasis": lambda: "<p>" + "<b>a</b> <i>b</i> " * 245_000,
    "items": lambda: "<ul>" + each("<li><a href=https://port.example/#N>Stone #N</a>", 240_000),
    "headings": lambda: each("<h2>Stone #N</h2><p>Lifted.", 49_000),
    "most headings": lambda: each("<h2>Stone #N</h2><p>Lifted.", 330_000),
    "code": lambda: each("<pre><code>a = #N</code></pre>", 245_000),
    "tables": lambda: each("<table><tr><th>A<th>B<tr><td>#N<td>2</table>", 60_000),
    "cells": lambda: "<table>" + ("<tr>" + "<td>1" * 100) * 980,
    "most cells": lambda: "<table>" + ("<tr>" + "<td>1" * 100) * 7700,
    "spans": lambda: "<table><tr>" + f"<td rowspan=0>{PROSE[:79]}" * 990 + "<tr><td>1" * 990,
    "nested quotes": lambda: "<blockquote>" * 190 + f"<p>{PROSE}" * 200_000,
    "nested lines": lambda: "<ul><li>" * 90 + "<pre>" + "a\n" * 990_000,
    "numbered": lambda: "<ol start=999999999><li>" * 8 + "<p>a" * 775_000,
    "deep": lambda: ("<div>a" * 500 + "</div>" * 500) * 600,
    "style rules": lambda: styled(".a.b#N{display:none}", 60_000, "<p class='a b#N'>a", 60_000),
    "rules for all": lambda: styled(
        ".a#N p{display:none}", 3000, "<div class=a#N><p>a</div>", 30_000
    ),
    "attribute rules": lambda: styled("[a='#N']{opacity:0}", 20_000, "<p a=x#N>a", 50_000),
    "sibling rules": lambda: styled(
        "p:nth-of-type(#N) ~ b{display:none}", 500, "<p>a<b>b</b>", 20_000
    ),
    "variables": lambda: styled("p{--v#N:var(--v#N0);display:var(--v#N)}", 20_000, "<p>a", 20_000),
    "footnotes": lambda: (
        f"<p>{PROSE}<sup><a href=#n>1</a></sup>" * 50_000 + f"<ol><li id=n>{PROSE * 2000}</ol>"
    ),
    "layout headers": lambda: (
        f"<table><tr><th>{PROSE * 1000}<th>B" + "<tr><td><h2>a</h2><p>b<td><pre>c\nd</pre>" * 25_000
    ),
}
MARKDOWN: dict[str, Callable[[], str]] = {
    "wide tables": lambda: ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "b\n" * 250 + "\n") * 10,
    "references": lambda: f"[a]: /{LONG}\n\n" + "[a] " * 20_000,
    "relative links": lambda: "[a](b) " * 90_000,
    "brackets": lambda: "![" * 120_000,
    "stars": lambda: "*a **b " * 500_000,
    "lines": lambda: "- a\n" * 2_450_000,
    "quoted lines": lambda: "> " * 30 + "a\n" + "b\n" * 500_000,
    "open tags": lambda: "a <!-- <a b='<div hidden> " * 250_000,
    "open fence": lambda: "---\na: b\n---\nStone\n```json" + "\n" * 4_000_000,
    "entities": lambda: "[" + "&aa" * 6_000_000,
    "long text": lambda: f"{PROSE * 60}`<script>`\n\n" * 3700,
}
PAGES: dict[str, tuple[str, Callable[[], str | bytes]]] = {
    **{name: ("text/html", lambda make=make: page(make())) for name, make in HTML.items()},
    **{name: ("text/markdown", make) for name, make in MARKDOWN.items()},
    "nested forms": ("application/pdf", nested_forms),
}


def measure(name: str, format: str) -> tuple[float, float, str]:
    """Return the seconds of CPU, the megabytes and the outcome."""
    resource.setrlimit(resource.RLIMIT_AS, (5 * 2**30, 5 * 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    fetcher = Fetch()
    fetcher.extract_content(page(""))
    content_type, make = PAGES[name]
    body, started = make(), time.process_time()
    try:
        result = fetcher.extract_content(body, URL, content_type, format=format)
        outcome = f"{len(result['content']):,} characters"
    except FetchError as error:
        outcome = f"{type(error).__name__}: {error.message[:60]}"
    child = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = time.process_time() - started + child.ru_utime + child.ru_stime
    return seconds, max(peak_megabytes(), child.ru_maxrss / 1024), outcome


def main(names: list[str]) -> int:
    bounded = True
    for name in filter(PAGES.__contains__, names or PAGES):
        for format in ("markdown", "text") if name in MARKDOWN else ("markdown",):
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                if (run := pool.submit(measure, name, format)).exception():
                    seconds, megabytes, outcome = float("inf"), 0.0, repr(run.exception())[:60]
                else:
                    seconds, megabytes, outcome = run.result()
            bounded = bounded and seconds <= MOST_SECONDS and megabytes <= MOST_MEGABYTES
            print(f"{name:20}{format:9}{seconds:5.1f} s{megabytes:6.0f} MB  {outcome}", flush=True)
    return 0 if bounded else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
