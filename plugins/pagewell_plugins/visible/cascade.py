"""Says what styles an element has: from its `style`, the page's rules and well-known classes.

Rules are filed under a class, id or tag of the element that they style, and the cascade is run
only for elements that are asked about.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from turbohtml import Element

from pagewell.toolkit.nodes import parent_of
from pagewell_plugins.visible.declarations import Block, Style, read_block, without_noise
from pagewell_plugins.visible.index import Index
from pagewell_plugins.visible.selectors import Selector, read_selector
from pagewell_plugins.visible.stylesheet import UNLAYERED, RawRule, split_selectors, too_costly
from pagewell_plugins.visible.utilities import UTILITIES

_FIRST_CLASS = re.compile(r"(?:[^.(\[\\]++|\[[\w=-]++\])*+\.([\w-]++)(?![\\\x80-\U0010ffff])")
_PASSING_STATE = re.compile(r"[^(\[\\]*:(?:hover|focus|active|visited)")
_VARIABLE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,((?:[^()]|\([^()]*+\))*+))?\)")
_INHERIT = ("", "inherit", "unset")
_EMPTY = Block({}, {})
#: No index makes every selector cheap to match. Past this much work, the page is refused.
#: A step is about one match of a plain selector.
_MOST_STEPS, _STEPS_AN_ELEMENT = 1_500_000, 100
_SEARCHED_IN_A_STEP, _CHARACTERS_IN_A_STEP = 500, 50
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
    def __init__(self, sheet: list[RawRule], body: Element) -> None:
        self.sheet = sheet
        self.index = Index(body)
        self._roots = self.index.roots
        size = int(body.xpath("count(.//*)"))  # type: ignore[arg-type]
        self._steps_left = _MOST_STEPS + _STEPS_AN_ELEMENT * size
        self._steps_a_search = 1 + size // _SEARCHED_IN_A_STEP
        self._scoped: dict[tuple[str, str], list[Element]] = {}
        self._inherited: dict[str, dict[Element, str]] = {}
        self._possible: dict[str, set[str]] = {}
        self._lookups: dict[str, dict[str, list[Rule]]] = {}
        self._declared: dict[str, dict[str, list[Rule | str]]] = {}
        self._inline = self.index.by_attribute("style")
        self._blocks = {text: read_block(without_noise(text)) for text in self._inline}
        rules = [*self._page_rules(), *self._utility_rules()]
        blocks: list[tuple[Rule | str, Block]] = [(rule, rule.block) for rule in rules]
        #: Each rule and each `style` attribute, with all that it declares.
        self._sources = [
            (source, {**normal, **important} if important else normal)
            for source, (normal, important) in (*blocks, *self._blocks.items())
        ]
        self._properties: set[str] = set()
        for _, style in self._sources:
            self._properties.update(style)

    def declares(self, name: str) -> bool:
        return name in self._properties

    def _values(self, name: str) -> dict[str, list[Rule | str]]:
        """Each value that the page gives a property, with the rules and attributes that do."""
        if name not in self._properties:
            return {}
        if (values := self._declared.get(name)) is None:
            values = self._declared[name] = {}
            self.spend(len(self._sources) // 20)
            for source, style in self._sources:
                if name in style:
                    values.setdefault(style[name], []).append(source)
        return values

    def given(
        self, tests: Mapping[str, Callable[[str], object]], tags: Set[str] | None = None
    ) -> list[Element]:
        """The elements to which a value that passes its property's test applies, winning or not."""
        chosen = {
            id(source): source
            for name, test in tests.items()
            for value, sources in self._values(name).items()
            if (any(map(test, self._possible_values(value))) if "var(" in value else test(value))
            for source in sources
        }
        return self._styled_by(chosen.values(), tags)

    def given_together(self, test: Callable[[Style], bool]) -> list[Element]:
        """The elements to which a block applies whose declarations pass the test as a whole."""
        return self._styled_by((source for source, style in self._sources if test(style)), None)

    def _styled_by(self, sources: Iterable[Rule | str], tags: Set[str] | None) -> list[Element]:
        found: dict[Element, None] = {}
        for source in sources:
            if isinstance(source, str):
                elements, unsure = self._inline[source], None
            elif (key := source.key)[0] in ".#":
                elements, unsure = self.index.having(key), source.selector.text != key and source
            elif not tags or key in tags or key[0] in "[*":
                elements, unsure = self._in_scope(source), source
            else:
                continue
            self.spend(len(elements))
            for each in elements:
                if (tags and each.tag not in tags) or each in found:
                    continue
                if not unsure or self.matches(each, unsure.selector):
                    found[each] = None
        for root in self._roots:
            found.pop(root, None)
        return list(found)

    def _in_scope(self, rule: Rule) -> list[Element]:
        """What a rule for a bare tag could match, sought under a class that it needs."""
        selector, key = rule.selector, rule.key
        is_scoped = selector.needs and "+" not in selector.text and "~" not in selector.text
        scope = selector.needs[-1] if is_scoped else ""
        if (found := self._scoped.get((scope, key))) is None:
            holders = self.index.having(scope) if scope else []
            if not 0 < len(holders) <= _MOST_SCOPES:
                holders = self._roots[:1]
            self.spend(len(holders) + 10 * self._steps_a_search)
            found = self._scoped[scope, key] = [e for each in holders for e in each.select(key)]
        return found

    def value(self, element: Element, name: str) -> str:
        """One property of the element itself, with its variables filled in."""
        value = self.winner(element, name)[0]
        return self._filled(value, element, ()) if "var(" in value else value

    def winner(self, element: Element, name: str) -> tuple[str, Rule | None]:
        """The value that wins on the element, and its rule unless it is set inline."""
        if name not in self._properties:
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
                    new = {fallback.strip(), *self._values(name)} - found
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
            self.spend(len(self._sources) // 20)
            for rule, style in self._sources:
                if name in style and not isinstance(rule, str):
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
        searching = selector.searches * self._steps_a_search
        self.spend(1 + len(selector.text) // _CHARACTERS_IN_A_STEP + searching)
        try:
            return element.matches(selector.text)
        except ValueError:
            return False  # Browsers skip a malformed rule too.

    def spend(self, steps: int) -> None:
        """Count work on the page's rules, and refuse the page when there has been too much."""
        self._steps_left -= steps
        if self._steps_left < 0:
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
        classes, read = self.index.by_class, cache(read_block)
        for place, (selectors, declarations, layer) in enumerate(self.sheet):
            for text in split_selectors(selectors) if "," in selectors else (selectors,):
                # Most rules are for other pages of the site, as their first class shows.
                if (first := _FIRST_CLASS.match(text)) and first[1] not in classes:
                    continue
                if ":" in text and _PASSING_STATE.match(text):
                    continue
                if (selector := read_selector(text)) is None:
                    continue
                for name in selector.needs:
                    if name[1:] not in (classes if name[0] == "." else self.index.by_id):
                        break
                else:
                    if any(block := read(declarations)):
                        self.spend(1 + len(block.normal) + len(block.important))
                        rank = (layer, selector.specificity, place)
                        yield Rule(rank, selector, selector.key, block)

    def _utility_rules(self) -> Iterator[Rule]:
        for name in sorted(self.index.by_class.keys() & UTILITIES.keys()):
            place, block = UTILITIES[name]
            selector = Selector.of_name(f".{name}")
            # Any of the page's own rules for a class wins, unless the class is one that hides.
            rank = (UNLAYERED, selector.specificity, place - len(UTILITIES))
            yield Rule(rank, selector, selector.text, block)
