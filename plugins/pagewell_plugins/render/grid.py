"""Lay a table's cells out in rows and columns, so that spans shift nothing."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from turbohtml import Element

from pagewell import LimitError, Limits
from pagewell.toolkit.nodes import attribute
from pagewell_plugins.render.anchors import unmarked
from pagewell_plugins.render.tables import cells_of, rows_of

_LABEL = re.compile(r"\D{0,30}")
_WIDEST_SPAN = 1000
#: A longer text is not repeated down the rows that it spans.
_LONGEST_REPEATED = 80
_CHARACTERS_A_CELL = 10


class Grid(NamedTuple):
    rows: list[list[str]]
    #: How many of the rows are headers.
    headers: int


class GridMaker:
    """Lays out the tables of one page, which share one limit."""

    def __init__(self, limits: Limits, *, repeat: bool) -> None:
        self._limit = self._room = limits.max_table_cells
        self._repeat = repeat

    def grid(self, table: Element, write: Callable[[Element], str]) -> Grid:
        rows = rows_of(table)
        cells = [cells_of(row) for row in rows]
        headers = _count_headers(rows, cells)
        placed: list[dict[int, str]] = [{} for _ in rows]
        used = set()
        for top, row in enumerate(cells):
            left = 0
            for cell in row:
                while left in placed[top]:
                    left += 1
                width = span(cell, "colspan") or 1
                height = min(span(cell, "rowspan") or len(rows), len(rows) - top)
                while height > 1 and rows[top + height - 1].parent != rows[top].parent:
                    self._spend(1)
                    height -= 1
                self._spend(width * height)
                text = write(cell)
                if width * height > 1:
                    self._fill(placed[top : top + height], left, width, text, top < headers > 1)
                placed[top][left] = text
                if text:
                    used.add(left)
                left += width
        columns = sorted(used)
        self._spend(max(0, len(columns) * len(rows) - sum(map(len, placed))))
        lines = [[row.get(column, "") for column in columns] for row in placed]
        body = [line for line in lines[headers:] if any(line)]
        return Grid(lines[:headers] + body, headers)

    def _fill(
        self, rows: list[dict[int, str]], left: int, width: int, text: str, across: bool
    ) -> None:
        """Repeat a spanning cell in each row, and a group's header over each column."""
        echo = text if self._repeat and len(unmarked(text)) <= _LONGEST_REPEATED else ""
        self._spend(len(echo) // _CHARACTERS_A_CELL * len(rows) * (width if across else 1))
        for row in rows:
            row.update(dict.fromkeys(range(left, left + width), echo if across else ""))
            row[left] = echo

    def _spend(self, cells: int) -> None:
        self._room -= cells
        if self._room < 0:
            raise LimitError.past(
                "max_table_cells",
                f"the page's tables have more than {self._limit:,} cells, with spans filled in",
            )


def span(cell: Element, name: str) -> int:
    written = attribute(cell, name).strip()[:7]
    number = int(written) if written.isdecimal() else 1
    return min(number, _WIDEST_SPAN) if name == "colspan" else number


def _count_headers(rows: list[Element], cells: list[list[Element]]) -> int:
    count = 0
    for row, own in zip(rows, cells, strict=True):
        in_head = row.matches("thead > *")
        if not (in_head or (own and all(c.tag == "th" or not c.text.strip() for c in own))):
            break
        count += 1
    if not count and len(rows) > 1:
        return int(_reads_as_header(cells[0]))
    return count if count < len(rows) and count <= 4 else min(count, 1)


def _reads_as_header(row: list[Element]) -> bool:
    """Say whether plain cells are a header: all bold, or three or more short labels."""
    texts = [cell.text.strip() for cell in row]
    if len(row) < 2 or not all(texts[1:]) or any(cell.tag == "th" for cell in row):
        return False
    bold = ["".join(part.text for part in cell.select("strong")).strip() for cell in row]
    if bold == texts:
        return True
    plain = not any(cell.select_one("a, code, img") for cell in row)
    return plain and len(row) > 2 and all(_LABEL.fullmatch(unmarked(text)) for text in texts)
