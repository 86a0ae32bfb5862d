"""Judges a media query as a desktop screen would."""

from __future__ import annotations

import operator
import re

from pagewell_plugins.prepare.visible.declarations import pixels

_MEASURES = {"width": 1440.0, "height": 900.0, "color": 8.0, "resolution": 1.0, "pixel-ratio": 1.0}
_KEYWORDS = {
    "orientation": "landscape",
    "hover": "hover",
    "pointer": "fine",
    "scripting": "enabled",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "forced-colors": "none",
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_PREFIXES = re.compile(r"-webkit-|device-|any-|\bonly\s")
_OPERATOR = re.compile(r"([<>]=?|=)")


def suits_desktop(queries: str) -> bool:
    queries = " ".join(_PREFIXES.sub("", queries.lower()).replace("(", " (").split())
    return not queries or any(map(_holds, re.split(",| or ", queries)))


def _holds(query: str) -> bool:
    query = query.strip()
    terms = query.removeprefix("not ").split(" and ")
    return all(_is_true(term.strip("() ")) for term in terms) != query.startswith("not ")


def _is_true(term: str) -> bool:
    name, colon, value = (part.strip() for part in term.partition(":"))
    if name in _KEYWORDS:
        return value == _KEYWORDS[name] if colon else name in ("hover", "pointer", "scripting")
    if colon:
        sign = {"min-": ">=", "max-": "<="}.get(name[:4])
        term = f"{name[4:]}{sign}{value}" if sign else f"{name}={value}"
    parts = [part.strip() for part in _OPERATOR.split(term)]
    if len(parts) == 1:
        return name in ("all", "screen", *_MEASURES)
    sizes = [_MEASURES.get(part) or pixels(part) for part in parts[::2]]
    steps = zip(parts[1::2], sizes, sizes[1:], strict=False)
    return all(_COMPARISONS.get(sign, operator.eq)(left, right) for sign, left, right in steps)
