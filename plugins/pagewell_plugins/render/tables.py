"""Tell tables of data from tables that lay a page out, and turn the latter into prose."""

from __future__ import annotations

from itertools import groupby

from turbohtml import Element

from pagewell.toolkit.nodes import child_elements, flat_text, make, remove, retag, text_length
from pagewell.toolkit.tags import FORMULA, HEADINGS

_SECTIONS = ("thead", "tbody", "tfoot")
#: Without headers, a cell this long holds the page's text rather than a value.
_LONGEST_VALUE = 700
_LONGEST_HEADER = 60
_NO_VALUES = f"h1, blockquote, [{FORMULA}=display]"


def rows_of(table: Element) -> list[Element]:
    """Return the table's own rows, with the footer's last."""
    parts = sorted(child_elements(table), key=lambda part: part.tag == "tfoot")
    rows = (row for part in parts for row in (part if part.tag in _SECTIONS else [part]))
    return [row for row in rows if isinstance(row, Element) and row.tag == "tr"]


def cells_of(row: Element) -> list[Element]:
    return [cell for cell in child_elements(row) if cell.tag in ("td", "th")]


def unroll_layout_tables(root: Element) -> None:
    placed: set[Element] = set()
    # Innermost first, so that a cell is judged by what it will really hold.
    for table in reversed(list(root.iter_elements("table"))):
        rows = [cells_of(row) for row in rows_of(table)]
        for caption in table.select(":scope > caption"):
            caption.tag = "p"
            table.insert_before(caption)
        if _holds_data(table, rows):
            for part in _split_at_headings(table):
                own = rows_of(part)
                placed.update(child_elements(part), own, *map(cells_of, own))
        else:
            _repeat_headers(table, rows)
            table.tag = "div"
    parts = root.iter_elements(("tr", "td", "th", "caption", *_SECTIONS))
    retag((part for part in parts if part not in placed), "div")


def _split_at_headings(table: Element) -> list[Element]:
    """Split a table at each row that is one heading, which a pipe table cannot hold."""
    if not table.select_one(HEADINGS) or not any(map(_is_heading, rows := rows_of(table))):
        return [table]
    if table.select_one("th"):
        # Under column headers, only a title above them can leave.
        if _is_heading(rows[0]):
            table.insert_before(rows[0])
        return [table]
    parts: list[Element] = []
    for is_heading, run in groupby(rows, _is_heading):
        if is_heading:
            table.insert_before(*run)
        else:
            table.insert_before(part := Element("table"))
            part.wrap_children(Element("tbody")).extend(list(run))
            parts.append(part)
    table.extract()
    return parts


def _is_heading(row: Element) -> bool:
    heading = row.select_one(HEADINGS) if len(cells_of(row)) == 1 else None
    return heading is not None and heading.text.strip() == row.text.strip()


def _holds_data(table: Element, rows: list[list[Element]]) -> bool:
    # Shops give this role to their lists of specifications too.
    has_row_headers = all([cell.tag for cell in row] == ["th", "td"] for row in rows)
    is_layout = table.attr("role") in ("presentation", "none") and not has_row_headers
    if is_layout or table.select_one("table"):
        return False
    if any("\n" in block.text for block in table.select("pre")):
        return False
    sizes = [[len(cell.text.strip()) for cell in row] for row in rows]
    # The parser allows no text outside cells, but an extractor or a role may have left some.
    has_strays = text_length(table) != sum(text_length(cell) for row in rows for cell in row)
    if has_strays or table.closest(f"a,code,pre,{HEADINGS}"):
        return False
    filled = [count for row in sizes if (count := sum(map(bool, row)))]
    if table.select_one("th"):
        return len(filled) > 1 or max(filled, default=0) > 1
    if len(filled) < 2 or max(filled) < 2 or table.select_one(_NO_VALUES):
        return False
    return max(size for row in sizes for size in row) <= _LONGEST_VALUE


def _repeat_headers(table: Element, rows: list[list[Element]]) -> None:
    """Put its header into each cell of a table of data that has to be unrolled."""
    if len(rows) < 2 or len(rows[0]) < 2 or any(cell.tag != "th" for cell in rows[0]):
        return
    headers = [flat_text(cell) for cell in rows[0]]
    if any(len(row) != len(headers) for row in rows) or max(map(len, headers)) > _LONGEST_HEADER:
        return
    remove(rows[0])
    for row in rows[1:]:
        for header, cell in zip(headers, row, strict=True):
            if header:
                cell.insert(0, Element("p", None, [make("strong", header)]))
