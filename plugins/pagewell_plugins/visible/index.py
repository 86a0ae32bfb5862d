"""Finds a page's elements by class and by id."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from turbohtml import Element

from pagewell.toolkit.nodes import parent_of


class Index:
    """Classes are those that the tree had when it was indexed."""

    def __init__(self, body: Element) -> None:
        self._body = body
        #: The body, and the `html` around it.
        self.roots = [body, *filter(None, [parent_of(body)])]
        self.by_class: dict[str, list[Element]] = {}
        for value, elements in self.by_attribute("class").items():
            for name in value.split():
                if name in self.by_class:
                    self.by_class[name] += elements
                else:
                    self.by_class[name] = elements.copy()

    def by_attribute(self, name: str) -> dict[str, list[Element]]:
        """The elements with each value of an attribute."""
        found: defaultdict[str, list[Element]] = defaultdict(list)
        for element in (*self.roots, *self._body.select(f"[{name}]")):
            found[element.attr(name) or ""].append(element)
        return found

    @cached_property
    def by_id(self) -> dict[str, list[Element]]:
        return self.by_attribute("id")

    def having(self, key: str) -> list[Element]:
        """The elements with a `.class` or an `#id`."""
        return (self.by_class if key[0] == "." else self.by_id).get(key[1:], [])
