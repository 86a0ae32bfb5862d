"""Write the tree as a fragment of allow-listed HTML."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from turbohtml import Element, Text

from pagewell.toolkit.nodes import is_blank, replace, text_nodes, unwrap
from pagewell.toolkit.tags import BLOCKS, FORMULA
from pagewell_plugins.render.footnotes import label_notes
from pagewell_plugins.render.grid import span
from pagewell_plugins.render.urls import SCHEMES
from pagewell_plugins.render.vocabulary import NOTE_MARK, TAGS, task_mark

if TYPE_CHECKING:
    from turbohtml.clean import Sanitizer

_GAP = re.compile(r"[ \t\n]{2,}")
_ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"start", "type"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    "code": {"class"},
}


def write_html(root: Element) -> str:
    """Return the tree as HTML. The tree is used up."""
    for formula in root.select(f"[{FORMULA}]"):
        fence = "$$" if formula.attr(FORMULA) == "display" else "$"
        replace(formula, Text(f"{fence}{formula.text}{fence}"))
    for mark in root.select(f"sup[{NOTE_MARK}]"):
        mark.text = f"[{mark.text}]"
    label_notes(root)
    for box in root.select("input"):
        replace(box, Text(task_mark(box)))
    for code in root.select(":not(pre) > code[class]"):
        del code.attrs["class"]
    for cell in root.select("[colspan]"):
        cell.attrs["colspan"] = str(span(cell, "colspan") or 1)
    _replace_divisions(root)
    _collapse_white_space(root)
    return _sanitizer().sanitize(root).strip()


def _replace_divisions(root: Element) -> None:
    """Make a paragraph of each `div` of words alone, and unwrap each of blocks alone."""
    for division in reversed(root.select("div")):
        children = [child for child in division.children if not is_blank(child)]
        if children and all(child.matches(BLOCKS) for child in children):
            unwrap(division)
        elif not children:
            replace(division, Text("\n"))
        elif not division.select_one(BLOCKS):
            division.tag = "p"


def _collapse_white_space(root: Element) -> None:
    root.normalize()
    for node in text_nodes(root):
        if _GAP.search(node.data) and not node.closest("pre"):
            node.data = _GAP.sub(" " if node.data.strip() else "\n", node.data)


@cache
def _sanitizer() -> Sanitizer:
    from turbohtml.clean import OnDisallowed, Policy, Sanitizer

    return Sanitizer(
        Policy(
            tags=TAGS,
            attributes={tag: frozenset(names) for tag, names in _ATTRIBUTES.items()},
            url_schemes=SCHEMES,
            on_disallowed_tag=OnDisallowed.STRIP,
        )
    )
