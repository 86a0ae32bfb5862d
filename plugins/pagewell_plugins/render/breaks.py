"""Line breaks that Markdown can show: one between two lines, and a paragraph's end for more."""

from __future__ import annotations

from turbohtml import Element, Text

from pagewell.toolkit.nodes import matches, node_after, node_before, remove, with_gap
from pagewell.toolkit.tags import BLOCKS, HEADINGS

#: Elements whose Markdown cannot hold a block.
ONE_LINE = f"{HEADINGS},a,code,pre,sup,sub,q"
_INLINE = f":not({BLOCKS})"


def tidy_line_breaks(root: Element) -> None:
    breaks = root.select("br:not(pre *)")
    for line_break in reversed(breaks):
        while node_after(line_break) is None and matches(parent := line_break.parent, _INLINE):
            parent.insert_after(line_break)
    for line_break in breaks:
        while node_before(line_break) is None and matches(parent := line_break.parent, _INLINE):
            parent.insert_before(line_break)
        before, after = node_before(line_break), node_after(line_break)
        if matches(before, "br"):
            if not line_break.closest(ONE_LINE):
                before.tag = "div"
            remove(with_gap(line_break))
        elif any(each is None or each.matches(BLOCKS) for each in (before, after)):
            remove(with_gap(line_break))
        elif line_break.closest("code"):
            line_break.replace_with(Text(" "))
