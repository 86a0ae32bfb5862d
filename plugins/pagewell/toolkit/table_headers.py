"""Finds the header of a table in a document, whose author has seldom marked one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_VALUE = re.compile(r"[\W\d]*\d[\W\d]*")
_TIME = re.compile(r"(?:\d\d?[./-]){0,2}(?:19|20)\d\d(?:[/–-]\d{1,4}){0,2}")
_LONGEST_LABEL = 120
_MOST_HEADERS = 3
#: How many rows are enough to judge by.
SAMPLE_ROWS = 8


class Cell(NamedTuple):
    text: str
    is_bold: bool = False
    columns: int = 1
    rows: int = 1


def count_headers(rows: Sequence[Sequence[Cell]]) -> int:
    """Return how many opening rows are headers. The first is one, unless it reads as data."""
    if len(rows) < 2 or not _names_columns(rows[0], rows[1:SAMPLE_ROWS]):
        return 0
    # Under a label that spans columns stand the labels of each.
    has_groups = any(cell.columns > 1 for cell in rows[0]) and len(rows[1]) > 1
    is_split = has_groups and len(rows) > 2 and is_labels(rows[1], rows[2])
    count = max(1 + is_split, *(cell.rows for cell in rows[0]))
    return count if count < len(rows) and count <= _MOST_HEADERS else 0


def is_labels(row: Sequence[Cell], below: Sequence[Cell]) -> bool:
    """Whether a row holds only short words, or years and dates over cells that hold none."""
    values = [cell.text for cell in row if is_value(cell.text)]
    are_times = all(map(_TIME.fullmatch, values)) and not any(
        _TIME.fullmatch(c.text) for c in below
    )
    return (not values or are_times) and all(len(cell.text) <= _LONGEST_LABEL for cell in row)


def is_value(text: str) -> bool:
    return _VALUE.fullmatch(text[:40]) is not None


def _names_columns(row: Sequence[Cell], below: Sequence[Sequence[Cell]]) -> bool:
    filled = [cell for cell in row if cell.text]
    if len(row) < 2 or not any(cell.text for cell in row[1:]):
        return False
    if len(filled) > 1 and all(cell.is_bold for cell in filled):
        return max(len(cell.text) for cell in filled) <= 2 * _LONGEST_LABEL
    # A form has its labels down the side.
    side = [each[0] for each in (row, *below) if each and each[0].text]
    is_form = row[0].text.endswith((":", "：")) and not row[1].text.endswith((":", "："))
    if is_form or (len(row) == 2 and row[0].text and all(cell.is_bold for cell in side)):
        return False
    # A corner is often empty, and the columns beside it may be numbered or dated.
    is_matrix = not row[0].text and len(filled) == len(row) - 1 and len(side) == len(below)
    return is_matrix or (is_labels(row, below[0]) and 2 * len(filled) >= len(row))
