"""Tells text that a font's broken character map has turned into nonsense."""

import re
import unicodedata
from collections import Counter

from pagewell_plugins.pdf.lines import Sheet

#: A page is garbled if this share of its characters is, and a file if this share of its text is.
SHARE_OF_PAGE, SHARE_OF_FILE = 0.25, 0.1
FEWEST_CHARACTERS = 20
#: These are about 70% of the letters in any language of the Latin script, and 42% by chance.
COMMON_LETTERS, LEAST_COMMON_SHARE = "aeiouylnrst", 0.53
FEWEST_LETTERS = 80

_NO_CHARACTER = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]")
_LATIN_WORD = re.compile(r"(?<![\w+/=])[A-Za-zÀ-ɏ\[-^`]{4,24}(?![\w+/=])")
_ACCENTED = re.compile("[¡-ÿ]")
_SIGN = re.compile(r"[!-'*+/;-@]")


def count_garbled(sheets: list[Sheet]) -> int:
    """Return how many pages are garbled, or 0 if they hold little of the file's text."""
    sizes = [sum(len(line.text) for line in sheet.lines) for sheet in sheets]
    garbled = [size for sheet, size in zip(sheets, sizes, strict=True) if _is_garbled(sheet)]
    return len(garbled) if sum(garbled) >= SHARE_OF_FILE * sum(sizes) else 0


def _is_garbled(sheet: Sheet) -> bool:
    words = [text for line in sheet.lines for text, _, _ in line.spans]
    least = max(FEWEST_CHARACTERS, SHARE_OF_PAGE * sum(map(len, words)))
    # A glyph with no meaning is given its number as a character, which old Latin fonts get away with.
    unmapped = [word for word in sheet.unmapped if len(word) > 2 and max(word) > "\xff"]
    nonsense = [
        word for word in words if not (word.isascii() and word.isalnum()) and _is_nonsense(word)
    ]
    if max(sum(map(len, unmapped)), sum(map(len, nonsense))) >= least:
        return True
    prose = " ".join(line.text for line in sheet.lines if not line.monospaced)
    return _is_cipher(set(_LATIN_WORD.findall(prose)), least / 2)


def _is_nonsense(word: str) -> bool:
    """A bullet or a sign of a formula stands alone, and a rule or a leader repeats itself."""
    if len(distinct := "".join(set(word))) < 3:
        return False
    is_misread = len(_ACCENTED.findall(word)) > 0.8 * len(word) > 3
    is_signs = len(_SIGN.findall(distinct)) > max(2, 0.4 * len(distinct))
    return is_misread or is_signs or len(_NO_CHARACTER.findall(word)) > 0.3 * len(word)


def _is_cipher(words: set[str], least: float) -> bool:
    """Whether the letters have other frequencies than a language's, as if each stood for another."""
    plain = unicodedata.normalize("NFKD", "".join(words).lower()).encode("ascii", "ignore").decode()
    letters = Counter(plain)
    # A gene's sequence has few letters.
    if len(plain) < max(FEWEST_LETTERS, least) or len(letters) < 15:
        return False
    return sum(letters[letter] for letter in COMMON_LETTERS) < LEAST_COMMON_SHARE * len(plain)
