"""Tells whether a box that is shifted has left the screen."""

from __future__ import annotations

import re
from functools import cached_property

from turbohtml import Element

from pagewell.toolkit.nodes import parent_of
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.declarations import UNKNOWN, UNSET, pixels
from pagewell_plugins.prepare.visible.lengths import Lengths
from pagewell_plugins.prepare.visible.looks import OFF_SCREEN, SHIFT

OUT_OF_FLOW = ("absolute", "fixed")
POSITIONED = (*OUT_OF_FLOW, "relative")

_ONWARD = re.compile(r"translate[xy]?\(\d{4}")
#: A box in the flow of the page may start this far from its edge, across and down.
_ACROSS, _DOWN = 1900, 4900
#: A row of slides may be this wide.
_WIDEST_ROW = 7000


class Places:
    def __init__(self, cascade: Cascade, lengths: Lengths) -> None:
        self._cascade = cascade
        self._value = cascade.sure_value
        self._total = lengths.total

    def is_off_screen(self, element: Element, name: str) -> bool:
        """`name` is the property that shifts the element."""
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
        distance = self._total(element, f"margin-{edge}", f"padding-{edge}", f"border-{edge}")
        if position in POSITIONED:
            distance += self._total(element, edge)
        if shift and (shift[1] == "y") == is_down:
            distance += int(shift[2]) * (-1 if name == "right" else 1)
        if name == "transform" and distance > 0:
            return distance > _WIDEST_ROW and self._total(element, "translate") == 0
        is_placed = position in OUT_OF_FLOW
        # A box that is stretched both ways is centred.
        if is_placed and self._total(element, far_edge) <= -OFF_SCREEN:
            return False
        if is_placed and name != "transform" and not (is_down and self._is_held(element)):
            least = OFF_SCREEN
        else:
            least = _DOWN if is_down else _ACROSS
        reach = self._reach(element, is_down=is_down, is_placed=is_placed)
        return distance + reach <= -least and not self.is_pushed(element)

    def _reach(self, element: Element, *, is_down: bool, is_placed: bool) -> float:
        """How far a large box, or a row of slides, reaches back towards the screen."""
        size = self._total(element, "height" if is_down else "width")
        is_row = self.is_row(element)
        if is_placed or not is_row:
            is_strip = is_row or self._value(element, "white-space") == "nowrap"
            is_row = is_strip and len(element) > 1
        return max(size if size > OFF_SCREEN / 2 else 0, _WIDEST_ROW * (is_row and not is_down))

    def is_row(self, element: Element | None) -> bool:
        return element is not None and self._value(element, "display").endswith(
            ("flex", "grid", "box")
        )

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
        """Whether a placed box is measured from a box around it, rather than from the page."""
        if self._value(element, "top") in UNSET:
            return True
        return self._cascade.inherited(parent_of(element) or element, "position") != ""
