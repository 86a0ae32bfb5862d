"""Sorts rows of phrases into a table's cells, or finds that they make no clear table."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

from pagewell_plugins.pdf.lines import Cell, Table
from pagewell_plugins.pdf.regions import Region
from pagewell_plugins.pdf.rows import Phrase, Row, phrase_of

MAX_HEADER_LINES = 8
#: A table has text in at least this share of its cells. A chart's labels fill fewer.
LEAST_FILLED = 0.4

_MARKER = re.compile(r"\W{1,2}|\(?\w{1,2}[.)]|\[\w{1,8}\]")
_YEAR = re.compile(r"(?:19|20)\d\d\W{0,2}")

Span = tuple[int, int]
Column = tuple[float, float]


class Placed(NamedTuple):
    """A row of the page, with its phrases under the columns that they cover."""

    row: Row
    cells: dict[Span, Phrase]

    def values(self) -> set[Span]:
        return {span for span, phrase in self.cells.items() if phrase.is_value}

    @property
    def has_label(self) -> bool:
        return any(start == 0 for start, _ in self.cells)


def ruled_table(rows: list[Row], region: Region) -> Table | None:
    """Return the table whose cells are the boxes between its rules."""
    lefts = sorted({round(cell.left) for row in region.cells for cell in row})
    columns = list(pairwise([*lefts, region.box.right]))
    tops = sorted({round(cell.top) for row in region.cells for cell in row})
    placed = [_place(row, _cut(row, lefts[1:]), columns) for row in rows if row.phrases]
    # Where most rows have several values between two rules, the rules do not part the columns.
    crowded = sum(_is_crowded(row, lefts) for row in rows)
    if 3 * crowded > len(rows):
        return None
    bands = groupby(placed, lambda each: bisect_left(tops, each.row.baseline + each.row.size / 4))
    groups = [group for _, band in bands for group in _split_band(list(band))]
    headers = _count_headers(groups, region.has_header)
    return _table(groups, headers, columns, least_filled=LEAST_FILLED / 2)


def spaced_table(rows: list[Row], has_header: bool) -> Table | None:
    """Return the table whose columns are parted by white space."""
    columns = _columns(rows)
    placed = [_place(row, row.phrases, columns) for row in rows]
    if len(columns) < 2 or _is_running_text(placed, len(columns)):
        return None
    headers = _count_headers([[each] for each in placed], has_header)
    head = _stacked(placed[:headers])
    return _table([*head, *_unwrapped(placed[headers:])], len(head), columns, LEAST_FILLED)


def _cut(row: Row, rules: Sequence[float]) -> list[Phrase]:
    """Cut the phrases where a rule runs through a gap that is wider than a space."""
    phrases = []
    for phrase in row.phrases:
        cuts = [
            at
            for at, (a, b) in enumerate(pairwise(phrase.words), start=1)
            if b.left - a.right > 0.36 * row.size
            and bisect_left(rules, a.right - 1) < bisect_right(rules, b.left + 1)
        ]
        edges = pairwise([0, *cuts, len(phrase.words)])
        phrases += [phrase_of(phrase.words[a:b]) for a, b in edges] if cuts else [phrase]
    return phrases


def _is_crowded(row: Row, lefts: Sequence[float]) -> bool:
    values = [phrase for phrase in row.phrases if phrase.is_value and phrase.text[0] != "("]
    return len({bisect_left(lefts, (p.left + p.right) / 2) for p in values}) < len(values)


def _columns(rows: list[Row]) -> list[Column]:
    """Let the fullest rows set the columns. A phrase that then covers two of them spans them."""
    columns: list[Column] = []
    for row in sorted(rows[::-1], key=lambda row: -len(row.phrases)):
        for phrase in row.phrases:
            start, stop = _covered(phrase, columns, slack=0)
            if stop == start:
                columns.insert(start, (phrase.left, phrase.right))
            elif stop == start + 1 and len(row.phrases) > 1:
                left, right = columns[start]
                columns[start] = min(left, phrase.left), max(right, phrase.right)
    # A centred heading may miss the values under it, and an indented label those above it.
    users: list[set[int]] = [set() for _ in columns]
    for number, row in enumerate(rows):
        for phrase in row.phrases:
            start, stop = _covered(phrase, columns)
            if stop == start + 1:
                users[start].add(number)
    for at in reversed(range(1, len(columns))):
        one, other = users[at - 1 : at + 1]
        is_stray = min(len(one), len(other)) < 2 or max(one) < min(other) or max(other) < min(one)
        if is_stray and not one & other:
            columns[at - 1 : at + 1] = [(columns[at - 1][0], columns[at][1])]
            users[at - 1 : at + 1] = [one | other]
    return columns


def _covered(phrase: Phrase, columns: Sequence[Column], slack: float = 2) -> Span:
    slack = min(slack, (phrase.right - phrase.left) / 2)
    start = bisect_right(columns, phrase.left + slack, key=lambda column: column[1])
    return start, max(start, bisect_left(columns, phrase.right - slack, key=lambda c: c[0]))


def _place(row: Row, phrases: list[Phrase], columns: Sequence[Column]) -> Placed:
    cells: dict[Span, Phrase] = {}
    for phrase in phrases:
        start, stop = _covered(phrase, columns)
        start = min(start, len(columns) - 1)
        if cells and start < (last := next(reversed(cells)))[1]:
            if stop > last[1]:
                start = last[1]
            else:
                (start, stop), phrase = last, phrase_of(cells[last].words + phrase.words)
        cells[start, max(stop, start + 1)] = phrase
    return Placed(row, cells)


def _split_band(band: list[Placed]) -> list[list[Placed]]:
    """What lies between two rules is one row, unless it has a label and a value twice over."""
    records = [each for each in band if each.has_label and each.values() - {(0, 1)}]
    is_list = len(band) > 2 and all(len(each.cells) > 1 and _opens(each) for each in band)
    is_stacked = any(len(a.values() & b.values()) > 1 for a, b in pairwise(band))
    return _unwrapped(band) if len(records) > 1 or is_list or is_stacked else [band]


def _opens(placed: Placed) -> bool:
    return placed.has_label and not next(iter(placed.cells.values())).text[0].islower()


def _unwrapped(lines: list[Placed]) -> list[list[Placed]]:
    """Group the lines into rows. A line joins the one above only as the rest of its cells' text."""
    groups: list[list[Placed]] = []
    for line in lines:
        if groups and _is_wrapped(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _is_wrapped(group: list[Placed], line: Placed) -> bool:
    drop = (group[-1].row.baseline - line.row.baseline) / line.row.size
    filled = {start for each in group for start, _ in each.cells}
    own = {start for start, _ in line.cells}
    if drop > 1.6 or any(start in filled for start, _ in line.values()):
        return False
    if drop < 0.8 and not own & filled:  # it is centred beside a cell of two lines
        return True
    if not line.has_label:
        return not any(span in each.values() for each in group for span in line.cells)
    label = next(iter(line.cells.values())).text
    is_rest = label[0].islower() or label[0] == "(" or drop < 0.8
    # A label in lower case with cells of its own is a row, unless the line above has none.
    return is_rest and (filled == {0} or (own == {0} and len(filled) > 1))


def _count_headers(groups: list[list[Placed]], has_header: bool) -> int:
    """The header ends at the first row with a label, if figures follow. Else it is one row."""
    for at, group in enumerate(groups[: MAX_HEADER_LINES + 1]):
        cells = [(span, phrase) for each in group for span, phrase in each.cells.items()]
        values = [
            p for (start, _), p in cells if start and p.is_value and not _YEAR.fullmatch(p.text)
        ]
        has_label = any(each.has_label for each in group)
        if at and has_label and (values or len(cells) == 1) and _is_head(groups[:at]):
            return at
        if values and has_label:
            return at if at else int(_is_bold(group) and not _is_bold(groups[-1]))
    return int(bool(groups) and (has_header or _is_bold(groups[0])))


def _is_head(groups: list[list[Placed]]) -> bool:
    return any(len(each.cells) > 1 for group in groups for each in group)


def _is_bold(group: list[Placed]) -> bool:
    return all(line.bold for each in group for line in each.row.lines)


def _stacked(lines: list[Placed]) -> list[list[Placed]]:
    """Group a header's lines into rows. One ends after a heading that spans columns."""
    groups: list[list[Placed]] = []
    for line in lines:
        spans = {span for each in groups[-1] for span in each.cells} if groups else set()
        clash = any(a != b and a[0] < b[1] and b[0] < a[1] for a in spans for b in line.cells)
        if groups and not clash:
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _is_running_text(lines: list[Placed], width: int) -> bool:
    """Whether these are columns of prose, or a list with its markers, or code."""
    columns = [
        [p for each in lines for (n, _), p in each.cells.items() if n == at] for at in range(width)
    ]
    if all(line.monospaced for each in lines for line in each.row.lines):
        return not any(len(each.values()) > 1 for each in lines)
    if width == 2 and all(_MARKER.fullmatch(phrase.text) for phrase in columns[0]):
        return True
    flowing = [
        fmean(len(p.words) for p in column) > 4.5
        and fmean(p.text[0].islower() for p in column) > 0.4
        for column in columns
        if column
    ]
    return flowing[0]


def _table(
    groups: list[list[Placed]], headers: int, columns: Sequence[Column], least_filled: float
) -> Table | None:
    rows = [_cells(group, len(columns)) for group in groups]
    counts = [sum(bool(cell.text) for cell in row) for row in rows]
    used = {cell.start for row in rows for cell in row if cell.text}
    full = [count for count in counts if count > 1]
    if len(full) < 2 or 3 * len(full) < len(rows) or fmean(full) < least_filled * len(used):
        return None
    return Table(rows, headers if headers < len(rows) else 1, list(columns))


def _cells(group: list[Placed], width: int) -> list[Cell]:
    """Return a row's cells from the first column to the last, each with its lines joined."""
    parts = sorted(
        (span, n, p.text) for n, each in enumerate(group) for span, p in each.cells.items()
    )
    cells: list[Cell] = []
    while (start := cells[-1].stop if cells else 0) < width:
        stop, lines = start + 1, []
        while parts and parts[0][0][0] < stop:
            (_, end), number, text = parts.pop(0)
            stop = max(stop, end)
            lines.append((number, text))
        texts = [text for _, text in sorted(lines, key=lambda line: line[0])]
        cells.append(Cell("\n".join(texts), start, stop))
    return cells
