"""Puts Arabic and Hebrew in reading order, by where the glyphs stand.

PDFium reverses such text a character at a time, which turns each ligature round. Where a file
spells out its glyphs, PDFium reverses only some of the words.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import chain, groupby
from typing import NamedTuple

from pagewell_plugins.pdf.lines import Word

_LETTERS = (
    "\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u06fa-\u07b1\u08a0-\u08c9\ufb1d-\ufdfb\ufe70-\ufefc"
)
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_LEFT_TO_RIGHT = re.compile(rf"[^\W\d_{_LETTERS}]")
#: A number or a Latin word inside a word, which keeps its own direction.
_INSET = re.compile(rf"[^\W_{_LETTERS}](?:[-.,:/]?[^\W_{_LETTERS}])+")


class Glyph(NamedTuple):
    character: str
    origin: float
    left: float
    right: float


def spelled(glyphs: list[Glyph]) -> str:
    """Return a word that is written from right to left."""
    shapes: dict[tuple[float, ...], str] = {}
    marks = []
    # The letters of a ligature share one place.
    for place, group in groupby(glyphs, lambda glyph: glyph[1:]):
        text = _ligature("".join(glyph.character for glyph in group))
        if unicodedata.combining(text[0]):
            marks.append((place, text))
        else:
            shapes[place] = shapes.get(place, "") + text
    for place, mark in marks:
        middle = sum(place[1:]) / 2
        base = min(shapes, key=lambda shape: abs(sum(shape[1:]) / 2 - middle), default=place)
        shapes[base] = shapes.get(base, "") + mark
    word = "".join(shapes[place] for place in sorted(shapes, reverse=True))
    return _INSET.sub(lambda inset: inset[0][::-1], word)


def in_reading_order(words: Sequence[Word]) -> list[Word]:
    """Return the words of one line."""
    text = "".join(word.text for word in words)
    ordered = sorted(words, key=lambda word: word.left + word.right)
    if not (count := len(RIGHT_TO_LEFT.findall(text))):
        return ordered
    own, other = _LEFT_TO_RIGHT, RIGHT_TO_LEFT
    if 2 * count >= len(_LEFT_TO_RIGHT.findall(text)):
        own, other, ordered = other, own, ordered[::-1]
    # A stretch in the other direction goes from its first such word to its last.
    start = None
    for at, word in enumerate([*ordered, None]):
        if word and other.search(word.text) and not own.search(word.text):
            start, stop = at if start is None else start, at + 1
        elif start is not None and (word is None or own.search(word.text)):
            ordered[start:stop], start = ordered[start:stop][::-1], None
    return ordered


def _ligature(letters: str) -> str:
    """PDFium has the order right only where it took one of Unicode's own ligatures apart."""
    if len(letters) == 1 or (letters in _ligatures() and letters[::-1] not in _ligatures()):
        return letters
    return letters[::-1]


@cache
def _ligatures() -> set[str]:
    codes = chain(range(0xFB1D, 0xFDFE), range(0xFE70, 0xFEFD))
    return {unicodedata.normalize("NFKC", chr(code)) for code in codes}
