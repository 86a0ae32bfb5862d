"""Lines of text, and the removal of running headers, footers and page numbers."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

import attrs

from pagewell.toolkit.text import is_wide

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"

#: A margin's line stands this many font sizes clear of the body.
MIN_GAP = 1.7
MAX_MARGIN_ROWS = 2

_NUMBER = re.compile(r"\b[0-9]{1,4}\b")
_ROMAN = re.compile(r"[ivx]{1,5}")
_ONLY_PAGE = re.compile(r"(?:page )?1(?: ?(?:of|/) ?1)?", re.IGNORECASE)


@attrs.frozen(kw_only=True)
class Line:
    """Lengths are in points, along and across the direction of writing."""

    text: str
    page: int
    left: float
    right: float
    #: Larger is higher on the page.
    baseline: float
    size: float
    bold: bool
    monospaced: bool

    @property
    def is_table_row(self) -> bool:
        """Whether it is far wider than its letters, as a row of cells is."""
        ems = sum(1 if is_wide(character) else 0.5 for character in self.text)
        return self.right - self.left > 1.5 * ems * self.size


def body_size(lines: Iterable[Line]) -> float:
    """Return the font size of most of the text."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def without_margins(pages: list[list[Line]]) -> list[Line]:
    """Return the lines, less those at a page's edge that recur or that count the pages."""
    size = body_size(chain.from_iterable(pages))
    recurring: defaultdict[tuple[int, object], list[Line]] = defaultdict(list)
    dropped = set()
    for line in chain.from_iterable(map(_edge_lines, pages)):
        if line.size > 1.15 * size:
            continue
        if _ONLY_PAGE.fullmatch(line.text) or _ROMAN.fullmatch(line.text):
            dropped.add(line)
        height = round(line.baseline / 4)
        recurring[height, line.text].append(line)
        # A page number keeps its distance from the page's position, whatever stands beside it.
        # In bold it is more likely a heading's: "Question 2".
        numbers = _NUMBER.findall(line.text) if not line.bold or line.text.isdigit() else []
        for number in {*numbers[:1], *numbers[-2:]}:
            recurring[height, int(number) - line.page].append(line)
    needed = 2 if len(pages) <= 4 else 3
    for lines in recurring.values():
        if len({line.page for line in lines}) >= needed:
            dropped.update(lines)
    return [line for line in chain.from_iterable(pages) if line not in dropped]


def _edge_lines(page: list[Line]) -> list[Line]:
    downwards = sorted(page, key=lambda line: -line.baseline)
    return [*_before_gap(downwards), *_before_gap(downwards[::-1])]


def _before_gap(lines: list[Line]) -> list[Line]:
    """Return the outermost row or two, if white space parts them from the rest."""
    rows = 1
    for at in range(1, len(lines)):
        gap = abs(lines[at].baseline - lines[at - 1].baseline)
        if gap > MIN_GAP * lines[at - 1].size:
            return lines[:at]
        rows += gap > lines[at].size / 2
        if rows > MAX_MARGIN_ROWS:
            break
    return []
