"""Sees a page's lines as rows of phrases, which is how a table's cells stand."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from pagewell_plugins.pdf.bidi import RIGHT_TO_LEFT, in_reading_order
from pagewell_plugins.pdf.lines import Line, Word

#: In font sizes, the gap that parts two phrases, and the one that parts two numbers.
PHRASE_GAP, NUMBER_GAP = 0.7, 0.42

_VALUE = re.compile(r"[^\w\s]{0,3} ?\d[\d\s.,]*[^\w\s]{0,4}[⁰¹²³⁴-⁹]*")
_LEADER = re.compile(r"(?: ?[.…·]){4,}$|^[-_=.…]{4,}$")
_BEFORE_WORDS = re.compile(r"[•◦▪■●○‣\uf0b7\uf0a7$€£¥]")


class Phrase(NamedTuple):
    words: list[Word]
    left: float
    right: float
    text: str
    #: It is a number, with any signs around it.
    is_value: bool

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


class Row(NamedTuple):
    lines: list[Line]
    phrases: list[Phrase]
    baseline: float
    size: float

    @property
    def is_bold(self) -> bool:
        return all(line.bold for line in self.lines)

    @property
    def middle(self) -> float:
        return self.baseline + self.size / 3


def rows_of(lines: Iterable[Line]) -> list[Row]:
    """Return the rows from the top down."""
    levels: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        first = levels[-1][0] if levels else None
        if first and first.baseline - line.baseline < 0.45 * max(line.size, first.size):
            levels[-1].append(line)
        else:
            levels.append([line])
    return [row for row in map(_row, levels) if row.phrases]


def phrase_of(words: Sequence[Word]) -> Phrase:
    text = " ".join([word.text for word in words])
    if RIGHT_TO_LEFT.search(text):
        text = " ".join(word.text for word in in_reading_order(words))
    text = _LEADER.sub("", text)
    return Phrase([*words], words[0].left, words[-1].right, text, bool(_VALUE.fullmatch(text)))


def cut(row: Row, gutters: Sequence[tuple[float, float]]) -> list[Phrase]:
    """Return the phrases, cut at each gutter that meets a wide gap or the end of a word."""

    def is_cut(a: Word, b: Word) -> bool:
        at = bisect_left(gutters, a.right - 1, key=lambda gutter: gutter[1])
        if at == len(gutters) or (start := gutters[at][0]) > b.left + 1:
            return False
        gap = (b.left - a.right) / row.size
        return gap > 0.33 or abs(a.right - start) < 0.3

    phrases = []
    for phrase in row.phrases:
        cuts = [at for at, pair in enumerate(pairwise(phrase.words), start=1) if is_cut(*pair)]
        edges = pairwise([0, *cuts, len(phrase.words)])
        phrases += [phrase_of(phrase.words[a:b]) for a, b in edges] if cuts else [phrase]
    return [phrase for phrase in phrases if phrase.text]


def _row(lines: list[Line]) -> Row:
    main = max(lines, key=lambda line: (line.size, len(line.text)))
    words = [word for line in lines for word in line.words]
    groups: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.left):
        if groups and _goes_on(groups[-1], word, main):
            groups[-1].append(word)
        else:
            groups.append([word])
    phrases = [phrase for phrase in map(phrase_of, groups) if phrase.text]
    return Row(lines, phrases, main.baseline, main.size)


def _goes_on(words: list[Word], word: Word, line: Line) -> bool:
    last = words[-1]
    gap = (word.left - last.right) / line.size
    if len(words) == 1 and _BEFORE_WORDS.fullmatch(last.text):
        return gap < 6 and word.text != last.text
    if last.text.endswith(".") and (
        word.text == "." or last.text.endswith("..") or last.text == "."
    ):
        return not word.text.strip(".")
    if _VALUE.fullmatch(last.text) and _VALUE.fullmatch(word.text):
        return gap < NUMBER_GAP
    return gap < PHRASE_GAP + 0.3 * line.monospaced
