"""Where the pages of a PDF start in its content, for `#page=12`."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from operator import attrgetter
from urllib.parse import unquote

import attrs

from pagewell.reading.anchors import Anchor
from pagewell.reading.blocks import Block

# Viewers take other parameters beside it, as in #page=12&zoom=100.
_PAGE = re.compile(r"(?:^|[&#])page=([0-9]{1,9})(?:$|[&#,])", re.IGNORECASE)
_WORDS = re.compile(r"[^\W_]")


def page_named(fragment: str) -> int | None:
    match = _PAGE.search(unquote(fragment))
    return int(match[1]) if match else None


@attrs.frozen
class Pages:
    #: The numbers of the pages that have text, in order, and the offset of each.
    numbers: list[int]
    starts: list[int]
    #: How many pages the file has.
    count: int

    @classmethod
    def of(
        cls, content: str, anchors: Mapping[str, Anchor], leaves: Sequence[Block], count: int
    ) -> Pages:
        """A page that opens with code or a table starts at its fence or its blank header."""
        named = ((page_named(name), anchor.start) for name, anchor in anchors.items())
        found = sorted((number, start) for number, start in named if number)
        starts = []
        for _, start in found:
            index = bisect_right(leaves, start, key=attrgetter("start"))
            opening = leaves[index - 1].start if index else start
            starts.append(start if _WORDS.search(content, opening, start) else opening)
        return cls([number for number, _ in found], starts, count)

    def anchor(self, number: int) -> Anchor | None:
        """Return a page's text, or that of the next page which has any."""
        index = bisect_right(self.numbers, number - 1)
        if number < 1 or index == len(self.numbers):
            return None
        return Anchor(self.starts[index], min(self.starts[index + 1 : index + 2], default=None))

    def name_at(self, offset: int) -> str:
        """Return the fragment of the page that an offset lies on."""
        return f"page={self.numbers[max(0, bisect_right(self.starts, offset) - 1)]}"

    def remark(self, number: int) -> str | None:
        """Say why reading cannot start on a page, and where it starts instead."""
        if number in self.numbers:
            return None
        if not 1 <= number <= self.count:
            return (
                f"There is no page {number}: the PDF ends at page {self.count}. This is its start."
            )
        if anchor := self.anchor(number):
            following = self.numbers[self.starts.index(anchor.start)]
            return f"Page {number} has no text, so this starts at page {following}."
        return f"The PDF has no text after page {self.numbers[-1]}, so this is its start."
