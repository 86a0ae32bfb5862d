"""Find the rarer elements in one walk of the tree, since each walk costs more than most passes."""

from __future__ import annotations

from collections.abc import Iterable

from turbohtml import Element


class TagIndex:
    """The elements with the given tags, as the tree was when indexed. Later edits do not show."""

    def __init__(self, root: Element, tags: Iterable[str]) -> None:
        self._found = [(element.tag, element) for element in root.iter_elements(tags)]

    def having(self, *tags: str) -> list[Element]:
        """The elements with any of these tags, in document order."""
        return [element for tag, element in self._found if tag in tags]
