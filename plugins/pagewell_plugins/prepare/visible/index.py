"""Finds the elements that selectors match, and counts the work that this takes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Set
from functools import cached_property
from itertools import chain

from turbohtml import Element

from pagewell.toolkit.nodes import outermost, parent_of
from pagewell.toolkit.parsing import at_depth
from pagewell_plugins.prepare.visible.selectors import Selector
from pagewell_plugins.prepare.visible.stylesheet import too_costly

#: No index makes every selector cheap to match. Past this much work, the page is refused.
#: A step is about one match of a plain selector.
_MOST_STEPS, _STEPS_AN_ELEMENT = 1_000_000, 15
#: So many elements are searched, siblings passed, or characters of a selector read, in a step.
_ELEMENTS_A_STEP, _SIBLINGS_A_STEP, _CHARACTERS_A_STEP = 30, 500, 50
_DEEP, _DEEP_WEIGHT, _SMALL_PAGE = 32, 6, 5000
#: One search of the page is quicker than a search of more elements than this.
_MOST_SCOPES = 50
#: So little work on a selector is not worth counting the page's elements for.
_FEW_STEPS = 100


class Index:
    """Classes are those that the tree had when it was indexed."""

    def __init__(self, body: Element) -> None:
        self._body = body
        #: The body, and the `html` around it.
        self.roots = [body, *filter(None, [parent_of(body)])]
        self._spent = 0
        self._scoped: dict[tuple[str, str], list[Element]] = {}
        self._holding: dict[str, list[Element]] = {}
        self._selected: dict[str, dict[Element, None]] = {}
        self._spent_on: dict[str, int] = {}
        #: For each class, the groups of elements that share a `class` attribute with it.
        self.by_class: defaultdict[str, list[list[Element]]] = defaultdict(list)
        for value, elements in self.by_attribute("class").items():
            for name in value.split():
                self.by_class[name].append(elements)

    @cached_property
    def _size(self) -> int:
        return _size_of(self._body)

    def by_attribute(self, name: str) -> dict[str, list[Element]]:
        """Return the elements with each value of an attribute."""
        found: defaultdict[str, list[Element]] = defaultdict(list)
        for element in (*self.roots, *self._body.select(f"[{name}]")):
            found[element.attr(name) or ""].append(element)
        return found

    @cached_property
    def by_id(self) -> dict[str, list[Element]]:
        return self.by_attribute("id")

    def having(self, key: str) -> list[Element]:
        """Return the elements with a `.class` or an `#id`."""
        if key[0] == "#":
            return self.by_id.get(key[1:], [])
        groups = self.by_class.get(key[1:], [])
        return groups[0] if len(groups) == 1 else list(chain.from_iterable(groups))

    def has(self, key: str) -> bool:
        return key[1:] in (self.by_class if key[0] == "." else self.by_id)

    def candidates(
        self, selector: Selector, key: str, tags: Set[str] | None
    ) -> tuple[Collection[Element], Selector | None]:
        """Return what the selector may match, and the selector again unless all surely do."""
        if key[0] in "[*" or selector.is_costly:
            return self._select(selector), None
        if key[0] in ".#":
            return self.having(key), None if selector.text == key else selector
        return self._in_scope(selector, key) if not tags or key in tags else (), selector

    def _select(self, selector: Selector) -> Collection[Element]:
        """Search the page once, which is linear whatever the selector."""
        if selector.text not in self._selected:
            self.spend(self._search_steps(selector))
            tops, text = self._holders(_scope_of(selector)), _rooted(selector)
            try:
                found = [each for top in tops for each in top.select(text)]
                found += [top for top in tops if top.matches(text)]
            except ValueError:
                found = []
            self._selected[selector.text] = dict.fromkeys(found)
        return self._selected[selector.text]

    @cached_property
    def _weight(self) -> int:
        """Count the elements, and deep ones many times over, since a match climbs from each."""
        deep = at_depth(self._body, _DEEP) if self._size > _SMALL_PAGE else []
        return self._size + _DEEP_WEIGHT * sum(map(_size_of, deep))

    def _search_steps(self, selector: Selector) -> int:
        return 1 + self._weight * (_reading(selector) + 2 * selector.scans) // _ELEMENTS_A_STEP

    def _in_scope(self, selector: Selector, tag: str) -> list[Element]:
        """Return what a rule for a bare tag could match, sought under a class that it needs."""
        scope = _scope_of(selector)
        if (scope, tag) not in self._scoped:
            holders = self._holders(scope)
            self.spend(len(holders) + sum(map(_size_of, holders)) // _ELEMENTS_A_STEP)
            self._scoped[scope, tag] = [e for each in holders for e in each.iter_elements(tag)]
        return self._scoped[scope, tag]

    def _holders(self, scope: str) -> list[Element]:
        """Return the few elements with a class or an id, or else the root."""
        if scope not in self._holding:
            holders = self.having(scope) if scope else []
            self.spend(len(holders))
            is_few = 0 < len(holders) <= _MOST_SCOPES
            self._holding[scope] = outermost(holders) if is_few else self.roots[-1:]
        return self._holding[scope]

    def matches(self, element: Element, selector: Selector) -> bool:
        """Try the one element, until so many were tried that a search would have cost less."""
        if selector.is_costly or selector.text in self._selected:
            return element in self._select(selector)
        steps = _reading(selector)
        if selector.scans:
            steps += selector.scans * (1 + self._size // _SIBLINGS_A_STEP)
        spent = self._spent_on[selector.text] = self._spent_on.get(selector.text, 0) + steps
        if spent > _FEW_STEPS and spent > self._search_steps(selector):
            return element in self._select(selector)
        self.spend(steps)
        try:
            return element.matches(_rooted(selector))
        except ValueError:
            return False  # Browsers skip a malformed rule too.

    def spend(self, steps: int) -> None:
        """Count work on the page's rules, and refuse the page when there has been too much."""
        self._spent += steps
        if self._spent > _MOST_STEPS and self._spent > _MOST_STEPS + _STEPS_AN_ELEMENT * self._size:
            raise too_costly()


def _scope_of(selector: Selector) -> str:
    """Return a class or an id that every match has or lies within, or "" if there is none."""
    is_scoped = selector.needs and "+" not in selector.text and "~" not in selector.text
    return selector.needs[-1] if is_scoped else ""


def _rooted(selector: Selector) -> str:
    """Return the selector with `html` for `:root`, which a tree outside a document lacks."""
    return selector.text.replace(":root", ":is(html)")


def _reading(selector: Selector) -> int:
    return 1 + len(selector.text) // _CHARACTERS_A_STEP


def _size_of(element: Element) -> int:
    return int(element.xpath("count(.//*)"))  # type: ignore[arg-type]
