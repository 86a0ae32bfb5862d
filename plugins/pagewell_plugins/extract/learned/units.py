"""Cuts a page into text blocks, and arranges them in a tree of units.

A *piece* is a text node that is not blank. A *block* is a run of pieces that a browser lays out
together. A *unit* is a block, or a container of several: nested wrappers of the same blocks are one
unit. All three are numbered in document order, and described by arrays rather than by objects.
"""

from __future__ import annotations

import numpy as np
from turbohtml import Element, Node, Text

from pagewell.toolkit.tags import BLOCK_TAGS
from pagewell_plugins.extract.learned.arrays import (
    Flags,
    Ints,
    cover,
    depths_and_parents,
    prefix_sums,
    span_sums,
    subtree_ends,
    where,
)

_BLOCK_LEVEL = " ".join(sorted(BLOCK_TAGS | {"button", "select", "textarea"}))
_INLINE = (
    "a audio b br cite code em font i iframe img input label math option picture small span "
    "strong sup svg time video"
)

#: Text nodes have the empty name. Comments and unlisted tags are "other".
TAG_NAMES = ("", "other", *_BLOCK_LEVEL.split(), *_INLINE.split())
_TAG_CODES = {name: code for code, name in enumerate(TAG_NAMES)}


def tag_table(names: str) -> Flags:
    """Return a table that is true at these tags' codes, to test every node in one look-up."""
    table = np.zeros(len(TAG_NAMES), bool)
    table[[_TAG_CODES[name] for name in names.split()]] = True
    return table


BLOCK_LEVEL = tag_table(_BLOCK_LEVEL)

#: A page with more blocks is cut more coarsely, which bounds the network's memory.
MAX_BLOCKS = 20_000
_MAX_TEXT = 3_000_000

_UNBROKEN = tag_table("pre select button math")
_PARAGRAPH = tag_table("p")


class Nodes:
    """Every node under `body`, with `body` first."""

    def __init__(self, body: Element) -> None:
        self.all: list[Node] = [body, *body.descendants]
        self.size = len(self.all)
        code, other = _TAG_CODES.get, _TAG_CODES["other"]
        codes = [
            code(node.tag, other) if type(node) is Element else 0 if type(node) is Text else other
            for node in self.all
        ]
        self.tag: Ints = np.frombuffer(bytes(codes), np.uint8).astype(np.intp)
        self.end = subtree_ends(np.fromiter(map(len, self.all), np.intp, self.size))

        leaves = where(self.tag == 0)
        stripped = list(map(str.strip, body.strings))
        #: The node of each piece.
        self.pieces: Ints = leaves[np.frombuffer(bytes(map(bool, stripped)), bool)]
        texts = _shortened(list(filter(None, stripped)))
        #: The pieces, each followed by a space, and the offset of each in that text.
        self.text = " ".join([*texts, ""])
        self.offsets: Ints = prefix_sums(np.fromiter(map(len, texts), np.intp, len(texts)) + 1)

        before = np.bincount(self.pieces + 1, minlength=self.size + 1).cumsum()
        self.first_piece: Ints = before[:-1]
        self.piece_stop: Ints = before[self.end]

    def inside(self, table: Flags) -> Flags:
        """Say which nodes lie under an element with one of the table's tags."""
        found = where(table[self.tag])
        return cover(found + 1, self.end[found], self.size) > 0


