"""Decoding, cleaning and measuring text."""

from __future__ import annotations

import contextlib
import functools
import re
import unicodedata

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
_NAME_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)])

#: For character classes: the scripts that put no spaces between words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u9fff\U00020000-\U000323af"
#: For character classes: Chinese, Japanese and Korean, with their punctuation.
WIDE = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uff60\U00020000-\U000323af"
#: One of those characters says about as much as this many letters.
WIDE_WORTH = 2.5


def decode(data: bytes, content_type: str = "text/plain") -> str:
    """Turn a page or a user's file into text. A byte order mark or `content_type` decides."""
    label = content_type.lower()
    # Other encodings are all but never valid UTF-8, and saved pages keep their old <meta charset>.
    if "charset" not in label and not data.isascii():
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    if label and "html" not in label and "xml" not in label and b"<" in data:
        # Outside markup, a <meta charset> is only mentioned.
        label = f"text/plain; charset={html_to_unicode(label, data.replace(b'<', b' '))[0]}"
    return html_to_unicode(label, data)[1]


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


def strip_unseen_marks(text: str) -> str:
    """`strip_invisible` for a name, a title or an address, which needs no marks of direction."""
    return text if text.isprintable() else strip_invisible(text).translate(_DIRECTION_MARKS)


def trim(text: str) -> str:
    """Strip the white space and unseen marks that cling to the ends of pasted text."""
    text = text.strip()
    marks = {mark for mark in text if not strip_unseen_marks(mark)} if not text.isascii() else ()
    return text.strip("".join(marks)).strip()


def split_name(name: str) -> list[str]:
    """Return the words of a name such as `apiKey` or `side-bar`, in lower case."""
    return [word.lower() for word in _NAME_WORD.findall(name)]


def is_wide(character: str) -> bool:
    return not character.isascii() and _wide().match(character) is not None


def weighted_length(text: str) -> int:
    """Return the length in letters' worth, so that one threshold suits every script."""
    wide = 0 if text.isascii() else sum(map(len, _wide().findall(text)))
    return len(text) + int((WIDE_WORTH - 1) * wide)


def sentence_ends(text: str) -> str:
    """Return ".!?" and the text's other marks that end a sentence, for a character class."""
    others = () if text.isascii() else filter(_is_other_sentence_end, set(text))
    return ".!?" + "".join(sorted(others))


def ends_sentence(text: str) -> bool:
    """Return whether the text's last character, white space aside, ends a sentence."""
    last = text.rstrip()[-1:]
    return last in tuple(sentence_ends(last))


@functools.lru_cache(maxsize=8192)
def _is_other_sentence_end(character: str) -> bool:
    if character.isascii() or unicodedata.category(character) != "Po":
        return False
    import regex  # only here, since most pages never need it

    return regex.match(r"\p{Sentence_Terminal}", character) is not None


@functools.cache
def _wide() -> re.Pattern[str]:
    return re.compile(f"[{WIDE}]+")  # too slow to compile at import
