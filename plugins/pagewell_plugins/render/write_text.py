"""Write the tree as plain text: its words and lines, with no markup."""

from __future__ import annotations

import copy
import re

from turbohtml import Element, PlainText, Text

from pagewell import Limits
from pagewell.toolkit.nodes import make, replace
from pagewell_plugins.render.footnotes import label_notes
from pagewell_plugins.render.grid import GridMaker
from pagewell_plugins.render.vocabulary import ADDED, NOTE_MARK

_OPTIONS = PlainText(layout="strict", bullet="")
_SHORT_TEXT = 4000
_EXPONENT = re.compile(r"[-+−–]?\d[\d.]*|[a-z]")
_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n){2,}")


def write_text(root: Element, limits: Limits) -> str:
    """Return the tree as plain text. The tree is used up."""
    root.remove(f"[{ADDED}]")
    for element in list(root.iter_elements(("ol", "blockquote", "img", "sup", "q"))):
        _simplify(element)
    label_notes(root)
    layout = GridMaker(limits, repeat=False)
    for table in list(root.iter_elements("table")):
        rows = layout.grid(table, _cell_text).rows
        replace(table, make("pre", "\n".join("\t".join(row).rstrip() for row in rows)))
    text = root.to_text(_OPTIONS)
    if not any(_BLANK_LINES.search(block.text) for block in root.iter_elements("pre")):
        text = _BLANK_LINES.sub("\n\n", text)
    return text.strip("\n").rstrip()


def rough_text(root: Element, limits: Limits) -> str:
    """Return the words for classifiers, and leave the tree as it is. Only short text is tidied."""
    if not root.select_one("table") and len(text := root.to_text(_OPTIONS)) > _SHORT_TEXT:
        return text
    return write_text(copy.deepcopy(root), limits)


def _simplify(element: Element) -> None:
    if element.tag == "img":
        replace(element, Text(" "))
    elif element.tag == "sup":
        element.text = _raised(element)
    elif element.tag == "q":
        element.insert(0, Text("“"))
        element.append(Text("”"))
    else:
        element.tag = "ul" if element.tag == "ol" else "div"


def _raised(element: Element) -> str:
    """Keep 10 to the 6th from reading as 106. Ordinals and trade marks need no sign."""
    text = element.text
    bare = text.strip()
    if element.attr(NOTE_MARK):
        return f"[{bare}]"
    if _EXPONENT.fullmatch(bare):
        return text.replace(bare, f"^{bare}")
    if bare[:1].isalnum() and not bare.isalpha():
        return text.replace(bare, f"^({bare})")
    return text


def _cell_text(cell: Element) -> str:
    text = cell.to_text(_OPTIONS) if cell.select_one("li") else cell.to_text()
    return " ".join(text.split())
