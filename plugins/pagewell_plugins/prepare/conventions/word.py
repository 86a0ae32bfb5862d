"""Reads the bullet or number that Word writes out at the start of a list's paragraph."""

from __future__ import annotations

import re
from typing import NamedTuple

from turbohtml import Element, Text

from pagewell.toolkit.nodes import attribute, first_text, matches

_LEVEL = re.compile(r"mso-list:\s*l\d+ level(\d)")
_MARGIN = re.compile(r"margin(?:-left:|:(?:\s*[^\s;]++){3})\s*(\d{0,4}\.?\d{1,4})(in|cm|pt|px)")
#: Word indents each level by half an inch.
_LEVELS_IN = {"in": 2, "cm": 2 / 2.54, "pt": 1 / 36, "px": 1 / 48}
_MARKER = "span[style*='mso-list'][style*=ignore i]"
_FONT = re.compile(r"(?:^|font-family:)[\s\"']*+(symbol|wingdings|webdings|zapf|courier new)", re.I)
_LABEL = re.compile(r"\(?\w{1,4}[.)][\d.]*")
_COUNTER = re.compile(r"([0-9]{1,8})[.)]")
#: Word fills the space between a marker and its text with spaces that do not collapse.
_PADDED = re.compile(r"\s*+(\S{1,9}) ?\xa0\s")
#: A symbol font's characters are written as Latin-1, or as private ones from here on.
_PRIVATE = 0xF000


class Marker(NamedTuple):
    level: int
    #: Empty for a bullet, and for a label such as "2.1" or "(b)", which stays in the text.
    number: str


def take_marker(paragraph: Element) -> Marker | None:
    """Remove and return the marker, if the paragraph is an item of a list."""
    style = attribute(paragraph, "style")[:1000]
    level = _LEVEL.search(style)
    is_listed = level is not None or "MsoList" in attribute(paragraph, "class")
    opening = next(filter(None, map(str.strip, paragraph.stripped_strings)), "")
    if not is_listed and (not opening or opening[1:2].strip()):
        return None
    first = first_text(paragraph)
    if first is None or paragraph.closest("li, pre"):
        return None
    own = paragraph.select_one(_MARKER)
    label = own.text.strip() if own else opening.split()[0]
    is_apart = bool(own or _PADDED.match(paragraph.text))
    is_bullet = _is_bullet(label, _font_of(first), is_listed=is_listed, is_apart=is_apart)
    is_label = is_listed and is_apart and (own or _LABEL.fullmatch(label))
    if not (is_bullet or is_label) or paragraph.text.strip() == label:
        return None
    counter = _COUNTER.fullmatch(label)
    if is_bullet or counter:
        # Wingdings draws these as crosses, which say more than a bullet does.
        sign = "✗ " if label in ("û", "ý", "\uf0fb", "\uf0fd") else ""
        if own:
            own.replace_with(Text(sign))
        else:
            first.data = first.data.replace(label, sign, 1)
    return Marker(int(level[1]) if level else _level_of(style), counter[1] if counter else "")


def _is_bullet(label: str, font: str, *, is_listed: bool, is_apart: bool) -> bool:
    if len(label) != 1:
        return False
    is_private = 0 <= ord(label) - _PRIVATE < 256
    glyph = chr(ord(label) - _PRIVATE) if is_private else label
    if font == "symbol" or is_private:
        # Symbol has Greek letters and operators too, and a sentence may open with one.
        return is_listed or is_apart or glyph in "·§Øü"
    if font and font != "courier new":
        return is_listed or is_apart or glyph not in "JKL"  # These three are faces.
    if is_listed:
        # With its font unknown, a Latin letter is a bullet unless it could count.
        is_glyph = label < "\u0200" and not re.match("[A-Z0-9]", label)
        return is_apart and (is_glyph or not label.isalnum())
    return is_apart and (label == "·" or (label == "o" and bool(font)))


def _font_of(text: Text) -> str:
    for element in text.ancestors:
        if not matches(element, ":not(p, div)"):
            break
        if named := _FONT.search(element.attr("face") or attribute(element, "style")):
            return named[1].lower()
    return ""


def _level_of(style: str) -> int:
    margin = _MARGIN.search(style)
    return max(1, round(float(margin[1]) * _LEVELS_IN[margin[2]])) if margin else 1
