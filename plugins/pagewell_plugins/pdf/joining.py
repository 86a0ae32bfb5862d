"""Joins a paragraph's lines, mending the words that were broken between them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import attrs

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_UNSPACED = re.compile("[\u2e80-\u9fff\uff00-\uffef]")


@attrs.frozen
class Joiner:
    #: The words that the document writes unbroken, which tell "co-op" from "co-lour".
    _words: frozenset[str]

    @classmethod
    def for_document(cls, lines: Iterable[str]) -> Joiner:
        words: set[str] = set()
        for before, line in pairwise(["", *lines]):
            found = _WORD.findall(line.lower())
            words.update(found[before.endswith("-") : len(found) - line.endswith("-")])
        return cls(frozenset(words))

    def join(self, lines: Sequence[str]) -> str:
        lines = [line.strip() for line in lines]
        return "".join([*(self._ending(a, b) for a, b in pairwise(lines)), lines[-1]])

    def _ending(self, line: str, following: str) -> str:
        """The line as it should run into the next."""
        if line.endswith("\xad"):
            return line[:-1]
        if line.endswith("-") and line[-2:-1].isalnum():
            return line if self._keeps_hyphen(line, following) else line[:-1]
        is_unspaced = _UNSPACED.match(line[-1:]) and _UNSPACED.match(following)
        return line if is_unspaced else f"{line} "

    def _keeps_hyphen(self, line: str, following: str) -> bool:
        last_word = line[:-1].rpartition(" ")[2]
        head, tail = _WORD.findall(last_word.lower()), _WORD.match(following.lower())
        if not head or not tail or not line[-2].isalpha() or "/" in last_word:
            return True
        if head[-1] + tail[0] in self._words:
            return False
        if following[0].isupper() or "-" in head[-1] or f"{head[-1]}-{tail[0]}" in self._words:
            return True
        return len(head[-1]) > 3 and {head[-1], tail[0]} <= self._words
