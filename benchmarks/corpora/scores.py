"""Scores extracted text against a label, by each corpus's own convention."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import turbohtml

from benchmarks.corpora.sample import Sample

_WORD = re.compile(r"\w+")
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_CJK_WORD = re.compile(rf"[{_CJK}]|[^\W{_CJK}]+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_LIST_NUMBER = re.compile(r"^\s*\d+\. ")
#: These corpora are scored over runs of four words, and the others over single words.
_SHINGLED = ("readability", "fundus")
#: A block of documentation with fewer letters and digits is not looked for.
_MIN_BLOCK = 8
_PIECE = 24
#: A post is kept if the text has this share of its pairs of words.
_MIN_POST_SHARE = 0.8


class Score(NamedTuple):
    """One page's true positives, false positives and false negatives, in its corpus's unit."""

    hits: int
    extras: int
    misses: int

    @property
    def precision(self) -> float:
        return self.hits / (self.hits + self.extras) if self.hits else float(not any(self))

    @property
    def recall(self) -> float:
        return self.hits / (self.hits + self.misses) if self.hits else float(not any(self))

    @property
    def f1(self) -> float:
        return _harmonic_mean(self.precision, self.recall)


def score(sample: Sample, text: str) -> Score:
    """Compare a page's extracted plain text with its label."""
    if sample.corpus == "documentation":
        return _score_documentation(sample, text)
    if sample.text is None:
        flat = _collapse(text)
        hits = sum(_collapse(snippet) in flat for snippet in sample.wanted)
        extras = sum(_collapse(snippet) in flat for snippet in sample.unwanted)
        return Score(hits, extras, len(sample.wanted) - hits)
    if sample.corpus in ("wcxb", "readability", "fundus"):
        text = _without_headline(sample, text)
    split = words if sample.corpus in ("wcxb", "readability") else cjk_words
    size = 4 if sample.corpus in _SHINGLED else 1
    found, label = (Counter(shingles(split(each), size)) for each in (text, sample.text))
    hits = (found & label).total()
    return Score(hits, found.total() - hits, label.total() - hits)


def summarise(corpus: str, scores: Sequence[Score]) -> tuple[float, float, float]:
    """Return precision, recall and F1 over many pages."""
    if corpus == "trafilatura":
        total = Score(*map(sum, zip(*scores, strict=True)))
        return total.precision, total.recall, total.f1
    precision, recall = fmean(s.precision for s in scores), fmean(s.recall for s in scores)
    if corpus in _SHINGLED:
        return precision, recall, _harmonic_mean(precision, recall)
    return precision, recall, fmean(s.f1 for s in scores)


def lost_parts(sample: Sample, text: str) -> list[str]:
    """Return the posts or blocks that the text lacks. A page that lacks none is whole."""
    if sample.corpus == "documentation":
        parts = [part for part in sample.parts if len(letters(part)) >= _MIN_BLOCK]
        found = _occur([letters(part) for part in parts], letters(text))
        return [part for part, is_found in zip(parts, found, strict=True) if not is_found]
    tokens = cjk_words(text)
    held = {*shingles(tokens, 1), *shingles(tokens, 2)}
    return [
        post
        for post in sample.parts
        if (pairs := shingles(cjk_words(post), 2))
        and fmean(pair in held for pair in pairs) < _MIN_POST_SHARE
    ]


def has_price(sample: Sample, text: str) -> bool:
    """Whether the text has the product's price, however its digits are grouped."""

    def digits(number: str) -> str:
        return re.sub(r"\D", "", number).strip("0")

    written = re.findall(r"\d+(?:[.,]\d+)*", text) + re.findall(r"\d+(?:[.,\s]\d+)+", text)
    return not {digits(price) for price in sample.prices}.isdisjoint(map(digits, written))


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def cjk_words(text: str) -> list[str]:
    """Each Chinese, Japanese or Korean character counts as a word."""
    return _CJK_WORD.findall(text.lower())


def letters(text: str) -> str:
    """The letters and digits alone, in lower case."""
    return _NOT_LETTERS.sub("", text.lower())


def shingles(tokens: Sequence[str], size: int) -> list[tuple[str, ...]]:
    """Return every run of `size` tokens; a shorter text is one shingle."""
    if len(tokens) < size:
        return [tuple(tokens)] if tokens else []
    return list(zip(*(tokens[start:] for start in range(size)), strict=False))


def _score_documentation(sample: Sample, text: str) -> Score:
    """Count letters: of the text that lie in the content or the title, and of lost blocks."""
    lines = [letters(_LIST_NUMBER.sub("", line)) for line in text.splitlines()]
    pieces = [line[at : at + _PIECE] for line in lines for at in range(0, len(line), _PIECE)]
    found = _occur(pieces, letters(f"{sample.text} {sample.optional}"))
    hits = sum(len(piece) for piece, is_found in zip(pieces, found, strict=True) if is_found)
    misses = sum(len(letters(part)) for part in lost_parts(sample, text))
    return Score(hits, sum(map(len, pieces)) - hits, misses)


def _occur(pieces: Sequence[str], text: str) -> list[bool]:
    """Pieces mostly come in the text's order, so each search starts at the last match."""
    found, start = [], 0
    for piece in pieces:
        if (at := text.find(piece, start)) < 0:
            at = text.find(piece)
        found.append(at >= 0)
        start = at if at >= 0 else start
    return found


def _without_headline(sample: Sample, text: str) -> str:
    opening, _, rest = text.strip().partition("\n")
    page = turbohtml.parse(sample.read().decode(errors="replace"))
    headlines = [words(heading.text) for heading in page.select("h1")]
    return rest if words(opening) in headlines else text


def _collapse(text: str) -> str:
    return " ".join(text.split())


def _harmonic_mean(a: float, b: float) -> float:
    return 2 * a * b / (a + b) if a + b else 0.0
