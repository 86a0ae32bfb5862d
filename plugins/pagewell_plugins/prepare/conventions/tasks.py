"""Writes each task as a list item that opens with a check box, however its state was shown."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice

from turbohtml import Element, Node

from pagewell.toolkit.nodes import (
    ClassIndex,
    has_text,
    is_blank,
    matches,
    names_of,
    node_before,
    parent_of,
    text_nodes,
    with_gap,
)
from pagewell.toolkit.tags import BLOCKS, FURNITURE
from pagewell_plugins.prepare.conventions.lists import enlist

#: Items that only editors of tasks write, and that carry their own state.
_TASKS = (
    "li:is([data-checked], [data-list$=checked], [data-inline-task-id], [data-task]), "
    "ul:is([data-checked], .inline-task-list, .tox-checklist) > li, [data-task-state]"
)
_BOXES = f"{_TASKS}, input[type=checkbox], [role=checkbox]"
_DRAWN = ("checkbox-o", "checkbox-checked", "checkbox-unchecked", "square-o")
_DONE = (
    "[checked], [aria-checked=true], [data-checked=true], li[data-checked=''], "
    "[data-checked=true] > li:not([data-checked]), [data-list=checked], [data-task=x i], "
    "[data-task-state=done i], .checked, [class*=-checked], .checkbox-on, .fa-check-square-o"
)
_TASK_LIST = "ul:has(> li:first-child > input)"
_NAMED = re.compile(r"task|to.?do|check.?list")
#: How many wrappers may stand between a box and its item.
_WRAPPERS = 6
_NEAREST = 9


def mark_tasks(body: Element, classes: ClassIndex) -> None:
    lists: dict[Element | None, dict[Element, Element]] = {}
    for box in body.select(f"{_BOXES}, {classes.containing(_DRAWN)}:is(div, span, i)"):
        if item := _item_of(box):
            lists.setdefault(parent_of(item), {}).setdefault(item, box)
    for holder, boxes in lists.items():
        if holder and _are_tasks(holder, boxes):
            for item, box in boxes.items():
                _mark(item, box)
            # Quill and Notion open a new list for each task, or each change of state.
            if holder.tag == "ul" and matches(before := node_before(holder), _TASK_LIST):
                before.extend(with_gap(holder))
                holder.unwrap()


def _item_of(box: Element) -> Element | None:
    """Return the list item that opens with the box, or else the block that does."""
    inner, block = box, None
    for _ in range(_WRAPPERS):
        if inner.tag == "li":
            return inner
        is_block = inner.tag in ("div", "p", "label") and has_text(inner)
        fills = block is None or (block.parent == inner and not _any_text(block.next_siblings))
        if is_block and fills:
            block = inner
        parent = parent_of(inner)
        if parent is None or _any_text(inner.previous_siblings):
            break
        inner = parent
    return block


def _any_text(siblings: Iterable[Node]) -> bool:
    return any(each.text.strip() for each in islice(siblings, _NEAREST))


def _are_tasks(holder: Element, boxes: dict[Element, Element]) -> bool:
    """Say whether these check boxes mark tasks, and are not those of a filter, menu or form."""
    item, box = next(iter(boxes.items()))
    names = " ".join([names_of(holder), names_of(item), *item.attrs])
    if box.matches(_TASKS) or _NAMED.search(names):
        return True
    if holder.closest(f"{FURNITURE}, form"):
        return False
    is_list = item.tag == "li" or (len(boxes) > 1 and box.attr("role") == "checkbox")
    return is_list and any(each.matches(f"{_DONE}, [disabled]") for each in boxes.values())


def _mark(item: Element, box: Element) -> None:
    state = {"checked": ""} if box.matches(_DONE) else {}
    if box != item and not any(map(str.isalnum, box.text)):
        box.extract()
    if item.tag != "li":
        enlist(item, "ul")
    _free_first_line(item)
    for node in text_nodes(item):
        node.data = node.data.lstrip()
        if node.data:
            break
    item.insert(0, Element("input", {"type": "checkbox"} | state))


def _free_first_line(item: Element) -> None:
    """Unwrap the blocks around an item's first words, which must share a line with its box."""
    for _ in range(2 * _WRAPPERS):
        first = next((child for child in item.children if not is_blank(child)), None)
        if not isinstance(first, Element):
            return
        if not has_text(first) and not first.matches("img, :has(img)"):
            first.extract()
        elif first.matches("div, p, label") or first.matches(f":not({BLOCKS}):has(div, p)"):
            first.unwrap()
        else:
            return
