"""Says what styles an element has: from its `style`, the page's rules and well-known classes.

Rules are filed under a class, id or tag of the element that they style, and the cascade is run
only for elements that are asked about.
"""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from turbohtml import Element

from pagewell.toolkit.nodes import ClassIndex, attribute, parent_of
from pagewell_plugins.visible.declarations import Block, Style, read_block, without_noise
from pagewell_plugins.visible.selectors import Selector, read_selector
from pagewell_plugins.visible.stylesheet import UNLAYERED, RawRule, split_selectors, too_costly
from pagewell_plugins.visible.utilities import UTILITIES

_FIRST_CLASS = re.compile(r"[^.(\[\\]*+\.([\w-]++)(?![\\\x80-\U0010ffff])")
_VARIABLE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,((?:[^()]|\([^()]*+\))*+))?\)")
_INHERIT = (None, "inherit", "unset")
#: No index makes every selector cheap to match. Past this much CPU time, the page is refused.
_MOST_SECONDS = 1.5
_STEPS_A_CHECK = 200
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
        self._started, self._steps = time.thread_time(), 0
        self._read = cache(read_block)
        self._styles: dict[Element, Style] = {}
        self._inherited: dict[str, dict[Element, str]] = {}
        self._possible: dict[str, set[str]] = {}
        self._inline: dict[str, list[Element]] = {}
        for element in (*self._roots, *body.select("[style]")):
            self._inline.setdefault(element.attr("style") or "", []).append(element)
        self._blocks = {text: read_block(without_noise(text)) for text in self._inline}
        self._rules: dict[str, list[Rule]] = {}
        for rule in (*self._page_rules(), *self._utility_rules()):
            self._rules.setdefault(rule.key, []).append(rule)

    def given(self, is_wanted: Callable[[Style], bool]) -> list[Element]:
        """The elements to which some such declarations apply, whether or not they win."""

        def wanted(block: Block) -> bool:
            normal, important = block
            return bool(normal and is_wanted(normal)) or bool(important and is_wanted(important))

        found = [
            element
            for text, elements in self._inline.items()
            if wanted(self._blocks[text])
            for element in elements
        ]
        chosen = {
            key: kept
            for key, rules in self._rules.items()
            if (kept := [rule for rule in rules if wanted(rule.block)])
        }
        for key, elements in self._elements_by_key(chosen).items():
            for rule in chosen[key]:
                if rule.selector.text == key:
                    found += elements
                    break
                found += [each for each in elements if self.matches(each, rule.selector)]
        return [each for each in dict.fromkeys(found) if each not in self._roots]

    def of(self, element: Element) -> Style:
        """The declarations that win on the element itself. Variables are left as written."""
        if (known := self._styles.get(element)) is not None:
            return known
        blocks = [rule.block for rule in self.rules_of(element)]
        if text := element.attr("style"):
            blocks.append(self._blocks.get(text) or self._read(without_noise(text)))
        style: dict[str, str] = {}
        for block in blocks:
            style.update(block.normal)
        for block in blocks:
            if block.important:
                style.update(block.important)
        self.spend(len(style) // 50)
        self._styles[element] = style
        return style

    def value(self, element: Element, name: str) -> str:
        """One property of the element itself, with its variables filled in."""
        value = self.of(element).get(name, "")
        return self._filled(value, element, ()) if "var(" in value else value

    def possible_values(self, value: str) -> set[str]:
        """All that the variables in a value are set to, anywhere on the page."""
        if value not in self._possible:
            found, waiting = {value}, [value]
            while waiting:
                for name, fallback in _VARIABLE.findall(waiting.pop()):
                    new = {fallback.strip(), *self._variables.get(name, ())} - found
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
            if (own := self.of(holder).get(name)) not in _INHERIT:
                value = own or ""
                break
            holder = parent_of(holder)
        else:
            value = known[holder] if holder is not None else ""
        self.spend(len(path))
        known.update(dict.fromkeys(path, value))
        return value

    def rules_of(self, element: Element) -> list[Rule]:
        """The rules that match the element, the weakest first."""
        keys = [f".{name}" for name in (element.attr("class") or "").split()]
        keys += (element.tag, f"#{element.attr('id')}", "*")
        if self._attribute_keys:
            keys += [f"[{name}]" for name in element.attrs]
        found = [
            rule
            for key in keys
            for rule in self._rules.get(key, ())
            if rule.selector.text == key or self.matches(element, rule.selector)
        ]
        self.spend(len(found))
        found.sort(key=lambda rule: rule.rank)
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
        classes = self._classes.names.union(*(attribute(e, "class").split() for e in self._roots))
        for place, (selectors, declarations, layer) in enumerate(self.sheet):
            for text in split_selectors(selectors) if "," in selectors else (selectors,):
                # Most rules are for other pages of the site, as their first class shows.
                if (first := _FIRST_CLASS.match(text)) and first[1] not in classes:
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

    @cached_property
    def _variables(self) -> dict[str, set[str]]:
        blocks = {id(rule.block): rule.block for rules in self._rules.values() for rule in rules}
        found: dict[str, set[str]] = {}
        for block in (*blocks.values(), *self._blocks.values()):
            for name, value in (*block.normal.items(), *block.important.items()):
                if name[0] == "-":
                    found.setdefault(name, set()).add(value)
        return found

    @cached_property
    def _attribute_keys(self) -> bool:
        return any(key[0] == "[" for key in self._rules)

    def _elements_by_key(self, keys: Iterable[str]) -> dict[str, list[Element]]:
        found: dict[str, list[Element]] = {}
        classes = set()
        for key in keys:
            if key[0] == ".":
                classes.add(key[1:])
            elif key[0] == "#":
                found[key] = self._ids[key[1:]]
            else:
                self.spend(_STEPS_A_CHECK // 10)
                is_tag = key[0] not in "[*"
                found[key] = list(
                    self._body.iter_elements(key) if is_tag else self._body.select(key)
                )
        return found | {f".{name}": each for name, each in self._classes.by_name(classes).items()}
