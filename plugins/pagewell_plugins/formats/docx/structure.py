"""Gives mammoth's HTML its lists, its check boxes and its tables' headers."""

import re

from lxml import etree

from pagewell.toolkit.documents import TICKED, UNTICKED
from pagewell.toolkit.table_headers import SAMPLE_ROWS, Cell, count_headers

#: Markdown's own numbers can stand for such a label.
_PLAIN_NUMBER = re.compile(r"(0|[1-9][0-9]{0,7})[.)]?")
#: A table that holds these lays a page out.
_LAYOUT = ("h1", "h2", "h3", "table")
_PARSER = etree.XMLParser(huge_tree=True)


def restore_structure(html: str) -> str:
    body = etree.fromstring(f"<body>{html}</body>", _PARSER)
    items = _take_marks(body)
    _write_check_boxes(body, items)
    _nest(items)
    for table in list(body.iter("table")):
        _mark_header(table)
    return etree.tostring(body, method="html", encoding="unicode")


def _take_marks(body: etree._Element) -> dict[etree._Element, tuple[int, str]]:
    """Return the list items, with the depth and label of each."""
    items = {}
    for mark in body.findall(".//span[@class='item']"):
        written, block = mark.text or "", mark.getparent()
        if block is not None and written[:1].isdecimal():
            depth, label = int(written[0]), written[1:]
            is_item = block.tag == "p"
            if is_item:
                items[block] = depth, label
            is_counted = is_item and _PLAIN_NUMBER.fullmatch(label)
            mark.text = f"{label} " if label and not is_counted else ""
    return items


def _write_check_boxes(body: etree._Element, items: dict[etree._Element, tuple[int, str]]) -> None:
    """Make a task of each paragraph that one box opens. Any other box becomes a character."""
    for paragraph in list(body.iter("p")):
        boxes = paragraph.findall(".//input")
        if len(boxes) != 1 or next(paragraph.iterancestors("td", "th"), None) is not None:
            continue
        box = boxes[0]
        box.text = TICKED
        if (words := _text(paragraph)).startswith(TICKED) and words != TICKED:
            task = etree.Element("input", {**box.attrib, "class": "task"})
            task.tail, paragraph.text = (paragraph.text or "").strip(), None
            paragraph.insert(0, task)
            box.tag, box.tail = "span", (box.tail or "").lstrip()
            items.setdefault(paragraph, (0, ""))
        box.text = None
    for box in body.findall(".//input"):
        if box.get("class") is None:
            box.tag, box.text = "span", UNTICKED if box.get("checked") is None else TICKED


def _nest(items: dict[etree._Element, tuple[int, str]]) -> None:
    """Gather items that follow each other into lists."""
    for first in [item for item in items if item.getprevious() not in items]:
        run = [first]
        while (following := run[-1].getnext()) is not None and following in items:
            run.append(following)
        open_lists: list[tuple[int, etree._Element]] = []
        for item in run:
            depth, label = items[item]
            counted = _PLAIN_NUMBER.fullmatch(label)
            tag = "ol" if counted else "ul"
            while open_lists and (open_lists[-1][0], open_lists[-1][1].tag != tag) > (depth, False):
                open_lists.pop()
            if not open_lists or open_lists[-1][0] < depth:
                holder = etree.Element(tag)
                if open_lists:
                    open_lists[-1][1][-1].append(holder)
                else:
                    item.addprevious(holder)
                open_lists.append((depth, holder))
            item.tag = "li"
            if counted:
                item.set("value", counted[1])
            open_lists[-1][1].append(item)


def _mark_header(table: etree._Element) -> None:
    rows = table.findall("tr")[:SAMPLE_ROWS]  # a marked header puts the rows into sections
    if any(next(row.iter(*_LAYOUT), None) is not None for row in rows[1:]):
        return
    cells = [list(map(_cell, row)) for row in rows]
    has_title = bool(rows) and [cell.rows for cell in cells[0]] == [1]
    if (count := count_headers(cells[has_title:])) and has_title:
        title = rows.pop(0)
        title.tag = title[0].tag = "div"
        table.addprevious(title)
    for row in rows[:count]:
        for cell in row:
            cell.tag = "th"


def _cell(cell: etree._Element) -> Cell:
    text, bold = _text(cell), "".join(map(_text, cell.iter("strong")))
    is_bold = "".join(text.split()) == "".join(bold.split())
    return Cell(text, is_bold, int(cell.get("colspan", 1)), int(cell.get("rowspan", 1)))


def _text(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False).strip()
