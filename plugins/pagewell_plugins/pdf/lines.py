"""What is read from a page: words, lines and tables.

Lengths are in points, along and across the direction of writing. Across, larger is higher.
"""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import attrs

from pagewell.toolkit.text import is_wide

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"
BULLET = re.compile(r"\s*(?:[•◦▪■●○‣◆❖➢➤►\uf0b7\uf0a7]\s*|[-–*] )")


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def turned(self, turns: int) -> Box:
        """Return a box of the page as seen by text that is so many quarter turns anticlockwise."""
        left, bottom, right, top = self
        for _ in range(turns % 4):
            left, bottom, right, top = bottom, -right, top, -left
        return Box(left, bottom, right, top)


class Word(NamedTuple):
    text: str
    left: float
    right: float


class Spans:
    """Each word's text, left and right, packed so that a long file fits in its reader's memory."""

    def __init__(self, spans: Iterable[tuple[str, float, float]]) -> None:
        texts, lefts, rights = zip(*spans, strict=True)
        self._texts = "\0".join(texts)
        self.lefts, self.rights = array("f", lefts), array("f", rights)

    @property
    def texts(self) -> list[str]:
        return self._texts.split("\0")

    def __iter__(self) -> Iterator[tuple[str, float, float]]:
        return zip(self.texts, self.lefts, self.rights, strict=True)


class Cell(NamedTuple):
    text: str
    #: The first column that it covers, and the one after its last.
    start: int
    stop: int
    #: How many rows it covers.
    height: int = 1


@attrs.frozen
class Table:
    rows: list[list[Cell]]
    #: How many of the rows are headers.
    headers: int
    #: Each column's left and right.
    columns: list[tuple[float, float]]


@attrs.frozen(kw_only=True, eq=False)
class Line:
    """A line of text, or a whole table in the place of its lines."""

    text: str
    spans: Spans
    page: int
    #: Its position among the page's lines, in the order in which the file draws them.
    order: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    monospaced: bool
    #: Its direction, in quarter turns anticlockwise.
    turns: float
    table: Table | None = None

    @cached_property
    def words(self) -> list[Word]:
        return list(map(Word._make, self.spans))

    @property
    def is_table_row(self) -> bool:
        """Whether it is far wider than its letters, as a row of cells is."""
        ems = (len(self.text) + (0 if self.text.isascii() else sum(map(is_wide, self.text)))) / 2
        return self.right - self.left > 1.5 * ems * self.size


@attrs.frozen(kw_only=True)
class Sheet:
    """One page. Its box is turned as most of its text is."""

    lines: list[Line]
    box: Box
    turns: int
    #: The quarter turns clockwise that a viewer gives it.
    rotation: int
    #: It has a picture and no text.
    is_scanned: bool
    #: The words in which the font does not say what a glyph means.
    unmapped: list[str]


def body_size(lines: Iterable[Line]) -> float:
    """Return the font size of most of the text. Tables and a figure's labels count for little."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text) * (1 if line.table or line.size < 6.5 else 20)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def is_typewritten(lines: Iterable[Line]) -> bool:
    """Whether most of the text is monospaced, so that the font says nothing about code."""
    return sum(len(line.text) * (1 if line.monospaced else -1) for line in lines) > 0
