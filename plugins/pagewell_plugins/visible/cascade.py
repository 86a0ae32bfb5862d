"""Says what styles an element has: from its `style`, the page's rules and well-known classes.

Rules are filed under a class, id or tag of the element that they style, and the cascade is run
only for elements that are asked about.
"""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator, Mapping, Set
from functools import cache, cached_property
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from turbohtml import Element

from pagewell.toolkit.nodes import ClassIndex, attribute, parent_of
from pagewell_plugins.visible.declarations import Block, Style, read_block, without_noise
from pagewell_plugins.visible.selectors import Selector, read_selector
from pagewell_plugins.visible.stylesheet import UNLAYERED, RawRule, split_selectors, too_costly
from pagewell_plugins.visible.utilities import UTILITIES

_FIRST_CLASS = re.compile(r"[^.(\[\\]*+\.([\w-]++)(?![\\\x80-\U0010ffff])")
_PASSING_STATE = re.compile(r"[^(\[\\]*:(?:hover|focus|active|visited)")
_VARIABLE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,((?:[^()]|\([^()]*+\))*+))?\)")
_INHERIT = ("", "inherit", "unset")
_EMPTY = Block({}, {})
#: No index makes every selector cheap to match. Past this much CPU time, the page is refused.
_MOST_SECONDS = 1.5
_STEPS_A_CHECK = 200
#: One search of the page is quicker than a search of more elements than this.
_MOST_SCOPES = 50
#: Variables that refer to each other can grow without end.
_LONGEST_VALUE = 2000


class Rule(NamedTuple):
    #: Layer, specificity and place in the page. The greatest wins.
    rank: tuple[int, int, int]
    selector: Selector
    key: str
    block: Block


