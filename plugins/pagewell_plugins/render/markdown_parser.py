"""Parses a stranger's Markdown within `max_elements`, counting each step before it is taken."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block, table
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from pagewell import LimitError, Limits

_DEEPEST = 40
# What each step costs, in elements.
_CHARACTER, _LINE, _BLOCK, _CELL, _SPAN = 1 / 300, 0.1, 0.45, 1.5, 0.5
_ADDRESS = 1 / 40
#: Some inline rules copy the rest of their paragraph.
_CHARACTER_COPIED = 1 / 100_000
_INTERRUPTS = ["paragraph", "reference", "blockquote"]
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}+")
_RULER = re.compile(r"[-:| \t]++")
_BACKTICKS = re.compile(r"(?<![\\`])`++")
#: A fence straight after a tag, as MDX allows. To other readers it is HTML.
LOOSE_FENCE = "loose_fence"


class Parser:
    """All the work on one text shares one allowance."""

    def __init__(self, limits: Limits) -> None:
        self._room = float(limits.max_elements)
        self._markdown = markdown = MarkdownIt("commonmark", {"maxNesting": _DEEPEST})
        markdown.enable(["table", "strikethrough"])
        # The reader's own parser may be as trusting, so every address must show.
        markdown.validateLink = lambda url: True  # type: ignore[method-assign]
        markdown.block.ruler.at("table", self._table, {"alt": _INTERRUPTS})
        markdown.block.ruler.at("html_block", self._html_block, {"alt": _INTERRUPTS})
        markdown.inline.ruler.before("text", "count", self._count_span)

    def spend(self, elements: float) -> None:
        self._room -= elements
        if self._room < 0:
            raise LimitError.past(
                "max_elements", "the Markdown has too many lines, links and cells"
            )

    def to_html(self, text: str, matters: Callable[[str], object] = bool) -> str:
        """Return the HTML, without the paragraphs and cells whose source does not matter."""
        found: dict[str, Any] = {}
        tokens = self._blocks(text, found)
        for token in tokens:
            if token.type == "inline" and matters(token.content):
                self.spend(_SPAN + _CHARACTER * len(token.content))
                token.children = self._markdown.inline.parse(
                    token.content, self._markdown, found, []
                )
                for child in token.children:
                    # Each use of a reference repeats its address and title.
                    self.spend(_ADDRESS * sum(len(str(v)) for v in child.attrs.values()))
                    for part in (child, *(child.children or ())):
                        part.type = "text" if part.type == "text_special" else part.type
        return str(self._markdown.renderer.render(tokens, self._markdown.options, found))

    def code(self, text: str, is_text: Callable[[int], bool]) -> Iterator[tuple[int, int, str]]:
        """Yield the start, end and kind of each piece of code.

        `is_text` says whether the `<` at an offset is to be escaped, and so opens no HTML block.
        """
        tokens = self._blocks(text, {"is_text": is_text})
        offsets = [0, *(found.end() for found in re.finditer("\n", text)), len(text)]
        previous = None
        for token in tokens:
            if not token.map or token.map == previous:  # the cells of a row share their line
                continue
            start, stop = offsets[token.map[0]], offsets[token.map[1]]
            if token.type in ("fence", "code_block", LOOSE_FENCE):
                yield start, stop - (text[stop - 1] == "\n"), token.type
            elif token.type in ("inline", "html_block"):
                previous = token.map
                self.spend(_LINE * text.count("`", start, stop))
                yield from ((*span, "span") for span in _code_spans(text, start, stop))

    def _blocks(self, text: str, found: dict[str, Any]) -> list[Token]:
        self.spend(_CHARACTER * len(text) + _LINE * text.count("\n"))
        tokens: list[Token] = []
        self._markdown.block.parse(text, self._markdown, found, tokens)
        # The parser silently skips what lies deeper.
        if any(token.level >= _DEEPEST - 1 for token in tokens):
            raise LimitError(f"the Markdown nests its lists and quotes over {_DEEPEST} levels deep")
        return tokens

    def _count_span(self, state: StateInline, silent: bool) -> bool:
        self.spend(_SPAN + _CHARACTER_COPIED * len(state.src))
        return False

    def _table(self, state: StateBlock, start: int, end: int, silent: bool) -> bool:
        """Count a block and try it as a table. As the first rule, it is asked about every line."""
        self.spend(_BLOCK if silent else 2 * _BLOCK)
        ruler = _line(state, start + 1) if not silent and start + 1 < end else ""
        if _RULER.fullmatch(ruler) and table(state, start, end, True):
            last = next((line for line in range(start, end) if state.isEmpty(line)), end)
            self.spend(_CELL * (last - start) * (ruler.strip("| \t").count("|") + 1))
        return table(state, start, end, silent)

    def _html_block(self, state: StateBlock, start: int, end: int, silent: bool) -> bool:
        if not (is_text := state.env.get("is_text")):
            return html_block(state, start, end, silent)
        if is_text(state.bMarks[start] + state.tShift[start]):
            return False
        if not (is_html := html_block(state, start, end, silent)) or silent:
            return is_html
        self.spend(_LINE * (state.line - start))
        if not _line(state, start).startswith(("<!", "<pre")):
            self._end_at_fence(state, start, end)
        return True

    def _end_at_fence(self, state: StateBlock, start: int, end: int) -> None:
        for first in range(start + 1, state.line):
            if fence := _FENCE.match(_line(state, first)):
                for last in range(first + 1, end):
                    self.spend(_LINE)
                    if (line := _line(state, last)).startswith(fence[0]) and len(set(line)) == 1:
                        state.tokens[-1].map = [start, first]
                        state.push(LOOSE_FENCE, "", 0).map = [first, last + 1]
                        state.line = last + 1
                        return


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] : state.eMarks[number]].strip()


def _code_spans(markdown: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Yield each span of code, which runs from some backticks to the next run of as many."""
    runs = list(_BACKTICKS.finditer(markdown, start, stop))
    following: dict[str, int] = {}
    closers = {}
    for position in reversed(range(len(runs))):
        closers[position] = following.get(runs[position][0])
        following[runs[position][0]] = position
    position = 0
    while position < len(runs):
        if (closer := closers[position]) is not None:
            yield runs[position].start(), runs[closer].end()
        position = (closer or position) + 1
