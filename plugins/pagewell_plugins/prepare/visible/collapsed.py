"""Tell content that a reader can open, such as a tab or an answer, from text hidden for good."""

from __future__ import annotations

import re
from functools import cached_property

from turbohtml import Element

from pagewell.toolkit.nodes import (
    attribute,
    flat_text,
    matches,
    names_of,
    node_after,
    node_before,
    parent_of,
)
from pagewell.toolkit.tags import HEADINGS

_PANEL = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tab(?:bed|pan|content|item)|accordi[oa]n|collaps|expand|faq|answer"
    r"|spoiler|toggle|disclosure|(?:read|show|see|view).?more|more.?(?:text|content|info)"
    r"|(?:full|long).?(?:text|desc|review|content|bio)|carousel|gallery|slide|transcript|footnote"
)
_PANEL_GROUP = re.compile(r"accordi[oa]n|collaps|expand|faq|spoiler|toggle|tab.?pan[a-z]+s|tabs")
OVERLAY = re.compile(r"menu|(?<![a-z])nav|modal|pop.?(?:up|over)|cookie|consent|tooltip|search")
_OVERLAY_ROLES = frozenset({"dialog", "alertdialog", "menu", "listbox", "tooltip", "navigation"})
_OPENER = re.compile(r"\W{0,4}(?:(?:read|show|see|view) (?:more|all|full)|more\W{0,4}$)", re.I)
_COMMAND = re.compile(r"(?:read|show|see|view|hide|open|close|menu|more|less|sort|filter)\b", re.I)
_TARGET_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target")
_EXPANDER = "[aria-expanded]:not([aria-haspopup])"
_ROW_CONTROLS = (
    f"{_EXPANDER}, [onclick], [data-toggle=collapse], "
    "[data-bs-toggle=collapse], [class*=toggle i], [class*=expand i], [class*=collaps i]"
)
_LONGEST_LABEL = 80


class Panels:
    """The parts of a page that its controls open."""

    def __init__(self, body: Element) -> None:
        self._body = body
        self._groups: dict[Element, bool] = {}

    def __contains__(self, element: Element) -> bool:
        role = attribute(element, "role")
        if role == "tabpanel" or element.attr("hidden") == "until-found":
            return True
        names = f"{names_of(element)} {attribute(element, 'data-testid')}"
        if role in _OVERLAY_ROLES or element.tag in ("nav", "dialog") or OVERLAY.search(names):
            return False
        if _PANEL.search(names) or element.attr("data-state") in ("closed", "inactive"):
            return True
        is_target = (identifier := element.attr("id")) and identifier in self._targets
        if is_target or element.attr("aria-labelledby") or element.attr("x-collapse") is not None:
            return True
        if element.tag in ("tr", "tbody") and self._is_folded_row(element):
            return True
        return _has_opener(element) or self._is_in_group(element)

    def _is_folded_row(self, row: Element) -> bool:
        """Say whether its table has something to click that would show more rows."""
        if (table := row.closest("table")) is None:
            return False
        if table not in self._groups:
            after = node_after(table)
            self._groups[table] = bool(
                _PANEL_GROUP.search(names_of(table))
                or table.select_one(_ROW_CONTROLS)
                or (after and _OPENER.match(flat_text(after)))
                or any(_OPENER.match(flat_text(each)) for each in table.select("a, button"))
            )
        return self._groups[table]

    def _is_in_group(self, element: Element) -> bool:
        parent, before = parent_of(element), node_before(element)
        # Among a panel's own paragraphs, what is hidden stays hidden when the panel opens.
        if parent is None or element.tag in ("span", "p") or getattr(before, "tag", "") == "p":
            return False
        if parent not in self._groups:
            named = _PANEL_GROUP.search(names_of(parent))
            self._groups[parent] = bool(named) and parent.attr("role") != "tabpanel"
        return self._groups[parent]

    @cached_property
    def _targets(self) -> set[str]:
        controls = ",".join(f"[{name}]" for name in _TARGET_ATTRIBUTES)
        targets = {
            target.lstrip("#")
            for control in self._body.select(controls)
            for name in _TARGET_ATTRIBUTES
            for target in attribute(control, name).split()
        }
        links = self._body.select("a[href^='#']:is([data-toggle], [data-bs-toggle], li > *)")
        return targets.union(attribute(link, "href")[1:] for link in links)


def selects_panels(selector: str) -> bool:
    """Say whether a selector, such as `.faq dd`, picks out the bodies of an accordion."""
    group, _, subject = selector.lower().rpartition(" ")
    is_body = subject.isalpha() or re.search("content|body|text|panel", subject)
    return bool(is_body and _PANEL_GROUP.search(group)) and not OVERLAY.search(selector)


def _has_opener(element: Element) -> bool:
    before = node_before(element)
    controls = (each for each in (before, node_after(element)) if matches(each, "a, button, span"))
    if any(_OPENER.match(next(control.stripped_strings, "")) for control in controls):
        return True
    return element.tag not in ("span", "p") and isinstance(before, Element) and _is_trigger(before)


def _is_trigger(element: Element) -> bool:
    if element.matches(f"{_EXPANDER}:not(a), :has(> button{_EXPANDER}:only-child)"):
        return True
    # A question that is alone in a box with what it hides.
    if element.tag == "p" or node_before(element) is not None:
        return False
    text = element.text.rstrip(" \t\n+")
    return text.endswith("?") and len(text.lstrip()) <= 3 * _LONGEST_LABEL


def open_buttons(body: Element) -> None:
    """Make plain content of an accordion's button, where it sums up its panel in several parts."""
    for button in body.select("button[aria-expanded]"):
        parts = set(button.stripped_strings)
        if len(parts) < 2 or button.attr("aria-haspopup") or button.closest(f"nav, {HEADINGS}"):
            continue
        if not (OVERLAY.search(names_of(button)) or any(map(_COMMAND.match, parts))):
            button.tag = "span" if button.closest("p") else "div"
