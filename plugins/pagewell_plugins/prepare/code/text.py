"""Read a highlighter's markup back into the exact text of the code."""

from __future__ import annotations

import re
from itertools import pairwise

from turbohtml import Element, Text

from pagewell.toolkit.nodes import child_elements, is_blank, node_after, outermost, remove
from pagewell_plugins.prepare.code.diffs import mark_changes, read_signs

_CONTROLS = (
    "button, [role=button], [role=toolbar], [role=tooltip], "
    "div:is([class*=header], [class*=toolbar], [class*=copy]):not(.diff, :has(code, pre)), "
    ":is(a, span):is([class*=copy-], [class*=-copy], [class*=Copy], .copy, .hover-info)"
)
#: These go only if they hold nothing but numbers: some highlighters name the line itself so.
_GUTTERS = (
    "[class*=linen i], [class*=line-n], [class*=line_n], [class*=gutter], [class*=-num], .ln, "
    ".lnt, .gl, .select-none, [style*=user-select], [aria-hidden=true], td:first-child"
)
_NUMBERS = re.compile(r"[\d\s]*+[.:|]?\s*")
_BLOCK_LINES = "div, p, li, tr, pre"
_LINES = (
    f"{_BLOCK_LINES}, :is(span, code):is(.line, .code-line, [class$=code-line], .token-line, "
    "[data-line], [style*='display:flex'], [style*='display:block'], [style*='display: block'])"
)
# The page's own control characters are gone by now, so these can mark where lines open and close.
_OPEN, _CLOSE = "\x01", "\x02"
_MARK = re.compile(f"([{_OPEN}{_CLOSE}])")


def code_text(block: Element) -> str:
    """Return the block's text. The block is left in no state to be used again."""
    if block.select_one(":not(code)"):
        block.remove(_CONTROLS)
        _drop_gutters(block)
        for line_break in block.select("br"):
            line_break.replace_with(Text("\n"))
    lines = block.select(_LINES) or _code_lines(block)
    _drop_counting_column(lines)
    signs = read_signs(block)
    for line in lines:
        if line.matches(_BLOCK_LINES):
            _drop_indentation_of_markup(line)
        line.insert_before(Text(_OPEN))
        line.insert_after(Text(_CLOSE))
    text = _tidy(_join_lines(block.text) if lines else block.text)
    return mark_changes(text, signs) if signs else text


def _code_lines(block: Element) -> list[Element]:
    """Return the lines of a block that has one `code` element to a line and no line breaks."""
    lines = block.select(":scope > code")
    is_split = 1 < len(lines) == len(block) and not any("\n" in c.text.strip() for c in lines)
    return lines if is_split else []


def counts_up(texts: list[str]) -> bool:
    """Say whether these are line numbers."""
    if not texts or not all(text.isdecimal() and len(text) < 8 for text in texts):
        return False
    return all(int(second) == int(first) + 1 for first, second in pairwise(texts))


def _drop_gutters(block: Element) -> None:
    for gutter in block.select(_GUTTERS):
        # "hljs-number" and its like colour a number in the code itself.
        is_literal = gutter.matches("[class*=-num]:not([class*=line i], td, [class*=-nums])")
        if not is_literal and gutter.text.strip() and _NUMBERS.fullmatch(gutter.text):
            gutter.extract()


def _drop_counting_column(lines: list[Element]) -> None:
    """Remove a gutter that only its shape gives away: rows of two cells, the first counting up."""
    rows = (child_elements(line) for line in lines if line.tag == "div" and len(line) <= 5)
    firsts = [
        cells[0]
        for cells in rows
        if len(cells) == 2
        and cells[0].text.strip().isdecimal()
        and node_after(cells[0]) == cells[1]
        and (cells[1].tag == "div" or cells[0].next_sibling == cells[1])
    ]
    if len(firsts) > 1 and counts_up([first.text.strip() for first in firsts]):
        for first in outermost(firsts):
            first.clear()


def _drop_indentation_of_markup(line: Element) -> None:
    for gap in (line.previous_sibling, line.next_sibling):
        if gap is not None and is_blank(gap) and gap.text.count("\n") == 1:
            gap.extract()
    if line.tag == "tr":
        remove(filter(is_blank, line.children))


def _join_lines(marked: str) -> str:
    """End each marked line with one newline, whether or not the markup has its own."""
    pieces: list[str] = []
    at_start, owed, empty = True, False, False
    for piece in filter(None, _MARK.split(marked)):
        if piece == _OPEN:
            if owed or not at_start:
                pieces.append("\n")
            at_start, owed, empty = True, False, True
        elif piece == _CLOSE:
            owed, empty = owed or empty or not at_start, False
        else:
            pieces.append("\n" + piece if owed and piece[0] != "\n" else piece)
            at_start, owed, empty = piece[-1] == "\n", False, False
    return "".join(pieces)


def _tidy(text: str) -> str:
    text = text.replace("\xa0", " ").rstrip()
    blank = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, blank) + 1 :]
