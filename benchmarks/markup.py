"""Count the code blocks and headings of documentation sites that come out as such.

python -m benchmarks.markup CORPORA

A block is right if a fence holds its text, white space at the ends of lines aside. A heading is
right if the outline has a title with the same letters and digits.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import turbohtml

from benchmarks.code_blocks import code_blocks
from benchmarks.corpora import load
from benchmarks.corpora.documentation import SITES, UNSEEN, Site
from pagewell import Fetch
from pagewell.reading import Document
from pagewell.toolkit.nodes import drop_invisible_characters, outermost
from pagewell.toolkit.tags import HEADINGS

_COLUMNS = [(kind, way) for kind in ("code", "headings") for way in ("selector", "default")]


def _lines(code: str) -> str:
    return "\n".join(line.rstrip() for line in code.replace("\xa0", " ").split("\n")).strip("\n")


def _letters(title: str) -> str:
    return re.sub(r"[\W_]", "", title)


def _counted(texts: Iterable[str]) -> Counter[str]:
    return Counter(filter(None, texts))


def expected(html: bytes, site: Site) -> dict[str, Counter[str]]:
    document = turbohtml.parse(html.decode("utf-8", "replace"))
    document.remove(f"{UNSEEN}, {site.optional}")
    for line_break in document.select("br"):
        line_break.replace_with(turbohtml.Text("\n"))
    drop_invisible_characters(document.select("body")[0])
    inside = f":is({site.content})"
    blocks = outermost(document.select(f"{inside} :is(pre, div.fragment)"))
    texts = ("\n".join(line.text for line in b.select("div.line")) or b.text for b in blocks)
    headings = document.select(f"{inside} :is({HEADINGS})")
    return {
        "code": _counted(map(_lines, texts)),
        "headings": _counted(_letters(heading.text) for heading in headings),
    }


def found(html: bytes, selector: str | None, fetcher: Fetch) -> dict[str, Counter[str]]:
    result = fetcher.extract_content(html, selector=selector, links=False)
    outline = Document(result["content"]).outline()
    return {
        "code": _counted(map(_lines, code_blocks(result["content"]))),
        "headings": _counted(_letters(section.title) for section in outline),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--misses", choices=("selector", "default"), help="list what is missed")
    arguments = parser.parse_args()
    fetcher = Fetch()
    right: Counter[tuple[str, str, str]] = Counter()
    total: Counter[tuple[str, str]] = Counter()
    for sample in load(arguments.corpora, "documentation"):
        package = sample.name.partition("/")[0]
        html = sample.path.read_bytes()
        wanted = expected(html, SITES[package])
        for kind, texts in wanted.items():
            total.update({(row, kind): texts.total() for row in (package, "All")})
        for way, selector in (("selector", SITES[package].content), ("default", None)):
            for kind, texts in found(html, selector, fetcher).items():
                count = (wanted[kind] & texts).total()
                right.update({(row, kind, way): count for row in (package, "All")})
                for text in wanted[kind] - texts if way == arguments.misses else ():
                    print(f"missed in {sample.name}: {kind} {text[:60]!r}")
    print("| Site |", " | ".join(f"{kind}, {way}" for kind, way in _COLUMNS), "|")
    print("|---" * (len(_COLUMNS) + 1) + "|")
    for row in (*SITES, "All"):
        cells = (f"{right[row, kind, way]} of {total[row, kind]}" for kind, way in _COLUMNS)
        print(f"| {row} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
