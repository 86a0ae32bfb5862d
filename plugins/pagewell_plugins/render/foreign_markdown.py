"""Markdown that a server or a service wrote: its prose is made safe, and its code left alone."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable

from pagewell import Limits, Options
from pagewell_plugins.render import markdown_links
from pagewell_plugins.render.markdown_parser import LOOSE_FENCE, Parser
from pagewell_plugins.render.markdown_tags import (
    Tags,
    defused,
    is_live,
    is_live_address,
    looks_live,
)
from pagewell_plugins.render.urls import Resolver

_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.*\n){0,100}?---\n")
# Stands in for each piece of code while the rest is edited. Controls have been removed by now.
_CODE = re.compile("\x01([0-9]+)\x01")
_MARGIN = re.compile(r"[ \t>]*")
#: What it costs to edit each, in elements.
_COSTS = {"<": 1, "[": 1, "&": 0.5, "\\": 0.1}
_MARKUP = re.compile(r"[<\[]|\{/\*")


class ForeignMarkdown:
    def __init__(self, limits: Limits, options: Options, resolver: Resolver | None) -> None:
        self._parser, self._options, self._resolver = Parser(limits), options, resolver

    def edited(self, markdown: str) -> str:
        """Drop what is hidden, escape what could run, and resolve or drop the links."""
        if not _MARKUP.search(markdown):
            return markdown
        self._parser.spend(sum(markdown.count(mark) * cost for mark, cost in _COSTS.items()))
        markdown = self._outside_code(markdown, self._edit)
        # Each remedy is blunter than the one before. The parser says when one has been enough.
        if self._is_live(markdown):
            markdown = self._outside_code(markdown, _escape_markup)
            if self._is_live(markdown):
                return _escape_markup(markdown)
        return markdown

    def to_html(self, markdown: str) -> str:
        front = _FRONT_MATTER.match(markdown)
        return self._parser.to_html(markdown[front.end() if front else 0 :])

    def _edit(self, prose: str) -> str:
        options = self._options
        prose = markdown_links.without_live_addresses(defused(prose))
        if options.format != "markdown":
            return prose  # the links are dealt with in the tree
        if not (options.links and options.images):
            prose = markdown_links.without(
                prose, links=not options.links, images=not options.images
            )
        return markdown_links.made_absolute(prose, self._resolver) if self._resolver else prose

    def _is_live(self, markdown: str) -> bool:
        if not looks_live(markdown):
            return False
        # Only tags and links can run, and links only if some address is live.
        matters = re.compile(r"[<\[]" if is_live_address(markdown) else "<").search
        return is_live(self._parser.to_html(markdown, matters))

    def _outside_code(self, markdown: str, edit: Callable[[str], str]) -> str:
        code: list[str] = []
        prose, end = [], 0
        for start, stop, kind in self._parser.code(markdown, Tags(markdown).is_text):
            if start >= end:
                piece = markdown[start:stop]
                code.append(self._set_apart(piece) if kind == LOOSE_FENCE else piece)
                prose += [markdown[end:start], f"\x01{len(code) - 1}\x01"]
                end = stop
        edited = edit("".join(prose) + markdown[end:])
        return _CODE.sub(lambda found: code[int(found[1])], edited)

    def _set_apart(self, fence: str) -> str:
        """Put a blank line between an HTML block and a fence, so that every reader sees code."""
        margin = _MARGIN.findall(fence[:200])[0].rstrip()
        if self._options.format != "markdown":
            return f"{margin}\n{textwrap.dedent(fence)}"
        return f"{margin}\n{fence}" if "<" in fence else fence


def _escape_markup(prose: str) -> str:
    return prose.replace("<", "&lt;").replace("](", "]\\(").replace("]:", "]\\:")