class Cascade:
    def __init__(self, sheet: list[RawRule], body: Element, classes: ClassIndex) -> None:
        self.sheet = sheet
        self._body, self._classes = body, classes
        self._roots = [body, *filter(None, [parent_of(body)])]
        self._root_names = {f"#{root.attr('id')}" for root in self._roots}
        self._root_names |= {
            f".{name}" for e in self._roots for name in attribute(e, "class").split()
        }
        self._started, self._steps = time.thread_time(), 0
        self._read = cache(read_block)
        self._inherited: dict[str, dict[Element, str]] = {}
        self._possible: dict[str, set[str]] = {}
        self._lookups: dict[str, dict[str, list[Rule]]] = {}
        self._keyed: dict[str, list[Element]] = {}
        self._inline: dict[str, list[Element]] = {}
        for element in (*self._roots, *body.select("[style]")):
            self._inline.setdefault(element.attr("style") or "", []).append(element)
        self._blocks = {text: read_block(without_noise(text)) for text in self._inline}
        self._rules = [*self._page_rules(), *self._utility_rules()]
        #: For each property and value, the rules and the `style` attributes that declare it.
        self._declared: dict[str, dict[str, list[Rule | str]]] = {}
        sources: list[tuple[Rule | str, Block]] = [(rule, rule.block) for rule in self._rules]
        for source, (normal, important) in (*sources, *self._blocks.items()):
            self.spend(len(normal) + len(important))
            for name, value in ({**normal, **important} if important else normal).items():
                self._declared.setdefault(name, {}).setdefault(value, []).append(source)

    def given(
        self, tests: Mapping[str, Callable[[str], object]], tags: Set[str] | None = None
    ) -> list[Element]:
        """The elements to which a value that passes its property's test applies, winning or not."""
        found: list[Element] = []
        chosen: dict[int, Rule] = {}
        for name, test in tests.items():
            for value, sources in self._declared.get(name, {}).items():
                if any(map(test, self._possible_values(value))) if "var(" in value else test(value):
                    for source in sources:
                        if isinstance(source, str):
                            found += self._inline[source]
                        else:
                            chosen[id(source)] = source
        found = [each for each in found if each.tag in tags] if tags else found
        for rule in chosen.values():
            found += self._matched_by(rule, tags)
        return [each for each in dict.fromkeys(found) if each not in self._roots]

    def given_together(self, test: Callable[[Style], bool]) -> list[Element]:
        """The elements to which a block applies whose declarations pass the test as a whole."""
        styles = [text for text, block in self._blocks.items() if any(map(test, block))]
        found = [element for text in styles for element in self._inline[text]]
        for rule in self._rules:
            if test(rule.block.normal):
                found += self._matched_by(rule, None)
        return [each for each in found if each not in self._roots]

    def _matched_by(self, rule: Rule, tags: Set[str] | None) -> list[Element]:
        key = rule.key
        if tags and key[0] not in ".#[*" and key not in tags:
            return []
        elements = self._having(key) if key[0] in ".#" else self._in_scope(rule)
        self.spend(len(elements))
        if tags:
            elements = [each for each in elements if each.tag in tags]
        if rule.selector.text == key:
            return elements
        return [each for each in elements if self.matches(each, rule.selector)]

    def _in_scope(self, rule: Rule) -> list[Element]:
        """What a rule for a bare tag could match, sought under a class that it needs."""
        selector = rule.selector
        if not selector.needs or rule.key[0] == "[" or "+" in selector.text or "~" in selector.text:
            return self._having(rule.key)
        holders = self._having(selector.needs[-1])
        if len(holders) > _MOST_SCOPES or selector.needs[-1] in self._root_names:
            return self._having(rule.key)
        self.spend(len(holders))
        return [each for holder in holders for each in holder.select(rule.key)]

    def value(self, element: Element, name: str) -> str:
        """One property of the element itself, with its variables filled in."""
        value = self.winner(element, name)[0]
        return self._filled(value, element, ()) if "var(" in value else value

    def winner(self, element: Element, name: str) -> tuple[str, Rule | None]:
        """The value that wins on the element, and its rule unless it is set inline."""
        if name not in self._declared:
            return "", None
        self.spend(1)
        inline = self._blocks.get(element.attr("style") or "", _EMPTY)
        if name in inline.important:
            return inline.important[name], None
        rules = self._rules_of(element, name)
        for rule in reversed(rules):
            if name in rule.block.important:
                return rule.block.important[name], rule
        if name in inline.normal or not rules:
            return inline.normal.get(name, ""), None
        return rules[-1].block.normal[name], rules[-1]

    def _possible_values(self, value: str) -> set[str]:
        """All that the variables in a value are set to, anywhere on the page."""
        if value not in self._possible:
            found, waiting = {value}, [value]
            while waiting:
                for name, fallback in _VARIABLE.findall(waiting.pop()):
                    new = {fallback.strip(), *self._declared.get(name, ())} - found
                    self.spend(1 + len(new))
                    found |= new
                    waiting += new
            self._possible[value] = found
        return self._possible[value]

    def inherited(self, element: Element, name: str) -> str:
        """A property as the element or its nearest ancestor sets it."""
        known = self._inherited.setdefault(name, {})
        path, value = [], ""
        holder: Element | None = element
        while holder is not None and holder not in known:
            path.append(holder)
            if (own := self.winner(holder, name)[0]) not in _INHERIT:
                value = own
                break
            holder = parent_of(holder)
        else:
            value = known[holder] if holder is not None else ""
        self.spend(len(path))
        known.update(dict.fromkeys(path, value))
        return value

    def _rules_of(self, element: Element, name: str) -> list[Rule]:
        """The rules that give the element this property, the weakest first."""
        if (lookup := self._lookups.get(name)) is None:
            lookup = self._lookups[name] = {}
            for rule in chain.from_iterable(self._declared[name].values()):
                if not isinstance(rule, str):
                    lookup.setdefault("[" if rule.key[0] == "[" else rule.key, []).append(rule)
        if not lookup:
            return []
        keys = [f".{each}" for each in (element.attr("class") or "").split()]
        keys += (element.tag, f"#{element.attr('id')}", "*", "[")
        found = [
            rule
            for key in lookup.keys() & keys
            for rule in lookup[key]
            if rule.selector.text == key or self.matches(element, rule.selector)
        ]
        if len(found) > 1:
            self.spend(len(found))
            found.sort(key=itemgetter(0))
        return found

    def matches(self, element: Element, selector: Selector) -> bool:
        self.spend(1)
        try:
            return element.matches(selector.text)
        except ValueError:
            return False  # Browsers skip a malformed rule too.

    def spend(self, steps: int) -> None:
        """Count work on the page's rules, and refuse the page when it has taken too long."""
        self._steps += steps
        if self._steps > _STEPS_A_CHECK:
            self._steps = 0
            if time.thread_time() - self._started > _MOST_SECONDS:
                raise too_costly()

    def _filled(self, value: str, element: Element, within: tuple[str, ...]) -> str:
        def fill(variable: re.Match[str]) -> str:
            self.spend(1)
            name = variable[1]
            if len(within) > 100:
                raise too_costly()
            found = "" if name in within else self.inherited(element, name)
            return self._filled(found or variable[2] or "", element, (*within, name))

        return _VARIABLE.sub(fill, value[:_LONGEST_VALUE]).strip()

    def _page_rules(self) -> Iterator[Rule]:
        classes = self._classes.names | {name[1:] for name in self._root_names if name[0] == "."}
        for place, (selectors, declarations, layer) in enumerate(self.sheet):
            for text in split_selectors(selectors) if "," in selectors else (selectors,):
                # Most rules are for other pages of the site, as their first class shows.
                if (first := _FIRST_CLASS.match(text)) and first[1] not in classes:
                    continue
                if ":" in text and _PASSING_STATE.match(text):
                    continue
                self.spend(1)
                if (selector := read_selector(text)) is None:
                    continue
                for name in selector.needs:
                    if name[1:] not in (classes if name[0] == "." else self._ids):
                        break
                else:
                    if any(block := self._read(declarations)):
                        rank = (layer, selector.specificity, place)
                        yield Rule(rank, selector, selector.key, block)

    def _utility_rules(self) -> Iterator[Rule]:
        for name in self._classes.names.intersection(UTILITIES):
            place, block = UTILITIES[name]
            selector = Selector.of_name(f".{name}")
            # Any of the page's own rules for a class wins, unless the class is one that hides.
            rank = (UNLAYERED, selector.specificity, place - len(UTILITIES))
            yield Rule(rank, selector, selector.text, block)

    @cached_property
    def _ids(self) -> dict[str, list[Element]]:
        ids: dict[str, list[Element]] = {}
        for element in (*self._roots, *self._body.select("[id]")):
            ids.setdefault(attribute(element, "id"), []).append(element)
        return ids

    def _having(self, key: str) -> list[Element]:
        if key[0] in ".#":
            return (self._classes.by_name if key[0] == "." else self._ids).get(key[1:], [])
        if key not in self._keyed:
            self.spend(_STEPS_A_CHECK // 10)
            find = self._body.select if key[0] in "[*" else self._body.iter_elements
            self._keyed[key] = list(find(key))
        return self._keyed[key]
