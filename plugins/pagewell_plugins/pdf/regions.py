"""Asks liteparse where the tables are. It has a call of its own, so a failure costs only them."""

import logging
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import attrs

from pagewell import Limits
from pagewell.toolkit.processes import read_in_child
from pagewell_plugins.pdf.lines import Box, Sheet

#: The CPU time that it may take, for a file and for each page, within half of the reader's limit.
SECONDS, SECONDS_A_PAGE = 2.0, 0.05
_PAGES_AT_ONCE = 50

_log = logging.getLogger("pagewell.pdf")


class Region(NamedTuple):
    box: Box
    #: The box of each cell, row by row.
    cells: list[list[Box]]
    has_header: bool


def find_regions(body: bytes, sheets: list[Sheet], limits: Limits) -> list[list[Region]]:
    """Return each page's likely tables."""
    wanted = {
        number: (sheet.box, (sheet.rotation - sheet.turns) % 4 * 90)
        for number, sheet in enumerate(sheets, start=1)
        if _has_columns(sheet)
    }
    seconds = min(SECONDS + SECONDS_A_PAGE * len(wanted), limits.max_file_seconds / 2)
    found: dict[int, list[Region]] = {}
    if wanted:
        try:
            own_limits = attrs.evolve(limits, max_file_seconds=seconds)
            found = read_in_child(partial(_parse, body, wanted), own_limits)
        except Exception as error:
            _log.warning("the PDF's tables are left as lines of text: %s", error)
    return [found.get(number, []) for number in range(1, len(sheets) + 1)]


def _has_columns(sheet: Sheet) -> bool:
    """Whether text stands side by side at least twice."""
    words = [
        (round(ln.baseline / 6), w.left, w.right, ln.size) for ln in sheet.lines for w in ln.words
    ]
    pairs = pairwise(sorted(words))
    return len({a[0] for a, b in pairs if a[0] == b[0] and b[1] - a[2] > 0.8 * a[3]}) > 1


def _parse(body: bytes, pages: dict[int, tuple[Box, int]]) -> dict[int, list[Region]]:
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
            extract_links=False,
            keep_headers_footers=True,
        )
        # Without the file's signature first, it would guess at another type and run a converter.
        for page in parser.parse(body[body.index(b"%PDF-") :]).pages:
            tables = [block for block in page.blocks or () if block.kind == "table" and block.bbox]
            found[page.page_num] = [_region(table, pages[page.page_num][0]) for table in tables]
    return found


def _region(table: Any, page: Box) -> Region:
    def placed(box: Any) -> Box:
        left, top = page.left + box.x, page.top - box.y
        return Box(left, top - box.height, left + box.width, top)

    rows = filter(None, [table.header, *table.rows])
    cells = [[placed(cell.bbox) for cell in row if cell.bbox] for row in rows]
    return Region(placed(table.bbox), cells, bool(table.header))
