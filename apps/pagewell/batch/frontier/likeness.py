"""Tells when two URLs are one page, and when a run of pages has stopped saying anything new."""

from __future__ import annotations

import calendar
import hashlib
import re
import zlib
from array import array
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from cachetools import LRUCache

_ADDRESS = re.compile(r"https?://[^\s)\"<>]*")
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"\d+")
_DATE = re.compile(
    r"(?<!\d)[12]\d{3}(?:[-/_](?:1[0-2]|0?[1-9])(?!\d)|-W\d|/[a-z]{3,9}/?$)"
    r"|[?&][\w-]*(?:date|day|week|month|year)=|calendar",
    re.IGNORECASE,
)
_CALENDAR_WORDS = {
    name.lower()
    for names in (calendar.month_name, calendar.month_abbr, calendar.day_name, calendar.day_abbr)
    for name in names
}
# A page is its canonical page if this much of its text is there.
_SHARED_TEXT = 0.9
# How many pages may say the same, numbers and dates aside, before their run is left.
_SAME_CONTENT = 10
_SAME_BUT_FOR_DATES = 12
_SAME_BUT_FOR_NUMBERS = 50
# How many combinations of several parameters are followed from a page to itself.
_SEVERAL_PARAMETERS = 3
_COMBINATIONS = 200
_REMEMBERED = 10_000


def fingerprint(row: Mapping[str, Any]) -> bytes | None:
    """Equal for equal content, wherever its links to its own headings were resolved."""
    content = row["content"].replace(f"{row['metadata'].get('final_url')}#", "#")
    return _digest(content) if content.strip() else None


def outline(row: Mapping[str, Any]) -> bytes:
    """What `is_variant` needs to know of a page: a hash of its title, and of each line."""
    texts = [str(row["metadata"].get("title")), *_lines(row)]
    return array("L", map(_hash, texts)).tobytes()


def is_variant(row: Mapping[str, Any], canonical_url: str, canonical_outline: bytes) -> bool:
    """Whether to believe a page's canonical URL. Many name their home page, or a first page."""
    title, *hashes = array("L", canonical_outline)
    own, other = (urlsplit(url).path.rstrip("/") for url in (row["url"], canonical_url))
    if own.startswith(f"{other}/") and _hash(str(row["metadata"].get("title"))) != title:
        return False
    known, lines = set(hashes), _lines(row)
    shared = sum(len(line) for line in lines if _hash(line) in known)
    return bool(lines) and shared >= _SHARED_TEXT * sum(map(len, lines))


class Traps:
    """Ends calendars and endless parameters. A page with anything new to say is never stopped."""

    def __init__(self) -> None:
        self._counts: LRUCache[object, int] = LRUCache(_REMEMBERED)

    def worth_following(self, row: Mapping[str, Any], links: list[str]) -> list[str]:
        """Return those of a page's new links that do not continue an endless run."""
        url = row["url"]
        if (mark := fingerprint(row)) and self._count(mark) > _SAME_CONTENT:
            return []
        dated = bool(_DATE.search(url))
        if not dated and "?" not in url and row["quality"] == "high":
            return links
        shape = _shape(url)
        others = [u for u in links if _shape(u) != shape and not (dated and _DATE.search(u))]
        words = set(_WORD.findall(_ADDRESS.sub("", row["content"]).lower())) - _CALENDAR_WORDS
        most = _SAME_BUT_FOR_DATES if dated else _SAME_BUT_FOR_NUMBERS
        if not others and self._count((shape, _digest(" ".join(sorted(words))))) > most:
            return []
        path = url.partition("?")[0]
        return [
            link
            for link in links
            if not link.startswith(f"{path}?")
            or link.count("&") + 1 < _SEVERAL_PARAMETERS
            or self._count(path) <= _COMBINATIONS
        ]

    def _count(self, key: object) -> int:
        self._counts[key] = count = self._counts.get(key, 0) + 1
        return count


def _shape(url: str) -> str:
    return _NUMBER.sub("0", url.partition("?")[0])


def _lines(row: Mapping[str, Any]) -> list[str]:
    return [line for line in _ADDRESS.sub("", row["content"]).splitlines() if line.strip()]


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()
