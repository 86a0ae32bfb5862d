"""Asks liteparse for a page's tables and rules, in a call whose failure costs only the tables."""

import logging
from functools import partial
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

import attrs

from pagewell import Limits
from pagewell.toolkit.processes import read_in_child
from pagewell_plugins.pdf.lines import BULLET, Box, Sheet
from pagewell_plugins.pdf.rules import NEAR, Rules, rules_of

#: The CPU time that it may take, for a file and for each page, within half of the reader's limit.
SECONDS, SECONDS_A_PAGE = 2.0, 0.05
_PAGES_AT_ONCE = 50
#: In points.
_TALLEST_ROW = 250
_CELL_LINES = 15

_log = logging.getLogger("pagewell.pdf")


class Region(NamedTuple):
    box: Box
    has_header: bool


class Layout(NamedTuple):
    #: Where tables are likely to be.
    regions: list[Region]
    rules: Rules


def find_layouts(body: bytes, sheets: list[Sheet], limits: Limits) -> list[Layout | None]:
    """Return each page's layout, or None for a page that is to have no tables."""
    wanted = {
        number: (sheet.box, (sheet.rotation - sheet.turns) % 4 * 90)
        for number, sheet in enumerate(sheets, start=1)
        if _has_columns(sheet)
    }
    seconds = min(SECONDS + SECONDS_A_PAGE * len(wanted), limits.max_file_seconds / 2)
    found: dict[int, Layout] = {}
    if wanted:
        try:
            own_limits = attrs.evolve(limits, max_file_seconds=seconds)
            found = read_in_child(partial(_parse, body, wanted), own_limits)
        except Exception as error:
            _log.warning("the PDF's tables are left as lines of text: %s", error)
    return [found.get(number) for number in range(1, len(sheets) + 1)]


def _has_columns(sheet: Sheet) -> bool:
    """Whether cells may stand side by side in two rows that are near each other."""
    words = sorted(
        (round(line.baseline / 6) * 6, left, reach, line.order, text[:1].isdigit())
        for line in sheet.lines
        for text, left, right in line.spans
        # A bullet may be a cell, but the gap after it parts no columns.
        for reach in [inf if len(text) == 1 and BULLET.match(f"{text} ") else right + line.size]
    )
    # Columns of prose are drawn one after the other, and a row's cells together.
    heights = sorted(
        {
            height
            for (height, _, reach, order, _), (level, left, _, other, is_figure) in pairwise(words)
            if height == level and left > reach and (is_figure or abs(order - other) < _CELL_LINES)
        }
    )
    return any(above - below < _TALLEST_ROW for below, above in pairwise(heights))


def _parse(body: bytes, pages: dict[int, tuple[Box, int]]) -> dict[int, Layout]:
    """`pages` has each page's box, and the degrees clockwise by which its text looks turned."""
    from liteparse import LiteParse

    found, numbers = {}, list(pages)
    for start in range(0, len(numbers), _PAGES_AT_ONCE):
        batch = numbers[start : start + _PAGES_AT_ONCE]
        parser = LiteParse(
            ocr_enabled=False,
            quiet=True,
            num_workers=1,
            target_pages=",".join(map(str, batch)),
            page_orientation_corrections=[(n, pages[n][1]) for n in batch if pages[n][1]],
            continue_on_page_error=True,
            extract_blocks=True,
            extract_vector_graphics=True,
            extract_links=False,
            keep_headers_footers=True,
        )
        # Without the file's signature first, it would guess at another type and run a converter.
        for page in parser.parse(body[body.index(b"%PDF-") :]).pages:
            found[page.page_num] = _layout(page, pages[page.page_num][0])
    return found


def _layout(page: Any, sheet: Box) -> Layout:
    def placed(x: float, y: float, width: float, height: float) -> Box:
        return Box(sheet.left + x, sheet.top - y - height, sheet.left + x + width, sheet.top - y)

    tables = [block for block in page.blocks or () if block.kind == "table" and block.bbox]
    regions = [Region(placed(**vars(table.bbox)), bool(table.header)) for table in tables]
    drawn = page.vector_graphics
    # The edges of a shaded area are no rules: Word shades each line of a cell by itself.
    shades = {shape.fill_color for shape in drawn.shapes if min(shape.bbox[2:]) > NEAR}
    long = (line for line in drawn.lines if line.x2 - line.x1 + line.y2 - line.y1 > NEAR)
    lines = [line for line in long if line.stroke or line.fill_color not in shades]
    strokes = [placed(n.x1, n.y1, n.x2 - n.x1, n.y2 - n.y1) for n in lines]
    return Layout(regions, rules_of([*strokes, *(placed(*shape.bbox) for shape in drawn.shapes)]))
