"""Builds the lists of Word, Google Docs, Quill and Notion, and frees sections from list items."""

from __future__ import annotations

import re
from typing import NamedTuple

from turbohtml import Element, Node

from pagewell.toolkit.nodes import (
    ClassIndex,
    attribute,
    child_elements,
    is_alone,
    matches,
    node_before,
    parent_of,
    remove,
    retag,
    with_gap,
)
from pagewell.toolkit.tags import HEADING_TAGS
from pagewell_plugins.prepare.conventions.word import take_marker

_FLAT_ITEMS = (
    "p, div[style*=mso-list], li[class*='ql-indent-'], li[data-list], li[aria-level], "
    "li[data-aria-level], ul[class*='lst-kix_'] > li, ol[class*='lst-kix_'] > li"
)
_NESTED = "ul, ol, li p[style*='mso-list']"
_INDENT = re.compile(r"(?:ql-indent|lst-kix_\w+)-(\d)")
_BLOCK_ITEMS = "div[class*='ed_list-block'], div.notion-to_do-block"
#: Set on the lists that `enlist` makes.
_BUILT = "data-pagewell-list"
_DRAWN_NUMBER = re.compile(r'content:\s*"([0-9]{1,8})\.')


class _Item(NamedTuple):
    element: Element
    #: What stands in the flow of the page: the item's list, or the item if it has none.
    block: Element
    level: int
    kind: str
    numbering: dict[str, str]


def gather_blocks(classes: ClassIndex) -> None:
    """Make lists of Notion's items, each of which is a `div` with its marker in a box."""
    for item in classes.select(_BLOCK_ITEMS):
        names = attribute(item, "class")
        marker = item.select_one(".notion-list-item-box-left")
        number = _DRAWN_NUMBER.search(marker.html.replace("&quot;", '"')) if marker else None
        if marker and "to_do" not in names and len(marker.text.strip()) < 5:
            marker.extract()
        enlist(item, "ol" if "numbered" in names else "ul", number[1] if number else "")


def enlist(item: Element, kind: str, start: str = "") -> None:
    """Make a block the next item of the list before it, or the first of a new one."""
    item.tag = "li"
    if matches(before := node_before(item), f"{kind}[{_BUILT}]"):
        before.extend(with_gap(item))
    else:
        item.wrap(Element(kind, {_BUILT: ""} | ({"start": start} if start else {})))


def nest_flat_lists(body: Element) -> None:
    runs: list[list[_Item]] = []
    seen: set[Element] = set()
    for element in body.select(_FLAT_ITEMS):
        if element.tag != "li":
            items = _paragraph_as_item(element)
        elif matches(parent := element.parent, "ul, ol") and parent not in seen:
            seen.add(parent)
            items = [] if parent.select_one(_NESTED) else _items_of(parent)
        else:
            continue
        if items and runs and node_before(items[0].block) == runs[-1][-1].block:
            runs[-1] += items
        elif items:
            runs.append(items)
    for run in runs:
        is_loose = any(item.element == item.block or item.kind != item.block.tag for item in run)
        if is_loose or len({item.level for item in run}) > 1:
            _nest(run)


def _items_of(holder: Element) -> list[_Item]:
    items = []
    numbering = {name: value for name in ("start", "type") if (value := holder.attr(name))}
    for item in child_elements(holder):
        indent = _INDENT.search(f"{attribute(item, 'class')} {attribute(holder, 'class')}")
        stated = (item.attr("aria-level") or item.attr("data-aria-level") or "")[:2]
        level = int(indent[1]) + 1 if indent else int(stated) if stated.isdecimal() else 1
        kind = holder.tag if item.attr("data-list") in (None, "ordered") else "ul"
        items.append(_Item(item, holder, level, kind, numbering))
    return items


def _paragraph_as_item(paragraph: Element) -> list[_Item]:
    if (marker := take_marker(paragraph)) is None:
        return []
    numbering = {"start": marker.number} if marker.number else {}
    return [_Item(paragraph, paragraph, marker.level, "ol" if numbering else "ul", numbering)]


def _nest(run: list[_Item]) -> None:
    run[0].block.insert_before(place := Element("div"))
    remove(item.block for item in run)
    open_lists: list[tuple[_Item, Element]] = []
    for item in run:
        while open_lists and open_lists[-1][0].level > item.level:
            open_lists.pop()
        above = open_lists[-1][0] if open_lists else None
        if above and above.level == item.level:
            holder = open_lists.pop()[1]
        if not (above and (above.level, above.kind) == (item.level, item.kind)):
            holder = Element(item.kind, item.numbering)
            (open_lists[-1][0].element if open_lists else place).append(holder)
        elif item.element == item.block and item.numbering:
            item.element.attrs["value"] = item.numbering["start"]
        item.element.tag = "li"
        holder.append(item.element)
        open_lists.append((item, holder))
    place.unwrap()


def unwrap_sections(body: Element) -> None:
    """Make plain blocks of a list whose items are sections under their own headings."""
    lists: dict[Node | None, None] = {}
    for box in dict.fromkeys(map(parent_of, body.iter_elements(HEADING_TAGS))):
        if matches(box, "li > section") and is_alone(box):
            lists[parent_of(box.parent or box)] = None
        elif matches(box, "li.blockList"):  # Javadoc before version 13
            lists[box.parent] = None
    for holder in [*lists, *body.select("ul.blockList, ul.blockListLast")] if lists else ():
        if matches(holder, "ul"):
            retag([holder, *holder.select(":scope > li")], "div")
