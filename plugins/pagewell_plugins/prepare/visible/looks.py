"""The values with which a style may hide an element. Whether they do depends on its box."""

from __future__ import annotations

import enum
import re
from collections.abc import Callable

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


#: In pixels. A box that is moved this far has left the screen.
OFF_SCREEN = 990
SMALLEST_TYPE = 2
SIZES = ("height", "max-height", "width", "max-width")
OFFSETS = ("left", "right", "top", "margin-left", "margin-top")
SHIFT = re.compile(r"translate([xy]?)\((-?\d{4,9})px")
SHRUNK = re.compile(r"scale[xy]?\(0(?:, ?0)?\)")
CLEAR = re.compile(r"transparent|rgba\((?:\d++, ?){3}0(?:\.0+)?\)|#[\da-f]{6}00|#[\da-f]{3}0")

_CLIPPED = re.compile(r"rect\((?:[01]px[ ,]*+|0[ ,]*+){4}\)")
_CUT_OUT = re.compile(r"inset\((?:50|100)%\)|circle\(0(?![.\d])")
_SMALL_NUMBER = re.compile(r"(?:calc\()?[+-]?0*+(?:\.|[12]?(?!\d))")
_FAINT = re.compile(r"0*+(?:\.0(?:[0-4]\d*+|50*+)?)?|[0-5]%")
_OPAQUE = re.compile(r"#[\da-f]{3}|#[\da-f]{6}|rgb\(\d++[, ]++\d++[, ]++\d++\)|[a-z]++|var\(.*")
_NO_COLOURS = ("inherit", "initial", "unset", "revert", "transparent", "none")
_COLOUR_NAMES = {"white": "#ffffff", "#fff": "#ffffff", "black": "#000000", "#000": "#000000"}


def _is_slight(size: str) -> bool:
    return bool(_SMALL_NUMBER.match(size)) and pixels(size) <= 1


def _may_be_tiny(size: str) -> bool:
    """Say whether a size is tiny, or would be as a share of type that is small already."""
    is_small = _SMALL_NUMBER.match(size) or size.endswith("%")
    return bool(is_small) and 0 <= pixels(size, 6, 6, 6) <= SMALLEST_TYPE


def _is_far(shift: str) -> bool:
    return "-" in shift and pixels(shift) <= -OFF_SCREEN


#: The look that each property can give, and the test of its value.
HIDING: dict[str, tuple[Look, Callable[[str], object]]] = {
    "display": (Look.GONE, "none".__eq__),
    "visibility": (Look.GONE, ("hidden", "collapse").__contains__),
    "content-visibility": (Look.GONE, "hidden".__eq__),
    "clip": (Look.CONCEALED, _CLIPPED.fullmatch),
    **dict.fromkeys(SIZES, (Look.GONE, _is_slight)),
    **dict.fromkeys((*OFFSETS, "text-indent"), (Look.CONCEALED, _is_far)),
    "clip-path": (Look.CONCEALED, _CUT_OUT.match),
    "font-size": (Look.ILLEGIBLE, _may_be_tiny),
    "color": (Look.ILLEGIBLE, CLEAR.fullmatch),
    "opacity": (Look.FADED, lambda share: share and _FAINT.fullmatch(share)),
    "scale": (Look.FADED, "0".__eq__),
    "filter": (Look.FADED, re.compile(r"(?<![=:])opacity\(0%?\)").search),
    "transform": (Look.FADED, lambda value: SHRUNK.search(value) or SHIFT.search(value)),
}
#: The properties with which a panel is closed.
FOLDING = frozenset(name for name, (look, _) in HIDING.items() if look in (Look.GONE, Look.FADED))
MAY_HIDE = {name: test for name, (_, test) in HIDING.items()}


def is_camouflaged(style: Style) -> bool:
    """Say whether the text has the colour of its own background."""
    colour, background = style.get("color", ""), style.get("background-color", "")
    if not colour or style.get("background-image", "") not in ("", "none", colour):
        return False
    is_same = _COLOUR_NAMES.get(colour, colour) == _COLOUR_NAMES.get(background, background)
    return is_same and colour not in _NO_COLOURS and bool(_OPAQUE.fullmatch(colour))
