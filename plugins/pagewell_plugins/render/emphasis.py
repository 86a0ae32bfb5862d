"""Write emphasis with asterisks wherever a parser will read them so, and with tags elsewhere.

The library gives up on asterisks for a whole page once any emphasis holds a non-ASCII character.
So converters mark each edge with a control character, and `resolve` chooses from the context.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from turbohtml import Element

_OPENERS = {"strong": "\x02", "em": "\x03", "del": "\x04"}
_CLOSER = "\x05"
_TAGS = {mark: tag for tag, mark in _OPENERS.items()}
_DELIMITERS = {"strong": "**", "em": "*", "del": "~~"}
_MARK = re.compile("([\x02-\x05])")


def _mark(element: Element, inner: str) -> str:
    words = inner.strip()
    if not words:
        return inner
    before, _, after = inner.partition(words)
    return f"{before}{_OPENERS[element.tag]}{words}{_CLOSER}{after}"


CONVERTERS: dict[str, Callable[[Element, str], str]] = dict.fromkeys(_OPENERS, _mark)


def resolve(markdown: str) -> str:
    # Text and marks alternate. The text between two adjacent marks is empty.
    pieces = _MARK.split(f"\n{markdown}\n")
    written = pieces.copy()
    opened: list[int] = []
    for end in range(1, len(pieces), 2):
        if pieces[end] != _CLOSER:
            opened.append(end)
            continue
        start = opened.pop()
        tag = _TAGS[pieces[start]]
        # Bold italics are one run of three asterisks, which stands or falls as a whole.
        fills = opened == [start - 2] and not pieces[start - 1] and not pieces[end + 1]
        if (
            fills
            and pieces[end + 2] == _CLOSER
            and _OPENERS["del"] not in pieces[start - 2 : start + 1]
        ):
            delimited = _takes_delimiters(pieces, start - 2, end + 2, nested=False)
        else:
            delimited = _takes_delimiters(pieces, start, end, nested=bool(opened))
        if delimited:
            written[start] = written[end] = _DELIMITERS[tag]
        else:
            written[start], written[end] = f"<{tag}>", f"</{tag}>"
    return "".join(written)[1:-1]


def _takes_delimiters(pieces: list[str], start: int, end: int, *, nested: bool) -> bool:
    """Say whether CommonMark's flanking rules surely allow asterisks here."""
    if not pieces[start - 1] and pieces[start - 2] == _CLOSER:
        return False
    # A neighbouring mark becomes a delimiter or a tag: punctuation, either way.
    before, after = pieces[start - 1][-1:] or "*", pieces[end + 1][:1] or "*"
    first, last = pieces[start + 1][:1] or "*", pieces[end - 1][-1:] or "*"
    if nested:
        opens = before.isspace() or (_is_punctuation(before) and not _is_punctuation(first))
        return opens and (after.isspace() or (_is_punctuation(after) and not _is_punctuation(last)))
    return _flanks(before, first) and _flanks(after, last)


def _flanks(outside: str, inside: str) -> bool:
    return not _is_punctuation(inside) or outside.isspace() or _is_punctuation(outside)


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"
