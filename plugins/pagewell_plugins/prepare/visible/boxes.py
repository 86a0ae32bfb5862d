"""Tells whether a style that may hide an element does so, and what is painted inside it anyway.

A size means nothing to an inline box, an offset nothing to one that is not positioned, and a child
can undo what it inherits. Each test asks for a value that is known, so a doubt keeps the text.
"""

from __future__ import annotations

import math
import re
from collections.abc import Container
from functools import cached_property

from turbohtml import Element

from pagewell.toolkit.nodes import child_elements, parent_of
from pagewell.toolkit.tags import BLOCK_TAGS
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.declarations import INHERITED, UNKNOWN, pixels
from pagewell_plugins.prepare.visible.looks import (
    CLEAR,
    HIDING,
    OFF_SCREEN,
    OFFSETS,
    SHIFT,
    SHRUNK,
    SIZES,
    SMALLEST_TYPE,
    Look,
    is_camouflaged,
)

_DISPLAYS = dict.fromkeys((*BLOCK_TAGS, "img", "button"), "block") | {"slot": "contents"}
_DISPLAYS |= dict.fromkeys(("table", "thead", "tbody", "tfoot", "tr", "td", "th"), "table")
_SIZED = re.compile(r"(?:inline-|-webkit-)?(?:block|flex|grid|box)|flow-root|list-item")
_OUT_OF_FLOW = ("absolute", "fixed")
_POSITIONED = (*_OUT_OF_FLOW, "relative")
_UNSET = ("", "none", "auto", "inherit", "unset")
#: Tags whose type or colour the browser sets itself.
_OWN_TYPE = frozenset({"button", "font", "table"})
_OWN_COLOUR = _OWN_TYPE | {"a", "mark"}
_INKS = ("text-shadow", "-webkit-text-stroke", "-webkit-text-fill-color")
_GROWS = re.compile(r"(?!0(?: [01](?: auto| 0\w*)?)?$|none$|initial$|unset$).")
#: Sites that scale with the window set this root size in a script or a linked sheet.
_LARGEST_ROOT = 100.0
#: A box in the flow of the page may start this far from its edge, across and down.
_ACROSS, _DOWN = 1900, 4900
#: A row of slides may be this wide.
_WIDEST_ROW = 7000
_THINNEST = 2


