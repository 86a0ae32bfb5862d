"""Builds tables from ARIA roles and CSS grids, and puts the names of icons in their cells."""

from __future__ import annotations

import re
from itertools import takewhile

from turbohtml import Element, Text

from pagewell.toolkit.nodes import (
    ClassIndex,
    attribute,
    child_elements,
    has_text,
    outermost,
    parent_of,
    retag,
    text_length,
)
from pagewell.toolkit.text import strip_invisible

_CELL_TAGS = {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_CELLS = ",".join(f"[role={role}]" for role in _CELL_TAGS)
#: A longer label describes a picture, and is not a cell's value.
_LONGEST_ICON_NAME = 40
_ICON = re.compile(
    r"(?<![a-z])(?:(check(?:mark)?|tick)|xmark|times|cross|close|(?:lucide|bi|icon)-x)(?![a-z])"
)


def build_tables(body: Element, classes: ClassIndex) -> None:
    for table in body.select("[role]:is([role=table], [role=grid], [role=treegrid])"):
        _from_roles(table)
    for header in classes.select("div > div.table-header:first-child"):
        _from_grid(parent_of(header) or header)


def _from_roles(table: Element) -> None:
    if table.tag == "table" or table.select_one("table, [role=table], [role=grid]"):
        return
    rows = [(row, outermost(row.select(_CELLS))) for row in outermost(table.select("[role=row]"))]
    # A row with words outside its cells would lose them.
    if not rows or any(text_length(row) != sum(map(text_length, cells)) for row, cells in rows):
        return
    for row, cells in rows:
        row.extract()
        for cell in cells:
            cell.tag = _CELL_TAGS.get(attribute(cell, "role"), "td")
            for span in ("colspan", "rowspan"):
                if count := cell.attr(f"aria-{span}"):
                    cell.attrs[span] = count
    del table.attrs["role"]
    table.append(_table([cells for _, cells in rows]))


def _from_grid(grid: Element) -> None:
    """Make a table of a grid whose cells are all siblings. Its headers give its width."""
    cells = child_elements(grid)
    width = len(list(takewhile(lambda cell: cell.has_class("table-header"), cells)))
    if not 1 < width < len(cells) or len(cells) % width:
        return
    retag(cells[:width], "th")
    retag(cells[width:], "td")
    grid.append(_table([cells[start : start + width] for start in range(0, len(cells), width)]))


def _table(rows: list[list[Element]]) -> Element:
    return Element("table", None, [Element("tbody", None, [Element("tr", None, r) for r in rows])])


def name_icons(body: Element) -> None:
    for cell in body.iter_elements("td"):
        if len(cell) and not has_text(cell) and (name := _icon_name(cell)):
            cell.append(Text(name))


def _icon_name(cell: Element) -> str:
    if cell.select_one("img, a, button, input, td"):
        return ""
    icons = cell.select("span, i, div")
    for icon in icons:
        label = (icon.attr("aria-label") or icon.attr("title") or "").strip()
        if 0 < len(label) <= _LONGEST_ICON_NAME:
            return strip_invisible(label)
    for icon in icons:
        if drawn := _ICON.search(f"{attribute(icon, 'class')} {attribute(icon, 'data-icon')}"):
            return "✓" if drawn[1] else "✗"
    return ""
