"""Nests the flat lists of Word, Google Docs and Quill, and frees sections from list items."""

from __future__ import annotations

import re
from typing import NamedTuple

from turbohtml import Element

from pagewell.toolkit.nodes import (
    attribute,
    child_elements,
    is_alone,
    node_before,
    parent_of,
)
from pagewell.toolkit.tags import HEADING_TAGS

_FLAT_ITEMS = (
    "p[style*='mso-list'], li[class*='ql-indent-'], li[data-list], li[aria-level], "
    "li[data-aria-level], ul[class*='lst-kix_'] > li, ol[class*='lst-kix_'] > li"
)
_LEVEL = re.compile(r"mso-list:\s*l\d+ level(\d)")
_INDENT = re.compile(r"(?:ql-indent|lst-kix_\w+)-(\d)")
_WORD_MARKER = "span[style*='mso-list'][style*=ignore i]"
_COUNTER = re.compile(r"([0-9]{1,8})[.)]")
_SIGN = re.compile(r"\W?|[a-zA-Z§ØüÞðè]")


class _Item(NamedTuple):
    element: Element
    #: What stands in the flow of the page: the item's list, or the item if it has none.
    block: Element
    level: int
    kind: str
    numbering: dict[str, str]


def nest_flat_lists(body: Element) -> None:
    runs: list[list[_Item]] = []
    seen: set[Element] = set()
    for element in body.select(_FLAT_ITEMS):
        if element.tag == "p":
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
    """Word writes each bullet or number out, a bullet as a letter of a symbol font."""
    level = _LEVEL.search(attribute(paragraph, "style"))
    if level is None or paragraph.closest("li"):
        return []
    marker = paragraph.select_one(_WORD_MARKER)
    if marker is None:
        return []
    label = marker.text.strip()
    counter = _COUNTER.fullmatch(label)
    numbering = {"start": counter[1]} if counter else {}
    # Other labels, such as "2.1" or "(b)", stay as the item's first word.
    if numbering or _SIGN.fullmatch(label):
        marker.extract()
    return [_Item(paragraph, paragraph, int(level[1]), "ol" if numbering else "ul", numbering)]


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
