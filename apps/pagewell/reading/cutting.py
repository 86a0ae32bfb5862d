"""Chooses where a part ends: between blocks, unless one block is longer than the budget.

A code fence or table that is cut is closed and reopened, so that each side stands by itself.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from operator import attrgetter

import attrs

from pagewell.reading.blocks import Block, Blocks
from pagewell.toolkit.text import sentence_ends

_VISIBLE = re.compile(r"\S")
# Unicode's sentence ends that also serve as an emoji, a decimal point or a Burmese comma.
# Stored chunk ids depend on where the cuts fall, so a change here changes them.
_NO_CUT = re.compile("[\u2000-\u2e7f\ufe10-\ufe6f．｡၊]")
_JOINER = "\u200d"
_LIST_MARKER = re.compile(r"[^>\s]")
# A reopening may take this much of a budget. Tiny budgets are exceeded rather than fences broken.
_SHARE_OF_BUDGET = 2 / 3
_ALWAYS_ALLOWED = 24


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
    blocks: Blocks

    def part(self, start: int, stop: int, budget: int) -> Part:
        """Return the first part of `text[start:stop]`."""
        opening = closing = ""
        if block := _around(self.blocks.leaves, start):
            start = self._off_fence_line(block, start)
            if start > block.start:
                opening = self._reopening(block, start, budget)
        limit = start + max(1, budget - len(opening))
        end = stop if limit >= stop else min(stop, self._cut(start, limit, budget))
        if block := _around(self.blocks.leaves, end):
            closing = self._closing(block, end)
        return Part(opening + self.text[start:end] + closing, start, end, len(self.text))

    def _cut(self, start: int, limit: int, budget: int) -> int:
        visible = _VISIBLE.search(self.text, start, limit)
        lead, half = visible.start() if visible else start, (start + limit) // 2
        leaf = _around(self.blocks.leaves, limit)
        between = leaf.start if leaf else self._gap_before(start, limit)
        if (outer := _around(self.blocks.outer, between)) and outer.start >= half > lead:
            between = outer.start
        between = self._before_headings(between, lead)
        if leaf is None:
            return between if between > start else limit
        must_be_cut = leaf.end - leaf.start > budget
        if (between > lead and between >= half) or (between > start and not must_be_cut):
            return between
        if line_end := self._last_whole_line(leaf, start, limit):
            return line_end
        if between > lead and (leaf.kind != "prose" or leaf.start >= half):
            return between
        return self._inside(leaf, start, limit)

    def _gap_before(self, start: int, limit: int) -> int:
        line = self.text.rfind("\n", start, limit) + 1
        return limit if line <= start or _around(self.blocks.leaves, line) else line

    def _before_headings(self, position: int, lead: int) -> int:
        """Move a cut to before the headings that it follows, unless the part would be empty."""
        leaves = self.blocks.leaves
        index = bisect_left(leaves, position, key=attrgetter("start"))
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
        limit -= len(self._closing(leaf, leaf.body_start))
        low, high = max(start, leaf.body_start), min(limit, leaf.body_end - 1)
        return self.text.rfind("\n", low, max(low, high)) + 1

    def _inside(self, leaf: Block, start: int, limit: int) -> int:
        low = max(start, leaf.start)
        if leaf.kind in ("prose", "heading"):
            return self._break_between(low, limit)
        if leaf.kind == "table" and low < leaf.body_start <= limit:
            return leaf.body_start
        # Room is left for the longer of the two ways that the block may need closing.
        closing = self._closing(leaf, leaf.end)
        cut = self._break_between(low, min(limit - len(closing), leaf.body_end - 1))
        while (moved := self._off_fence_line(leaf, cut)) != cut and moved <= low:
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
        for pattern in _breaks(text[half:limit]):
            if ends := [match.end() for match in re.compile(pattern).finditer(text, half, limit)]:
                return ends[-1]
        while limit > half + 1 and _holds_together(text[limit - 1], text[limit]):
            limit -= 1
        return limit

    def _off_fence_line(self, block: Block, position: int) -> int:
        """Move a position back out of the lines that open and close a fence."""
        if block.kind != "fence" or len(block.marker) > _ALWAYS_ALLOWED:
            return position
        in_opening = position <= block.start + len(block.prefix + block.marker)
        return block.start if in_opening else min(position, block.body_end)

    def _closing(self, block: Block, position: int) -> str:
        """Return what goes after a part that ends at `position`, inside `block`."""
        mid_line = self.text[position - 1] not in "\r\n"
        if block.kind == "fence":
            fence = _LIST_MARKER.sub(" ", block.prefix) + block.marker
            return ("\n" if mid_line else "") + fence if len(fence) <= _ALWAYS_ALLOWED else ""
        return " |" if block.kind == "table" and mid_line and position > block.body_start else ""

    def _reopening(self, block: Block, position: int, budget: int) -> str:
        """Return what goes before a part that starts at `position`, inside `block`."""
        text, head = self.text, self.text[block.start : block.body_start]
        if block.kind == "fence":
            # The first line's list markers are kept: a deep indent alone would not open a fence.
            heads = [head.rstrip() + "\n", f"{block.prefix}{block.marker}\n"]
            margin = "" if text[position - 1] in "\r\n" else _LIST_MARKER.sub(" ", block.prefix)
        elif block.kind == "table" and position >= block.body_start:
            rule = head.splitlines()[-1]
            indent = rule.removesuffix(rule.lstrip("> \t"))
            columns = rule.removeprefix(indent).strip().strip("|").count("|") + 1
            heads = [head, f"{indent}{'| ' * columns}|\n{indent}{'|-' * columns}|\n"]
            line_start = text.rfind("\n", block.start, position) + 1
            row = text[max(block.body_start, line_start) : position]
            # Empty cells put the rest of a cut row under the right heading.
            cells = row.count("|") - row.count("\\|") + (not row.lstrip("> \t").startswith("|"))
            margin = indent + "| " * cells if row else ""
        else:
            return ""
        allowed = max(_ALWAYS_ALLOWED, budget * _SHARE_OF_BUDGET)
        return next((head + margin for head in heads if len(head + margin) <= allowed), "")


def _breaks(text: str) -> tuple[str, ...]:
    """Return the patterns for paragraphs, lines, sentences, words and phrases, the best first."""
    ends = _NO_CUT.sub("", sentence_ends(text))
    # Unlike the marks that addresses and numbers hold, a script's own stop needs no space after it.
    sentence = rf"[。！？]」?|[{ends}…][\"'”)]? |(?![.!?؟])[{ends}](?:» |(?=\w))"
    return r"\n\r?\n", r"\n", sentence, r"[ \t]", r"[>,，、；]"


def _around(blocks: list[Block], position: int) -> Block | None:
    """Return the block that a cut at `position` would divide."""
    index = bisect_left(blocks, position, key=attrgetter("start"))
    return blocks[index - 1] if index and position < blocks[index - 1].end else None


def _holds_together(before: str, after: str) -> bool:
    return before in (_JOINER, "\\") or after == _JOINER or unicodedata.category(after)[0] == "M"
