"""Tells whether a page says anything that the crawl has not read before."""

from __future__ import annotations

import calendar
import re
from collections import Counter
from collections.abc import Mapping
from itertools import filterfalse, pairwise
from typing import Any
from urllib.parse import unquote

from pagewell.batch.frontier.duplicates import lines_of

_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"\d{1,18}")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d")
_NAMES = (calendar.month_name, calendar.month_abbr, calendar.day_name, calendar.day_abbr)
_CALENDAR_WORDS = {name.lower() for names in _NAMES for name in names if name}
_NAME = f"(?:{'|'.join(sorted(_CALENDAR_WORDS))})"
_DAYS = r"\d\d?(?:st|nd|rd|th)?(?:\ ?[-\u2013]\ ?\d\d?)?(?![.,:]?\d)"
# Numbers that tell where a page is in a calendar or a list.
_POSITION = re.compile(
    rf"""\b(?:\d{{4}}-\d\d(?:-\d\d)?|\d\d?[./]\d\d?[./]\d{{4}}|(?:19|20)\d\d(?![.,]\d)
    |{_DAYS}(?=\.?\ {_NAME}\b)|{_NAME}\.?\ {_DAYS}|(?:page|week|day)\ \d+)\b|\[\d\d?\]""",
    re.VERBOSE,
)
_FIGURE_CELL = re.compile(r"\| *[\d.,]+ *\|")
_WORDS_OF_A_DATE = 3
_PROSE = 200
_PAGE_EDGE = 20
_LINES_REMEMBERED = 200_000
# "Part 17" at /parts/17 may be a product or an echo of the URL, so only so many are believed.
_NUMBERED_TITLES = 100


class Novelty:
    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._titles: Counter[int] = Counter()
        #: The last figures of each series of URLs that differ only in their numbers.
        self._latest: dict[int, int] = {}

    def is_new(self, row: Mapping[str, Any]) -> bool:
        """Remember a page, and say whether it has a new line or a new set of figures.

        Dates and the words of the page's own URL tell only where the page is, so they do not count.
        """
        path = unquote(row["url"]).split("/", 3)[-1].lower()
        own_words, years = {*_WORD.findall(path), *_CALENDAR_WORDS}, _YEAR.findall(path)
        # The pages before and after it may be named too.
        own_numbers = {int(text) + step for text in _NUMBER.findall(path) for step in (-1, 0, 1)}
        title, marks, figures = str(row["metadata"].get("title")).lower(), set(), []
        for index, line in enumerate(lines := [title, *map(str.lower, lines_of(row))]):
            is_deep = not own_numbers and _PAGE_EDGE < index < len(lines) - _PAGE_EDGE
            if is_deep or (len(line) > _PROSE and not _NUMBER.search(line)):
                marks.add(hash(line))  # most text is so, and reading its words would take long
                continue
            words = list(filterfalse(own_words.__contains__, _WORD.findall(line)))
            if len(words) <= _WORDS_OF_A_DATE and any(year in line for year in years):
                words = []  # a date, in whatever language
            numbers = _figures(line, own_numbers)
            marks.add(hash((*words, *numbers)))
            if "](" not in line:
                figures += numbers
        if own_numbers:
            # A day's few figures are bound to recur, but seldom after the same ones.
            series, latest = hash(_NUMBER.sub("", path)), hash(tuple(figures))
            marks.add(hash((self._latest.get(series, latest), latest)))
            self._latest[series] = latest
            if not _YEAR.search(title) and _WORD.search(title) and _figures(title, set()):
                self._titles[series] += 1
                marks.add(hash(title if self._titles[series] <= _NUMBERED_TITLES else series))
        marks.add(hash(tuple(figures)))
        is_new = not marks <= self._seen
        if len(self._seen) > _LINES_REMEMBERED:
            self._seen.clear()
        self._seen |= marks
        return is_new


def _figures(line: str, own_numbers: set[int]) -> list[int]:
    """Return a line's numbers, but for dates and for those that count up, as in a month's grid."""
    if not _NUMBER.search(line):
        return []
    is_data = bool(_FIGURE_CELL.search(line))
    numbers = [int(text) for text in _NUMBER.findall(line if is_data else _POSITION.sub("", line))]
    is_grid = len(numbers) > 1 or (is_data and "|  |" in line and not _WORD.search(line))
    if is_grid and all(b in (a + 1, 1) for a, b in pairwise(numbers)):
        return []
    return [number for number in numbers if is_data or number not in own_numbers]