class UnitTree:
    """The blocks and units of a page that has some text."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        opens_block = _block_openings(nodes)
        #: The first piece of each block, then the number of pieces.
        self.block_pieces: Ints = where(opens_block)
        self.block_count = len(self.block_pieces) - 1
        self.block_offsets: Ints = nodes.offsets[self.block_pieces]
        self.piece_block: Ints = opens_block[:-1].cumsum() - 1

        #: The elements that hold text.
        self.elements: Ints = where((nodes.tag > 0) & (nodes.piece_stop > nodes.first_piece))
        self.element_tag: Ints = nodes.tag[self.elements]
        first = self.piece_block[nodes.first_piece[self.elements]]
        stop = self.piece_block[nodes.piece_stop[self.elements] - 1] + 1
        # Among elements that hold text, a wrapper comes right before what it wraps.
        outermost = np.ones(len(first), bool)
        outermost[1:] = (first[1:] != first[:-1]) | (stop[1:] != stop[:-1])
        several = stop - first > 1
        containers = where(outermost & several)

        blocks = np.arange(self.block_count)
        order = np.concatenate([first[containers], blocks]).argsort(kind="stable")
        self.size = len(order)
        rank = np.empty(self.size, np.intp)
        rank[order] = np.arange(self.size)
        #: The unit of each block, and the span of blocks in each unit.
        self.block_unit: Ints = rank[len(containers) :]
        self.first: Ints = np.concatenate([first[containers], blocks])[order]
        self.stop: Ints = np.concatenate([stop[containers], blocks + 1])[order]
        self.end: Ints = self.block_unit[self.stop - 1] + 1
        self.depth, self.parent = depths_and_parents(self.end)

        container = rank[(outermost & several).cumsum() - 1]
        self.element_unit: Ints = np.where(several, container, self.block_unit[first])
        #: The outermost element of each unit; for loose text, its first piece.
        self.unit_node: Ints = nodes.pieces[self.block_pieces[self.first]]
        self.unit_node[self.element_unit[outermost]] = self.elements[outermost]

    def block_text(self, block: int) -> str:
        return self.nodes.text[self.block_offsets[block] : self.block_offsets[block + 1] - 1]

    def blocks_of(self, units: Ints) -> Flags:
        if not len(units):
            return np.zeros(self.block_count, bool)
        return cover(self.first[units], self.stop[units], self.block_count) > 0

    def blocks_inside(self, table: Flags) -> Flags:
        """Say which blocks start under an element with one of the table's tags."""
        nodes = self.nodes
        found = where(table[nodes.tag])
        pieces = cover(nodes.first_piece[found], nodes.piece_stop[found], len(nodes.pieces))
        return pieces[self.block_pieces[:-1]] > 0


def _shortened(pieces: list[str]) -> list[str]:
    """Collapse white space. Of a vast text, only the opening of each piece is measured."""
    if sum(map(len, pieces)) > _MAX_TEXT:
        limit = max(_MAX_TEXT // len(pieces), 8)
        pieces = [text[:limit].rstrip() for text in pieces]
    return [" ".join(text.split()) if "\n" in text or "  " in text else text for text in pieces]


def _block_openings(nodes: Nodes) -> Flags:
    """Flag each piece that opens a block, and the position after the last piece."""
    size = len(nodes.pieces) + 1
    free = ~nodes.inside(_UNBROKEN)
    cuts = where(BLOCK_LEVEL[nodes.tag] & free & ~nodes.inside(_PARAGRAPH))
    breaks = where((nodes.tag == _TAG_CODES["br"]) & free)
    opens = np.bincount(nodes.first_piece[breaks], minlength=size) > 1
    opens[nodes.first_piece[cuts]] = opens[nodes.piece_stop[cuts]] = True
    if len(found := where(opens)) > MAX_BLOCKS:
        # Neighbours are merged, though never across the edges of the largest elements.
        opens[found] = np.arange(len(found)) % (2 * len(found) // MAX_BLOCKS + 1) == 0
        sizes = nodes.piece_stop[cuts] - nodes.first_piece[cuts]
        largest = cuts[np.argsort(-sizes, kind="stable")[: MAX_BLOCKS // 4]]
        opens[nodes.first_piece[largest]] = opens[nodes.piece_stop[largest]] = True
    opens[[0, -1]] = True
    # Any element around several blocks is a container, so blocks end at its edges.
    stops = nodes.piece_stop
    around = span_sums(opens, np.minimum(nodes.first_piece + 1, stops), stops) > 0
    opens[nodes.first_piece[around]] = opens[stops[around]] = True
    return opens
