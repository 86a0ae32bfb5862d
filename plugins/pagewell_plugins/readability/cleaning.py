"""Marks what is not content: the site's furniture before scoring, and clutter after it."""

from __future__ import annotations

from pagewell_plugins.readability.boxes import HEADINGS, Box
from pagewell_plugins.readability.vocabulary import (
    CONTROLS,
    DISCUSSION,
    FURNITURE,
    FURNITURE_ROLES,
    FURNITURE_TAGS,
    LAYOUT,
    NEGATIVE,
)

CONTAINERS = frozenset({"div", "section", "ul", "ol", "form", "fieldset", "header", "table"})
#: Whatever it is called, a box with this share of the page's prose and its headline is content.
MAIN_SHARE = 0.5
#: A container with this many commas is prose, however many links it has.
PROSE_COMMAS = 10
MAX_LINK_DENSITY = 0.5


def drop_furniture(boxes: list[Box], trust_names: bool) -> list[Box]:
    """Drop menus, footers and the like. Return the boxes of readers' comments among them."""
    body = boxes[0]
    discussion = []
    for box in body.walk():
        if box is body or box.tag == "main" or _is_note(box):
            continue
        if box.has_h1 and box.prose > MAIN_SHARE * body.prose:
            continue
        if box.tag in FURNITURE_TAGS or box.element.get("role") in FURNITURE_ROLES:
            box.dropped = trust_names or box.prose <= MAIN_SHARE * body.prose
        elif trust_names and box.is_block and box.tag not in _STRUCTURE:
            if box.names & DISCUSSION:
                box.dropped = True
                discussion.append(box)
            elif box.names & FURNITURE and not (box.names & LAYOUT and box.prose):
                box.dropped = not box.has_data or box.link_density > 0.2
    return discussion


_STRUCTURE = HEADINGS | {"pre", "math", "tr", "td", "th", "thead", "tbody", "dt", "dd"}


def drop_clutter(root: Box, core: Box, trust_names: bool) -> None:
    """Drop link lists, forms and widgets inside the chosen content."""
    in_table_until = -1
    for box in root.walk():
        if box is root or box.holds(core):
            continue
        if box.tag in CONTROLS:
            box.dropped = box.tag != "input" and not (box.parent and box.parent.tag in HEADINGS)
        elif box.tag == "table" and _is_data_table(box):
            in_table_until = max(in_table_until, box.last_index)
        elif box.index > in_table_until and not box.has_data and not _is_note(box):
            box.dropped = _is_clutter(box, root, trust_names)


def _is_clutter(box: Box, root: Box, trust_names: bool) -> bool:
    if box.tag not in CONTAINERS and box.tag != "p":
        return False
    is_minor = box.prose < 0.25 * root.prose or not box.prose
    if trust_names and is_minor and box.names & NEGATIVE:
        return True
    if box.tag == "form":
        return is_minor
    if box.tag == "p" or box.commas >= PROSE_COMMAS or _wraps_heading(box):
        return False
    return box.link_density > MAX_LINK_DENSITY and not (box.parent and box.parent.tag == "li")


def _wraps_heading(box: Box) -> bool:
    return any(child.tag in HEADINGS and child.length == box.length for child in box.children)


def _is_data_table(table: Box) -> bool:
    rows = sum(len(part.children) for part in table.children)
    return table.has_data or (
        rows > 2 and table.prose < table.length / 2 and table.link_density < 0.8
    )


def _is_note(box: Box) -> bool:
    """Footnotes and callouts are content, though they sit in an `aside` or a `footer`."""
    role = box.element.get("role", "")
    return role.startswith(("doc-", "note")) or not box.names.isdisjoint(_NOTES)


_NOTES = frozenset({"footnote", "footnotes", "callout", "admonition"})
