"""Removes characters that command a terminal, or smuggle text past a reader."""

from __future__ import annotations

import re

CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\U000e0000-\U000e007f"
# The flags of England, Scotland and Wales are the one honest use of tag characters.
_FLAGS = "|".join(
    "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in region + "\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
)
_ANY_CONTROL = re.compile(f"[{CONTROLS}]")
_CONTROL = re.compile(rf"({_FLAGS})|\x1b\[[0-9;?]{{0,32}}[A-Za-z]|[{CONTROLS}]")
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85]")


def strip_controls(text: str) -> str:
    """Remove terminal controls and invisible tag characters. Line ends become newlines."""
    if not _ANY_CONTROL.search(text):
        return text
    return _CONTROL.sub(r"\1", _LINE_END.sub("\n", text))
