"""Cuts the tree down to the kept blocks, and the pictures and rules that belong with them."""

from __future__ import annotations

import numpy as np
from turbohtml import Element, Node

from pagewell.toolkit.nodes import names_of
from pagewell.toolkit.words import FURNITURE_WORDS, name_words
from pagewell_plugins.extract.learned.arrays import (
    Flags,
    Ints,
    depths_and_parents,
    gaps,
    prefix_sums,
    span_sums,
    where,
)
from pagewell_plugins.extract.learned.units import BLOCK_LEVEL, UnitTree, tag_table

_MEDIA = tag_table("img video audio iframe")
_CELL = tag_table("td th")
_FURNITURE = tag_table("aside nav footer form button")
_LINK_OR_HEADING = tag_table("a h1 h2 h3 h4 h5 h6")
_FIGURE = tag_table("figure")
_MAX_CAPTION = 600


def prune(tree: UnitTree, kept: Flags) -> None:
    nodes = tree.nodes
    kept_pieces = kept[tree.piece_block]
    held = span_sums(gaps(nodes.offsets) * kept_pieces, nodes.first_piece, nodes.piece_stop)
    text = nodes.offsets[nodes.piece_stop] - nodes.offsets[nodes.first_piece]

    # The largest subtrees with nothing kept in them. Blank text stays, since it parts words.
    empty = held == 0
    buried = np.maximum.accumulate(nodes.end * empty)[:-1] > np.arange(1, nodes.size)
    rest = where(np.concatenate([[True], ~buried & ((nodes.tag > 0) | (text > 0))[1:]]))
    rest_parents = rest[depths_and_parents(rest.searchsorted(nodes.end[rest]))[1]]
    roots, parents = rest[1:][empty[rest[1:]]], rest_parents[1:][empty[rest[1:]]]
    padded = np.concatenate([[False], kept_pieces, [False]])
    before, after = padded[nodes.first_piece[roots]], padded[nodes.piece_stop[roots] + 1]
    in_content = (before & after) | (held[parents] > 0.8 * text[parents])
    in_content |= _FIGURE[nodes.tag[parents]]
    in_content &= ~_FURNITURE[nodes.tag[roots]]
    pictured = span_sums(_MEDIA[nodes.tag], roots, nodes.end[roots]) > 0
    for index in where(in_content & pictured & ~(before & after)).tolist():
        in_content[index] = not _is_frame(nodes.all[roots[index]])

    stays = (text[roots] == 0) & (in_content | _CELL[nodes.tag[roots]])
    illustration = in_content & ~stays & _is_illustration(tree, roots, text)
    for root in roots[illustration].tolist():
        first, stop = nodes.first_piece[root], nodes.piece_stop[root]
        for piece in nodes.pieces[first:stop].tolist():
            nodes.all[piece].extract()

    # Loose text on the two sides of a dropped block must not run together.
    loose = ~empty[rest] & ~BLOCK_LEVEL[nodes.tag[rest]]
    separates = np.bincount(rest_parents[loose], minlength=nodes.size)[parents] > 0
    separates &= (text[roots] > 0) | BLOCK_LEVEL[nodes.tag[roots]]
    dropped = ~stays & ~illustration
    cell = _CELL[nodes.tag[roots]]
    for root in roots[dropped & ~cell & ~separates].tolist():
        nodes.all[root].extract()
    for root in roots[dropped & (cell | separates)].tolist():
        nodes.all[root].replace_with(Element("td" if _CELL[nodes.tag[root]] else "div"))


def _is_frame(node: Node) -> bool:
    """Whether a box at the content's edge is the site's, so that its pictures are logos."""
    return isinstance(node, Element) and bool(
        node.select_one("nav, form") or FURNITURE_WORDS & name_words(names_of(node))
    )


def _is_illustration(tree: UnitTree, roots: Ints, text: Ints) -> Flags:
    """Tell a picture whose caption was dropped from a teaser, which has a link or a heading."""
    nodes = tree.nodes
    ends = nodes.end[roots]
    pictures = span_sums(_MEDIA[nodes.tag], roots, ends)
    leads_away = prefix_sums(_LINK_OR_HEADING[nodes.tag] & (text > 0))
    plain = (leads_away[ends] == leads_away[roots]) | _FIGURE[nodes.tag[roots]]
    found: Flags = (pictures > 0) & plain & (text[roots] < _MAX_CAPTION)
    return found
