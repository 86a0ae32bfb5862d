"""Makes a table's rows and cells of phrases that have been given their columns."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, compress, pairwise
from statistics import fmean
from typing import NamedTuple

from pagewell.toolkit.text import weighted_length
from pagewell_plugins.pdf.lines import Cell, Table
from pagewell_plugins.pdf.rows import Phrase, Row, phrase_of

MAX_HEADER_LINES = 8
SHORTEST_WRAPPED = 14
#: A table's rows fill at least this share of its columns, with a header and without one.
LEAST_FILLED, LEAST_FILLED_BARE = 0.35, 0.6

_YEAR = re.compile(r"(?:19|20)\d\d(?:\W\d{2,4})?\W{0,2}")

#: The first column, and the one after the last.
Span = tuple[int, int]
Column = tuple[float, float]


class Placed(NamedTuple):
    """A row of the page, with its phrases under the columns that they cover."""

    row: Row
    cells: dict[Span, Phrase]

    @property
    def values(self) -> set[Span]:
        return {span for span, phrase in self.cells.items() if phrase.is_value}

    @property
    def label(self) -> str:
        return next((phrase.text for (start, _), phrase in self.cells.items() if not start), "")


#: The lines of one row of the table.
Group = list[Placed]


def covered(left: float, right: float, columns: Sequence[Column], slack: float = 2) -> Span:
    """Return the columns that a stretch covers. In a gutter, the span is empty."""
    slack = min(slack, (right - left) / 2)
    start = bisect_right(columns, left + slack, key=lambda column: column[1])
    return start, max(start, bisect_left(columns, right - slack, key=lambda column: column[0]))


def place(row: Row, phrases: list[Phrase], columns: Sequence[Column]) -> Placed:
    cells: dict[Span, Phrase] = {}
    for phrase in phrases:
        start, stop = covered(phrase.left, phrase.right, columns, row.size / 2)
        # A column of single digits is narrower than the slack.
        is_flush = start == stop > 0 and abs(columns[start - 1][0] - phrase.left) < 1
        if is_flush and phrase in row.phrases:
            start, stop = start - 1, start
        start = min(start, len(columns) - 1)
        if cells and start < (last := next(reversed(cells)))[1]:
            if stop > last[1]:
                start = last[1]
            else:
                (start, stop), phrase = last, phrase_of(cells[last].words + phrase.words)
        cells[start, max(stop, start + 1)] = phrase
    return Placed(row, cells)


def drawn_together(lines: list[Placed]) -> list[Group]:
    """Part the lines wherever the file has drawn all that is above before any that is below.

    Most files draw a table cell by cell, so the lines of one row are interleaved and rows are not.
    """
    orders = [[line.order for line in each.row.lines] for each in lines]
    earliest = list(accumulate(map(min, reversed(orders)), min))[::-1]
    latest = list(accumulate(map(max, orders), max))
    cuts = [at for at in range(1, len(lines)) if latest[at - 1] < earliest[at]]
    return [lines[start:stop] for start, stop in pairwise([0, *cuts, len(lines)])]


def split_band(band: list[Placed]) -> list[Group]:
    """Group the lines between two rules into rows. They are one, unless they hold several."""
    first, *rest = (part[0] for part in drawn_together(band))
    is_anew = any(line.label and len(line.cells) > 1 and not _is_rest(first, line) for line in rest)
    return unwrapped(band) if is_anew or _has_records(band) else [band]


def _has_records(lines: list[Placed]) -> bool:
    """Whether figures, or many short entries, stand under each other."""
    records = [line for line in lines if line.label and any(start for start, _ in line.values)]
    entries = [
        line
        for line in lines
        if line.label
        and len(line.cells) > 1
        and all(p.text[0].isupper() for p in line.cells.values())
    ]
    crossing = [line for line in lines[1:] if _crosses(line) and not _is_rest(lines[0], line)]
    is_stacked = any(len(a.values & b.values) > 1 for a, b in pairwise(lines))
    return (
        len(records) > 1
        or is_stacked
        or bool(crossing and _crosses(lines[0]))
        or len(entries) > max(2, len(lines) / 2)
    )


def _crosses(line: Placed) -> bool:
    """Whether one of PDFium's lines holds the label and the next cell, as it does for a new row."""
    if not line.label or len(line.cells) < 2:
        return False
    label, following, *_ = line.cells.values()
    return any(own.left < label.right and own.right > following.left for own in line.row.lines)


def _is_rest(first: Placed, line: Placed) -> bool:
    """Whether a label goes on from the one above. In lower case it does, unless that is so too."""
    return line.label[0] == "(" or (line.label[0].islower() and first.label[:1].isupper())


def unwrapped(lines: list[Placed]) -> list[Group]:
    """Group lines into rows. A line joins the one above only as the rest of its cells' text."""
    groups: list[Group] = []
    for part in drawn_together(lines):
        for piece in [[line] for line in part] if _has_records(part) else [part]:
            if groups and (
                _is_wrapped(groups[-1], piece[0])
                if len(piece) == 1
                else _is_centred(groups[-1], piece)
            ):
                groups[-1] += piece
            else:
                groups.append(piece)
    return groups


