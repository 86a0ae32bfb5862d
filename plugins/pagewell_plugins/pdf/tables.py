"""Puts tables in the place of their lines.

liteparse says where a table is, and where its rules run. Its own cells can merge rows or drop
columns, so they are filled from PDFium's lines. Lines that make no clear table stay as they are.
"""

import attrs

from pagewell.toolkit.threads import checkpoint
from pagewell_plugins.pdf.extents import extents, runs_of_cells, wide_rows
from pagewell_plugins.pdf.layout import Layout
from pagewell_plugins.pdf.lines import Box, Line, Sheet, Table, is_typewritten
from pagewell_plugins.pdf.rows import Row, rows_of
from pagewell_plugins.pdf.ruled import framed_rows, ruled_table, with_labels
from pagewell_plugins.pdf.spaced import spaced_table


def with_tables(sheets: list[Sheet], layouts: list[Layout | None], max_cells: int) -> list[Sheet]:
    """Past `max_cells`, at which the renderer would refuse the file, tables stay lines of text."""
    has_code = not is_typewritten(line for sheet in sheets for line in sheet.lines)
    result = []
    for sheet, layout in zip(sheets, layouts, strict=True):
        tabled = _Tabulator(sheet, layout, has_code).result() if layout and max_cells > 0 else sheet
        tables = (line.table for line in tabled.lines if line.table)
        # The renderer also counts the text that it repeats for a span, so there is room to spare.
        max_cells -= 2 * sum(len(table.rows) * len(table.columns) for table in tables)
        result.append(tabled if max_cells >= 0 else sheet)
    return result


def _is_sure(table: Table, rows: list[Row]) -> bool:
    """Whether a table has three rows, and a header or else figures throughout."""
    has_figures = all(sum(phrase.is_value for phrase in row.phrases) > 1 for row in rows)
    return len(table.rows) > 2 and (table.headers > 0 or has_figures)


def _letters(text: str) -> list[str]:
    return sorted(filter(str.isalnum, text))


class _Tabulator:
    """Finds the tables of one page: the ruled ones first, since they are the surest."""

    def __init__(self, sheet: Sheet, layout: Layout, has_code: bool) -> None:
        self._sheet, self._layout, self._has_code = sheet, layout, has_code
        self._free = [line for line in sheet.lines if line.turns == sheet.turns]
        self._replaced: dict[Line, Line] = {}

    def result(self) -> Sheet:
        for drawn in self._layout.rules.frames():
            frame = with_labels(drawn, self._rows_in(drawn.box), self._free)
            rows = framed_rows(self._rows_in(frame.box), frame)
            self._take(ruled_table(rows, frame), rows)
        for box, has_header in sorted(self._layout.regions, key=lambda r: r.box.bottom - r.box.top):
            for rows in runs_of_cells(self._rows_in(box)):
                self._take_spaced(rows, has_header)
        # liteparse overlooks some tables with empty or wrapped cells.
        for wide in wide_rows(self._free):
            left, top = min(row.phrases[0].left for row in wide), wide[0].middle + 1
            right = max(row.phrases[-1].right for row in wide)
            for rows in runs_of_cells(self._rows_in(Box(left, wide[-1].baseline, right, top))):
                self._take_spaced(rows, has_header=False, is_guess=True)
        lines = dict.fromkeys(self._replaced.get(line, line) for line in self._sheet.lines)
        return attrs.evolve(self._sheet, lines=list(lines))

    def _rows_in(self, box: Box) -> list[Row]:
        checkpoint()
        return rows_of(
            line
            for line in self._free
            if box.bottom <= line.baseline + line.size / 4 <= box.top
            and line.left < box.right - 1
            and line.right > box.left + 1
        )

    def _take_spaced(self, seed: list[Row], has_header: bool, is_guess: bool = False) -> None:
        checkpoint()
        for rows in extents(seed, self._free, self._sheet.box):
            # Code keeps its columns by its spaces.
            code = sum(all(line.monospaced for line in row.lines) for row in rows)
            if self._has_code and 2 * code > len(rows):
                return
            table = spaced_table(rows, self._layout.rules, has_header)
            if table and (not is_guess or _is_sure(table, rows)) and self._take(table, rows):
                return

    def _take(self, table: Table | None, rows: list[Row]) -> bool:
        """Put a table in the place of its rows, provided that it holds just what they do."""
        lines = [line for row in rows for line in row.lines]
        text = " ".join(line.text for line in lines)
        if not table or _letters(text) != _letters("".join(c.text for r in table.rows for c in r)):
            return False
        whole = attrs.evolve(lines[len(lines) // 2], text=text, table=table)
        self._replaced |= dict.fromkeys(lines, whole)
        self._free = [line for line in self._free if line not in self._replaced]
        return True
