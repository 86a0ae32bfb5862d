"""Cuts a page into chunks for RAG, each with an id and an address to cite."""

from __future__ import annotations

import contextlib
import hashlib
import json
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import TypedDict
from urllib.parse import quote

import attrs

from pagewell import InvalidUrlError, normalize_url
from pagewell.reading.anchors import Anchor
from pagewell.reading.cutting import Cutter, Part
from pagewell.reading.pages import Pages
from pagewell.reading.sections import Section, folded
from pagewell.toolkit.threads import checkpoint
from pagewell.toolkit.urls import page_address, without_credentials

# Where the search for a chunk's size starts. Few tokenizers take more.
_CHARACTERS_A_TOKEN = 8
# With less of the budget left, nothing is cut to fit after the headings.
_LEAST_ROOM = 0.1
_LONGEST_HEADING = 120


class Chunk(TypedDict):
    """A piece of one section, as plain JSON data."""

    #: A digest of the page's address, the headings and the text.
    id: str
    text: str
    #: The page's title.
    title: str | None
    #: The titles from the outermost heading to the chunk's own.
    headings: list[str]
    #: The page's final URL, without credentials, and with the section's anchor or a PDF's page.
    url: str | None
    #: Where the chunk lies in the content.
    start: int
    end: int


@attrs.frozen
class Chunker:
    cutter: Cutter
    sections: Sequence[Section]
    anchors: Mapping[str, Anchor]
    pages: Pages | None
    max_length: int
    length: Callable[[str], int]

    def chunks(self, source: str, url: str | None, title: str | None) -> Iterator[Chunk]:
        """`source` tells this page's ids from another's, and `url` is cited."""
        with contextlib.suppress(InvalidUrlError):
            source = without_credentials(page_address(normalize_url(source)))
        named = sorted((anchor.start, name) for name, anchor in self.anchors.items())
        repeats: Counter[str] = Counter()
        for enclosing, start, stop in self._spans():
            path = [*enclosing[-1].headings] if enclosing else []
            name = self._cited(named, enclosing, start)
            for part in self._parts(start, stop):
                checkpoint()
                repeats[key := json.dumps([source, path, part.text.strip()])] += 1
                digest = hashlib.sha256(f"{key}{repeats[key]}".encode()).hexdigest()
                if self.pages:
                    blank = len(part.text) - len(part.text.lstrip())
                    name = self.pages.name_at(part.start + blank)
                yield Chunk(
                    id=digest[:32],
                    text=part.text,
                    title=title,
                    headings=[*path],
                    url=url and _with_anchor(url, name or _last_before(named, start, part.start)),
                    start=part.start,
                    end=part.end,
                )

    def _spans(self) -> Iterator[tuple[list[Section], int, int]]:
        """Yield each section's own text, under the sections around it, outermost first.

        A heading with no text goes with what follows it, or at the end with what it follows.
        """
        total = len(self.cutter.text)
        opening = {section.start: section for section in self.sections}
        edges = sorted({0, total, *opening, *(section.end for section in self.sections)})
        spans: list[tuple[list[Section], int, int]] = []
        enclosing: list[Section] = []
        for start, stop in pairwise(edges):
            enclosing = [section for section in enclosing if section.end > start]
            enclosing += [opening[start]] if start in opening else []
            if self._has_text(start, stop):
                spans.append((enclosing, spans[-1][2] if spans else 0, stop))
        *earlier, (around, start, _) = spans or [([], 0, total)]
        yield from (*earlier, (around, start, total))

    def _parts(self, start: int, stop: int) -> Iterator[Part]:
        while start < stop:
            part = self._fit("", start, stop)
            has_room = self.length(part.text) < self.max_length * (1 - _LEAST_ROOM)
            if part.end < stop and has_room and not self._has_text(start, part.end):
                rest = self._fit(part.text, part.end, stop)
                if self.length(part.text + rest.text) <= self.max_length:
                    part = Part(part.text + rest.text, start, rest.end, rest.total)
            # A list of headings is content, as on a page of teasers. One alone is not.
            if self._has_text(start, part.end) or len(self._headings(start, part.end)) > 2:
                yield part
            start = part.end

    def _fit(self, before: str, start: int, stop: int) -> Part:
        room = self.max_length - self.length(before) if before else self.max_length
        if self.length is len:
            return self.cutter.part(start, stop, room)
        budget = room * _CHARACTERS_A_TOKEN
        while True:
            part = self.cutter.part(start, stop, budget)
            if (size := self.length(before + part.text)) <= self.max_length or budget == 1:
                return part
            budget = max(1, min(budget, len(part.text)) * self.max_length // size)

    def _headings(self, start: int, stop: int) -> list[tuple[int, int]]:
        headings = self.cutter.blocks.headings
        first = bisect_right(headings, start, key=attrgetter("end"))
        after = bisect_left(headings, stop, key=attrgetter("start"))
        # One that is long, or cut in pieces, is a paragraph in all but name.
        found = (h for h in headings[first:after] if len(h.title) <= _LONGEST_HEADING)
        return [(h.start, h.end) for h in found if start <= h.start and h.end <= stop]

    def _has_text(self, start: int, stop: int) -> bool:
        """Whether there is more than headings."""
        edges = [start, *(edge for span in self._headings(start, stop) for edge in span), stop]
        gaps = zip(edges[::2], edges[1::2], strict=True)
        return any(self.cutter.text[low:high].strip() for low, high in gaps)

    def _cited(self, named: list[tuple[int, str]], enclosing: list[Section], start: int) -> str:
        """Of the ids of the innermost section that has any, choose the likeliest to last."""
        for section in reversed(enclosing):
            first, after = (bisect_left(named, (section.start + n, "")) for n in (0, 1))
            title = folded(section.title)
            names = [name for _, name in named[first:after][:20]]
            if section.start and names:
                return min(names, key=lambda n: (folded(n) not in title, n[-1:].isdigit(), -len(n)))
        return ""


def _last_before(named: list[tuple[int, str]], low: int, position: int) -> str:
    """For text under no heading with an id, such as a thread's posts."""
    index = bisect_left(named, (position + 1, ""))
    return named[index - 1][1] if index and named[index - 1][0] >= max(low, 1) else ""


def _with_anchor(url: str, name: str) -> str:
    page = page_address(url)
    if not name or "#" in page:
        return page
    return f"{page}#{quote(name, safe='/:@!$&*+,;=?', errors='replace')}"
