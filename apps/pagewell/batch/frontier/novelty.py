"""Tells whether a page says anything that the crawl has not read before."""

from __future__ import annotations

import calendar
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from cachetools import LRUCache

from pagewell.batch.frontier.duplicates import lines_of

_TOKEN = re.compile(r"\d{1,18}|[^\W\d_]+")
_DATE = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|(?:19|20)\d\d(?![.,]\d))\b")
_CALENDAR_WORDS = {
    name.lower()
    for names in (calendar.month_name, calendar.month_abbr, calendar.day_name, calendar.day_abbr)
    for name in names
}
_LONGEST_FIGURES = 80
_LINES_REMEMBERED = 50_000


class Novelty:
    def __init__(self) -> None:
        self._seen: LRUCache[int, bool] = LRUCache(_LINES_REMEMBERED)

    def is_new(self, row: Mapping[str, Any]) -> bool:
        """Remember a page, and say whether it has a new line or a new set of figures.

        Dates and the words of the page's own URL tell only where the page is, so they do not count.
        """
        own = {*_tokens(unquote(row["url"]).split("/", 3)[-1]), *_CALENDAR_WORDS}
        # The pages before and after it may be named too.
        own |= {token + step for token in own if isinstance(token, int) for step in (-1, 1)}
        marks, figures = set(), []
        for line in (str(row["metadata"].get("title")), *lines_of(row)):
            tokens = _tokens(_DATE.sub("", line))
            said = tuple(t for n, t in enumerate(tokens) if t not in own and not _counts(tokens, n))
            marks |= {hash(said)}
            if len(line) <= _LONGEST_FIGURES and "](" not in line:
                figures += [token for token in said if isinstance(token, int)]
        marks.add(hash(tuple(figures)))
        is_new = not all(map(self._seen.get, marks))
        self._seen.update(dict.fromkeys(marks, True))
        return is_new


def _tokens(text: str) -> list[str | int]:
    return [int(token) if token.isdecimal() else token for token in _TOKEN.findall(text.lower())]


def _counts(tokens: list[str | int], n: int) -> bool:
    """Whether a token is among numbers that count up, as in a month's grid or a pager."""
    number = tokens[n]
    return isinstance(number, int) and (
        tokens[n + 1 : n + 2] == [number + 1] or tokens[n - 1 : n] == [number - 1]
    )
