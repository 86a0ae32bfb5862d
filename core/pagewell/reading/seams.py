"""What is added where a code fence or a table is cut, so that each side stands by itself."""

from __future__ import annotations

import re

from pagewell.reading.layout import Block

_LIST_MARKER = re.compile(r"[^>\s]")
_QUOTE_OR_INDENT = re.compile(r"[> \t]*")
# A seam may take this much of a budget. Tiny budgets are exceeded rather than fences broken.
_SHARE_OF_BUDGET = 2 / 3
_ALWAYS_ALLOWED = 24


def snapped(text: str, block: Block, position: int) -> int:
    """Move a position back out of the lines that frame a block."""
    if block.kind == "fence" and len(block.marker) <= _ALWAYS_ALLOWED:
        if position <= _after_marker(text, block):
            return block.start
        return min(position, block.body_end)
    return position


def reopening(text: str, block: Block, position: int, budget: int) -> str:
    """Return what goes before a part that starts at `position`, inside `block`."""
    allowed = max(_ALWAYS_ALLOWED, budget * _SHARE_OF_BUDGET)
    if block.kind == "fence":
        choices = _fence_openings(text, block, position)
    elif block.kind == "table" and position >= block.body_start:
        choices = _table_openings(text, block, position)
    else:
        return ""
    return next((choice for choice in choices if len(choice) <= allowed), "")


def closing(text: str, block: Block, position: int) -> str:
    """Return what goes after a part that ends at `position`, inside `block`."""
    mid_line = text[position - 1] not in "\r\n"
    if block.kind == "fence":
        fence = _indent(text, block) + block.marker
        return ("\n" if mid_line else "") + fence if len(fence) <= _ALWAYS_ALLOWED else ""
    return " |" if block.kind == "table" and mid_line and position > block.body_start else ""


def _after_marker(text: str, block: Block) -> int:
    return text.index(block.marker, block.start) + len(block.marker)


def _indent(text: str, block: Block) -> str:
    """Return what starts the later lines of a fence in a list or a quotation."""
    return _LIST_MARKER.sub(" ", text[block.start : text.index(block.marker, block.start)])


def _fence_openings(text: str, block: Block, position: int) -> list[str]:
    indent = _indent(text, block)
    language = text[_after_marker(text, block) : block.body_start].rstrip()
    margin = "" if text[position - 1] in "\r\n" else indent
    # The first line's list markers are kept, since a deep indent alone would not open a fence.
    opening = text[block.start : _after_marker(text, block)]
    return [f"{opening}{language}\n{margin}", f"{opening}\n{margin}"]


def _table_openings(text: str, block: Block, position: int) -> list[str]:
    head = text[block.start : block.body_start]
    rule = head.splitlines()[-1]
    margin = _QUOTE_OR_INDENT.match(rule)
    assert margin
    columns = rule[margin.end() :].strip().strip("|").count("|") + 1
    nameless = f"{margin[0]}{'| ' * columns}|\n{margin[0]}{'|-' * columns}|\n"
    row = text[max(block.body_start, text.rfind("\n", block.start, position) + 1) : position]
    # Empty cells put the rest of a cut row under the right heading.
    cells = row.count("|") - row.count("\\|") + (not row.lstrip("> \t").startswith("|"))
    passed = margin[0] + "| " * cells if row else ""
    return [head + passed, nameless + passed]
