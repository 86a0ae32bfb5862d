"""Says what styles an element has: from its `style`, the page's rules and well-known classes.

Rules are filed under a class, id or tag of the element that they style, and the cascade is run
only for elements that are asked about.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Set
from itertools import chain

from turbohtml import Element

from pagewell.toolkit.nodes import parent_of
from pagewell_plugins.prepare.visible.declarations import (
    UNKNOWN,
    Block,
    Style,
    read_block,
    without_noise,
)
from pagewell_plugins.prepare.visible.index import Index
from pagewell_plugins.prepare.visible.rules import Rule, page_rules, utility_rules
from pagewell_plugins.prepare.visible.selectors import Selector
from pagewell_plugins.prepare.visible.stylesheet import RawRule, too_costly

_VARIABLE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,((?:[^()]|\([^()]*+\))*+))?\)")
#: A rule, or the text of a `style` attribute.
_Source = Rule | str
_INHERIT = ("", "inherit", "unset")
_EMPTY = Block({}, {})
#: Variables that refer to each other can grow without end.
_LONGEST_VALUE = 2000


class Cascade:
    def __init__(self, sheet: list[RawRule], body: Element, *, is_partial: bool) -> None:
        self.sheet = sheet
        #: Whether the page may have styles that are not at hand.
        self.is_partial = is_partial
        self.index = Index(body)
        self._winners: dict[tuple[Element, str], tuple[str, Rule | None]] = {}
        self._claims: dict[tuple[str | None, ...], list[Rule]] = {}
        self._inherited: dict[str, dict[Element, str]] = {}
        self._possible: dict[str, set[str]] = {}
        self._lookups: dict[str, dict[str, list[Rule]]] = {}
        self._inline = self.index.by_attribute("style")
        self._blocks = {text: read_block(without_noise(text)) for text in self._inline}
        self.index.spend(sum(map(len, chain(*self._blocks.values()))) // 4)
        rules = list(page_rules(sheet, self.index))
        rules += list(utility_rules(self.index, rules))
        #: Each value that the page gives each property, with the rules and attributes that do.
        self._values: dict[str, dict[str, list[_Source]]] = defaultdict(lambda: defaultdict(list))
        sources: list[_Source] = [*rules, *self._blocks]
        for source in sources:
            for name, value in self._style_of(source).items():
                self._values[name][value].append(source)

    def declares(self, name: str) -> bool:
        return name in self._values

    def given(
        self, tests: Mapping[str, Callable[[str], object]], tags: Set[str] | None = None
    ) -> list[Element]:
        """Return the elements that are given a value that passes its test, winning or not."""
        chosen = {
            id(source): source
            for name, test in tests.items()
            for value, sources in self._values.get(name, {}).items()
            if (any(map(test, self._possible_values(value))) if "var(" in value else test(value))
            for source in sources
        }
        return self._styled_by(chosen.values(), tags)

    def given_together(self, name: str, test: Callable[[Style], bool]) -> list[Element]:
        """Return the elements given a block that has this property and passes the test."""
        sources = chain.from_iterable(self._values.get(name, {}).values())
        return self._styled_by((each for each in sources if test(self._style_of(each))), None)

    def _style_of(self, source: _Source) -> Style:
        normal, important = self._blocks[source] if isinstance(source, str) else source.block
        return {**normal, **important} if important else normal

    def _styled_by(self, sources: Iterable[_Source], tags: Set[str] | None) -> list[Element]:
        found: dict[Element, None] = {}
        for source in sources:
            elements: Collection[Element]
            if isinstance(source, str):
                elements, selector = self._inline[source], None
            else:
                elements, selector = self.index.candidates(source.selector, source.key, tags)
            self.index.spend(len(elements))
            for each in elements:
                if (tags and each.tag not in tags) or each in found:
                    continue
                if selector is None or self.index.matches(each, selector):
                    found[each] = None
        for root in self.index.roots:
            found.pop(root, None)
        return list(found)

    def value(self, element: Element, name: str) -> str:
        """Return one property of the element itself, with its variables filled in."""
        value = self.winner(element, name)[0]
        return self._filled(value, element, ()) if "var(" in value else value

    def sure_value(self, element: Element, name: str) -> str:
        """Return `value`, or `UNKNOWN` if it comes from a rule that a browser may not apply."""
        value, rule = self.winner(element, name)
        if rule and not rule.is_sure:
            return UNKNOWN
        return (self._filled(value, element, ()) or UNKNOWN) if "var(" in value else value

    def winner(self, element: Element, name: str) -> tuple[str, Rule | None]:
        """Return the value that wins on the element, and its rule unless it is set inline."""
        if name not in self._values:
            return "", None
        if (known := self._winners.get((element, name))) is None:
            known = self._winners[element, name] = self._contest(element, name)
        return known

    def _contest(self, element: Element, name: str) -> tuple[str, Rule | None]:
        style, classes = element.attr("style") or "", element.attr("class") or ""
        inline = self._blocks.get(style, _EMPTY)
        if name in inline.important:
            return inline.important[name], None
        # Elements of one kind are many, and the same rules contend for each.
        kind = (name, element.tag, classes, element.attr("id"))
        if (claims := self._claims.get(kind)) is None:
            claims = self._claims[kind] = self._claims_on(element, name)
        self.index.spend(1 + len(claims) // 4 + (len(style) + len(classes)) // 200)
        won: tuple[str, Rule | None] = (inline.normal.get(name, ""), None)
        doubts: list[tuple[str, Rule]] = []
        for rule in claims:
            important = rule.block.important.get(name)
            if name in inline.normal and not important:
                break
            is_plain = rule.selector.text == rule.key and rule.key[0] != "["
            if is_plain or self.index.matches(element, rule.selector):
                value = important or rule.block.normal[name]
                if rule.is_sure:
                    won = value, rule
                    break
                if (name, value) != ("display", "none"):
                    doubts.append((value, rule))
        # A rule that may not apply matters only if it would change something.
        return next((doubt for doubt in doubts if doubt[0] != won[0]), won) if doubts else won

    def _possible_values(self, value: str) -> set[str]:
        """Return all that the variables in a value are set to, anywhere on the page."""
        if value not in self._possible:
            found, waiting = {value}, [value]
            while waiting:
                for name, fallback in _VARIABLE.findall(waiting.pop()):
                    new = {fallback.strip(), *self._values.get(name, ())} - found
                    self.index.spend(1 + len(new))
                    found |= new
                    waiting += new
            self._possible[value] = found
        return self._possible[value]

    def inherited(self, element: Element, name: str) -> str:
        """Return a property as the element or its nearest ancestor sets it."""
        if name not in self._values:
            return ""
        known = self._inherited.setdefault(name, {})
        path, value = [], ""
        holder: Element | None = element
        while holder is not None and holder not in known:
            path.append(holder)
            own, rule = self.winner(holder, name)
            if own not in _INHERIT:
                value = own if rule is None or rule.is_sure else UNKNOWN
                break
            holder = parent_of(holder)
        else:
            value = known[holder] if holder is not None else ""
        self.index.spend(len(path))
        known.update(dict.fromkeys(path, value))
        return value

    def _claims_on(self, element: Element, name: str) -> list[Rule]:
        """Return the rules that might give the element this property, the strongest first."""
        if (lookup := self._lookups.get(name)) is None:
            lookup = self._lookups[name] = {}
            for rule in chain.from_iterable(self._values[name].values()):
                if not isinstance(rule, str):
                    lookup.setdefault("[" if rule.key[0] == "[" else rule.key, []).append(rule)
        if not lookup:
            return []
        keys = [f".{each}" for each in (element.attr("class") or "").split()]
        keys += (element.tag, f"#{element.attr('id')}", "*", "[")
        filed = [claim for key in filter(lookup.__contains__, keys) for claim in lookup[key]]
        self.index.spend(len(filed))
        own = set(keys)
        claims = [claim for claim in filed if _could_be(claim.selector, own)]
        if len(claims) > 1:  # Weighing a selector is slow.
            claims.sort(key=lambda rule: rule.strength(name), reverse=True)
        return claims

    def _filled(self, value: str, element: Element, within: tuple[str, ...]) -> str:
        def fill(variable: re.Match[str]) -> str:
            self.index.spend(1)
            name = variable[1]
            if len(within) > 100:
                raise too_costly()
            found = "" if name in within else self.inherited(element, name)
            if not found and self.is_partial:
                return UNKNOWN
            return self._filled(found or variable[2] or "", element, (*within, name))

        return _VARIABLE.sub(fill, value[:_LONGEST_VALUE]).strip()


def _could_be(selector: Selector, names: Set[str]) -> bool:
    """Say whether an element with these names has all that the selector asks of it by name."""
    return len(selector.subject) < 2 or all(n in names or n[0] == "[" for n in selector.subject)
