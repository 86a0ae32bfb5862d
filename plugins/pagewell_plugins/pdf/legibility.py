"""Tells text that a font's broken character map has turned into nonsense."""

import re
import unicodedata
from collections import Counter

from turbohtml import Element

from pagewell.toolkit.nodes import text_nodes
from pagewell_plugins.pdf.lines import Sheet

#: A page is garbled if this share of its characters is, and a file if this share of its text is.
SHARE_OF_PAGE, SHARE_OF_FILE = 0.25, 0.1
FEWEST_CHARACTERS = 20
#: These are about 70% of the letters in any language of the Latin script, and 42% by chance.
COMMON_LETTERS, LEAST_COMMON_SHARE = "aeiouylnrst", 0.53
FEWEST_LETTERS = 80

_NO_CHARACTER = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]")
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")
_LATIN_WORD = re.compile(r"(?<![\w+/=])[A-Za-zÀ-ɏ\[-^`]{4,24}(?![\w+/=])")
_ACCENTED = re.compile("[¡-ÿ]")
#: A subset font numbers its glyphs from 33, so its commonest letters come out as these.
_FIRST_SIGNS = "!\"#$%&'"


def count_garbled(sheets: list[Sheet]) -> int:
    """Return how many pages are garbled, or 0 if they hold little of the file's text."""
    sizes = [sum(len(line.text) for line in sheet.lines) for sheet in sheets]
    garbled = [size for sheet, size in zip(sheets, sizes, strict=True) if _is_garbled(sheet)]
    return len(garbled) if sum(garbled) >= SHARE_OF_FILE * sum(sizes) else 0


def mark_unreadable(article: Element) -> None:
    """Put the replacement character for each control code, which would be dropped unseen."""
    for text in text_nodes(article):
        text.data = _CONTROL.sub("\ufffd", text.data)


def _is_garbled(sheet: Sheet) -> bool:
    words = [text for line in sheet.lines for text in line.spans.texts]
    least = max(FEWEST_CHARACTERS, SHARE_OF_PAGE * sum(map(len, words)))
    # PDFium gives an unmapped glyph its number as a character. In old Latin fonts that is right.
    unmapped = [word for word in sheet.unmapped if len(word) > 2 and max(word) > "\xff"]
    nonsense = [
        word for word in words if not (word.isascii() and word.isprintable()) and _is_nonsense(word)
    ]
    if max(sum(map(len, unmapped)), sum(map(len, nonsense))) >= least:
        return True
    prose = " ".join(line.text for line in sheet.lines if not line.monospaced)
    return _is_numbered("".join(words)) or _is_cipher(set(_LATIN_WORD.findall(prose)), least / 2)


def _is_nonsense(word: str) -> bool:
    """A bullet or a sign of a formula stands alone, and a rule or a leader repeats itself."""
    if len(set(word)) < 3:
        return "\ufffd\ufffd" in word and word.count("\ufffd") < 20
    is_misread = len(_ACCENTED.findall(word)) > 0.8 * len(word) > 3
    return is_misread or len(_NO_CHARACTER.findall(word)) > 0.3 * len(word)


def _is_numbered(text: str) -> bool:
    counts = sorted(map(text.count, _FIRST_SIGNS), reverse=True)
    return counts[4] > 0.007 * len(text) and sum(counts) > max(0.15 * len(text), FEWEST_CHARACTERS)


def _is_cipher(words: set[str], least: float) -> bool:
    """Whether the letters are not as frequent as in a language, as if each stood for another."""
    plain = unicodedata.normalize("NFKD", "".join(words).lower()).encode("ascii", "ignore").decode()
    letters = Counter(plain)
    # A gene's sequence has few letters.
    if len(plain) < max(FEWEST_LETTERS, least) or len(letters) < 15:
        return False
    return sum(letters[letter] for letter in COMMON_LETTERS) < LEAST_COMMON_SHARE * len(plain)
