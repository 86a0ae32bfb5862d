"""Tidying and comparing the short strings that metadata is made of."""

from __future__ import annotations

import html
import re
from functools import cache, lru_cache

from pagewell.toolkit.text import strip_unseen_marks

#: No field is longer. It also bounds the work on hostile values.
MAX_FIELD_LENGTH = 2000

_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_WORD = re.compile(r"[^\W_]+")


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compile on first use: the long patterns would otherwise slow `import pagewell`."""
    return re.compile(source)


def tidy(text: str) -> str:
    """Return the text as one line, without invisible characters."""
    line = " ".join(text[: 4 * MAX_FIELD_LENGTH].split())[:MAX_FIELD_LENGTH]
    return line if line.isprintable() else " ".join(strip_unseen_marks(line).split())


def tidy_stated(text: str) -> str:
    """Tidy a value of a meta tag or of JSON-LD, which templates often escape once too often."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text[: 4 * MAX_FIELD_LENGTH])
    return tidy(text)


def lower(text: str) -> str:
    """Return the text in lower case, with every character at its old offset."""
    return text.replace("İ", "i").lower()


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


@lru_cache(maxsize=64)  # A page's few titles and names are compared many times.
def key(text: str) -> str:
    """Return what two spellings of a name share: letters and digits, in one case."""
    return "".join(words(text))
