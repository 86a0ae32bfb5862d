"""Tells whether an element that a rule hides is shown in another state: open, say, or hovered."""

from __future__ import annotations

import re

from turbohtml import Element

from pagewell.toolkit.nodes import names_of, node_before
from pagewell.toolkit.text import ends_sentence
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.cloaks import BODY_NAME
from pagewell_plugins.prepare.visible.collapsed import selects_panels
from pagewell_plugins.prepare.visible.declarations import read_block
from pagewell_plugins.prepare.visible.looks import FOLDING, MAY_HIDE
from pagewell_plugins.prepare.visible.rules import Rule
from pagewell_plugins.prepare.visible.selectors import Selector, read_selector
from pagewell_plugins.prepare.visible.stylesheet import RawRule, split_selectors

#: Signs that a selector names a state: a pseudo-class, an attribute, a sibling or such a word.
_STATE = re.compile(
    r"[:\[+~]|open|activ|show|visib|expand|select|current|toggl|check|hover|focus|load|ready|init"
    r"|reveal|enabl|anim|view|\b(?:is|has|js|on|in)\b",
    re.IGNORECASE,
)
_MIN_PARAGRAPHS = 5


class States:
    def __init__(self, cascade: Cascade) -> None:
        self._cascade = cascade
        self._setting: dict[str, list[RawRule]] = {}
        self._showing: dict[tuple[str, str], list[tuple[bool, Selector]]] = {}

    def would_show(self, element: Element, rule: Rule, cause: str) -> bool:
        """Say whether another state shows an element that `rule` hides by the property `cause`."""
        hiding = rule.selector
        if selects_panels(hiding.text) and self._follows_a_label(element, rule, cause):
            return True
        # A script may be about to show an article, so any rule that shows its like will do.
        is_article = BODY_NAME.search(hiding.text) and len(element.select("p")) >= _MIN_PARAGRAPHS
        strength = (cause in rule.block.important, rule.specificity)
        for key in (*hiding.subject, f"#{element.attr('id')}"):
            for is_important, showing in self._selectors_showing(key, cause):
                related = key[0] in ".#[" or not set(hiding.needs).isdisjoint(showing.needs)
                self._cascade.index.spend(1)
                if not related or self._cascade.index.matches(element, showing):
                    continue
                wins = (is_important, rule.weigh(showing.text) or (0, 0, 0)) >= strength
                if is_article or (wins and self._may_come_to_match(element, showing)):
                    return True
        return False

    def _follows_a_label(self, element: Element, rule: Rule, cause: str) -> bool:
        """Say whether it is folded away under a question, and not among shown sentences."""
        if cause not in FOLDING:
            return False
        before = node_before(element)
        if not isinstance(before, Element):
            return before is None or element.tag != "span"
        text = before.text.rstrip() if before.tag == "p" else ""
        is_sentence = ends_sentence(text) and text[-1] not in "?？؟"
        return not is_sentence or self._cascade.index.matches(before, rule.selector)

    def _may_come_to_match(self, element: Element, showing: Selector) -> bool:
        """Say whether adding a class could make it match. Scripts seldom move or retag a box."""
        if any(part[0] not in ".#[" and part != element.tag for part in showing.subject):
            return False
        around = [name for name in showing.needs if name not in showing.subject]
        if not around or _STATE.search(showing.text):
            return True
        ancestors = list(element.ancestors)
        self._cascade.index.spend(len(around) * len(ancestors) // 4)
        names = {word for e in ancestors if isinstance(e, Element) for word in names_of(e).split()}
        return any(name[1:].lower() in names for name in around)

    def _selectors_showing(self, key: str, cause: str) -> list[tuple[bool, Selector]]:
        """Return the selectors that undo a hiding, each with whether it is `!important`."""
        if (key, cause) not in self._showing:
            found = self._showing[key, cause] = []
            if cause not in self._setting:
                self._setting[cause] = [rule for rule in self._cascade.sheet if cause in rule[1]]
            self._cascade.index.spend(1 + len(self._setting[cause]) // 20)
            name = key.rstrip("]")
            for selectors, declarations, *_ in self._setting[cause]:
                if name not in selectors:
                    continue
                self._cascade.index.spend((len(selectors) + len(declarations)) // 20)
                normal, important = read_block(declarations)
                value = important.get(cause) or normal.get(cause)
                if value and not MAY_HIDE[cause](value):
                    read = map(read_selector, (s for s in split_selectors(selectors) if name in s))
                    found += [(cause in important, s) for s in read if s and key in s.subject]
        return self._showing[key, cause]
