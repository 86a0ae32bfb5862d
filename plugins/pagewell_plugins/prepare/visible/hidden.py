"""Decides which elements are hidden for good, from their attributes and styles."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import TypeGuard

from turbohtml import Document, Element, Text

from pagewell.toolkit.nodes import attribute, names_of
from pagewell.toolkit.tags import HEADINGS
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.cloaks import find_cloak
from pagewell_plugins.prepare.visible.collapsed import Panels
from pagewell_plugins.prepare.visible.duplicates import drop_duplicates, variants_by_class
from pagewell_plugins.prepare.visible.looks import MAY_HIDE, Look, is_camouflaged, look_of
from pagewell_plugins.prepare.visible.rules import Rule
from pagewell_plugins.prepare.visible.states import States
from pagewell_plugins.prepare.visible.utilities import HIDING_CLASSES

#: A utility class that shows the element again: at some width, or in some state.
_SHOWN_AGAIN = re.compile(
    r"[:_](?:tw-|!)?(?:block|flex|grid|inline|table|contents|visible|not-sr-only|opacity-100)"
    r"|\bd-(?:sm|md|lg|xl|xxl)-(?!none)|@(?:sm|md|lg|medium|large)|\b(?:show|visible)-"
)
_ANIMATION = re.compile(
    r"trans(?:ition|late)|matrix|anim|will-ch|fade|reveal|data-(?:w-id|aos|fram)"
)
_LONGEST_ICON_NAME = 20


def drop_hidden(source: Document, body: Element, cascade: Cascade) -> None:
    judge = _Judge(body, cascade)
    for element in body.select("[hidden], dialog:not([open])"):
        judge.consider_gone(element)
    suspects = {element: {"color"} for element in cascade.given_together(is_camouflaged)}
    for name in filter(cascade.declares, MAY_HIDE):
        for element in cascade.given({name: MAY_HIDE[name]}):
            suspects.setdefault(element, set()).add(name)
    for element, properties in suspects.items():
        judge.consider(element, properties)
    hidden = judge.hidden
    if cloak := find_cloak(hidden, body, source, cascade):
        # One rule may cloak every section of the page.
        shared = hidden.pop(cloak)
        hidden = {each: rule for each, rule in hidden.items() if not shared or rule is not shared}
    for node in (*hidden, *judge.illegible):
        node.extract()
    drop_duplicates(body, judge.variants + variants_by_class(body, cascade.index))


class _Judge:
    def __init__(self, body: Element, cascade: Cascade) -> None:
        #: Each element to remove, with the rule of the page that hides it, if one does.
        self.hidden: dict[Element, Rule | None] = {}
        self.illegible: list[Text] = []
        #: Elements that a rule shows in some other state.
        self.variants: list[Element] = []
        self._cascade = cascade
        self._panels = Panels(body)
        self._states = States(cascade)

    def consider_gone(self, element: Element) -> None:
        if self._stays_hidden(element, Look.GONE):
            self.hidden[element] = None

    def consider(self, element: Element, suspects: set[str]) -> None:
        if element in self.hidden or not (element.tag == "img" or _has_text(element)):
            return
        value = partial(self._cascade.value, element)
        look, cause = look_of(value, suspects)
        if look is Look.SHOWN or (look is Look.FADED and _is_animated(value)):
            return
        names = attribute(element, "class")
        by_class = not HIDING_CLASSES.isdisjoint(names.split())
        rule = None if by_class else self._cascade.winner(element, cause)[1]
        by_rule = rule is not None
        if (by_class or by_rule) and _SHOWN_AGAIN.search(names):
            return
        if by_class and "clip" in suspects:
            look = Look.CONCEALED
        if by_rule and element.tag == "img":
            return  # Galleries and themes show one picture of several.
        if look is Look.ILLEGIBLE and not self.hidden.keys().isdisjoint(element.ancestors):
            return
        if look is Look.ILLEGIBLE and self._is_restyled_inside(element, cause):
            self.illegible += [node for node in element.children if _is_words(node)]
        elif self._stays_hidden(element, look):
            if rule and self._states.would_show(element, rule, cause):
                self.variants.append(element)
            else:
                self.hidden[element] = rule

    def _stays_hidden(self, element: Element, look: Look) -> bool:
        if not _has_text(element):
            # Lazy pictures wait unseen until they have loaded.
            return look is Look.GONE and element.tag == "img" and "lazy" not in element.html
        if look is Look.ILLEGIBLE:
            return True
        if look is Look.CONCEALED:
            if _stands_for_icon(element):
                return False
            # Carousels slide their track sideways.
            return not re.search("track|slide|swiper|carousel|stage", names_of(element))
        if look is Look.FADED and _fades_in(element):
            return False
        return element not in self._panels

    def _is_restyled_inside(self, element: Element, cause: str) -> bool:
        """A class may be styled by a sheet that is not at hand."""
        if element.select_one("[class]"):
            return True
        inside = (partial(self._cascade.value, each) for each in element.select("*"))
        return any(value(cause) and look_of(value, [cause])[0] is Look.SHOWN for value in inside)


def _has_text(element: Element) -> bool:
    return next(element.stripped_strings, None) is not None


def _is_words(node: object) -> TypeGuard[Text]:
    return isinstance(node, Text) and not node.data.isspace()


def _is_animated(value: Callable[[str], str]) -> bool:
    return (value("animation") or value("animation-name")) not in ("", "none")


def _stands_for_icon(element: Element) -> bool:
    """A word or two, such as "Included", that is all that a table's cell says."""
    text = element.text.strip()
    cell = element.closest("td") if len(text) <= _LONGEST_ICON_NAME else None
    return cell is not None and all(line == text for line in islice(cell.stripped_strings, 2))


def _fades_in(element: Element) -> bool:
    opening = " ".join([*element.attrs, attribute(element, "style"), attribute(element, "class")])
    if _ANIMATION.search(opening.lower()):
        return True
    return element.matches(HEADINGS) or element.select_one(f"{HEADINGS}, img") is not None
