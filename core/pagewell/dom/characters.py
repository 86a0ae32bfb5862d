"""Remove characters that command a terminal, or carry text that no reader sees."""

from __future__ import annotations

import re

from turbohtml import Element

from pagewell.dom.nodes import text_nodes

_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\U000e0000-\U000e007f"
#: Soft hyphens, zero-width spaces, overrides of the writing direction and non-characters.
_INVISIBLE = "\xad\u200b\u202d\u202e\u2060-\u2064\ufeff\ufffe\uffff"
_SELECTORS = "\U000e0100-\U000e01ef"
# The flags of England, Scotland and Wales are the one honest use of tag characters.
_FLAGS = "|".join(
    "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in region + "\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
)
_ANY_CONTROL = re.compile(f"[{_CONTROLS}]")
_CONTROL = re.compile(rf"({_FLAGS})|\x1b\[[0-9;?]{{0,32}}[A-Za-z]|[{_CONTROLS}]")
_PLAIN_ASCII = bytes([*b"\t\n", *range(0x20, 0x7F)])
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85]")
_ANY_UNSEEN = re.compile(f"[{_CONTROLS}{_INVISIBLE}{_SELECTORS}]")
# One variation selector picks a glyph. A run of them encodes bytes.
_UNSEEN = re.compile(f"[{_INVISIBLE}]|[\ufe00-\ufe0f{_SELECTORS}]{{2,}}")


def strip_controls(text: str) -> str:
    """Remove terminal controls and invisible tag characters. Line ends become newlines."""
    if not _ANY_CONTROL.search(text):
        return text
    return _CONTROL.sub(r"\1", _LINE_END.sub("\n", text))


def visible(text: str) -> str:
    return _UNSEEN.sub("", strip_controls(text)) if _ANY_UNSEEN.search(text) else text


def drop_invisible_characters(root: Element) -> None:
    # Searching is slow, so the plain ASCII, which is most of a page, is sieved out first.
    unusual = root.text.encode(errors="surrogatepass").translate(None, _PLAIN_ASCII)
    if _ANY_UNSEEN.search(unusual.decode(errors="surrogatepass")):
        for node in text_nodes(root):
            text = node.data
            if not (text.isprintable() and text.isascii()) and _ANY_UNSEEN.search(text):
                node.data = visible(text)
