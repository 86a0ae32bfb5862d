"""Says what styles an element has: from its `style`, the page's rules and well-known classes.

Rules are filed under a class, id or tag of the element that they style, and the cascade is run
only for elements that are asked about.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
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

_FIRST_CLASS = re.compile(
    r"(?:[^.(\[\\]++|\[[\w=-]++\])*+\.((?:[\w-]++|\\[^\w\s\\])++)(?!\\|[^\x00-\x7f])"
)
_PASSING_STATE = re.compile(r"[^(\[\\]*:(?:hover|focus|active|visited)")
_VARIABLE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,((?:[^()]|\([^()]*+\))*+))?\)")
_INHERIT = ("", "inherit", "unset")
_EMPTY = Block({}, {})
_STRENGTH = itemgetter(0, 1)
#: No index makes every selector cheap to match. Past this much work, the page is refused.
#: A step is about one match of a plain selector.
_MOST_STEPS, _STEPS_AN_ELEMENT = 5_000_000, 100
_TRIED_IN_A_STEP, _SEARCHED_IN_A_STEP, _CHARACTERS_IN_A_STEP = 20, 500, 50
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


#: Whether a rule's value for a property is `!important`, the rule's rank, the value and the rule.
_Claim = tuple[bool, tuple[int, int, int], str, Rule]


class Cascade:
    def __init__(self, sheet: list[RawRule], body: Element) -> None:
        self.sheet = sheet
        self.index = Index(body)
        self._roots = self.index.roots
        self._size = size = int(body.xpath("count(.//*)"))  # type: ignore[arg-type]
        self._steps_left = _MOST_STEPS + _STEPS_AN_ELEMENT * size
        self._steps_a_search = 1 + size // _SEARCHED_IN_A_STEP
        self._scoped: dict[tuple[str, str], list[Element]] = {}
        self._selected: dict[str, dict[Element, None]] = {}
        self._winners: dict[tuple[Element, str], tuple[str, Rule | None]] = {}
        self._claims: dict[tuple[str | None, ...], list[_Claim]] = {}
        self._inherited: dict[str, dict[Element, str]] = {}
        self._possible: dict[str, set[str]] = {}
        self._lookups: dict[str, dict[str, list[_Claim]]] = {}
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
            elements, selector = self._candidates(source, tags)
            self.spend(len(elements))
            for each in elements:
                if (tags and each.tag not in tags) or each in found:
                    continue
                if selector is None or self.matches(each, selector):
                    found[each] = None
        for root in self._roots:
            found.pop(root, None)
        return list(found)

    def _candidates(
        self, source: Rule | str, tags: Set[str] | None
    ) -> tuple[Collection[Element], Selector | None]:
        """What a rule or an attribute may style, and the selector that they must still match."""
        if isinstance(source, str):
            return self._inline[source], None
        selector, key = source.selector, source.key
        if key[0] in "[*":
            return self._select(selector), None
        if key[0] in ".#":
            return self.index.having(key), None if selector.text == key else selector
        return self._in_scope(source) if not tags or key in tags else (), selector

    def _select(self, selector: Selector) -> Collection[Element]:
        """Search the whole page, for a selector whose subject has no class, id or tag."""
        if selector.text not in self._selected:
            self.spend(self._size * self._cost(selector) // _TRIED_IN_A_STEP)
            try:
                found = self._roots[-1].select(selector.text)
            except ValueError:
                found = []
            found += [root for root in self._roots[-1:] if self.matches(root, selector)]
            self._selected[selector.text] = dict.fromkeys(found)
        return self._selected[selector.text]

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
        if (known := self._winners.get((element, name))) is None:
            known = self._winners[element, name] = self._contest(element, name)
        return known

    def _contest(self, element: Element, name: str) -> tuple[str, Rule | None]:
        inline = self._blocks.get(element.attr("style") or "", _EMPTY)
        if name in inline.important:
            return inline.important[name], None
        # Elements of one kind are many, and the same rules contend for each.
        kind = (name, element.tag, element.attr("class"), element.attr("id"))
        if (claims := self._claims.get(kind)) is None:
            claims = self._claims[kind] = self._claims_on(element, name)
        self.spend(1 + len(claims) // 4)
        for is_important, _, value, rule in claims:
            if name in inline.normal and not is_important:
                break
            is_sure = rule.selector.text == rule.key and rule.key[0] != "["
            if is_sure or self.matches(element, rule.selector):
                return value, rule
        return inline.normal.get(name, ""), None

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

    def _claims_on(self, element: Element, name: str) -> list[_Claim]:
        """The rules filed where this element might get this property, the strongest first."""
        if (lookup := self._lookups.get(name)) is None:
            lookup = self._lookups[name] = {}
            for value, sources in self._values(name).items():
                for rule in sources:
                    if not isinstance(rule, str):
                        claim = (name in rule.block.important, rule.rank, value, rule)
                        lookup.setdefault("[" if rule.key[0] == "[" else rule.key, []).append(claim)
        if not lookup:
            return []
        keys = [f".{each}" for each in (element.attr("class") or "").split()]
        keys += (element.tag, f"#{element.attr('id')}", "*", "[")
        filed = [claim for key in filter(lookup.__contains__, keys) for claim in lookup[key]]
        self.spend(len(filed))
        own = set(keys)
        claims = [claim for claim in filed if _could_be(claim[3].selector, own)]
        return sorted(claims, key=_STRENGTH, reverse=True)

    def matches(self, element: Element, selector: Selector) -> bool:
        if (selected := self._selected.get(selector.text)) is not None:
            return element in selected
        self.spend(self._cost(selector))
        try:
            return element.matches(selector.text)
        except ValueError:
            return False  # Browsers skip a malformed rule too.

    def _cost(self, selector: Selector) -> int:
        reading = len(selector.text) // _CHARACTERS_IN_A_STEP
        return 1 + reading + selector.searches * self._steps_a_search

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
                if (first := _FIRST_CLASS.match(text)) and first[1].replace(
                    "\\", ""
                ) not in classes:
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


def _could_be(selector: Selector, names: Set[str]) -> bool:
    """Whether an element with these names has all that the selector asks of it by name."""
    return len(selector.subject) < 2 or all(n in names or n[0] == "[" for n in selector.subject)
