"""The ways in which a style can hide an element."""

from __future__ import annotations

import enum
import re
from collections.abc import Callable, Container

from pagewell_plugins.prepare.visible.declarations import Style, pixels


class Look(enum.Enum):
    SHOWN = enum.auto()
    #: Not displayed, or folded flat. Tabs and accordions hide their panels so.
    GONE = enum.auto()
    #: Transparent. Animations start so.
    FADED = enum.auto()
    #: Type too small to read, or the colour of its background. Elements inside may set their own.
    ILLEGIBLE = enum.auto()
    #: Moved off the screen, or clipped away.
    CONCEALED = enum.auto()


_OFFSETS = frozenset({"left", "right", "top", "text-indent", "margin-left", "margin-top"})
_SIZES = frozenset({"height", "max-height", "width", "max-width"})
_OFF_SCREEN = -990
_SMALLEST_TYPE = 2
_FAINTEST = 0.05
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)|circle\(0(?![.\d])")
_SHRUNK = re.compile(r"scale[xy]?\(0(?:, ?0)?\)|opacity\(0%?\)")
_SHIFTED = re.compile(r"translate[xy]?\(-?\d{4,9}px")
_CLEAR = re.compile(r"transparent|rgba\([\d, ]{5,15}, ?0(?:\.0+)?\)|#[\da-f]{6}00|#[\da-f]{3}0")
_GROWS = re.compile(r"[1-9]|0?\.\d|auto")
_COLOURS = ("color", "background", "background-color", "background-image")
_COLOUR_NAMES = {"white": "#ffffff", "#fff": "#ffffff", "black": "#000000", "#000": "#000000"}
#: The look that each property can give by itself, and the test of its value.
_HIDING: dict[str, tuple[Look, Callable[[str], object]]] = {
    "display": (Look.GONE, "none".__eq__),
    "visibility": (Look.GONE, ("hidden", "collapse").__contains__),
    "content-visibility": (Look.GONE, "hidden".__eq__),
    **dict.fromkeys(_SIZES, (Look.GONE, lambda size: pixels(size) <= (0 if "%" in size else 1))),
    **dict.fromkeys(
        _OFFSETS, (Look.CONCEALED, lambda shift: "-" in shift and pixels(shift) <= _OFF_SCREEN)
    ),
    "clip": (Look.CONCEALED, _CLIPPED.match),
    "clip-path": (Look.CONCEALED, _CLIPPED.match),
    "font-size": (Look.ILLEGIBLE, lambda size: pixels(size) <= _SMALLEST_TYPE),
    "color": (Look.ILLEGIBLE, _CLEAR.fullmatch),
    "opacity": (Look.FADED, lambda share: pixels(share) <= _FAINTEST),
    "scale": (Look.FADED, "0".__eq__),
    "filter": (Look.FADED, _SHRUNK.search),
    "transform": (Look.FADED, _SHRUNK.search),
}
#: The properties with which a panel is closed.
FOLDING = frozenset(name for name, (look, _) in _HIDING.items() if look in (Look.GONE, Look.FADED))
#: A test of each property's value, for whether it can help to hide an element.
MAY_HIDE = {name: test for name, (_, test) in _HIDING.items()} | {
    "transform": lambda value: _SHRUNK.search(value) or _SHIFTED.search(value)
}


def look_of(value: Callable[[str], str], suspects: Container[str]) -> tuple[Look, str]:
    """Return an element's look, and which of the suspected properties gives it."""
    for name, (look, hides) in _HIDING.items():
        if name in suspects and hides(value(name)) and not _is_harmless(name, value):
            return look, name
    if "transform" in suspects and _SHIFTED.search(value("transform")):
        return Look.CONCEALED, "transform"
    if "color" in suspects and is_camouflaged({n: v for n in _COLOURS if (v := value(n))}):
        return Look.ILLEGIBLE, "color"
    return Look.SHOWN, ""


def _is_harmless(name: str, value: Callable[[str], str]) -> bool:
    if name in _SIZES:
        least = value(f"min-{name.removeprefix('max-')}")
        if least not in ("", "0", "0px", "auto") or (
            "max" not in name and _GROWS.match(value("flex"))
        ):
            return True  # The box grows from there.
        overflow = value("overflow") or value("overflow-y") or value("overflow-x")
        # A box of no height with padding keeps a picture's or a video's proportions.
        return overflow not in ("hidden", "clip") or "%" in value("padding-bottom") + value(
            "padding-top"
        )
    # Gradient lettering is transparent text over a clipped background.
    return name == "color" and any(map(value, (*_COLOURS[1:], "background-clip")))


def is_camouflaged(style: Style) -> bool:
    if not (colour := style.get("color")) or "background-image" in style:
        return False
    background = style.get("background-color") or style.get("background", "")
    if colour in ("inherit", "initial", "unset", "revert", "transparent"):
        return False
    return _COLOUR_NAMES.get(colour, colour) == _COLOUR_NAMES.get(background, background)
