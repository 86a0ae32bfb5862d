"""Finds which of a page's blocks are in the result, by lining the two texts up.

Going by text works for every extractor, including one that edits or rebuilds the tree.
"""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from pagewell.cli.explain.parts import Part
from pagewell.toolkit.text import UNSPACED

# In scripts without spaces, each character counts as a word.
_WORD = re.compile(rf"[{UNSPACED}]|\d+|[^\W\d{UNSPACED}]+")
_RUN = 3


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def mark_kept(blocks: list[Part], result_text: str, headline: str | None) -> None:
    words = [words_of(block.text) for block in blocks]
    page = [word for block_words in words for word in block_words]
    result = words_of(result_text)
    places = _places_in_result(page, result)

    start = 0
    matched = []
    for block, block_words in zip(blocks, words, strict=True):
        matched.append(found := [p for p in places[start : start + len(block_words)] if p >= 0])
        block.kept = len(found) * 2 > len(block_words)
        start += len(block_words)

    taken = {p for block, found in zip(blocks, matched, strict=True) if block.kept for p in found}
    spare = [word if place not in taken else "|" for place, word in enumerate(result)]
    lines = {tuple(words_of(line)) for line in re.split("[\n\t]", result_text)}
    _mark_strays(blocks, words, f" {' '.join(spare)} ", lines, headline)


def _places_in_result(page: list[str], result: list[str]) -> list[int]:
    """Return each word's place in the result, or -1, by comparing runs of words."""

    def runs(words: list[str]) -> list[tuple[str, ...]]:
        return [tuple(words[i : i + _RUN]) for i in range(len(words) - _RUN + 1)]

    places = [-1] * len(page)
    for first, place, size in SequenceMatcher(None, runs(page), runs(result)).get_matching_blocks():
        if size:
            places[first : first + size + _RUN - 1] = range(place, place + size + _RUN - 1)
    return places


def _mark_strays(
    blocks: list[Part],
    words: list[list[str]],
    spare: str,
    lines: set[tuple[str, ...]],
    headline: str | None,
) -> None:
    """Give the result's unclaimed words to blocks that were moved, or too short to line up."""

    def distance(index: int) -> int:
        if blocks[index].text == headline and blocks[index].element.tag == "h1":
            return 0
        return 1 if any(block.kept for block in blocks[max(0, index - 2) : index + 3]) else 2

    spare = re.sub(r"\|(?: \|)+", "|", spare)
    for index in sorted(range(len(blocks)), key=distance):
        block = blocks[index]
        if not words[index]:  # punctuation alone goes with its neighbours
            block.kept = all(
                near.kept or near is block for near in blocks[max(0, index - 1) : index + 2]
            )
        elif len(words[index]) < _RUN and distance(index) > 1 and tuple(words[index]) not in lines:
            continue  # a word or two, far from anything kept, matches by chance
        elif not block.kept and (phrase := f" {' '.join(words[index])} ") in spare:
            block.kept = True
            spare = spare.replace(phrase, " | ", 1)
