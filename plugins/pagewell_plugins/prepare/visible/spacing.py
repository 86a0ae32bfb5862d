"""Puts into the markup what styles say of a text's lines and gaps."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from turbohtml import Element, Node, Text

from pagewell.toolkit.nodes import (
    is_blank,
    node_after,
    node_before,
    outermost,
    parent_of,
    text_nodes,
)
from pagewell.toolkit.tags import BLOCK_TAGS, BLOCKS, FORMULA, HEADINGS
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.declarations import pixels

#: Elements whose text is exact as it stands.
VERBATIM = f"pre, code, xmp, listing, plaintext, math, [{FORMULA}]"

_LINES = frozenset({"block", "flex", "grid", "list-item", "table", "table-row", "flow-root"})
_CONTAINERS = frozenset({"flex", "inline-flex", "grid", "inline-grid"})
_IN_LINE = frozenset({"inline", "inline-block", "inline-flex"})
_GAPS = ("margin-left", "padding-left", "margin-right", "padding-right")
_SPACED_TAGS = frozenset({"span", "a", "label", "time", "small", "b", "strong", "em", "i", "cite"})
_BREAKS = BLOCK_TAGS | {"br"}
_NARROWEST_GAP = 3
_MONOSPACE = re.compile(r"mono|courier|consolas|menlo")
#: The last character of one box and the first of the next, where they are not one word or number.
_APART = re.compile(r"[\w)%:;!?*][\w$€£¥#@(]|[.,][^\W\da-z]")


class Spacing:
    def __init__(self, cascade: Cascade) -> None:
        self._cascade = cascade
        #: Nodes that a gap goes before, and whether that gap ends a line.
        self._gaps: dict[Node, bool] = {}
        self._retagged: dict[Element, str] = {}
        self._with_lines: list[Text] = []

    def plan(self) -> Callable[[], None]:
        """Return the edit, to be made once nothing more is asked of the cascade."""
        cascade = self._cascade
        for element in cascade.given({"display": _CONTAINERS.__contains__}):
            self._plan_children(element)
        apart = {"display": (_LINES | {"table-cell"}).__contains__} | dict.fromkeys(_GAPS, _is_gap)
        for element in cascade.given(apart, _SPACED_TAGS):
            self._plan_inline(element)
        for element in cascade.given({"display": _IN_LINE.__contains__}, {"div"}):
            self._plan_run_in(element)
        with_lines = cascade.given({"white-space": _keeps_lines})
        for element in outermost(each for each in with_lines if "\n" in each.text):
            self._plan_lines(element)
        return self._apply

    def _apply(self) -> None:
        for element, tag in self._retagged.items():
            element.tag = tag
        for node, ends_line in self._gaps.items():
            node.insert_before(Element("br") if ends_line else Text(" "))
        for node in self._with_lines:
            first, *lines = node.data.split("\n")
            node.data = first
            node.insert_after(*(each for line in lines for each in (Element("br"), Text(line))))

    def _plan_children(self, parent: Element) -> None:
        if len(parent) < 2:
            return
        items = [c for c in parent.children if isinstance(c, Element) or not is_blank(c)]
        pairs = [pair for pair in pairwise(items) if _is_inline(pair[0]) and _is_inline(pair[1])]
        if pairs and self._cascade.value(parent, "display") in _CONTAINERS:
            stacked = self._cascade.value(parent, "flex-direction").startswith("column")
            for left, right in pairs:
                if stacked or _would_fuse(left, right):
                    self._part(left, right, ends_line=stacked)

    def _plan_inline(self, element: Element) -> None:
        # A block that fills a link or a span stands apart from that one's neighbours.
        edge = element
        before, after = node_before(edge), node_after(edge)
        while before is None and after is None:
            if (parent := parent_of(edge)) is None or parent.tag in BLOCK_TAGS:
                return
            edge, before, after = parent, node_before(parent), node_after(parent)
        if not (_is_inline(before) or _is_inline(after)) or (parent := parent_of(edge)) is None:
            return
        value = partial(self._cascade.value, element)
        display = value("display")
        is_line = display in _LINES and self._cascade.value(parent, "display") not in _CONTAINERS
        for left, right, names in ((before, edge, _GAPS[:2]), (edge, after, _GAPS[2:])):
            if left is None or right is None or not (_is_inline(left) and _is_inline(right)):
                continue
            if is_line:
                self._part(left, right, ends_line=True)
            elif _would_fuse(left, right) and (
                display == "table-cell" or any(_is_gap(value(name)) for name in names)
            ):
                self._part(left, right, ends_line=False)

    def _part(self, left: Node, right: Node, *, ends_line: bool) -> None:
        before, after = left.text, right.text
        # A drop capital, or a word that is set letter by letter.
        is_letter = len(before) == 1 and before.isalpha() and (after[:1].islower() or not after[1:])
        if is_letter or not (before.strip() and after.strip()):
            return
        if (parent := right.parent) and not parent.closest(VERBATIM):
            self._gaps[right] = ends_line or self._gaps.get(right, False)

    def _plan_run_in(self, box: Element) -> None:
        """Plan to make a `span` of a `div` that stands inside a sentence, as a mention does."""
        beside = (node_before(box), node_after(box))
        in_sentence = any(n and not n.matches(":not(span)") and n.text.strip() for n in beside)
        if not in_sentence or box.select_one(BLOCKS) or box.closest(VERBATIM):
            return
        own, outer = (self._cascade.value(each, "display") for each in (box, parent_of(box) or box))
        if own in _IN_LINE and outer not in _CONTAINERS:
            self._retagged[box] = "span"

    def _plan_lines(self, element: Element) -> None:
        if element.closest(VERBATIM):
            return
        if self._is_listing(element):
            self._retagged[element] = "pre"
            return
        for node in text_nodes(element):
            if "\n" not in node.data or (parent := parent_of(node)) is None:
                continue
            if is_blank(node) and not all(map(_is_inline, (node_before(node), node_after(node)))):
                continue
            keeps = _keeps_lines(self._cascade.inherited(parent, "white-space"))
            if keeps and not parent.closest(f"{VERBATIM}, {HEADINGS}"):
                self._with_lines.append(node)

    def _is_listing(self, element: Element) -> bool:
        if element.tag != "div" or "\n" not in element.text.strip() or element.select_one(BLOCKS):
            return False
        monospaced = _MONOSPACE.search(self._cascade.value(element, "font-family"))
        return bool(monospaced) and _keeps_lines(self._cascade.value(element, "white-space"))


def _would_fuse(left: Node, right: Node) -> bool:
    return left.next_sibling == right and bool(_APART.match(left.text[-1:] + right.text[:1]))


def _is_gap(length: str) -> bool:
    return length != "0" and pixels(length) >= _NARROWEST_GAP


def _keeps_lines(white_space: str) -> bool:
    return white_space.startswith(("pre", "break-spaces"))


def _is_inline(node: Node | None) -> bool:
    return node is not None and getattr(node, "tag", "") not in _BREAKS
