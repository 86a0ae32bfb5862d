"""Chooses where a part ends: between blocks, unless one block is longer than the budget."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from operator import attrgetter

import attrs

from pagewell.reading import seams
from pagewell.reading.layout import Block, Layout

_VISIBLE = re.compile(r"\S")
# In order of preference: paragraphs, lines, sentences, words, and the ends of tags or phrases.
_BREAKS = tuple(
    re.compile(pattern)
    for pattern in (r"\n\r?\n", r"\n", r"[.!?…।؟][\"'”)]? |[。！？]」?", r"[ \t]", r"[>,，、；]")
)
_JOINER = "\u200d"
_start = attrgetter("start")


@attrs.frozen
class Part:
    """`content[start:end]`, as `text`. A cut fence or table is closed and reopened in `text`."""

    text: str
    start: int
    end: int
    #: The length of the whole.
    total: int

    @property
    def next_index(self) -> int | None:
        """The `start_index` of the next part. None after the last."""
        return self.end if self.end < self.total else None


@attrs.frozen
class Cutter:
    text: str
    layout: Layout

    def part(self, start: int, stop: int, budget: int) -> Part:
        """Return the first part of `text[start:stop]`."""
        opening = closing = ""
        if block := _around(self.layout.leaves, start):
            start = seams.snapped(self.text, block, start)
            if start > block.start:
                opening = seams.reopening(self.text, block, start, budget)
        limit = start + max(1, budget - len(opening))
        end = stop if limit >= stop else min(stop, self._cut(start, limit, budget))
        if block := _around(self.layout.leaves, end):
            closing = seams.closing(self.text, block, end)
        return Part(opening + self.text[start:end] + closing, start, end, len(self.text))

    def _cut(self, start: int, limit: int, budget: int) -> int:
        visible = _VISIBLE.search(self.text, start, limit)
        lead, half = visible.start() if visible else start, (start + limit) // 2
        leaf = _around(self.layout.leaves, limit)
        between = leaf.start if leaf else self._gap_before(start, limit)
        if (outer := _around(self.layout.outer, between)) and outer.start >= half > lead:
            between = outer.start
        between = self._before_headings(between, lead)
        if leaf is None:
            return between if between > start else limit
        must_be_cut = leaf.end - leaf.start > budget
        if between > lead and (between >= half or not must_be_cut):
            return between
        if not must_be_cut and between > start:
            return between
        if line_end := self._last_whole_line(leaf, start, limit):
            return line_end
        if between > lead and (leaf.kind != "prose" or leaf.start >= half):
            return between
        return self._inside(leaf, start, limit)

    def _gap_before(self, start: int, limit: int) -> int:
        line = self.text.rfind("\n", start, limit) + 1
        return limit if line <= start or _around(self.layout.leaves, line) else line

    def _before_headings(self, position: int, lead: int) -> int:
        """A heading belongs with what follows it, unless the part would hold nothing else."""
        leaves = self.layout.leaves
        index = bisect_left(leaves, position, key=_start)
        moved = position
        while index and leaves[index - 1].kind == "heading":
            index -= 1
            if (moved := leaves[index].start) <= lead:
                return position
        return moved

    def _last_whole_line(self, leaf: Block, start: int, limit: int) -> int:
        """Return the end of the last line of code or row that fits, or 0."""
        if leaf.kind not in ("fence", "table"):
            return 0
        limit -= len(seams.closing(self.text, leaf, leaf.body_start))
        low, high = max(start, leaf.body_start), min(limit, leaf.body_end - 1)
        return self.text.rfind("\n", low, max(low, high)) + 1

    def _inside(self, leaf: Block, start: int, limit: int) -> int:
        low = max(start, leaf.start)
        if leaf.kind in ("prose", "heading"):
            return self._break_between(low, limit)
        if leaf.kind == "table" and low < leaf.body_start <= limit:
            return leaf.body_start
        # Room is left for the longer of the two ways that the block may need closing.
        seam = seams.closing(self.text, leaf, leaf.end)
        cut = self._break_between(low, min(limit - len(seam), leaf.body_end - 1))
        while (snapped := seams.snapped(self.text, leaf, cut)) != cut and snapped <= low:
            cut += 1  # the budget cannot hold even the fence's own line
            if cut >= leaf.body_end:
                return leaf.end
        return cut

    def _break_between(self, low: int, limit: int) -> int:
        text, half = self.text, (low + limit) // 2
        if limit <= low + 1:
            return low + 1
        link = text.rfind("[", half + 1, limit)
        if link > 0 and text.find(")", link, limit) < 0 and text.find("\n", link, limit) < 0:
            limit = link
        for pattern in _BREAKS:
            if ends := [match.end() for match in pattern.finditer(text, half, limit)]:
                return ends[-1]
        while limit > half + 1 and _holds_together(text[limit - 1], text[limit]):
            limit -= 1
        return limit


def _around(blocks: list[Block], position: int) -> Block | None:
    """Return the block that a cut at `position` would divide."""
    index = bisect_left(blocks, position, key=_start)
    return blocks[index - 1] if index and position < blocks[index - 1].end else None


def _holds_together(before: str, after: str) -> bool:
    return before in (_JOINER, "\\") or after == _JOINER or unicodedata.category(after)[0] == "M"