class Boxes:
    def __init__(self, cascade: Cascade) -> None:
        self._cascade = cascade
        self._value = cascade.sure_value
        self._root = cascade.index.roots[-1]
        self._undoing: dict[str, set[Element]] = {}
        self._font_sizes: dict[Element | None, tuple[float, bool]] = {None: (16.0, True)}

    def look_of(
        self, element: Element, suspects: Container[str]
    ) -> tuple[Look, str, list[Element]]:
        """Return an element's look, the property that gives it, and what is shown inside it."""
        found: tuple[Look, str, list[Element]] = (Look.SHOWN, "", [])
        for name, (look, _) in HIDING.items():
            if name in suspects and self._hides(element, name):
                if name == "transform" and not SHRUNK.search(self._value(element, name)):
                    look = Look.CONCEALED
                if not (shown := self._shown_inside(element, name)):
                    return look, name, []
                found = found if found[1] else (look, name, shown)
        return found

    def _hides(self, element: Element, name: str) -> bool:
        value = self._value(element, name)
        if name == "display":
            return value == "none"
        if name == "color":
            hides = self._is_inkless(element)
        elif not HIDING[name][1](value):
            return False
        else:
            hides = self._takes_effect(element, name, value)
        # An animation may end anywhere.
        return hides and self._value(element, "animation") in _UNSET

    def _takes_effect(self, element: Element, name: str, value: str) -> bool:
        if name == "visibility":
            return True
        if name == "font-size":
            return self._is_tiny(element)
        if self._value(element, "display") in ("contents", UNKNOWN):
            return False
        if name == "clip":
            return self._value(element, "position") in _OUT_OF_FLOW
        if name in ("opacity", "filter", "clip-path"):
            return True
        if (display := self._display(element)) == UNKNOWN:
            return False
        if name in SIZES or name == "content-visibility":
            is_sized = bool(_SIZED.fullmatch(display))
            return is_sized and (name not in SIZES or self._is_folded(element, name))
        return self._is_moved_or_shrunk(element, name, value, display)

    def _is_moved_or_shrunk(self, element: Element, name: str, value: str, display: str) -> bool:
        if display == "inline" and name in ("transform", "scale", "text-indent", "margin-top"):
            return False
        # A margin moves no cell, and only the first line of an inline box.
        if name.startswith("margin") and (
            display.startswith("table") or (display == "inline" and element.select_one("*"))
        ):
            return False
        if name == "text-indent":
            # Only a first line is indented, and a table wraps its text after the first word.
            if display.startswith("table") or element.select_one("br, table"):
                return False
            return self._length(element, name) <= -OFF_SCREEN and not self._is_pushed(element)
        if name in OFFSETS or (name == "transform" and not SHRUNK.search(value)):
            return self._is_off_screen(element, name) and not self._is_pushed(parent_of(element))
        return True

    def _display(self, element: Element) -> str:
        """The kind of box, given that floats, placed boxes and the items of a row are blocks."""
        display = self._value(element, "display")
        if display in ("", "revert"):
            display = _DISPLAYS.get(element.tag, "inline")
        elif display in ("initial", "unset", "inherit", "revert-layer"):
            return UNKNOWN
        is_block = display == "inline" and (
            self._value(element, "position") in _OUT_OF_FLOW
            or self._value(element, "float") in ("left", "right")
            or self._is_row(parent_of(element))
        )
        return "block" if is_block else display

    def _is_row(self, element: Element | None) -> bool:
        return element is not None and self._value(element, "display").endswith(("flex", "grid"))

    def _is_folded(self, element: Element, name: str) -> bool:
        """Whether the box clips what it holds, and has no room for it."""
        if element.tag in ("dialog", "fieldset"):
            return False  # The browser pads these.
        size = name.removeprefix("max-")
        axis, other, padding = ("y", "x", "bottom") if size == "height" else ("x", "y", "right")
        overflow = self._value(element, f"overflow-{axis}")
        if overflow not in ("hidden", "clip") and (
            overflow or self._value(element, f"overflow-{other}") != "hidden"
        ):
            return False
        # A share of a height that is not set is no limit, and a flexible box grows.
        if (size == "height" and "%" in self._value(element, name)) or (
            name == size and _GROWS.match(self._value(element, "flex"))
        ):
            return False
        room = self._length(element, name, f"min-{size}", f"padding-{padding}")
        return self._length(element, name) >= 0 and room <= _THINNEST

    def _is_off_screen(self, element: Element, name: str) -> bool:
        position = self._value(element, "position")
        if position not in _POSITIONED and name in ("left", "right", "top"):
            return False
        shift = SHIFT.search(self._value(element, "transform"))
        is_down = name.endswith("top") or bool(name == "transform" and shift and shift[1] == "y")
        edge, far_edge, size = (
            ("top", "bottom", "height") if is_down else ("left", "right", "width")
        )
        if name == "right":
            edge, far_edge = far_edge, edge
            if self._value(element, far_edge) not in _UNSET:
                return False
        moves = [f"margin-{edge}", f"padding-{edge}", *[edge] * (position in _POSITIONED)]
        distance = self._length(element, *moves)
        if shift and (shift[1] == "y") == is_down:
            distance += int(shift[2]) * (-1 if name == "right" else 1)
        if name == "transform" and distance > 0:
            return distance > _WIDEST_ROW
        # A box that is stretched both ways is centred, and a large one reaches back.
        if position in _OUT_OF_FLOW and self._length(element, far_edge) <= -OFF_SCREEN:
            return False
        reach = max(0.0, self._length(element, size))
        if not is_down and (
            self._is_row(element) or "nowrap" in self._value(element, "white-space")
        ):
            reach = max(reach, _WIDEST_ROW * (len(child_elements(element)) > 1))
        if (
            position in _OUT_OF_FLOW
            and name != "transform"
            and not (is_down and self._is_held(element))
        ):
            return distance + reach * (reach > OFF_SCREEN / 2) <= -OFF_SCREEN
        return distance + reach <= -(_DOWN if is_down else _ACROSS)

    @cached_property
    def _pushed(self) -> set[Element]:
        """The boxes that start so far to the right as to make up for a shift to the left."""
        names = ("left", "margin-left", "padding-left")
        return set(self._cascade.given(dict.fromkeys(names, lambda far: pixels(far) >= OFF_SCREEN)))

    def _is_pushed(self, element: Element | None) -> bool:
        if element is None or not self._pushed:
            return False
        return not self._pushed.isdisjoint((element, *element.ancestors))

    def _is_held(self, element: Element) -> bool:
        """Whether a placed box is measured from a box around it, rather than from the page."""
        if self._value(element, "top") in _UNSET:
            return True
        return self._cascade.inherited(parent_of(element) or element, "position") != ""

    def _is_inkless(self, element: Element) -> bool:
        style = {
            name: self._value(element, name)
            for name in ("color", "background-color", "background-image")
        }
        is_clear = CLEAR.fullmatch(style["color"])
        if not (is_clear or is_camouflaged(style)):
            return False
        # Lettering may be an outline, a shadow, or a background that is clipped to the text.
        inks = (self._cascade.inherited(element, name) for name in (*_INKS, "background-clip"))
        if any(ink not in _UNSET and not ink.endswith("-box") for ink in inks):
            return False
        return not (
            is_clear and self._cascade.is_partial and style["background-image"] not in _UNSET
        )

    def _shown_inside(self, element: Element, cause: str) -> list[Element]:
        """The elements that undo or escape the hiding of this one."""
        if cause not in (*INHERITED, *SIZES, *OFFSETS):
            return []
        inside = element.select("*")
        self._cascade.index.spend(len(inside) // 8)
        if inside and HIDING[cause][0] is not Look.ILLEGIBLE:
            inside = list(filter(self._restyled(cause).__contains__, inside))
        self._cascade.index.spend(len(inside))
        return [inner for inner in inside if self._escapes(inner, element, cause)]

    def _restyled(self, cause: str) -> set[Element]:
        """The few elements with a style that could undo this hiding."""
        name = cause if cause in INHERITED else "position"
        if name not in self._undoing:
            undoes = (
                _OUT_OF_FLOW.__contains__
                if name == "position"
                else lambda v: not HIDING[name][1](v)
            )
            tests = {name: undoes, "animation": lambda value: value not in _UNSET}
            dialogs = self._root.iter_elements("dialog")
            self._undoing[name] = self._pushed.union(self._cascade.given(tests), dialogs)
        return self._undoing[name]

    def _escapes(self, inner: Element, outer: Element, cause: str) -> bool:
        if cause not in INHERITED:
            position = self._value(inner, "position") or "absolute" * (inner.tag == "dialog")
            if cause in OFFSETS and inner in self._pushed:
                return True
            is_loose = self._value(outer, "position") not in _POSITIONED or (
                cause in SIZES and self._length(outer, "padding-top", "padding-left") != 0
            )
            return position in ("fixed", UNKNOWN) or (position == "absolute" and is_loose)
        # A class may be styled by a sheet that is not at hand.
        if HIDING[cause][0] is Look.ILLEGIBLE and self._cascade.is_partial and inner.attr("class"):
            return True
        if cause == "font-size":
            return inner.tag in _OWN_TYPE or not self._is_tiny(inner)
        if cause == "color":
            own = (self._value(inner, name) for name in ("color", "background-color", *_INKS))
            return inner.tag in _OWN_COLOUR or any(value not in _UNSET for value in own)
        if cause == "text-indent" and inner in self._pushed:
            return True
        value = self._value(inner, cause)
        return (value not in _UNSET and not HIDING[cause][1](value)) or self._value(
            inner, "animation"
        ) not in _UNSET

    def _length(self, element: Element, *names: str) -> float:
        """Add up some of an element's lengths. The sum is NaN if one of them is not known."""
        total = 0.0
        for name in names:
            if (value := self._value(element, name)) not in (
                "",
                "auto",
                "none",
                "unset",
                "initial",
            ):
                is_relative = value.endswith(("em", "ex", "ch"))
                fonts = (self._font_size(element)[0], self._rem()) if is_relative else ()
                # Type of an unknown size is taken to be small, so that only vast lengths count.
                total += pixels(value, *(4.0 if math.isnan(size) else size for size in fonts))
        return total

    def _rem(self) -> float:
        if self._cascade.is_partial and not self._value(self._root, "font-size"):
            return _LARGEST_ROOT
        return self._font_size(self._root)[0]

    def _is_tiny(self, element: Element) -> bool:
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
            if (value := self._value(holder, "font-size")) not in _UNSET:
                size = pixels(value, size, 16 if holder == self._root else self._rem(), size)
                follows_default &= value.endswith(("%", "em")) and not value.endswith("rem")
            elif holder.tag in ("h1", "h2"):
                size *= 2
            size = math.nan if size < 0 else size
            self._font_sizes[holder] = size, follows_default
        return size, follows_default
