"""Measures each block's text: counts that can be summed over any container."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate, pairwise

import numpy as np

from pagewell.toolkit.text import WIDE_WORTH
from pagewell_plugins.extract.learned.arrays import Flags, Floats, Ints, Keys, gaps, slots
from pagewell_plugins.extract.learned.cues import CUES, NUMBERS, cue_numbers
from pagewell_plugins.extract.learned.links import links_of
from pagewell_plugins.extract.learned.units import UnitTree, tag_table
from pagewell_plugins.extract.learned.words import Kind, Words, pairs

#: The elements that text can lie within.
_CONTEXTS = {
    "link": "a",
    "heading": "h1 h2 h3 h4 h5 h6",
    "paragraph": "p",
    "item": "li dd dt",
    "cell": "td th",
    "code": "pre code",
    "bold": "b strong",
    "italic": "i em cite small",
    "control": "button label select textarea",
    "quotation": "blockquote",
    "figure": "figure figcaption",
    "article": "article",
    "main": "main",
    "aside": "aside nav footer",
    "header": "header",
    "form": "form",
}
_CONTEXT_TABLE = np.stack([tag_table(names) for names in _CONTEXTS.values()], axis=1)
_H1 = tag_table("h1")
_MAX_FIELD_LENGTH = 400
_METADATA_FIELDS = ("title", "description", "author", "site_name")


class Blocks:
    """Arrays with one value a block."""

    def __init__(self, tree: UnitTree, metadata: Mapping[str, object]) -> None:
        self.words = words = Words(tree.nodes.text)
        self.size = size = tree.block_count
        offsets = tree.block_offsets
        #: The first word of each block, then the number of words.
        self.word_offsets: Ints = words.starts.searchsorted(offsets)
        self.word_count: Ints = gaps(self.word_offsets)
        self.word_block: Ints = np.arange(size).repeat(self.word_count)

        characters = gaps(offsets)
        cells = np.repeat(np.arange(size) * Kind.COUNT, characters) + words.kinds
        #: Characters of each `Kind`.
        self.kinds: Ints = np.bincount(cells, minlength=size * Kind.COUNT).reshape(size, -1)
        self.length: Floats = characters + (WIDE_WORTH - 1) * self.kinds[:, Kind.UNSPACED]
        self.last_kind: Ints = words.kinds[offsets[1:] - 2]
        trails_off = (self.last_kind == Kind.STOP) & (words.kinds[offsets[1:] - 3] == Kind.STOP)
        self.last_kind[trails_off] = Kind.ELLIPSIS
        self.first_kind: Ints = words.kinds[offsets[:-1]]

        #: The share of the text that lies in links, in headings, and so on.
        contexts, pieces = _contexts(tree), tree.block_pieces
        counts = np.add.reduceat(contexts * gaps(tree.nodes.offsets), pieces[:-1], axis=1)
        self.within: dict[str, Floats] = dict(zip(_CONTEXTS, counts / characters, strict=True))
        linked, bold = (contexts[list(_CONTEXTS).index(name)] for name in ("link", "bold"))
        #: Whether the block opens with a link, closes with one, and opens in bold.
        self.edges = [linked[pieces[:-1]], linked[pieces[1:] - 1], bold[pieces[:-1]]]
        #: Length, counting only unlinked text and only in blocks as long as a sentence.
        self.prose: Floats = np.maximum(self.length * (1 - self.within["link"]) - 40, 0)
        cues = self.word_block * (len(CUES) + 1) + cue_numbers(words.keys)
        self.cues: Ints = np.bincount(cues, minlength=size * (len(CUES) + 1)).reshape(size, -1)
        self._cue_bits: Ints = (self.cues > 0) @ (1 << np.arange(len(CUES) + 1))

        self.links = links_of(tree)

        self._bits = min(len(words.keys).bit_length() + 5, 22)
        self._word_slots = slots(words.keys, self._bits)
        self._pair_slots = slots(pairs(words.keys), self._bits)
        self.overlap = self._overlap(metadata)
        self.vocabulary = self._vocabulary()
        #: The share of each block's phrases that came earlier in the page.
        self.repeated: Floats = self.vocabulary[0]

        likeness = np.minimum(self.overlap["title"], self.share(self.overlap["title_words"]))
        rank = likeness + 0.4 * tree.blocks_inside(_H1) + 0.2 * self.within["heading"]
        rank -= 0.15 * self.within["link"]
        #: The block that looks most like the headline, and how much.
        self.headline = int(rank.argmax())
        self.headline_likeness = float(rank[self.headline])

    def has_cue(self, *names: str) -> Flags:
        found: Flags = self._cue_bits & sum(1 << NUMBERS[name] for name in names) > 0
        return found

    def share(self, counts: Floats) -> Floats:
        return counts / np.maximum(self.word_count, 1)

    def _overlap(self, metadata: Mapping[str, object]) -> dict[str, Floats]:
        """How much of the title, the description and so on each block repeats."""
        stated = {
            name: str(metadata.get(name) or "")[:_MAX_FIELD_LENGTH] for name in _METADATA_FIELDS
        }
        words = Words(" ".join(stated.values()))
        bounds = words.starts.searchsorted([0, *accumulate(len(s) + 1 for s in stated.values())])
        own_slots = slots(words.keys, self._bits), slots(pairs(words.keys), self._bits)
        page_slots = self._word_slots, self._pair_slots
        table, overlap = np.zeros(1 << self._bits, bool), {}
        for name, (start, stop) in zip(stated, pairwise(bounds.tolist()), strict=True):
            # A description is long enough to be matched by pairs of words.
            in_pairs = name == "description"
            marked = own_slots[in_pairs][start:stop]
            table[marked] = True
            found = np.bincount(self.word_block[table[page_slots[in_pairs]]], minlength=self.size)
            table[marked] = False
            overlap[f"{name}_words"] = found.astype(float)
            overlap[name] = np.minimum(found / max(stop - start, 1), 1)
        return overlap

    def _vocabulary(self) -> Floats:
        """Rows of shares of each block's words, by how the rest of the page uses them."""
        words, order = self.words, np.arange(len(self.word_block), dtype=np.int32)
        table = np.empty(1 << self._bits, np.int32)

        def extremes(cells: Ints) -> tuple[Ints, Ints]:
            table[cells] = order
            last = table[cells]
            table[cells[::-1]] = order[::-1]
            return table[cells], last

        phrases = slots(pairs(pairs(pairs(words.keys))), self._bits)
        first, last = extremes(phrases)
        occurs_earlier, occurs_later = first < order, last > order
        first, last = extremes(self._word_slots)
        in_prose = (self.prose > 40)[self.word_block]
        uses = np.bincount(first, in_prose, len(order))[first] - in_prose
        #: Where nearly all prose is repeated, as in filler text, repetition is no sign of anything.
        self.is_repetitive = bool((occurs_earlier & in_prose).sum() > 0.6 * in_prose.sum())
        if self.is_repetitive:
            occurs_earlier, occurs_later = occurs_earlier & ~in_prose, occurs_later & ~in_prose
        elsewhere = self.word_block[first] != self.word_block[last]
        long, initials = words.lengths > 4, words.kinds[words.starts]
        flags = (
            occurs_earlier,
            occurs_later,
            long,
            long & elsewhere & (uses > 0),
            long & (uses > 3),
            ~long & (uses > 0.006 * in_prose.sum()),
            initials == Kind.UPPER,
            (initials == Kind.DIGIT) & (words.lengths == 4),
        )
        # A closing column gives a last block without words somewhere to start.
        padded = np.zeros((len(flags), len(order) + 1), np.float32)
        padded[:, :-1] = flags
        counts = np.add.reduceat(padded, self.word_offsets[:-1], axis=1)
        return self.share(counts * (self.word_count > 0))

    def fingerprints(self) -> Keys:
        """Return a key for each block that equal texts share."""
        totals = np.concatenate([np.zeros(1, np.uint64), self.words.keys.cumsum()])
        return gaps(totals[self.word_offsets])


def _contexts(tree: UnitTree) -> Flags:
    """Say which pieces lie in each of `_CONTEXTS`: one row a context."""
    nodes, size = tree.nodes, len(tree.nodes.pieces) + 1
    found, context = _CONTEXT_TABLE.take(tree.element_tag, axis=0).nonzero()
    elements, cells = tree.elements[found], size * len(_CONTEXTS)
    steps = np.bincount(context * size + nodes.first_piece[elements], minlength=cells)
    steps -= np.bincount(context * size + nodes.piece_stop[elements], minlength=cells)
    return steps.cumsum().reshape(-1, size)[:, :-1] > 0
