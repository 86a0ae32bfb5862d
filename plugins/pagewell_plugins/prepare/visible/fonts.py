"""Makes `strong` and `em` agree with the weight and slant that styles give a text."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from turbohtml import Element, Text

from pagewell.toolkit.nodes import outermost
from pagewell.toolkit.tags import BLOCKS, HEADINGS
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.spacing import VERBATIM


class _Face(NamedTuple):
    property: str
    #: The tags that have this face by default. The first is the one to write.
    tags: tuple[str, str]
    on: frozenset[str]
    off: frozenset[str]


_FACES = (
    _Face(
        "font-weight",
        ("strong", "b"),
        frozenset({"bold", "bolder", "600", "700", "800", "900"}),
        frozenset({"normal", "lighter", "100", "200", "300", "400"}),
    ),
    _Face("font-style", ("em", "i"), frozenset({"italic", "oblique"}), frozenset({"normal"})),
)
#: Here a face is part of the element's own look, and stresses nothing.
_UNSTRESSED = f"{VERBATIM}, {HEADINGS}, th, dt, summary, button, label, nav, [role=heading]"
_STRESSED_TAGS = frozenset({"span", "font", "p", "div", "section", "li", "u", "mark"})


def plan_fonts(cascade: Cascade) -> list[Callable[[], None]]:
    """Return the edits, to be made once nothing more is asked of the cascade."""
    return [partial(_mark, face, _settings(cascade, face)) for face in _FACES]


def _settings(cascade: Cascade, face: _Face) -> dict[Element, bool]:
    """Say whether the face is on, for each element that says otherwise than its tag."""
    name, native = face.property, ",".join(face.tags)
    settings = {}
    for element in cascade.given({name: face.on.__contains__}, _STRESSED_TAGS):
        # Markers around a drop capital would cut its word in two.
        if element.closest(_UNSTRESSED) or len(element.text.strip().encode(errors="replace")) < 2:
            continue
        if _own_value(cascade, element, name) in face.on and not element.select_one(BLOCKS):
            settings[element] = True
    stressed = set(settings)
    for element in cascade.given({name: face.off.__contains__}, {"span", "font", *face.tags}):
        holder = element.closest(native)
        if holder is None and (not stressed or stressed.isdisjoint(element.ancestors)):
            continue
        if _own_value(cascade, element, name) in face.off:
            settings[element] = False
            if holder:
                settings.setdefault(holder, True)
    return settings


def _own_value(cascade: Cascade, element: Element, name: str) -> str:
    """Return the element's value, unless a reset or other rule for a bare tag gives it."""
    rule = cascade.winner(element, name)[1]
    is_general = (
        rule is not None
        and rule.key[0] not in ".#["
        and (not rule.selector.needs or element.tag == "p")
    )
    return "" if is_general else cascade.value(element, name)


def _mark(face: _Face, settings: dict[Element, bool]) -> None:
    waiting = [(root, False) for root in outermost(settings)]
    while waiting:
        element, is_on = waiting.pop()
        is_on = settings.get(element, is_on or element.tag in face.tags)
        if element.tag in face.tags:
            element.tag = "span"
        if is_on and settings.keys().isdisjoint(element.select("*")):
            if element.text.strip():
                element.wrap_children(Element(face.tags[0]))
            continue
        for child in list(element.children):
            if isinstance(child, Element):
                waiting.append((child, is_on))
            elif is_on and isinstance(child, Text):
                child.wrap(Element(face.tags[0]))
