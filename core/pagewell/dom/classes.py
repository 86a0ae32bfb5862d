"""Find elements by class without walking the tree once for each name."""

from __future__ import annotations

from collections.abc import Set
from itertools import compress

from turbohtml import Element

#: For so few names, looking for a substring first is quicker than splitting every value.
_FEW = 4


class ClassIndex:
    """The classes of a tree as it was when indexed. Later edits do not show."""

    def __init__(self, root: Element) -> None:
        self._elements = root.select("[class]")
        self._values = [element.attr("class") or "" for element in self._elements]
        self._distinct = set(self._values)
        #: Every class name in use.
        self.names = frozenset(" ".join(self._distinct).split())

    def having(self, names: Set[str]) -> list[Element]:
        """The elements with any of these classes, in document order."""
        used = self.names & names
        if not used:
            return []
        if len(used) <= _FEW:
            likely = {value for name in used for value in self._distinct if name in value}
        else:
            likely = self._distinct
        values = {value for value in likely if not used.isdisjoint(value.split())}
        return list(compress(self._elements, map(values.__contains__, self._values)))
