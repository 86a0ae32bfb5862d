"""Ranks passages against a query with BM25, in any script and with no dictionary."""

from __future__ import annotations

import functools
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pagewell.toolkit.text import UNSPACED
from pagewell.toolkit.threads import checkpoint

_K1, _B = 1.2, 0.75
_TITLE_WEIGHT, _ANCESTOR_WEIGHT = 3.0, 0.5
# A match this far below the best shares only common words with the query.
_SHARE_OF_BEST = 0.25

# Scripts with no spaces between words, and Korean, which joins particles to them.
_UNSPACED = UNSPACED + "\uac00-\ud7af"
_TERM = re.compile(f"([{_UNSPACED}]+)|[^ {_UNSPACED}]+")
_IDEOGRAPH = re.compile("[\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af]")
_LINK_TARGET = re.compile(r"\]\([^()\s]{1,2000}\)")
# Latin accents, and the vowel points of Hebrew and Arabic, which people seldom type.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652]")
_ENDINGS = ("ations", "ation", "ings", "ing", "ies", "ied", "ed", "es", "s", "e", "y")
_QUESTION_WORDS = {
    "a", "an", "and", "are", "can", "do", "does", "for", "how", "i", "in", "is", "it", "my", "of",
    "on", "or", "the", "to", "what", "when", "where", "which", "who", "why", "with",
}  # fmt: skip


class SearchIndex:
    def __init__(self, passages: Sequence[tuple[Sequence[str], str]]) -> None:
        """Each passage is the path of headings above it, and its text."""
        self._weights: dict[str, dict[int, float]] = defaultdict(dict)  # by term, then passage
        self._lengths = []
        for n, (headings, text) in enumerate(passages):
            checkpoint()
            counts = Counter(_terms(_LINK_TARGET.sub(" ", text)))
            self._lengths.append(counts.total())
            weighted: list[tuple[str, float]] = list(counts.items())
            for depth, title in enumerate(headings, 1):
                weight = _TITLE_WEIGHT if depth == len(headings) else _ANCESTOR_WEIGHT
                weighted += [(term, weight) for term in _terms(title)]
            for term, weight in weighted:
                self._weights[term][n] = self._weights[term].get(n, 0) + weight
        self._mean_length = max(1.0, sum(self._lengths) / max(1, len(passages)))

    def best(self, query: str, limit: int) -> list[int]:
        """Return the positions of the passages that match, best first."""
        keywords = " ".join(w for w in query.split() if w.lower().strip("?") not in _QUESTION_WORDS)
        scores: dict[int, float] = {}
        for term in dict.fromkeys(_terms(keywords or query)):
            holders = self._weights.get(term, {})
            rarity = math.log(1 + (len(self._lengths) - len(holders) + 0.5) / (len(holders) + 0.5))
            for n, weight in holders.items():
                damping = _K1 * (1 - _B + _B * self._lengths[n] / self._mean_length)
                scores[n] = scores.get(n, 0.0) + rarity * weight / (weight + damping)
        ranked = sorted(scores, key=lambda n: (-scores[n], n))[:limit]
        return [n for n in ranked if scores[n] >= scores[ranked[0]] * _SHARE_OF_BEST]


def _terms(text: str) -> Iterator[str]:
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    text = unicodedata.normalize("NFC", bare)
    separators = {ord(c): " " for c in set(text) if unicodedata.category(c)[0] not in "LMN"}
    for match in _TERM.finditer(text.translate(separators)):
        if run := match[1]:
            yield from (run[n : n + 2] for n in range(len(run) - 1))
            yield from _IDEOGRAPH.findall(run) if len(run) > 1 else run
        else:
            yield _stem(match[0])


@functools.lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    """Drop the commonest English endings. Crude, but the query is treated alike."""
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
            break
    # "running" and "run", "class" and "classes"
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word.isalpha() else word
