"""Scores the tables of the ICDAR 2013 competition's PDFs, the words kept, and the CPU time.

The Markdown is scored as markdown-it renders it. The run fails if a score is under its floor.
"""

import argparse
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import lxml.etree
import lxml.html
import psutil
import pypdfium2
from markdown_it import MarkdownIt

from benchmarks.corpora.scores import letters
from pagewell import Fetch

MIN_TABLE_F1 = 0.85
MIN_WORDS = 0.99

#: The number and the text of the cell at each row and column.
Grid = dict[tuple[int, int], tuple[int, str]]
Pairs = Counter[tuple[str, str, int]]


class Score(NamedTuple):
    precision: float
    recall: float
    words_kept: int
    words: int
    pages: int
    cpu_seconds: float


def neighbours(grids: Iterable[Grid]) -> Pairs:
    """Pair each filled cell with the next filled one to its right, and with the next below."""
    pairs: Pairs = Counter()
    for grid in grids:
        for axis in (0, 1):
            filled = sorted((at[axis], at[1 - axis], cell) for at, cell in grid.items() if cell[1])
            found = {(a, b) for (i, _, a), (j, _, b) in pairwise(filled) if i == j and a != b}
            pairs.update((a[1], b[1], axis) for a, b in found)
    return pairs


def labelled_grids(labels: Path) -> Iterator[Grid]:
    for region in lxml.etree.parse(labels).iter("region"):
        grid: Grid = {}
        for number, cell in enumerate(region.iter("cell")):
            rows, columns = (
                range(first := int(cell.attrib[f"start-{n}"]), int(cell.get(f"end-{n}", first)) + 1)
                for n in ("row", "col")
            )
            text = letters(cell.findtext("content") or "")
            grid |= {(row, column): (number, text) for row in rows for column in columns}
        yield grid


def written_grids(document: lxml.html.HtmlElement) -> Iterator[Grid]:
    for table in document.iter("table"):
        rows = enumerate(table.iter("tr"))
        cells = (((r, c), cell) for r, row in rows for c, cell in enumerate(row))
        yield {at: (n, letters(cell.text_content())) for n, (at, cell) in enumerate(cells)}


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", unicodedata.normalize("NFKC", text).lower()))


def _cpu_seconds() -> float:
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in (own, *own.children()))


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall or 1)


def score(fetcher: Fetch, path: Path) -> Score:
    before = _cpu_seconds()
    markdown = fetcher.extract_content(path.read_bytes(), content_type="application/pdf")["content"]
    seconds = _cpu_seconds() - before
    html = MarkdownIt("commonmark").enable("table").render(markdown).replace("<br>", "<br> ")
    document = lxml.html.fromstring(html)
    written = neighbours(written_grids(document))
    shares = []
    # Two readings of a file are labelled as 035a and 035b.
    for labels in path.parent.glob(f"{path.stem.removesuffix('a')}*-str.xml"):
        labelled = neighbours(labelled_grids(labels))
        right = (written & labelled).total()
        shares.append((right / (written.total() or 1), right / labelled.total()))
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]
    words = _words("\n".join(pages).replace("\ufffe", ""))
    kept = (words & _words(document.text_content())).total()
    precision, recall = max(shares, key=lambda share: _f1(*share))
    return Score(precision, recall, kept, words.total(), len(pages), seconds)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.documents", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--files", action="store_true", help="print each file's scores too")
    arguments = parser.parse_args()
    if not (paths := sorted((arguments.corpora / "icdar").rglob("*.pdf"))):
        parser.error(f"there are no PDFs under {arguments.corpora / 'icdar'}")
    fetcher = Fetch()
    score(fetcher, paths[0])  # this starts the child process
    scores = [score(fetcher, path) for path in paths]
    for path, each in zip(paths, scores, strict=True):
        if arguments.files:
            kept = each.words_kept / each.words
            print(f"{path.stem}: P {each.precision:.2f}, R {each.recall:.2f}, words {kept:.3f}")
    precisions, recalls, kept_words, words, pages, seconds = zip(*scores, strict=True)
    precision, recall, share = fmean(precisions), fmean(recalls), sum(kept_words) / sum(words)
    f1 = _f1(precision, recall)
    print(f"table F1: {f1:.3f} (P {precision:.3f}, R {recall:.3f}), floor {MIN_TABLE_F1}")
    print(f"PDFium's words kept: {share:.4f}, floor {MIN_WORDS}")
    print(f"CPU: {1000 * sum(seconds) / sum(pages):.1f} ms a page, over {sum(pages)} pages")
    return int(f1 < MIN_TABLE_F1 or share < MIN_WORDS)


if __name__ == "__main__":
    sys.exit(main())
