"""Find elements by class without walking the tree once for each name."""

from __future__ import annotations

from collections.abc import Set

from turbohtml import Element


class ClassIndex:
    """The classes of a tree as it was when indexed. Later edits do not show."""

    def __init__(self, root: Element) -> None:
        self._elements: dict[str, list[Element]] = {}
        for element in root.select("[class]"):
            self._elements.setdefault(element.attr("class") or "", []).append(element)
        #: Every class name in use.
        self.names = frozenset(" ".join(self._elements).split())

    def having(self, names: Set[str]) -> list[Element]:
        """The elements with any of these classes, in no particular order."""
        used = self.names & names
        if not used:
            return []
        return [
            element
            for classes, elements in self._elements.items()
            if not used.isdisjoint(classes.split())
            for element in elements
        ]
