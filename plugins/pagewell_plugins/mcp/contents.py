"""Finds a page's long list of its own sections, which a reader from the top can skip."""

from __future__ import annotations

import re
from itertools import groupby

from pagewell.reading import Document

_MARKERS = re.compile(r"\s*+(?:(?:[-*+]|\d{1,9}[.)])(?: ++|$))*+")
_LINK_IN_PAGE = re.compile(r"[\W\d_]{0,20}\[(?:[^\]]|\](?!\())++\]\(#(?![/!])[^()\s]++\)\W*+")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_LEAST_ENTRIES, _LEAST_CHARACTERS = 8, 1000


def find_contents(document: Document, before: int) -> tuple[int, int] | None:
    """Return the span of the first such list that starts by `before`.

    Entries lead to this page, by link or by a heading's words. An index of other pages has none.
    """
    titles = {_letters(section.title) for section in document.outline()}

    def is_entry(line: str) -> bool:
        markers = _MARKERS.match(line)
        assert markers
        text = line[markers.end() :]
        if not text or _LINK_IN_PAGE.fullmatch(text):
            return True
        return bool(markers[0].strip()) and "](" not in text and _letters(text) in titles

    start = 0
    for are_entries, run in groupby(document.content.split("\n"), is_entry):
        lines = list(run)
        end = start + sum(map(len, lines)) + len(lines)
        is_long = end - start >= _LEAST_CHARACTERS and sum(map(bool, lines)) >= _LEAST_ENTRIES
        # Where little follows the list, it is what the page has to say.
        if are_entries and is_long and len(document.content) - end > end - start:
            return start + next(n for n, line in enumerate(lines) if line), end
        if (start := end) > before:
            break
    return None


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text)
