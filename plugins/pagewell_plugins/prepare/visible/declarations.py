"""Reads a run of CSS declarations, for the properties that bear on a page's text."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

Style = Mapping[str, str]

#: The size of the window, in pixels.
WIDTH, HEIGHT = 1440.0, 900.0
#: Stands for a value that cannot be worked out. It never helps to hide anything.
UNKNOWN = "?"
#: Values with which an element sets nothing of its own.
UNSET = ("", "none", "auto", "inherit", "unset")
#: The properties that hide text and that an element hands down to those inside it.
INHERITED = ("visibility", "text-indent", "font-size", "color")

_EDGES = ("top", "right", "bottom", "left")
#: Shorthands that give their parts a value each, in turn.
_PARTS = {"inset": _EDGES, "overflow": ("overflow-x", "overflow-y")}
_PARTS |= {"inset-inline": ("left", "right"), "inset-block": ("top", "bottom")}
_ALIASES = {"flex-flow": "flex-direction", "white-space-collapse": "white-space"}
_ALIASES |= {"flex-grow": "flex", "flex-basis": "flex", "animation-name": "animation"}
_ALIASES |= {"inset-inline-start": "left", "inset-inline-end": "right", "inset-block-start": "top"}
_ALIASES |= {f"-webkit-{name}": name for name in ("transform", "animation", "background-clip")}
_ALIASES |= {"-webkit-text-stroke-width": "-webkit-text-stroke", "border-left-width": "border-left"}
for _box in ("margin", "padding"):
    _top, _right, _bottom, _left = _PARTS[_box] = tuple(f"{_box}-{edge}" for edge in _EDGES)
    _PARTS |= {f"{_box}-inline": (_left, _right), f"{_box}-block": (_top, _bottom)}
    _ALIASES |= {f"{_box}-inline-start": _left, f"{_box}-inline-end": _right}
    _ALIASES |= {f"{_box}-block-start": _top, f"{_box}-block-end": _bottom}
for _limit in ("", "min-", "max-"):
    _ALIASES |= {f"{_limit}inline-size": f"{_limit}width", f"{_limit}block-size": f"{_limit}height"}
_LONGHANDS = frozenset(
    {"display", "visibility", "content-visibility", "opacity", "scale", "filter", "position"}
    | {"float", "text-indent", "clip", "clip-path", "text-shadow", "-webkit-text-fill-color"}
    | {"color", "background-color", "background-image", "translate", "overflow-clip-margin"}
    | {"font-size", "font-weight", "font-style", "font-family"}
).union(_ALIASES.values(), *_PARTS.values())
_PROPERTIES = _LONGHANDS.union(_ALIASES, _PARTS, ("font", "background", "all"))
#: A browser skips a declaration with a hack in it, such as `\9`, or with a stray colon.
_MALFORMED = re.compile(r"[\x00-\x09\ufffd]|^[^(\"']*:")
_DISPLAY = re.compile(
    r"none|contents|inherit|initial|unset|revert(?:-layer)?|.*var\(.*|(?:\s*+(?:-webkit-)?"
    r"(?:inline|block|flow|flex|grid|table|list-item|ruby|math|box)(?:-[a-z-]++)?)++"
)
_QUOTED = re.compile(
    r"""/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?"""
    r"""|\\[\\"'/;{}]|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?""",
    re.DOTALL,
)
_WORD = re.compile(r"(?:[^\s()]++|\((?:[^()]++|\([^()]*+\))*+\))++|[()]")
_ESCAPE = re.compile(r"\\(?:([\da-fA-F]{1,6})\s?|(.))")
_FONT = re.compile(r"((?:(?:[a-z-]++|\d00)\s++){0,4}?)((?!\d00\s)[\d.]++[a-z%]*+)(.*)", re.DOTALL)
_WEIGHT = re.compile(r"bold|\d00")
_LENGTH = re.compile(r"(?:calc\()?([+-]?(?:\d++\.?\d*+|\.\d++))([a-z%]*+)\)?")
_PIXELS = {"px": 1.0, "pt": 4 / 3, "in": 96.0, "cm": 37.8, "mm": 3.78, "pc": 16.0}
_PIXELS |= {"vw": WIDTH / 100, "vh": HEIGHT / 100, "vmax": WIDTH / 100, "vmin": HEIGHT / 100}
_EMS = {"em": 1.0, "ch": 0.5, "ex": 0.5}


class Block(NamedTuple):
    normal: Style
    important: Style


def without_noise(css: str) -> str:
    """Remove comments, and the strings whose braces or semicolons would pass for syntax."""
    return _QUOTED.sub(_unless_noise, css)


def _unless_noise(quoted: re.Match[str]) -> str:
    text = quoted[0]
    return "" if text[0] == "/" or ";" in text or "{" in text or "}" in text else text


def unescape(css: str) -> str:
    return _ESCAPE.sub(lambda m: m[2] or chr(min(int(m[1], 16), 0x10FFFF)), css)


def read_block(text: str) -> Block:
    normal: dict[str, str] = {}
    important: dict[str, str] = {}
    for declaration in text.lower().split(";"):
        name, _, value = declaration.partition(":")
        name = unescape(name.strip()) if "\\" in name else name.strip()
        if name not in _PROPERTIES and name[:2] != "--":
            continue
        value, bang, priority = value.partition("!")
        if not (value := value.strip()) or (bang and priority.strip() != "important"):
            continue
        if "\\" in value or ":" in value:
            value = unescape(" ".join(value.split()))
            if _MALFORMED.search(value):
                continue
        found = important if bang else normal
        if name in _LONGHANDS:
            if name != "display" or _DISPLAY.fullmatch(value):
                found[name] = value
        else:
            found.update(_longhands(name, value))
    return Block(normal, important)


def _longhands(name: str, value: str) -> Style:
    if parts := _PARTS.get(name):
        if " " not in value:
            return dict.fromkeys(parts, value)
        given = _WORD.findall(value) if "(" in value else value.split()
        if len(given) > len(parts):
            return dict.fromkeys(parts, UNKNOWN)
        return dict(zip(parts, [*given, given[1]] if len(given) == 3 else given * 4, strict=False))
    if name == "background":
        return {"background-color": value, "background-image": value if "(" in value else "none"}
    if name == "all":
        own = dict.fromkeys(INHERITED, "unset" if value == "unset" else UNKNOWN)
        return dict.fromkeys(_LONGHANDS, "unset") | own | {"display": value}
    return _font(value) if name == "font" else {_ALIASES.get(name, name): value}


def _font(value: str) -> Style:
    if not (parts := _FONT.match(value)) or not parts[3]:
        return {"font-size": UNKNOWN}
    weight = _WEIGHT.search(parts[1])
    return {
        "font-style": "italic" if "italic" in parts[1] else "normal",
        "font-weight": weight[0] if weight else "normal",
        "font-size": parts[2],
        "font-family": parts[3],
    }


def pixels(value: str, em: float = 16, rem: float = 16, whole: float = math.nan) -> float:
    """Measure a length. What is no plain length is NaN, for which every comparison is false.

    `whole` is what 100% stands for.
    """
    if not (length := _LENGTH.fullmatch(value)):
        return math.nan
    number, unit = float(length[1]), length[2]
    if not number or unit in _PIXELS:
        return number and number * _PIXELS[unit]
    return number * (
        rem if unit == "rem" else whole / 100 if unit == "%" else em * _EMS.get(unit, math.nan)
    )
