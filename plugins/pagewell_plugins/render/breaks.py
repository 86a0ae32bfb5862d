"""Line breaks that Markdown can show: one between two lines, and a paragraph's end for more."""

from __future__ import annotations

from turbohtml import Element, Node, Text

from pagewell.toolkit.nodes import is_blank, node_after, node_before, parent_of
from pagewell.toolkit.tags import BLOCK_TAGS, HEADINGS

#: Elements whose Markdown cannot hold a block.
ONE_LINE = f"{HEADINGS},a,code,pre,sup,sub,q"


def tidy_line_breaks(root: Element) -> None:
    breaks = root.select("br:not(pre *)")
    for line_break in reversed(breaks):
        while node_after(line_break) is None and (parent := _inline_parent(line_break)):
            parent.insert_after(line_break)
    for line_break in breaks:
        while node_before(line_break) is None and (parent := _inline_parent(line_break)):
            parent.insert_before(line_break)
        before = node_before(line_break)
        if isinstance(before, Element) and before.tag == "br":
            if not line_break.closest(ONE_LINE):
                before.tag = "div"
            _drop(line_break)
        elif _is_edge(before) or _is_edge(node_after(line_break)):
            _drop(line_break)
        elif line_break.closest("code"):
            line_break.replace_with(Text(" "))


def _drop(line_break: Element) -> None:
    if (gap := line_break.previous_sibling) is not None and is_blank(gap):
        gap.extract()
    line_break.extract()


def _inline_parent(node: Node) -> Element | None:
    parent = parent_of(node)
    return parent if parent and parent.tag not in BLOCK_TAGS else None


def _is_edge(neighbour: Node | None) -> bool:
    return neighbour is None or (isinstance(neighbour, Element) and neighbour.tag in BLOCK_TAGS)
