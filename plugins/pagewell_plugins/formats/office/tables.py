"""Writes a grid of cells as tables with headers. A sheet may hold titles and several tables."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from pagewell.toolkit.table_headers import SAMPLE_ROWS, Cell, count_headers, is_labels, is_value

_TAG = re.compile(r"<[^>]*>")
_BOLD = re.compile(r"<strong>[^<]*</strong>")


class Slot(NamedTuple):
    html: str
    columns: int
    rows: int


#: None stands where another cell spans the place.
Row = list[Slot | None]
_EMPTY = Slot("", 1, 1)


def write_sheet(rows: list[Row]) -> str:
    return "".join(write_table(part, 0) for part in _split(rows))


def write_table(rows: list[Row], marked_headers: int) -> str:
    """Return a table. Lines above its header that hold one cell each become paragraphs."""
    rows = [row for row in rows if any(slot != _EMPTY for slot in row)]
    used = sorted({at for row in rows for at, slot in enumerate(row) if slot != _EMPTY})
    rows = [[row[at] if at < len(row) else _EMPTY for at in used] for row in rows]
    top = next((at for at, row in enumerate(rows) if len(_filled(row)) > 1), len(rows))
    sample = _cells(rows[top : top + SAMPLE_ROWS])
    is_spanned = any(slot.rows > top - at for at in range(top) for slot in _filled(rows[at]))
    if top and not is_spanned and (len(used) == 1 or top == len(rows) or count_headers(sample)):
        titles = (f"<div>{slot.html}</div>" for row in rows[:top] for slot in _filled(row))
        return "".join(titles) + (write_table(rows[top:], 0) if rows[top:] else "")
    # The library guesses at one header row, but more than one is the file's own word.
    headers = marked_headers if marked_headers > 1 else count_headers(_cells(rows[:SAMPLE_ROWS]))
    written = (_row(row, "th" if at < headers else "td") for at, row in enumerate(rows))
    return f"<table>{''.join(written)}</table>"


def _split(rows: list[Row]) -> Iterator[list[Row]]:
    """Split a sheet at each empty row that is followed by a new header over figures."""
    start = 0
    for at in range(1, len(rows)):
        if not _filled(rows[at - 1]) and None not in rows[at - 1] and _filled(rows[at]):
            ahead = _cells([row for row in rows[at : at + 4] if len(_filled(row)) > 1])
            if len(ahead) > 1 and is_labels(*ahead[:2]) and _has_figures_below(*ahead[:2]):
                yield rows[start:at]
                start = at
    yield rows[start:]


def _has_figures_below(labels: list[Cell], row: list[Cell]) -> bool:
    figures = [label for label, cell in zip(labels, row, strict=False) if is_value(cell.text)]
    return bool(figures) and all(label.text for label in figures)


def _filled(row: Row) -> list[Slot]:
    return [slot for slot in row if slot and slot.html]


def _cells(rows: list[Row]) -> list[list[Cell]]:
    return [[_cell(slot) for slot in row if slot] for row in rows]


def _cell(slot: Slot) -> Cell:
    is_bold = not _TAG.sub("", _BOLD.sub("", slot.html)).strip()
    return Cell(unescape(_TAG.sub("", slot.html)).strip(), is_bold, slot.columns, slot.rows)


def _row(row: Row, tag: str) -> str:
    cells = (
        f"<{tag}>{slot.html}</{tag}>"
        if slot.columns == slot.rows == 1
        else f'<{tag} colspan="{slot.columns}" rowspan="{slot.rows}">{slot.html}</{tag}>'
        for slot in row
        if slot
    )
    return f"<tr>{''.join(cells)}</tr>"
