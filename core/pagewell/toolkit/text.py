"""Decoding, cleaning and measuring text."""

from __future__ import annotations

import re

from w3lib.encoding import html_to_unicode

_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\U000e0000-\U000e007f"
# The flags of England, Scotland and Wales are the one honest use of tag characters.
_FLAGS = "|".join(
    "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in region + "\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
)
_ANY_CONTROL = re.compile(f"[{_CONTROLS}]")
_CONTROL = re.compile(rf"({_FLAGS})|\x1b\[[0-9;?]{{0,32}}[A-Za-z]|[{_CONTROLS}]")
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85]")

#: Soft hyphens, zero-width spaces, overrides of the writing direction and non-characters.
_INVISIBLE = "\xad\u200b\u202d\u202e\u2060-\u2064\ufeff\ufffe\uffff"
_SELECTORS = "\U000e0100-\U000e01ef"
_ANY_UNSEEN = re.compile(f"[{_CONTROLS}{_INVISIBLE}{_SELECTORS}]")
# One variation selector picks a glyph. A run of them encodes bytes.
_UNSEEN = re.compile(f"[{_INVISIBLE}]|[\ufe00-\ufe0f{_SELECTORS}]{{2,}}")


def decode(data: bytes, content_type: str = "text/plain") -> str:
    """Turn a page or a user's file into text."""
    return html_to_unicode(content_type, data)[1]


def strip_controls(text: str) -> str:
    """Remove terminal controls and invisible tag characters. Line ends become newlines."""
    if not _ANY_CONTROL.search(text):
        return text
    return _CONTROL.sub(r"\1", _LINE_END.sub("\n", text))


def strip_invisible(text: str) -> str:
    """`strip_controls`, and remove the characters that take no room on a page."""
    return _UNSEEN.sub("", strip_controls(text)) if has_invisible(text) else text


def has_invisible(text: str) -> bool:
    return _ANY_UNSEEN.search(text) is not None