def _is_centred(group: Group, piece: Group) -> bool:
    """Whether a row's other cells are centred between the first and last lines of its label."""
    if len(group) > 1 or len(group[0].cells) > 1 or piece[0].label or not piece[1].label:
        return False
    top, middle, bottom = group[0], *piece[:2]
    is_even = abs(top.row.baseline + bottom.row.baseline - 2 * middle.row.baseline) < 1
    return is_even and bool(top.label) and len(bottom.cells) == 1


def _is_wrapped(group: Group, line: Placed) -> bool:
    drop = (group[-1].row.baseline - line.row.baseline) / line.row.size
    filled = {start for each in group for start, _ in each.cells}
    own = {start for start, _ in line.cells}
    figures = {start for each in group for start, _ in each.values}
    if drop > 1.6 or figures & own or any(start in filled for start, _ in line.values):
        return False
    if drop < 0.8:  # one of them is centred beside a cell of two lines
        return not (_crosses(line) and any(map(_crosses, group)))
    if not line.label:
        above = {start: p.text for each in group for (start, _), p in each.cells.items()}
        pairs = [(above[start], p.text) for (start, _), p in line.cells.items() if start in above]
        # A short entry did not wrap, so what stands under it is another.
        is_long = all(weighted_length(text) >= SHORTEST_WRAPPED for text, _ in pairs)
        return is_long and (
            len(own) == 1 or (all(not text[0].isupper() for _, text in pairs) and bool(pairs))
        )
    is_tight = not line.values and own <= filled and drop < 1.3
    is_sentence = all(phrase.text[0].islower() for phrase in line.cells.values())
    is_partial = filled == {0} or own == {0} or (is_tight and is_sentence and own == filled)
    return is_partial and _is_rest(group[0], line)


def count_headers(groups: list[Group], has_header: bool) -> int:
    """The header ends at the first row with a label and figures. With no figures, it is one row."""
    for at, group in enumerate(groups[: MAX_HEADER_LINES + 1]):
        cells = [(start, phrase) for line in group for (start, _), phrase in line.cells.items()]
        figures = [p for start, p in cells if start and p.is_value and not _YEAR.fullmatch(p.text)]
        if figures and (len(figures) > 1 or any(line.label for line in group)):
            if not at:
                return int(_is_bold(group) and not _is_bold(groups[1 % len(groups)]))
            # The label of a group of rows belongs to the body.
            while at > 1 and all(len(ln.cells) == 1 and ln.label for ln in groups[at - 1]):
                at -= 1
            labelled = [g for g in groups[:at] if any(ln.label and len(ln.cells) > 1 for ln in g)]
            is_body = len(labelled) > 1 and labelled[1][0].label[:1].isupper()
            return groups.index(labelled[1]) if is_body else at
    return int(has_header or (_is_bold(groups[0]) and not _is_bold(groups[-1])))


def _is_bold(group: Group) -> bool:
    return all(line.row.is_bold for line in group)


def cells_of(group: Group, width: int) -> list[Cell]:
    """Return a row's cells from the first column to the last, with a line break between lines."""
    parts = [(*span, n, p.text) for n, line in enumerate(group) for span, p in line.cells.items()]
    parts.sort(reverse=True)
    cells: list[Cell] = []
    while (start := cells[-1].stop if cells else 0) < width:
        stop, lines = start + 1, []
        while parts and parts[-1][0] < stop:
            first, end, number, text = parts.pop()
            stop = max(stop, end)
            lines.append((number, first, text))
        cells.append(Cell("\n".join(text for *_, text in sorted(lines)), start, stop))
    return cells


def is_clear(table: Table) -> bool:
    """Whether enough cells are filled, and not by the labels of a chart."""
    rows = table.rows
    counts = [sum(cell.stop - cell.start for cell in row if cell.text) for row in rows]
    is_full = [sum(bool(cell.text) for cell in row) > 1 for row in rows]
    body = is_full[table.headers :]
    if sum(is_full) < 2 or 3 * sum(body) < len(body):
        return False
    width = len({cell.start for row in rows for cell in row if cell.text})
    is_doubtful = fmean(counts) < 0.8 * width or not table.headers
    least = LEAST_FILLED if table.headers else LEAST_FILLED_BARE
    is_filled = fmean(compress(counts, is_full)) >= least * width
    return is_filled and not (is_doubtful and _has_axis(rows))


def _has_axis(rows: list[list[Cell]]) -> bool:
    """Whether the first column counts down in even steps, and not by one as years do."""
    labels = [row[0].text.rstrip("%").replace(",", "") for row in rows if row and row[0].text]
    numbers = [float(text) for text in labels if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", text)]
    steps = {round(a - b, 6) for a, b in pairwise(numbers)}
    return len(numbers) > 2 and len(steps) == 1 and min(steps) > 0 and steps != {1}
