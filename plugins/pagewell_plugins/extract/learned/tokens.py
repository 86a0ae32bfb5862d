"""The tokens of each unit: the names that its markup gives it, and the words at its edges."""

from __future__ import annotations

import itertools
from typing import NamedTuple, cast

import numpy as np
from turbohtml import Element

from pagewell.toolkit.words import COMMENT_WORDS, FURNITURE_WORDS
from pagewell_plugins.extract.learned.arrays import (
    Flags,
    Ints,
    Keys,
    distinct,
    expand,
    gaps,
    prefix_sums,
    slots,
)
from pagewell_plugins.extract.learned.blocks import Blocks
from pagewell_plugins.extract.learned.units import BLOCK_LEVEL, UnitTree
from pagewell_plugins.extract.learned.words import Words, mix

#: Tokens are hashed to this many bits.
TOKEN_BITS = 20

_MAX_NAME = 100
_OPENING_WORDS, _CLOSING_WORDS = 8, 2
_NAME_ATTRIBUTES = ("id", "role", "itemprop", "data-testid", "data-component", "rel")
_HAS_NAME = ", ".join(f"[{attribute}]" for attribute in _NAME_ATTRIBUTES)
# Added to a key, these make another token of the same word in another position.
_INNER, _OPENING, _TYPE = np.uint64(1), np.uint64(2), np.uint64(3)
_NO_WORD = np.zeros(1, np.uint64)


class Bag(NamedTuple):
    """Tokens, sorted by the unit that each belongs to."""

    units: Ints
    tokens: Ints

    def units_with(self, tokens: Flags) -> Ints:
        """Return the units that have one of the tokens that `tokens_of` gave. Some may repeat."""
        return self.units[tokens.take(self.tokens)]


def name_tokens(tree: UnitTree, types: str) -> tuple[Bag, Keys]:
    """Return each unit's tags, classes, ids and roles, and a key that look-alike units share."""
    nodes, elements = tree.nodes, tree.elements
    found = cast("list[Element]", list(map(nodes.all.__getitem__, elements.tolist())))
    classes = list(map(Element.attr, found, itertools.repeat("class")))
    named = set(found[0].select(_HAS_NAME))
    extra = list(itertools.compress(itertools.count(), map(named.__contains__, found)))
    others = [" ".join(filter(None, map(found[index].attr, _NAME_ATTRIBUTES))) for index in extra]

    # Pages repeat their classes, so each distinct string is split once.
    written = [*classes, *others]
    numbers = dict(zip(dict.fromkeys(written), itertools.count()))
    names = np.fromiter(map(numbers.__getitem__, written), np.intp, len(written))
    strings = [(name or "")[:_MAX_NAME] for name in numbers]
    words = Words(" ".join([*strings, types[: 2 * _MAX_NAME]]), names=True)
    lengths = np.fromiter(map(len, strings), np.intp, len(strings))
    bounds = words.starts.searchsorted(prefix_sums(lengths + 1))
    counts = gaps(bounds)[names]

    positions = np.arange(len(found))
    owners = np.repeat(np.concatenate([positions, np.array(extra, np.intp)]), counts)
    owners = np.concatenate([positions, owners])
    tag_keys = mix(tree.element_tag.astype(np.uint64))
    keys = np.concatenate([tag_keys, words.keys[expand(bounds[names], counts)]])

    held = nodes.offsets[nodes.piece_stop[elements]] - nodes.offsets[nodes.first_piece[elements]]
    units = tree.element_unit
    whole = tree.block_offsets[tree.stop[units]] - tree.block_offsets[tree.first[units]]
    inner = 2 * held < whole
    keys += inner[owners] * _INNER
    stated = words.keys[bounds[-1] :] + _TYPE
    bag = _bag(
        np.concatenate([units[owners], np.zeros(len(stated), np.intp)]),
        np.concatenate([keys, stated]),
    )

    # The first class says what an element is; later ones tend to say which, or in what state.
    first_words = np.concatenate([words.keys, _NO_WORD])[bounds[:-1]] * (gaps(bounds) > 0)
    style_keys = mix(tag_keys + first_words[names[: len(found)]])
    is_block = BLOCK_LEVEL[tree.element_tag]
    styles = np.zeros(tree.size, np.uint64)
    np.add.at(styles, units[is_block], style_keys[is_block])
    return bag, styles


def word_tokens(tree: UnitTree, blocks: Blocks) -> Bag:
    """Return the first and last words of each block."""
    owners, keys = blocks.word_block, blocks.words.keys
    place = np.arange(len(keys)) - blocks.word_offsets[owners]
    edges = (place < _OPENING_WORDS) | (place >= blocks.word_count[owners] - _CLOSING_WORDS)
    opening = place == 0
    return _bag(
        tree.block_unit[np.concatenate([owners[edges], owners[opening]])],
        np.concatenate([keys[edges], keys[opening] + _OPENING]),
    )


def _bag(units: Ints, keys: Keys) -> Bag:
    both = distinct((units << TOKEN_BITS) | slots(keys, TOKEN_BITS))
    return Bag(both >> TOKEN_BITS, both & ((1 << TOKEN_BITS) - 1))


def tokens_of(names: str) -> Flags:
    """Flag the tokens that these class names give, on a whole block or on a part of it."""
    keys = Words(names, names=True).keys
    table = np.zeros(1 << TOKEN_BITS, bool)
    table[slots(np.concatenate([keys, keys + _INNER]), TOKEN_BITS)] = True
    return table


# Words count by their opening, which "respond" shares with "responsive".
COMMENT_NAMES = tokens_of(" ".join(COMMENT_WORDS - {"respond"}))
FURNITURE_NAMES = tokens_of(" ".join(FURNITURE_WORDS))
