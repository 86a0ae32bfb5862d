"""Finds a page's long lists of its own sections, which a reader who is passing through can skip."""

from __future__ import annotations

import re
from enum import Enum, auto
from itertools import groupby

from pagewell.reading import Document

_MARKERS = re.compile(r"\s*+(?:(?:[-*+]|\d{1,9}[.)])(?: ++|$))*+")
_TARGET = re.compile(r"\]\(([^()\s]{1,2000}+)\)")
_LONE_LINK = re.compile(r"(?:[^\w\[]|\d)*+\[.*\]\([^()\s]{1,2000}+\)\W{0,9}")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_LEAST_ENTRIES, _LEAST_CHARACTERS, _LONGEST_LABEL = 8, 1000, 50


class _Line(Enum):
    BLANK = auto()
    #: It leads to this page, by its link or by a heading's words.
    ENTRY = auto()
    #: It may stand among entries: a list item that is a label, or a link to another page.
    ITEM = auto()
    TEXT = auto()


def find_contents(document: Document) -> list[tuple[int, int]]:
    """Return each list's span. An index of other pages has no entries, so it is not one."""
    titles = {_letters(section.title) for section in document.outline()}
    lines = [(line, _kind(line, titles)) for line in document.content.split("\n")]
    spans, end = [], 0
    for _, group in groupby(lines, lambda pair: pair[1] is _Line.TEXT):
        texts, kinds = zip(*group, strict=True)
        start, end = end, end + sum(map(len, texts)) + len(texts)
        is_contents = kinds.count(_Line.ENTRY) >= max(_LEAST_ENTRIES, kinds.count(_Line.ITEM))
        # Where little follows the list, it is what the page has to say.
        if is_contents and _LEAST_CHARACTERS <= end - start < len(document.content) - end:
            spans.append((start + next(n for n, text in enumerate(texts) if text), end))
    return spans


def _kind(line: str, titles: set[str]) -> _Line:
    text = _MARKERS.sub("", line, count=1)
    if not text.strip("-"):
        return _Line.BLANK
    is_listed = text != line.lstrip()
    if len(targets := _TARGET.findall(text)) == 1 and _LONE_LINK.fullmatch(text):
        if re.match("#[^/!]", targets[0]):
            return _Line.ENTRY
        return _Line.ITEM if is_listed else _Line.TEXT
    if not is_listed or targets:
        return _Line.TEXT
    if _letters(text) in titles:
        return _Line.ENTRY
    return _Line.ITEM if len(text) <= _LONGEST_LABEL else _Line.TEXT


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text)
