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
    is_blank,
    node_before,
    parent_of,
)
from pagewell.toolkit.tags import HEADING_TAGS
from pagewell_plugins.prepare.conventions.word import take_marker

_FLAT_ITEMS = (
    "p, div[style*=mso-list], li[class*='ql-indent-'], li[data-list], li[aria-level], "
    "li[data-aria-level], ul[class*='lst-kix_'] > li, ol[class*='lst-kix_'] > li"
)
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
    """Notion writes each item as a `div`, with its marker in a box and its own items inside it."""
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
    before = node_before(item)
    if isinstance(before, Element) and before.tag == kind and before.attr(_BUILT) is not None:
        before.extend(_with_gap(item))
    else:
        item.wrap(Element(kind, {_BUILT: ""} | ({"start": start} if start else {})))


def join_lists(first: Element, second: Element) -> None:
    first.extend(_with_gap(second))
    second.unwrap()


def _with_gap(element: Element) -> list[Node]:
    """Gaps that stayed behind would pile up, and hide the list from its next item."""
    gap = element.previous_sibling
    return [gap, element] if gap is not None and is_blank(gap) else [element]


def nest_flat_lists(body: Element) -> None:
    runs: list[list[_Item]] = []
    seen: set[Element] = set()
    for element in body.select(_FLAT_ITEMS):
        if element.tag != "li":
            items = _paragraph_as_item(element)
        elif (parent := parent_of(element)) and parent.tag in ("ul", "ol") and parent not in seen:
            seen.add(parent)
            items = _items_of(parent) if _is_flat(parent) else []
        else:
            continue
        if items and runs and node_before(items[0].block) == runs[-1][-1].block:
            runs[-1] += items
        elif items:
            runs.append(items)
    for run in runs:
        if any(item.element == item.block or item.kind != item.block.tag for item in run) or (
            len({item.level for item in run}) > 1
        ):
            _nest(run)


def _is_flat(holder: Element) -> bool:
    return holder.select_one("ul, ol, li p[style*='mso-list']") is None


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
    for item in run:
        item.block.extract()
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
    """A list whose items are sections under their own headings is only there for layout."""
    holders: dict[Element | None, None] = {}
    for heading in body.iter_elements(HEADING_TAGS):
        item = parent_of(heading)
        if item is not None and item.tag == "section" and is_alone(item):
            item = parent_of(item)
        elif item is None or not item.has_class("blockList"):  # Javadoc before version 13
            continue
        if item is not None and item.tag == "li":
            holders[item] = None
    lists = dict.fromkeys(parent_of(item) for item in holders if item is not None)
    if lists:
        lists |= dict.fromkeys(body.select("ul.blockList, ul.blockListLast"))
    for holder in lists:
        if holder is not None and holder.tag == "ul":
            for part in (holder, *holder.select(":scope > li")):
                part.tag = "div"
