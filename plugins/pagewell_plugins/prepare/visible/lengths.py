"""Measures an element's lengths and the size of its type, in pixels."""

from __future__ import annotations

import math

from turbohtml import Element

from pagewell.toolkit.nodes import parent_of
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.declarations import UNSET, pixels
from pagewell_plugins.prepare.visible.looks import SMALLEST_TYPE

_NO_LENGTH = ("", "auto", "none", "unset", "initial")
#: Sites that scale with the window set this root size in a script or a linked sheet.
_LARGEST_ROOT = 100.0


class Lengths:
    def __init__(self, cascade: Cascade) -> None:
        self._cascade = cascade
        self._value = cascade.sure_value
        self._root = cascade.index.roots[-1]
        self._font_sizes: dict[Element | None, tuple[float, bool]] = {None: (16.0, True)}

    def total(self, element: Element, *names: str) -> float:
        """Add up some of an element's lengths. The sum is NaN if one of them is not known."""
        values = (self._value(element, name).partition(" ")[0] for name in names)
        return sum(self._measure(element, value) for value in values if value not in _NO_LENGTH)

    def _measure(self, element: Element, value: str) -> float:
        if not value.endswith(("em", "ex", "ch")):
            return pixels(value)
        length = pixels(value, self._font_size(element)[0], self._rem())
        # A vast shift is one even in small type.
        return pixels(value, 4, 4) if math.isnan(length) and value[0] == "-" else length

    def _rem(self) -> float:
        if self._cascade.is_partial and not self._value(self._root, "font-size"):
            return _LARGEST_ROOT
        return self._font_size(self._root)[0]

    def is_tiny(self, element: Element) -> bool:
        size, follows_default = self._font_size(element)
        # Browsers enlarge small type that is only a share of the reader's default size.
        return size <= (0 if follows_default else SMALLEST_TYPE)

    def _font_size(self, element: Element) -> tuple[float, bool]:
        """The size in pixels, and whether it is a share of the browser's default."""
        path = []
        holder: Element | None = element
        while holder is not None and holder not in self._font_sizes:
            path.append(holder)
            holder = parent_of(holder)
        size, follows_default = self._font_sizes[holder]
        for holder in reversed(path):
            if (value := self._value(holder, "font-size")) not in UNSET:
                size = pixels(value, size, 16 if holder == self._root else self._rem(), size)
                follows_default &= value.endswith(("%", "em")) and not value.endswith("rem")
            elif holder.tag in ("h1", "h2"):
                size *= 2
            size = math.nan if size < 0 else size
            self._font_sizes[holder] = size, follows_default
        return size, follows_default
