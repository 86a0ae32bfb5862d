"""Remove the characters of a page that no reader sees."""

from __future__ import annotations

import re

from turbohtml import Element

from pagewell.controls import CONTROLS, strip_controls
from pagewell.dom.nodes import text_nodes

#: Soft hyphens, zero-width spaces, overrides of the writing direction and non-characters.
_INVISIBLE = "\xad\u200b\u202d\u202e\u2060-\u2064\ufeff\ufffe\uffff"
_SELECTORS = "\U000e0100-\U000e01ef"
_PLAIN_ASCII = bytes([*b"\t\n", *range(0x20, 0x7F)])
_ANY_UNSEEN = re.compile(f"[{CONTROLS}{_INVISIBLE}{_SELECTORS}]")
# One variation selector picks a glyph. A run of them encodes bytes.
_UNSEEN = re.compile(f"[{_INVISIBLE}]|[\ufe00-\ufe0f{_SELECTORS}]{{2,}}")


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
