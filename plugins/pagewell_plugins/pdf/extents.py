"""Finds where a table without a frame starts and ends, given some of its rows."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from pagewell.toolkit.text import ends_sentence
from pagewell_plugins.pdf.lines import Box, Line
from pagewell_plugins.pdf.rows import Row, rows_of

#: In font sizes, the furthest that a row stands from the next.
MAX_ROW_GAP = 2.7
#: How many rows of one phrase, such as a group's label, may stand between two full rows.
MAX_LONE_ROWS = 4
#: In points. Small text this near a page's top or foot is a running line.
PAGE_EDGE = 45
#: In points, how far from its known rows a table is followed, so that a tall page stays cheap.
FURTHEST = 800

_CAPTION = re.compile(
    r"(?:tab(?:le|elle|leau|la)|exhibit|figure|sources?|notes?)\b ?[\w.-]*[\d:]", re.I
)


def runs_of_cells(rows: list[Row]) -> list[list[Row]]:
    """Part rows that may hold several tables, at captions, sentences and new headers."""
    runs: list[list[Row]] = [[]]
    for row in rows:
        if runs[-1] and _starts_another(runs[-1], row):
            runs.append([])
        if runs[-1] or _has_cells(row):
            runs[-1].append(row)
    return [run for run in runs if run]


def wide_rows(lines: list[Line]) -> list[list[Row]]:
    """Return each run of lines that have several wide gaps, as a table's rows do."""
    wide = [
        line
        for line in lines
        if sum(b[1] - a[2] > 1.2 * line.size for a, b in pairwise(line.spans)) > 1
        or (line.bold and line.is_table_row)
    ]
    runs: list[list[Row]] = []
    for row in rows_of(wide):
        if runs and runs[-1][-1].baseline - row.baseline < 2 * MAX_ROW_GAP * row.size:
            runs[-1].append(row)
        else:
            runs.append([row])
    return [run for run in runs if len(run) > 1 or run[0].is_bold]


def extents(seed: list[Row], lines: list[Line], page: Box) -> Iterator[list[Row]]:
    """Yield the rows that may be the table: with their like above and below, and then without."""
    if not (own := {line for row in seed for line in row.lines}.intersection(lines)):
        return
    left, right = min(line.left for line in own), max(line.right for line in own)
    size = median(line.size for line in own)
    low, high = page.bottom + PAGE_EDGE, page.top - PAGE_EDGE
    top, bottom = seed[0].baseline + FURTHEST, seed[-1].baseline - FURTHEST
    rows = rows_of(
        line
        for line in lines
        if line.left < right and line.right > left and bottom < line.baseline < top
        if low < line.baseline < high or line.size > 0.95 * size
    )
    full = [n for n, row in enumerate(rows) if _has_cells(row) and not own.isdisjoint(row.lines)]
    if not full:
        return
    first, last = full[0], full[-1]
    second = median(rows[n].phrases[1].left for n in full)
    steps = [a.baseline - b.baseline for a, b in pairwise(rows[first : last + 1])]
    reach = max(MAX_ROW_GAP * size, 1.2 * median(steps or [0]))
    above = _count_further(rows[first::-1], reach, (left, second, right))
    below = _count_further(rows[last:], reach, (left, second, right))
    for up, down in dict.fromkeys([(above, below), (0, below), (above, 0), (0, 0)]):
        yield rows[first - up : last + down + 1]


def _has_cells(row: Row) -> bool:
    return len(row.phrases) > 1 and not _CAPTION.match(row.phrases[0].text)


def _starts_another(run: list[Row], row: Row) -> bool:
    gap, first = (run[-1].baseline - row.baseline) / row.size, row.phrases[0]
    if len(row.phrases) == 1:
        is_sentence = len(first.words) > 3 and ends_sentence(first.text) and gap > 1.8
        is_first = first.left < run[0].phrases[0].right
        return bool(_CAPTION.match(first.text)) or (is_sentence and is_first)
    is_header = row.is_bold and not run[-1].is_bold and not any(p.is_value for p in row.phrases)
    return is_header and gap > MAX_ROW_GAP


def _count_further(rows: list[Row], reach: float, edges: tuple[float, float, float]) -> int:
    """Count the rows after the first that belong with it.

    `edges` are the table's left, that of its second column, and its right.
    """
    left, second, right = edges
    count = 0
    for at, (last, row) in enumerate(pairwise(rows), start=1):
        gap, first = abs(last.baseline - row.baseline), row.phrases[0]
        is_lone = len(row.phrases) == 1
        crosses = first.left < (left + second) / 2 and first.right > second + row.size
        is_wide = len(first.words) > 7 and first.right - first.left > 0.6 * (right - left)
        is_prose = is_wide or (len(first.words) > 3 and ends_sentence(first.text) and crosses)
        if gap > reach or at - count > MAX_LONE_ROWS + 1 or row.size > 1.25 * rows[0].size:
            break
        if _CAPTION.match(first.text) or (
            is_prose and first.left < second - row.size and (crosses or is_lone)
        ):
            break
        is_wrapped = (
            gap < 1.35 * row.size and first.text[0].islower() and row.baseline < last.baseline
        )
        is_inside = first.left > second - 2 * row.size and gap < 2 * row.size
        if not crosses and (not is_lone or (count == at - 1 and (is_wrapped or is_inside))):
            count = at
    return count
