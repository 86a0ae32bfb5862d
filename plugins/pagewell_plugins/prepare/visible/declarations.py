"""Reads a run of CSS declarations, for the properties that bear on a page's text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

Style = Mapping[str, str]

_PROPERTIES = frozenset(
    {"display", "visibility", "content-visibility", "opacity", "transform", "scale", "filter"}
    | {"overflow", "overflow-x", "overflow-y", "height", "max-height", "width", "max-width"}
    | {"left", "right", "top", "text-indent", "clip", "clip-path", "animation", "animation-name"}
    | {"color", "background", "background-color", "background-image", "background-clip"}
    | {"margin-left", "margin-right", "margin-top", "padding-left", "padding-right"}
    | {"padding-top", "padding-bottom", "flex-direction", "white-space"}
    | {"font-size", "font-weight", "font-style", "font-family"}
    | {"flex", "min-width", "min-height"}
    | {"font", "margin", "padding", "flex-flow", "flex-grow", "white-space-collapse"}
)
_ALIASES = {"flex-flow": "flex-direction", "white-space-collapse": "white-space"}
_ALIASES |= {"flex-grow": "flex"}
_QUOTED = re.compile(
    r"""/\*.*?(?:\*/|\Z)|\\[\\"'/;{}]|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?""", re.DOTALL
)
_SIDES = {
    box: [f"{box}-{side}" for side in ("top", "right", "bottom", "left")]
    for box in ("margin", "padding")
}
_ESCAPE = re.compile(r"\\(?:([\da-fA-F]{1,6})\s?|(.))")
_FONT = re.compile(r"((?:(?:[a-z-]++|\d00)\s++){0,4}?)((?!\d00\s)[\d.]++[a-z%]*+)(.*)", re.DOTALL)
_WEIGHT = re.compile(r"bold|\d00")
_LENGTH = re.compile(r"(?:calc\()?(-?(?:\d++\.?\d*+|\.\d++))([a-z%]*+)\)?(?:$|/)")
_PIXELS = {"em": 16.0, "rem": 16.0, "pt": 1.33, "vw": 10.0, "vh": 10.0, "%": 0.16}
_PIXELS |= {"in": 96.0, "cm": 37.8, "mm": 3.78, "pc": 16.0, "ch": 8.0, "ex": 8.0}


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
    for declaration in (unescape(text) if "\\" in text else text).lower().split(";"):
        name, _, value = declaration.partition(":")
        name = name.strip()
        if name not in _PROPERTIES and name[:2] != "--":
            continue
        value, bang, _ = value.partition("!")
        if not (value := value.strip()):
            continue
        found = important if bang else normal
        if name == "font":
            found.update(_font(value))
        elif name in ("margin", "padding"):
            found.update(_sides(name, value))
        else:
            found[_ALIASES.get(name, name)] = value
    return Block(normal, important)


def _font(value: str) -> Style:
    if not (parts := _FONT.match(value)):
        return {}
    weight = _WEIGHT.search(parts[1])
    return {
        "font-style": "italic" if "italic" in parts[1] else "normal",
        "font-weight": weight[0] if weight else "normal",
        "font-size": parts[2],
        "font-family": parts[3],
    }


def _sides(name: str, value: str) -> Style:
    if "(" in value:
        return {}
    given = value.split()
    top, right, bottom, left = [*given, given[1]] if len(given) == 3 else (given * 4)[:4]
    return dict(zip(_SIDES[name], (top, right, bottom, left), strict=True))


def pixels(value: str | None) -> float:
    """A length, roughly. What is no plain length is NaN, for which every comparison is false."""
    length = _LENGTH.match(value) if value else None
    return float(length[1]) * _PIXELS.get(length[2], 1) if length else float("nan")
