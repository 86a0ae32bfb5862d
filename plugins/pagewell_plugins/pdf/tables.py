"""Puts tables in the place of their lines.

liteparse says where a table is, and where its rules run. Its own cells can merge rows or drop
columns, so they are filled from PDFium's lines. Lines that make no clear table stay as they are.
"""

import re
from itertools import pairwise
from statistics import median

import attrs

from pagewell.toolkit.threads import checkpoint
from pagewell_plugins.pdf.ruled import framed_rows, ruled_table
from pagewell_plugins.pdf.spaced import spaced_table
from pagewell_plugins.pdf.lines import Box, Line, Sheet, Table, is_typewritten
from pagewell_plugins.pdf.layout import Layout
from pagewell_plugins.pdf.rows import Row, rows_of

#: In font sizes, the furthest that a row stands from the next.
MAX_ROW_GAP = 2.7
#: How many rows of one phrase, such as a group's label, may stand between two full rows.
MAX_LONE_ROWS = 3

_CAPTION = re.compile(
    r"(?:tab(?:le|elle|leau|la)|exhibit|figure|sources?|notes?)\b ?[\w.-]*[\d:]", re.I
)


def with_tables(sheets: list[Sheet], layouts: list[Layout | None]) -> list[Sheet]:
    has_code = not is_typewritten(line for sheet in sheets for line in sheet.lines)
    pairs = zip(sheets, layouts, strict=True)
    return [_with_own(sheet, layout, has_code) if layout else sheet for sheet, layout in pairs]


def _with_own(sheet: Sheet, layout: Layout, has_code: bool) -> Sheet:
    free = [line for line in sheet.lines if line.turns == sheet.turns]
    replaced: dict[Line, Line] = {}

    def rows_in(box: Box) -> list[Row]:
        checkpoint()
        return rows_of(line for line in free if _is_in(line, box))

    def take(table: Table | None, rows: list[Row]) -> None:
        if table:
            lines = [line for row in rows for line in row.lines]
            replaced.update(dict.fromkeys(lines, _as_line(table, lines)))
            free[:] = [line for line in free if line not in replaced]

    for frame in layout.rules.frames():
        rows = framed_rows(rows_in(frame.box), frame)
        take(ruled_table(rows, frame), rows)
    for box, has_header in sorted(layout.regions, key=lambda each: each.box.bottom - each.box.top):
        for rows in _extents(rows_in(box), free):
            # Code keeps its columns by its spaces.
            if has_code and 2 * sum(all(n.monospaced for n in row.lines) for row in rows) > len(rows):
                break
            if table := spaced_table(rows, layout.rules, has_header):
                take(table, rows)
                break
    return attrs.evolve(sheet, lines=[*dict.fromkeys(replaced.get(n, n) for n in sheet.lines)])


def _as_line(table: Table, lines: list[Line]) -> Line:
    middle = lines[len(lines) // 2]
    return attrs.evolve(middle, text=" ".join(line.text for line in lines), table=table)


def _is_in(line: Line, box: Box) -> bool:
    is_level = box.bottom <= line.baseline + line.size / 4 <= box.top
    return is_level and line.left < box.right - 1 and line.right > box.left + 1


def _extents(found: list[Row], free: list[Line]) -> list[list[Row]]:
    """Return the rows that may be the table: with their like above and below, and then without."""
    if not found:
        return []
    lines = [line for row in found for line in row.lines]
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    rows = rows_of(line for line in free if line.left < right and line.right > left)
    own = set(lines)
    full = [n for n, row in enumerate(rows) if row.lines[0] in own and _has_cells(row)]
    if not full:
        return []
    core = [rows[n] for n in full]
    second = median(row.phrases[1].left for row in core)
    steps = [a.baseline - b.baseline for a, b in pairwise(rows[full[0] : full[-1] + 1])]
    reach = max(MAX_ROW_GAP * core[0].size, 1.2 * median(steps or [0]))
    above = _count_further(rows[full[0] :: -1], second, reach, left, right)
    below = _count_further(rows[full[-1] :], second, reach, left, right)
    extents = dict.fromkeys([(above, below), (0, below), (above, 0), (0, 0)])
    return [rows[full[0] - up : full[-1] + down + 1] for up, down in extents]


def _has_cells(row: Row) -> bool:
    return len(row.phrases) > 1 and not _CAPTION.match(row.phrases[0].text)


def _count_further(rows: list[Row], second: float, reach: float, left: float, right: float) -> int:
    """Return how many rows after the first belong with it. `second` is where column 2 starts."""
    count = 0
    for at, (last, row) in enumerate(pairwise(rows), start=1):
        gap, first = abs(last.baseline - row.baseline), row.phrases[0]
        widest = max(row.phrases, key=lambda phrase: phrase.right - phrase.left)
        crosses = first.left < (left + second) / 2 and first.right > second + row.size
        is_prose = len(widest.words) > 7 and widest.right - widest.left > 0.6 * (right - left)
        is_other = row.size > 1.25 * rows[0].size or _CAPTION.match(first.text)
        if gap > reach or is_other or at - count > MAX_LONE_ROWS + 1:
            break
        if is_prose and first.left < second - row.size and (crosses or len(row.phrases) == 1):
            break
        is_wrapped = (
            gap < 1.35 * row.size and first.text[0].islower() and row.baseline < last.baseline
        )
        is_inside = first.left > second - 2 * row.size and gap < 2 * row.size
        if not crosses and (
            len(row.phrases) > 1 or (count == at - 1 and (is_wrapped or is_inside))
        ):
            count = at
    return count
