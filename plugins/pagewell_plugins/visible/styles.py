"""Read a run of CSS declarations for the ways it can hide an element."""

from __future__ import annotations

import enum
import re


class Look(enum.Enum):
    SHOWN = enum.auto()
    #: Not displayed, or folded flat. Tabs and accordions hide their panels so.
    GONE = enum.auto()
    #: Transparent. Animations start so.
    FADED = enum.auto()
    #: Type too small to read. Layouts do this too, and set a size again further in.
    TINY = enum.auto()
    #: Moved off the screen, clipped away or the colour of its background.
    CONCEALED = enum.auto()


#: Finds the declarations worth reading, in lower case. Most styles have none.
SUSPECT = re.compile(
    r":\s*+(?:none|hidden|collapse|transparent|rect\(|inset\(|circle\(|-\d{3}|[0-2]px|0|\.\d)"
    r"|scale|translate|color|/\*"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_LENGTH = re.compile(r"(-?(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9}))([a-z%]{0,4})")
_PIXELS = {"em": 16.0, "rem": 16.0, "pt": 1.33, "vw": 10.0, "vh": 10.0, "%": 0.16}
_OFFSETS = frozenset({"left", "right", "top", "text-indent", "margin-left", "margin-top"})
_OFF_SCREEN = -990
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)|circle\(0")
_SHRUNK = re.compile(r"scale[xy]?\(0(?:, ?0)?\)")
_SHIFTED = re.compile(r"translate[xy]?\(-?\d{4,9}px")
_CLEAR = re.compile(r"transparent|rgba\([\d, ]{5,15}, ?0(?:\.0+)?\)|#[\da-f]{6}00")
_COLOUR_NAMES = {"white": "#ffffff", "#fff": "#ffffff", "black": "#000000", "#000": "#000000"}


def declarations(style: str) -> dict[str, str]:
    found: dict[str, str] = {}
    important: dict[str, str] = {}
    for declaration in _COMMENT.sub("", style.lower()).split(";"):
        name, _, value = declaration.partition(":")
        value, bang, _ = value.partition("!")
        (important if bang else found)[name.strip()] = value.strip()
    return found | important


def look_of(style: str) -> Look:
    if not SUSPECT.search(style.lower()):
        return Look.SHOWN
    rules = declarations(style)
    if rules.get("display") == "none" or rules.get("visibility") in ("hidden", "collapse"):
        return Look.GONE
    if rules.get("content-visibility") == "hidden" or _is_folded(rules):
        return Look.GONE
    if _is_out_of_sight(rules) or _is_camouflaged(rules):
        return Look.CONCEALED
    if _at_most(rules.get("font-size") or rules.get("font"), 2):
        return Look.TINY
    if _at_most(rules.get("opacity"), 0.05) or _SHRUNK.search(rules.get("transform", "")):
        return Look.FADED
    return Look.SHOWN


def _at_most(value: str | None, pixels: float) -> bool:
    length = _LENGTH.match(value) if value else None
    return length is not None and float(length[1]) * _PIXELS.get(length[2], 1) <= pixels


def _is_folded(rules: dict[str, str]) -> bool:
    overflow = rules.get("overflow") or rules.get("overflow-y") or rules.get("overflow-x")
    if overflow not in ("hidden", "clip"):
        return False
    # A box of no height with padding keeps a picture's or a video's proportions.
    if "%" in rules.get("padding-bottom", "") + rules.get("padding-top", ""):
        return False
    sizes = (rules.get(name, "") for name in ("height", "max-height", "width", "max-width"))
    return any(_at_most(size, 0 if "%" in size else 1) for size in sizes)


def _is_out_of_sight(rules: dict[str, str]) -> bool:
    if any(_at_most(rules[name], _OFF_SCREEN) for name in _OFFSETS.intersection(rules)):
        return True
    if _CLIPPED.match(rules.get("clip") or rules.get("clip-path", "")):
        return True
    return bool(_SHIFTED.search(rules.get("transform", "")))


def _is_camouflaged(rules: dict[str, str]) -> bool:
    if not (colour := rules.get("color")):
        return False
    if _CLEAR.fullmatch(colour):
        # Gradient lettering is transparent text over a clipped background.
        return not any("background" in name for name in rules)
    background = rules.get("background-color") or rules.get("background", "")
    if colour in ("inherit", "initial", "unset", "revert"):
        return False
    return _COLOUR_NAMES.get(colour, colour) == _COLOUR_NAMES.get(background, background)
