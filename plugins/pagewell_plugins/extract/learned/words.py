"""Splits text into words and hashes them, a whole page at a time, in any script."""

from __future__ import annotations

import unicodedata

import numpy as np

from pagewell_plugins.extract.learned.arrays import MIXER, Ints, Keys, where

#: Only this many letters of a word count, which stands in for stemming in every language.
STEM = 6


class Kind:
    """What a character is. Those up to `DIGIT` make words. Plain integers, for numpy's sake."""

    LOWER = 0
    UPPER = 1
    DIGIT = 2
    #: Of a script without spaces, where each pair of characters counts as a word.
    UNSPACED = 3
    SPACE = 4
    STOP = 5
    COMMA = 6
    COLON = 7
    QUOTE = 8
    CURRENCY = 9
    SEPARATOR = 10
    COPYRIGHT = 11
    AT = 12
    ELLIPSIS = 13
    BRACKET = 14
    QUESTION = 15
    SYMBOL = 16
    COUNT = 17


_MARKS = {
    Kind.SPACE: " \n\t\r\xa0\u3000",
    Kind.STOP: ".!。！।۔։።",
    Kind.COMMA: ",;，、；،؛",
    Kind.COLON: ":：",
    Kind.QUOTE: '"“”„«»「」『』',
    Kind.SEPARATOR: "|/·•›>→｜",
    Kind.COPYRIGHT: "©",
    Kind.AT: "@#",
    Kind.ELLIPSIS: "…",
    Kind.BRACKET: "()[]（）【】",
    Kind.QUESTION: "?？؟",
}
_UNSPACED = ((0x0E00, 0x0F00), (0x1000, 0x10A0), (0x1780, 0x1800), (0x3040, 0xA000))
_CATEGORIES = {
    **dict.fromkeys(("Ll", "Lo", "Lm", "Mn", "Mc"), Kind.LOWER),
    "Lu": Kind.UPPER,
    "Nd": Kind.DIGIT,
    "Sc": Kind.CURRENCY,
}


def _character_tables() -> tuple[Ints, Ints]:
    """Return the kind and the folded form of each UTF-16 code unit."""
    kinds = np.full(0x10000, Kind.SYMBOL, np.uint8)
    for start, stop in ((0, 0x3040), (0xFB00, 0x10000)):
        categories = map(unicodedata.category, map(chr, range(start, stop)))
        kinds[start:stop] = [_CATEGORIES.get(category, Kind.SYMBOL) for category in categories]
    kinds[0xAC00:0xD7A4] = Kind.LOWER  # Hangul
    for start, stop in _UNSPACED:
        kinds[start:stop] = Kind.UNSPACED
    for kind, marks in _MARKS.items():
        kinds[[ord(mark) for mark in marks]] = kind

    folded = np.arange(0x10000, dtype="<u2")
    capitals = where(kinds == Kind.UPPER)
    folded[capitals] = [ord(chr(code).lower()[0]) for code in capitals.tolist()]
    folded[kinds == Kind.DIGIT] = ord("0")
    return kinds, folded


_KINDS, _FOLDED = _character_tables()
_HEAD_MASKS = np.array([(1 << 16 * min(n, 4)) - 1 for n in range(STEM + 1)], np.uint64)
_TAIL_MASKS = np.array([(1 << 16 * max(n - 4, 0)) - 1 for n in range(STEM + 1)], np.uint64)


class Words:
    """The words of a text. In `names` (of classes), digits and camel case also end a word."""

    def __init__(self, text: str, *, names: bool = False) -> None:
        points = np.frombuffer(f" {text}        ".encode("utf-32-le", "replace"), "<u4")
        points = points.astype(np.intp)
        kinds = _KINDS.take(points, mode="clip")
        letters = kinds <= (Kind.UPPER if names else Kind.DIGIT)
        joined = letters[:-1] & letters[1:]
        if names:
            joined &= kinds[:-1] >= kinds[1:]
        unspaced = kinds == Kind.UNSPACED
        letters |= unspaced

        #: The kind of each character.
        self.kinds: Ints = kinds[1 : len(text) + 1]
        self.starts: Ints = where(letters[1:] > joined)
        self.lengths: Ints = where(letters[:-1] > joined) - self.starts

        stems = np.minimum(self.lengths, STEM) + unspaced[1:][self.starts]
        folded = _FOLDED.take(points[1:], mode="clip")
        # Overlapping views read four characters at once, from any position.
        fours = np.ndarray((len(folded) - 3,), "<u8", folded, strides=(2,))
        head = fours[self.starts] & _HEAD_MASKS[stems]
        tail = fours[self.starts + 4] & _TAIL_MASKS[stems]
        self.keys: Keys = mix(mix(head) + tail)


def mix(keys: Keys) -> Keys:
    mixed: Keys = keys * MIXER
    mixed ^= mixed >> np.uint64(29)
    return mixed


def pairs(keys: Keys) -> Keys:
    """Return a key for each word together with the one before it."""
    joined = keys.copy()
    joined[1:] += keys[:-1] * MIXER
    return joined
