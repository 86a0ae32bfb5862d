"""Reads a table whose cells are the boxes between its rules."""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise

from pagewell_plugins.pdf.grids import (
    Column,
    Group,
    Placed,
    Span,
    cells_of,
    count_headers,
    covered,
    is_clear,
    place,
    split_band,
)
from pagewell_plugins.pdf.lines import Box, Cell, Line, Table
from pagewell_plugins.pdf.rows import Phrase, Row, cut
from pagewell_plugins.pdf.rules import NEAR, Rules


def with_labels(frame: Rules, rows: list[Row], lines: list[Line]) -> Rules:
    """Widen a frame of figures to the labels of its rows, which may stand outside it."""
    box = frame.box
    if not rows or 2 * sum(row.phrases[0].is_value for row in rows) < len(rows):
        return frame
    lefts = {round(n.baseline): n.left for n in lines if n.right < box.left and len(n.text) < 60}
    found = [lefts[height] for row in rows if (height := round(row.baseline)) in lefts]
    if len(found) < 0.7 * len(rows):
        return frame
    return frame._replace(level=[rule._replace(start=min(found)) for rule in frame.level])


def framed_rows(rows: list[Row], frame: Rules) -> list[Row]:
    """Leave out the title and the notes, which a frame may hold above and below its columns."""
    box = frame.box
    inner = [rule for rule in frame.upright if box.left + NEAR < rule.at < box.right - NEAR]
    parted = [n for n, row in enumerate(rows) if any(rule.passes(row.middle) for rule in inner)]
    if not parted:
        return []
    full = [n for n, row in enumerate(rows) if len(row.phrases) > 1 and n > parted[-1]]
    return rows[parted[0] : max([parted[-1], *full]) + 1]


def ruled_table(rows: list[Row], frame: Rules) -> Table | None:
    """Return None unless the rules part the columns, and all of the text lies within them."""
    box = frame.box
    phrases = [
        cut(row, [(r.at, r.at) for r in frame.upright if r.passes(row.middle)]) for row in rows
    ]
    boxes = [
        [frame.cell_at(phrase.centre, row.middle, box) for phrase in own]
        for row, own in zip(rows, phrases, strict=True)
    ]
    found = [pair for own in zip(phrases, boxes, strict=True) for pair in zip(*own, strict=True)]
    if not rows or _is_misfit(found):
        return None
    columns = list(pairwise([*sorted({cell.left for _, cell in found}), box.right]))
    lines = [place(row, own, columns) for row, own in zip(rows, phrases, strict=True)]
    if 8 * sum(map(_is_crowded, lines)) > len(rows):
        return None
    tops = sorted({cell.top for _, cell in found})
    bands, heights = _bands(lines, frame, columns, tops)
    groups = {top: split_band(band) for top, band in sorted(bands.items(), reverse=True)}
    if not (cells := _spanning_cells(groups, heights, len(columns))):
        return None
    ordered = [group for own in groups.values() for group in own]
    headers = count_headers(ordered, has_header=len(columns) > 2 and not lines[0].values)
    if headers:
        headers = max(headers, *(cell.height for cell in cells[0]))
    table = Table(cells, min(headers, len(cells) - 1), columns)
    return table if is_clear(table) else None


def _spanning_cells(
    bands: dict[int, list[Group]], heights: dict[tuple[int, int], int], width: int
) -> list[list[Cell]]:
    """Return the rows, without the cells that one above covers. Return none if two overlap."""
    rows: list[list[Cell]] = []
    ends = [0] * width
    for top, groups in bands.items():
        for group in groups:
            row = []
            for cell in cells_of(group, width):
                if max(ends[cell.start : cell.stop]) <= len(rows):
                    under = range(top - heights.get((top, cell.start), 0), top + 1)
                    sizes = [len(bands.get(band, ())) for band in under]
                    height = sum(sizes) if max(sizes, default=0) == 1 else 1
                    ends[cell.start : cell.stop] = [len(rows) + height] * (cell.stop - cell.start)
                    row.append(cell._replace(height=height))
                elif cell.text:
                    return []
            rows.append(row)
    return rows


def _is_misfit(found: list[tuple[Phrase, Box]]) -> bool:
    """Whether much of the text runs across the rules, as it does in a drawing."""
    across = sum(p.left < box.left - NEAR or p.right > box.right + NEAR for p, box in found)
    return 8 * across > len(found)


def _is_crowded(line: Placed) -> bool:
    """Whether one cell holds two values, or entries far apart, so that a rule is missing."""
    for cell in line.cells.values():
        own = [phrase for phrase in line.row.phrases if cell.left <= phrase.left < cell.right]
        for a, b in pairwise(own):
            # A value in brackets is a note on the one before it.
            is_pair = a.is_value and b.is_value and b.text[0] not in "(["
            if is_pair or b.left - a.right > 4 * line.row.size:
                return True
    return False


def _bands(
    lines: list[Placed], frame: Rules, columns: list[Column], tops: list[float]
) -> tuple[dict[int, list[Placed]], dict[tuple[int, int], int]]:
    """Sort the lines into the bands between level rules, which are numbered upwards.

    Also return how many further bands the cell at a band and a column covers.
    """
    box = frame.box
    held: defaultdict[Box, list[tuple[int, Span]]] = defaultdict(list)
    for number, line in enumerate(lines):
        for span, phrase in line.cells.items():
            held[frame.cell_at(phrase.centre, line.row.middle, box)].append((number, span))
    bands: defaultdict[int, dict[int, Placed]] = defaultdict(dict)
    heights = {}
    for cell, parts in held.items():
        top, whole = bisect_left(tops, cell.top), covered(cell.left, cell.right, columns, NEAR)
        own = [bisect_left(tops, lines[number].row.middle) for number, _ in parts]
        texts = [lines[number].cells[span] for number, span in parts]
        # Rules may stop short of a column that has an entry in each row.
        is_list = len(set(own)) > 1 and not any(phrase.text[0].islower() for phrase in texts)
        is_list = is_list and len(set(own)) > top - bisect_left(tops, cell.bottom + NEAR)
        is_one = len({number for number, _ in parts}) == len(parts)
        for (number, span), band, phrase in zip(parts, own, texts, strict=True):
            is_spread = is_one and not (phrase.is_value and lines[number].label and span[0])
            start, stop = whole if is_spread and whole[0] < whole[1] else span
            line = Placed(lines[number].row, {})
            bands[band if is_list else top].setdefault(number, line).cells[start, stop] = phrase
            if not is_list:
                heights[top, start] = top - bisect_left(tops, cell.bottom + NEAR)
    return {top: [band[n] for n in sorted(band)] for top, band in bands.items()}, heights
