"""Where a Markdown text's blocks and headings lie, in character offsets."""

from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING, Literal

import attrs

from pagewell.toolkit.threads import checkpoint

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

Kind = Literal["prose", "heading", "fence", "table"]

_LINE_END = re.compile(r"\r\n?|\n")
_KINDS: dict[str, Kind] = {
    "paragraph_open": "prose",
    "code_block": "prose",
    "hr": "prose",
    "heading_open": "heading",
    "fence": "fence",
    "table": "table",
}
_LONGEST_TITLE = 200
_LONGEST_HEADING_SOURCE = 2000


@attrs.frozen
class Block:
    """From the start of its first line to its last visible character."""

    start: int
    end: int
    kind: Kind = "prose"
    #: The lines of a fence's code or a table's rows.
    body_start: int = 0
    body_end: int = 0
    #: A fence's backticks or tildes, and the list or quotation marks before them.
    marker: str = ""
    prefix: str = ""
    #: A heading's.
    level: int = 0
    title: str = ""


@attrs.frozen
class Blocks:
    #: The outermost blocks, such as a whole list.
    outer: list[Block]
    #: The innermost, such as a paragraph of one of its items.
    leaves: list[Block]
    headings: list[Block]


def find_blocks(text: str, is_markdown: bool) -> Blocks:
    if not is_markdown:
        return Blocks([Block(0, len(text))], [Block(0, len(text))], [])
    lines = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]
    blocks = Blocks([], [], [])
    tokens = _block_parser().parse(text)
    for index, token in enumerate(tokens):
        kind = _KINDS.get(token.type)
        if token.map is None or (kind is None and token.level):
            continue
        block = _block(text, lines, token, kind or "prose")
        if kind:
            blocks.leaves.append(block)
        if token.level == 0:
            blocks.outer.append(block)
            if kind == "heading" and (title := plain_title(tokens[index + 1].content)):
                blocks.headings.append(attrs.evolve(block, level=int(token.tag[1]), title=title))
    return blocks


def plain_title(markdown: str) -> str:
    """Return a heading's words without their markup."""
    parsed = _inline_parser().parseInline(markdown[:_LONGEST_HEADING_SOURCE])
    pieces = (" " if t.type.endswith("break") else t.content for t in parsed[0].children or ())
    return " ".join("".join(pieces).split())[:_LONGEST_TITLE]


def _block(text: str, lines: list[int], token: Token, kind: Kind) -> Block:
    assert token.map
    first, after = token.map
    start = lines[first]
    end = start + len(text[start : lines[after]].rstrip())
    if kind == "table":
        return Block(start, end, kind, min(lines[first + 2], end), end)
    if kind == "fence":
        code_lines = token.content.count("\n") + (token.content[-1:] not in ("", "\n"))
        body_end = min(lines[first + 1 + code_lines], end)
        prefix = text[start : text.index(token.markup, start)]
        return Block(start, end, kind, min(lines[first + 1], end), body_end, token.markup, prefix)
    return Block(start, end, kind)


def _whole_table(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Make one token of a table. The usual rule pads short rows, at 100 tokens for a byte."""
    from markdown_it.rules_block import table

    checkpoint()  # this rule is the first that is tried on each block
    if not (found := table(state, first, last, True)) or silent:
        return found
    interrupters = state.md.block.ruler.getRules("blockquote")
    parent, state.parentType = state.parentType, "table"
    line = first + 2
    while line < last and not state.isEmpty(line) and 0 <= state.sCount[line] - state.blkIndent < 4:
        if any(rule(state, line, last, True) for rule in interrupters):
            break
        line += 1
    state.push("table", "table", 0).map = [first, line]
    state.parentType, state.line = parent, line
    return True


@functools.cache
def _block_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable("table")
    parser.block.ruler.at("table", _whole_table, {"alt": ["paragraph"]})
    # Footnotes look like link definitions, which would leave no block behind.
    return parser.disable(["inline", "reference"])


@functools.cache
def _inline_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
