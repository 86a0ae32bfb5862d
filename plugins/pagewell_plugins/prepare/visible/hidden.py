"""Decides which elements are hidden for good, from their attributes and styles."""

from __future__ import annotations

import re
from itertools import islice

from turbohtml import Document, Element, Node

from pagewell.toolkit.nodes import attribute, has_text, names_of, outermost, parent_of, remove
from pagewell.toolkit.tags import HEADINGS
from pagewell_plugins.prepare.visible.boxes import Boxes
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.cloaks import find_cloak
from pagewell_plugins.prepare.visible.collapsed import Panels
from pagewell_plugins.prepare.visible.duplicates import drop_duplicates, variants_by_class
from pagewell_plugins.prepare.visible.looks import MAY_HIDE, Look, is_camouflaged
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
    suspects: dict[Element, list[str]] = {}
    for name in filter(cascade.declares, MAY_HIDE):
        for element in cascade.given({name: MAY_HIDE[name]}):
            suspects.setdefault(element, []).append(name)
    for element in cascade.given_together("background-color", is_camouflaged):
        suspects.setdefault(element, []).append("color")
    hidden = judge.hidden
    # What lies inside a hidden element goes with it, unless that turns out to be the page's cloak.
    inside = judge.consider_outermost(suspects)
    if cloak := find_cloak(hidden, body, source, cascade):
        for element in inside:
            judge.consider(element, suspects[element])
        # One rule may cloak every section of the page.
        shared = hidden.pop(cloak)
        hidden = {each: rule for each, rule in hidden.items() if not shared or rule is not shared}
    for element in hidden:
        remove(_all_but(element, judge.shown_inside.get(element, [])))
    drop_duplicates(body, judge.variants + variants_by_class(body, cascade.index))


class _Judge:
    def __init__(self, body: Element, cascade: Cascade) -> None:
        #: Each element to remove, with the rule of the page that hides it, if one does.
        self.hidden: dict[Element, Rule | None] = {}
        #: What is painted all the same, inside an element that is hidden.
        self.shown_inside: dict[Element, list[Element]] = {}
        #: Elements that a rule shows in some other state.
        self.variants: list[Element] = []
        self._cascade = cascade
        self._boxes = Boxes(cascade)
        self._panels = Panels(body)
        self._states = States(cascade)

    def consider_gone(self, element: Element) -> None:
        """Judge an element that has no box unless the page's own styles give it one."""
        display, rule = self._cascade.winner(element, "display")
        is_displayed = display not in ("", "none") and not (rule and rule.place < 0)
        if not is_displayed and self._stays_hidden(element, Look.GONE):
            self.hidden[element] = None

    def consider_outermost(self, suspects: dict[Element, list[str]]) -> list[Element]:
        """Judge the suspects, and return those that were passed over."""
        passed_over = []
        for element, properties in suspects.items():
            around = self.hidden.keys() & element.ancestors
            if any(not self.shown_inside.get(each) for each in around):
                passed_over.append(element)
            else:
                self.consider(element, properties)
        return passed_over

    def consider(self, element: Element, suspects: list[str]) -> None:
        if element in self.hidden or not (element.tag == "img" or has_text(element)):
            return
        look, cause, shown_inside = self._boxes.look_of(element, suspects)
        if look is Look.SHOWN:
            return
        names = attribute(element, "class")
        by_class = not HIDING_CLASSES.isdisjoint(names.split())
        rule = None if by_class else self._cascade.winner(element, cause)[1]
        rule = rule if rule and rule.place >= 0 else None
        if (by_class or rule) and _SHOWN_AGAIN.search(names):
            return
        if rule and element.tag == "img":
            return  # Galleries and themes show one picture of several.
        if self._stays_hidden(element, look):
            if rule and self._states.would_show(element, rule, cause):
                self.variants.append(element)
            else:
                self.hidden[element] = rule
                self.shown_inside[element] = shown_inside

    def _stays_hidden(self, element: Element, look: Look) -> bool:
        if not has_text(element):
            # Lazy pictures wait unseen until they have loaded.
            return look is Look.GONE and element.tag == "img" and "lazy" not in element.html
        if look is Look.ILLEGIBLE:
            return True
        if look is Look.CONCEALED:
            # Carousels slide their track sideways.
            is_track = re.search("track|slide|swiper|carousel|stage", names_of(element))
            return not (is_track or _stands_for_icon(element))
        if look is Look.FADED and _fades_in(element):
            return False
        return element not in self._panels


def _all_but(element: Element, kept: list[Element]) -> list[Node]:
    """List the nodes to remove so that only `kept` is left of an element."""
    if not kept:
        return [element]
    around, kept = {element}, outermost(kept)
    for node in kept:
        while (parent := parent_of(node)) and parent not in around:
            around.add(node := parent)
    staying = around.union(kept)
    # White space and line breaks still part the words that stay.
    others = (node for holder in around for node in holder.children if node not in staying)
    return [node for node in others if node.text.strip() or node.matches("img")]


def _stands_for_icon(element: Element) -> bool:
    """Say whether it is a word or two, such as "Included", that is all that a cell says."""
    text = element.text.strip()
    cell = element.closest("td") if len(text) <= _LONGEST_ICON_NAME else None
    return cell is not None and all(line == text for line in islice(cell.stripped_strings, 2))


def _fades_in(element: Element) -> bool:
    opening = " ".join([*element.attrs, attribute(element, "style"), attribute(element, "class")])
    if _ANIMATION.search(opening.lower()):
        return True
    return element.matches(HEADINGS) or element.select_one(f"{HEADINGS}, img") is not None
