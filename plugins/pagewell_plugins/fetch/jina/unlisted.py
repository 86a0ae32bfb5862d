"""Recognises a link that is private only because nobody can guess it."""

from __future__ import annotations

import re
from urllib.parse import unquote, urlsplit

_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
_HEXADECIMAL = re.compile(r"[\da-f]{16,}", re.IGNORECASE)
_UNBROKEN = re.compile(r"[A-Za-z\d]{15,}")
_DASHED = re.compile(r"[A-Za-z\d_-]{20,}")
#: A run of one kind: a word, capitals or digits.
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_WORD = re.compile(r"\d{4,}|(?=.{3})(?=.*[aeiouy])(?!.*[^aeiouy]{4})[a-z]+", re.IGNORECASE)
_LEAST_PIECES = 5
_MOST_IN_WORDS = 0.6


def looks_unlisted(url: str) -> bool:
    parts = urlsplit(url)
    text = unquote(f"{parts.path}#{parts.fragment}")
    digests = (len(_PIECE.findall(run)) >= _LEAST_PIECES for run in _HEXADECIMAL.findall(text))
    runs = [*_UNBROKEN.findall(text), *filter(_may_be_base64, _DASHED.findall(text))]
    return bool(_UUID.search(text)) or any(digests) or any(map(_is_random, runs))


def _may_be_base64(run: str) -> bool:
    """Say whether a text has too few dashes to be a slug, which has one for each word."""
    return not run.islower() and len(_PIECE.findall(run)) >= 3 * len(re.split("[_-]", run))


def _is_random(run: str) -> bool:
    """Whether it is in many pieces, and not mostly words and numbers."""
    pieces = _PIECE.findall(run)
    in_words = sum(len(piece) for piece in pieces if _WORD.fullmatch(piece))
    return len(pieces) >= _LEAST_PIECES and in_words < _MOST_IN_WORDS * len(run)
