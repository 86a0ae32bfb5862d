"""Turns a corpus's label for a page into a target for each of its blocks."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
from turbohtml import Element

from benchmarks.corpora import Sample
from pagewell_plugins.extract.learned.arrays import Floats
from pagewell_plugins.extract.learned.measuring import MeasuredPage
from pagewell_plugins.extract.learned.units import tag_table

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_SEED_WORDS = 3
_MAX_CANDIDATES = 30
#: A short block is looked for this many blocks beyond the passages on either side of it.
_REACH = 12
#: The targets of blocks that are labelled by inference, not by a snippet of their own.
INFERRED, INFERRED_FURNITURE = 0.99, 0.001


def words(text: str) -> list[str]:
    """Chinese and Japanese characters are a word each, so that markup cannot change the count."""
    return _WORD.findall(text.lower())


def from_text(texts: Sequence[str], label: str) -> Floats:
    """Return the share of each block's words that the label has.

    Each word of the label is spent once, so a menu does not get credit for repeating a heading.
    """
    block_words = [words(text) for text in texts]
    page = list(chain.from_iterable(block_words))
    owner = np.repeat(np.arange(len(texts)), [len(found) for found in block_words])
    wanted = words(label)
    source = _align(wanted, page)
    used = np.zeros(len(page))
    used[[position for position in source if position >= 0]] = 1
    counts = np.bincount(owner, minlength=len(texts))
    shares = np.bincount(owner, used, len(texts)) / np.maximum(counts, 1)

    # What is left of the label is in blocks too short to seed a match, or slightly reworded.
    start = 0
    for stop in [*(i for i, position in enumerate(source) if position >= 0), len(wanted)]:
        if stop > start:
            sides = [owner[source[i]] for i in (start - 1, stop) if 0 <= i < len(wanted)]
            _fill_gap(Counter(wanted[start:stop]), sides, block_words, shares)
        start = stop + 1
    return shares


def _align(wanted: list[str], page: list[str]) -> list[int]:
    """Return the position in the page of each wanted word, or -1. Long passages go first."""
    seeds = defaultdict(list)
    for position in range(len(page) - _SEED_WORDS + 1):
        seeds[tuple(page[position : position + _SEED_WORDS])].append(position)
    source, used = [-1] * len(wanted), [False] * len(page)

    def run_length(at: int, position: int) -> int:
        length, limit = 0, min(len(wanted) - at, len(page) - position)
        while (
            length < limit
            and wanted[at + length] == page[position + length]
            and source[at + length] < 0
            and not used[position + length]
        ):
            length += 1
        return length

    for shortest in (12, _SEED_WORDS):
        at = previous = 0
        while at < len(wanted):
            if source[at] >= 0:
                previous, at = source[at], at + 1
                continue
            found = seeds.get(tuple(wanted[at : at + _SEED_WORDS]), [])
            nearby = sorted(found, key=lambda p: abs(p - previous))[:_MAX_CANDIDATES]
            runs = [(run_length(at, position), position) for position in nearby]
            length, position = max(runs, key=lambda run: run[0], default=(0, 0))
            if length < shortest:
                at += 1
                continue
            source[at : at + length] = range(position, position + length)
            used[position : position + length] = [True] * length
    return source


def _fill_gap(
    left: Counter[str], sides: list[int], block_words: list[list[str]], shares: Floats
) -> None:
    steps = (step for distance in range(_REACH) for step in (distance, -distance))
    nearby = dict.fromkeys(side + step for step in steps for side in sides)
    between = range(min(sides), max(sides)) if sides else range(len(shares))
    for block in dict.fromkeys([*between[: 10 * _REACH], *nearby]):
        if not 0 <= block < len(shares) or shares[block] == 1 or not block_words[block]:
            continue
        found = Counter(block_words[block]) & left
        share = shares[block] + found.total() / len(block_words[block])
        if found and share > 0.7:
            shares[block] = min(share, 1)
            left -= found


def from_markup(page: MeasuredPage, root: Element, selector: str) -> Floats:
    """Return 1 for the blocks in the selected elements, but for their controls."""
    tree, chosen = page.tree, set(root.select(selector))
    selected = [tree.nodes.all[node] in chosen for node in tree.elements]
    inside = page.blocks_of(tree.element_unit[selected])
    return (inside & ~tree.blocks_inside(tag_table("button select"))).astype(float)


def from_snippets(texts: Sequence[str], sample: Sample) -> Floats:
    """Return 1 for blocks with a wanted snippet, 0 for an unwanted one, and NaN for the rest."""
    packed = ["".join(text.split()) for text in texts]
    page, ends = "".join(packed), np.cumsum([len(text) for text in packed])
    targets = np.full(len(texts), np.nan)

    def holders(snippet: str) -> list[slice]:
        needle, found = "".join(snippet.split()), []
        start = page.find(needle) if needle else -1
        while start >= 0:
            first, last = np.searchsorted(ends, [start, start + len(needle) - 1], "right")
            found.append(slice(first, last + 1))
            start = page.find(needle, start + len(needle))
        return found

    for snippet in sample.unwanted:
        for span in holders(snippet):
            targets[span] = 0
    for snippet in sample.wanted:
        # A snippet that a teaser repeats does not say which of the two is content.
        if len(found := holders(snippet)) == 1:
            targets[found[0]] = 1
    return targets
