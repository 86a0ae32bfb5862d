"""Tells whether a style that may hide an element does so, and what is painted inside it anyway.

A size means nothing to an inline box, an offset nothing to one that is not positioned, and a child
can undo what it inherits. Each test asks for a value that is known, so a doubt keeps the text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from turbohtml import Element

from pagewell.toolkit.nodes import child_elements, node_after, parent_of
from pagewell.toolkit.tags import BLOCK_TAGS, BLOCKS
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.declarations import INHERITED, UNKNOWN, UNSET
from pagewell_plugins.prepare.visible.geometry import OUT_OF_FLOW, POSITIONED, Geometry
from pagewell_plugins.prepare.visible.looks import (
    CLEAR,
    HIDING,
    OFF_SCREEN,
    OFFSETS,
    SHRUNK,
    SIZES,
    Look,
    is_camouflaged,
)

_DISPLAYS = dict.fromkeys((*BLOCK_TAGS, "img", "button"), "block") | {"slot": "contents"}
_DISPLAYS |= dict.fromkeys(("table", "thead", "tbody", "tfoot", "tr", "td", "th"), "table")
_SIZED = re.compile(r"(?:inline-|-webkit-)?(?:block|flex|grid|box)|flow-root|list-item")
#: Tags whose type or colour the browser sets itself.
_OWN_TYPE = frozenset({"button", "font", "table"})
_OWN_COLOUR = _OWN_TYPE | {"a", "mark", "dialog"}
_INKS = ("text-shadow", "-webkit-text-stroke", "-webkit-text-fill-color")
#: For each size: its axis, the other axis, and its two edges.
_AXES = {"height": ("y", "x", "top", "bottom"), "width": ("x", "y", "left", "right")}
_GROWS = re.compile(r"(?!0(?: [01](?: auto| 0\w*)?)?$|none$|initial$|unset$).")
_THINNEST = 2


class Boxes:
    def __init__(self, cascade: Cascade) -> None:
        self._cascade = cascade
        self._value = cascade.sure_value
        self._root = cascade.index.roots[-1]
        self._geometry = Geometry(cascade)
        self._undoing: dict[str, set[Element]] = {}

    def look_of(self, element: Element, suspects: Iterable[str]) -> tuple[Look, str, list[Element]]:
        """Return an element's look, the property that gives it, and what is shown inside it."""
        found: tuple[Look, str, list[Element]] = (Look.SHOWN, "", [])
        for name in suspects:
            if self._hides(element, name):
                look = HIDING[name][0]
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
        return hides and self._value(element, "animation") in UNSET

    def _takes_effect(self, element: Element, name: str, value: str) -> bool:
        if name == "visibility":
            return True
        if name == "font-size":
            return self._geometry.is_tiny(element)
        if self._value(element, "display") in ("contents", UNKNOWN):
            return False
        if name == "clip":
            return self._value(element, "position") in OUT_OF_FLOW
        if name in ("opacity", "filter", "clip-path"):
            return True
        # The browser itself pads and places a dialog and a fieldset.
        if (display := self._display(element)) == UNKNOWN or element.tag in ("dialog", "fieldset"):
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
            if display.startswith("table") or _has_later_line(element):
                return False
            is_far = self._geometry.total(element, name) <= -OFF_SCREEN
            return is_far and not self._geometry.is_pushed(element)
        if name in OFFSETS or (name == "transform" and not SHRUNK.search(value)):
            return self._geometry.is_off_screen(element, name)
        return True

    def _display(self, element: Element) -> str:
        """Return the kind of box. Floats, placed boxes and the items of a row are blocks."""
        display = self._value(element, "display")
        if display in ("", "revert"):
            display = _DISPLAYS.get(element.tag, "inline")
        elif display in ("initial", "unset", "inherit", "revert-layer"):
            return UNKNOWN
        is_block = display == "inline" and (
            self._value(element, "position") in OUT_OF_FLOW
            or self._value(element, "float") in ("left", "right")
            or self._geometry.is_row(parent_of(element))
        )
        return "block" if is_block else display

    def _is_folded(self, element: Element, name: str) -> bool:
        """Say whether the box clips what it holds, and has no room for it."""
        size = name.removeprefix("max-")
        axis, other, start, end = _AXES[size]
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
        # Text overflows into the padding after it, and a child may be placed in the one before.
        paddings = [f"padding-{end}", *[f"padding-{start}"] * bool(child_elements(element))]
        room = self._geometry.total(element, name, f"min-{size}", "overflow-clip-margin", *paddings)
        return self._geometry.total(element, name) >= 0 and room <= _THINNEST

    def _is_inkless(self, element: Element) -> bool:
        names = ("color", "background-color", "background-image")
        style = {name: self._value(element, name) for name in names}
        is_clear = CLEAR.fullmatch(style["color"])
        if not (is_clear or (is_camouflaged(style) and self._display(element) != "contents")):
            return False
        # Lettering may be an outline, a shadow, or a background that is clipped to the text.
        inks = (self._cascade.inherited(element, name) for name in (*_INKS, "background-clip"))
        if any(ink not in UNSET and not ink.endswith("-box") for ink in inks):
            return False
        has_picture = style["background-image"] not in UNSET
        return not (is_clear and has_picture and self._cascade.is_partial)

    def _shown_inside(self, element: Element, cause: str) -> list[Element]:
        """Return the elements that undo or escape the hiding of this one."""
        if cause not in (*INHERITED, *SIZES, *OFFSETS):
            return []
        inside = element.select("*")
        self._cascade.index.spend(len(inside) // 8)
        if inside and HIDING[cause][0] is not Look.ILLEGIBLE:
            inside = list(filter(self._restyled(cause).__contains__, inside))
        self._cascade.index.spend(len(inside))
        return [inner for inner in inside if self._escapes(inner, element, cause)]

    def _restyled(self, cause: str) -> set[Element]:
        """Return the few elements with a style that could undo this hiding."""
        name = cause if cause in INHERITED else "position"
        if name not in self._undoing:
            tests: dict[str, Callable[[str], object]] = {"animation": lambda v: v not in UNSET}
            if name == "position":
                tests[name] = OUT_OF_FLOW.__contains__
            else:
                tests[name] = lambda value: not HIDING[name][1](value)
            dialogs = self._root.iter_elements("dialog")
            self._undoing[name] = {*self._cascade.given(tests), *dialogs}
        return self._undoing[name]

    def _escapes(self, inner: Element, outer: Element, cause: str) -> bool:
        if cause not in INHERITED:
            position = self._value(inner, "position") or "absolute" * (inner.tag == "dialog")
            is_loose = self._value(outer, "position") not in POSITIONED
            return position in ("fixed", UNKNOWN) or (position == "absolute" and is_loose)
        # A class may be styled by a sheet that is not at hand.
        if HIDING[cause][0] is Look.ILLEGIBLE and self._cascade.is_partial and inner.attr("class"):
            return True
        if cause == "font-size":
            return inner.tag in _OWN_TYPE or not self._geometry.is_tiny(inner)
        if cause == "color":
            own = (self._value(inner, name) for name in ("color", "background-color", *_INKS))
            return inner.tag in _OWN_COLOUR or any(value not in UNSET for value in own)
        value = self._value(inner, cause)
        is_undone = value not in UNSET and not HIDING[cause][1](value)
        return is_undone or self._value(inner, "animation") not in UNSET


def _has_later_line(element: Element) -> bool:
    """Say whether a block has more than its first line, which alone is indented."""
    if element.select_one("br, table"):
        return True
    after = filter(None, map(node_after, element.select(BLOCKS)))
    return any(getattr(node, "tag", "") not in BLOCK_TAGS for node in after)
