"""Measures boxes in pixels: their lengths, their type, and whether they have left the screen."""

from __future__ import annotations

import math
import re
from functools import cached_property

from turbohtml import Element

from pagewell.toolkit.nodes import parent_of
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.declarations import UNKNOWN, UNSET, pixels
from pagewell_plugins.prepare.visible.looks import OFF_SCREEN, SHIFT, SMALLEST_TYPE

OUT_OF_FLOW = ("absolute", "fixed")
POSITIONED = (*OUT_OF_FLOW, "relative")

_NO_LENGTH = ("", "auto", "none", "unset", "initial")
#: Sites that scale with the window set this root size in a script or a linked sheet.
_LARGEST_ROOT = 100.0
_ONWARD = re.compile(r"translate[xy]?\(\d{4}")
#: A box in the flow of the page may start this far from its edge, across and down.
_ACROSS, _DOWN = 1900, 4900
#: A row of slides may be this wide.
_WIDEST_ROW = 7000


class Geometry:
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
        """Return the size in pixels, and whether it is a share of the browser's default."""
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

    def is_off_screen(self, element: Element, name: str) -> bool:
        """Say whether the property `name` shifts the element off the screen."""
        position, transform = self._value(element, "position"), self._value(element, "transform")
        if position not in POSITIONED and name in ("left", "right", "top"):
            return False
        # Shifts that may cancel out are not added up.
        if transform == UNKNOWN or transform.count("translate") > 1:
            return False
        shift = SHIFT.search(transform)
        is_down = name.endswith("top") or bool(name == "transform" and shift and shift[1] == "y")
        edge, far_edge = ("top", "bottom") if is_down else ("left", "right")
        if name == "right":
            edge, far_edge = far_edge, edge
            if self._value(element, far_edge) not in UNSET:
                return False
        distance = self.total(element, f"margin-{edge}", f"padding-{edge}", f"border-{edge}")
        if position in POSITIONED:
            distance += self.total(element, edge)
        if shift and (shift[1] == "y") == is_down:
            distance += int(shift[2]) * (-1 if name == "right" else 1)
        if name == "transform" and distance > 0:
            return distance > _WIDEST_ROW and self.total(element, "translate") == 0
        is_placed = position in OUT_OF_FLOW
        # A box that is stretched both ways is centred.
        if is_placed and self.total(element, far_edge) <= -OFF_SCREEN:
            return False
        if is_placed and name != "transform" and not (is_down and self._is_held(element)):
            least = OFF_SCREEN
        else:
            least = _DOWN if is_down else _ACROSS
        reach = self._reach(element, is_down=is_down, is_placed=is_placed)
        return distance + reach <= -least and not self.is_pushed(element)

    def _reach(self, element: Element, *, is_down: bool, is_placed: bool) -> float:
        """Measure how far a large box, or a row of slides, reaches back towards the screen."""
        size = self.total(element, "height" if is_down else "width")
        is_row = self.is_row(element)
        if is_placed or not is_row:
            is_strip = is_row or self._value(element, "white-space") == "nowrap"
            is_row = is_strip and len(element) > 1
        return max(size if size > OFF_SCREEN / 2 else 0, _WIDEST_ROW * (is_row and not is_down))

    def is_row(self, element: Element | None) -> bool:
        display = self._value(element, "display") if element else ""
        return display.endswith(("flex", "grid", "box"))

    @cached_property
    def _pushed(self) -> set[Element]:
        """The boxes that are moved so far onward as to make up for a shift off the screen."""
        names = ("left", "margin-left", "padding-left", "padding-top", "border-left", "translate")
        tests = dict.fromkeys(names, lambda far: pixels(far.partition(" ")[0]) >= OFF_SCREEN)
        return set(self._cascade.given({**tests, "transform": _ONWARD.search}))

    def is_pushed(self, element: Element) -> bool:
        if not self._pushed:
            return False
        kin = [element, *element.ancestors, *element.select("*")]
        self._cascade.index.spend(len(kin) // 8)
        return not self._pushed.isdisjoint(kin)

    def _is_held(self, element: Element) -> bool:
        """Say whether a placed box is measured from a box around it, rather than from the page."""
        if self._value(element, "top") in UNSET:
            return True
        return self._cascade.inherited(parent_of(element) or element, "position") != ""
