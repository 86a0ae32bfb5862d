"""Tells whether a page says anything that the crawl has not read before."""

from __future__ import annotations

import calendar
import re
from collections.abc import Mapping
from itertools import filterfalse, pairwise
from typing import Any
from urllib.parse import unquote

from pagewell.batch.frontier.duplicates import lines_of

_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"\d{1,18}")
_DATE = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|(?:19|20)\d\d(?![.,]\d))\b")
_CALENDAR_WORDS = {
    name.lower()
    for names in (calendar.month_name, calendar.month_abbr, calendar.day_name, calendar.day_abbr)
    for name in names
}
_LONGEST_FIGURES = 80
_PROSE = 200
_LINES_REMEMBERED = 200_000


class Novelty:
    def __init__(self) -> None:
        self._seen: set[int] = set()

    def is_new(self, row: Mapping[str, Any]) -> bool:
        """Remember a page, and say whether it has a new line or a new set of figures.

        Dates and the words of the page's own URL tell only where the page is, so they do not count.
        """
        path = unquote(row["url"]).split("/", 3)[-1].lower()
        own_words = {*_WORD.findall(path), *_CALENDAR_WORDS}
        # The pages before and after it may be named too.
        own_numbers = {int(text) + step for text in _NUMBER.findall(path) for step in (-1, 0, 1)}
        marks, figures = set(), []
        for line in (str(row["metadata"].get("title")), *lines_of(row)):
            if len(line) > _PROSE and not _NUMBER.search(line):
                marks.add(hash(line))  # most text is so, and reading its words would take long
                continue
            words = filterfalse(own_words.__contains__, _WORD.findall(line.lower()))
            numbers = [number for number in _figures(line) if number not in own_numbers]
            marks.add(hash((*words, *numbers)))
            if len(line) <= _LONGEST_FIGURES and "](" not in line:
                figures += numbers
        marks.add(hash(tuple(figures)))
        is_new = not marks <= self._seen
        if len(self._seen) > _LINES_REMEMBERED:
            self._seen.clear()
        self._seen |= marks
        return is_new


def _figures(line: str) -> list[int]:
    """Return a line's numbers, but for dates and for those that count up, as in a month's grid."""
    if not _NUMBER.search(line):
        return []
    numbers = [int(text) for text in _NUMBER.findall(_DATE.sub("", line))]
    counts_up = len(numbers) > 1 and all(b in (a + 1, 1) for a, b in pairwise(numbers))
    return [] if counts_up else numbers
