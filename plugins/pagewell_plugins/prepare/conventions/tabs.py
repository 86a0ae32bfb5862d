"""Moves the label of each tab from the row of tabs to the top of its panel."""

from __future__ import annotations

import re
from itertools import islice, takewhile

from turbohtml import Element, Node

from pagewell.toolkit.nodes import (
    ClassIndex,
    attribute,
    child_elements,
    flat_text,
    has_text,
    make,
    matches,
    names_of,
    node_after,
    parent_of,
)
from pagewell.toolkit.tags import HEADINGS

_NAMES = ("tab", "code-group", "switch")
_ROW = re.compile(r"(?<![a-z])tab(?!le)|tabs|code-group|switch")
_PANEL = re.compile(r"(?<![a-z])tab(?!le)|pane")
_BODY = re.compile(r"pane|content|body|value")
_LONGEST_LABEL = 80
#: How many wrappers may stand around a row of tabs, or around the panels.
_WRAPPERS = 3


def label_panels(body: Element, classes: ClassIndex) -> None:
    likely = f"[role=tablist], input[type=radio], {classes.containing(_NAMES)}:is(div, ul, nav)"
    rows = dict.fromkeys(filter(None, map(_row_of, body.select(likely))))
    if not rows:
        return
    # A panel is known by its own id, or by that of its tab.
    panels = body.select("[role=tabpanel], [id]:is([class*=tab], [class*=pane])")
    by_id = {name: panel for panel in panels if (name := panel.attr("id"))}
    by_tab = {name: panel for panel in panels if (name := panel.attr("aria-labelledby"))}
    labelled: set[Element] = set()
    # The innermost first, so that a box around a whole group is not taken for its row.
    for row in reversed(rows):
        if not (tabs := _tabs_in(row)):
            continue
        for tab, placed in zip(tabs, _panels_by_place(tabs), strict=True):
            link = tab.select_one("a") or tab
            target = tab.attr("aria-controls") or attribute(link, "href").removeprefix("#")
            named = by_id.get(target) or by_tab.get(attribute(tab, "id"))
            # Two groups may use the same ids.
            panel = named if named and not (placed and placed.attr("id") == target) else placed
            if panel and panel not in labelled and _move_label(tab, panel):
                labelled.add(panel)


def _row_of(element: Element) -> Element | None:
    if element.tag == "input":
        return parent_of(element.closest("label") or element)
    return element if element.attr("role") == "tablist" or _ROW.search(names_of(element)) else None


def _tabs_in(row: Element) -> list[Element]:
    if row.attr("role") == "tablist":
        if row.select_one(f"[role=tabpanel], [role=tablist], {HEADINGS}"):
            return []  # An accordion, whose labels already stand by their panels.
        if tabs := row.select("[role=tab]"):
            return tabs
    children = child_elements(row)
    tabs = [child for child in children if child.tag == "label"]
    if not tabs and len(children) > 1 and not row.select_one(f"pre, p, {HEADINGS}"):
        tabs = [child for child in children if has_text(child)]
    elif not tabs and len(children) == 1 and children[0].tag == "ul":
        tabs = child_elements(children[0])
    return tabs if len(tabs) > 1 and all(map(_is_tab, tabs)) else []


def _is_tab(element: Element) -> bool:
    if (element.select_one("a") or element).matches("[href]:not([href^='#'])"):
        return False  # Links to other pages are a menu.
    names = names_of(element)
    is_named = _ROW.search(names) is not None and not _BODY.search(names)
    return is_named or element.tag in ("label", "li", "a", "button")


def _panels_by_place(tabs: list[Element]) -> list[Element | None]:
    """Return each tab's panel: the one after its label, or one of as many after the last."""
    own = [node_after(tab) for tab in tabs]
    if all(tab.tag == "label" for tab in tabs) and all(map(_is_panel, own)):
        return [panel if isinstance(panel, Element) else None for panel in own]
    last = tabs[-1]
    for _ in range(_WRAPPERS + 1):
        if (after := _elements_after(last, len(tabs) + 1)) or not (parent := parent_of(last)):
            break
        last = parent
    groups = [list(takewhile(_is_panel, after))]
    for _ in range(_WRAPPERS):
        after = [child for child in child_elements(after[0]) if has_text(child)] if after else []
        groups.append(after)
        if len(after) != 1:
            break
    fitting = [group for group in groups if len(group) == len(tabs) and all(map(_is_panel, group))]
    return [*min(fitting, key=_doubt)] if fitting else [None] * len(tabs)


def _elements_after(element: Element, most: int) -> list[Element]:
    siblings = islice(element.next_siblings, 4 * most)
    return list(islice((e for e in siblings if matches(e, ":not(button)") and has_text(e)), most))


def _is_panel(node: Node | None) -> bool:
    if not matches(node, ":not(label, input)"):
        return False
    is_marked = node.matches("pre, [role=tabpanel], .tabbed-block") or node.select_one("pre")
    return bool(is_marked or _PANEL.search(names_of(node)))


def _doubt(group: list[Element]) -> tuple[bool, int]:
    """Rate a group of panels. The likelier has the role of panels, or is the more alike."""
    kinds = {(panel.tag, *attribute(panel, "class").split()[:1]) for panel in group}
    return group[0].attr("role") != "tabpanel", len(kinds)


def _move_label(tab: Element, panel: Element) -> bool:
    label = flat_text(tab)
    if len(label) > _LONGEST_LABEL or not any(map(str.isalnum, label)):
        return False
    if panel in (tab, *tab.ancestors):
        return False
    is_code = panel.tag == "pre" or panel.select_one(":scope > pre") is not None
    # A command may start with the word on its tab, as "npm install" does.
    if next(panel.stripped_strings, label) == label and not (is_code or panel.select_one("pre")):
        return False
    tab.extract()
    line = Element("p", {"class": "tab-label"}, [make("strong", label)])
    if is_code and panel.tag != "li":
        panel.insert_before(line)  # Inside, it would stand among the block's toolbar.
    else:
        panel.insert(0, line)
    return True
