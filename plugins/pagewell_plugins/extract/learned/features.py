"""Describes a page to the network. Training and extraction both call `features_of`."""

from __future__ import annotations

import attrs
import numpy as np

from pagewell_plugins.extract.learned.arrays import (
    Floats,
    Ints,
    Keys,
    group,
    prefix_sums,
    span_sums,
    where,
)
from pagewell_plugins.extract.learned.blocks import Blocks
from pagewell_plugins.extract.learned.cues import FIRST_CUES
from pagewell_plugins.extract.learned.tokens import (
    COMMENT_NAMES,
    FURNITURE_NAMES,
    Bag,
    name_tokens,
    word_tokens,
)
from pagewell_plugins.extract.learned.units import UnitTree, tag_table
from pagewell_plugins.extract.learned.words import Kind, mix

_COUNTED = tuple(
    tag_table(names) for names in ("a", "img video iframe", "input select textarea button", "br")
)
_RULE, _H1, _TIME = tag_table("hr"), tag_table("h1"), tag_table("time")
_ENDINGS = np.array([Kind.STOP, Kind.COLON, Kind.QUOTE, Kind.ELLIPSIS, Kind.QUESTION, Kind.BRACKET])
_BEGINNINGS = np.array([Kind.LOWER, Kind.DIGIT, Kind.BRACKET])
_MARKS = np.arange(Kind.SPACE + 1, Kind.COUNT)


@attrs.frozen(kw_only=True, eq=False)
class Features:
    """A page as the network sees it. Arrays have one row a unit, unless they say otherwise."""

    numbers: Floats
    names: Bag
    words: Bag
    #: The tree, as in `UnitTree`.
    parent: Ints
    end: Ints
    first: Ints
    stop: Ints
    #: Units that look alike and sit alike share a number.
    style: Ints
    #: The unit and the length of each block.
    block_unit: Ints
    length: Floats


def features_of(tree: UnitTree, blocks: Blocks, types: str) -> Features:
    names, style_keys = name_tokens(tree, types)
    places = mix(mix(style_keys + tree.depth.astype(np.uint64)) + style_keys[tree.parent])
    style, _ = group(places)
    length = span_sums(blocks.length, tree.first, tree.stop)
    prose = span_sums(blocks.prose, tree.first, tree.stop)
    rows = [
        _text_shares(tree, blocks, length),
        np.log1p(_text_counts(tree, blocks)),
        np.log1p(_markup_counts(tree)),
        _shape(tree, length, prose, style),
        _position(tree, blocks, length, prose),
        # New inputs go last, since an older model reads only as many as it was trained with.
        _unit_sums(tree, _surroundings(tree, blocks, names, style) * blocks.length) / length,
        _kinship(tree, style_keys, prose),
        np.sqrt(blocks.links.site_words)[:, None].repeat(tree.size, axis=1),
    ]
    return Features(
        numbers=np.ascontiguousarray(np.concatenate(rows, dtype=np.float32).T),
        names=names,
        words=word_tokens(tree, blocks),
        parent=tree.parent,
        end=tree.end,
        first=tree.first,
        stop=tree.stop,
        style=style,
        block_unit=tree.block_unit,
        length=blocks.length,
    )


def _unit_sums(tree: UnitTree, rows: Floats) -> Floats:
    totals = np.zeros((len(rows), tree.block_count + 1))
    rows.cumsum(axis=1, out=totals[:, 1:])
    sums: Floats = totals.take(tree.stop, axis=1)
    return np.subtract(sums, totals.take(tree.first, axis=1), out=sums)


def _text_shares(tree: UnitTree, blocks: Blocks, length: Floats) -> Floats:
    """Properties of blocks, averaged over each unit by length."""
    copies, first = group(np.arange(blocks.size) if blocks.is_repetitive else blocks.fingerprints())
    shares = np.array(
        [
            *blocks.within.values(),
            *blocks.vocabulary,
            *blocks.edges,
            *(blocks.last_kind == _ENDINGS[:, None]),
            *(blocks.first_kind == _BEGINNINGS[:, None]),
            *(blocks.kinds.T[[Kind.UPPER, Kind.DIGIT, Kind.STOP, Kind.COMMA]] / blocks.length),
            blocks.prose / blocks.length,
            np.log(blocks.length),
            blocks.length < 25,
            blocks.length > 200,
            np.log(np.bincount(copies)[copies]),
            first[copies] < np.arange(blocks.size),
            blocks.share(blocks.overlap["title_words"]),
            blocks.share(blocks.overlap["description_words"]),
            *(
                blocks.overlap[name] ** 2
                for name in ("title", "description", "author", "site_name")
            ),
            *_cue_strengths(blocks, slice(1, FIRST_CUES + 1)),
        ]
    )
    return _unit_sums(tree, shares * blocks.length) / length


def _cue_strengths(blocks: Blocks, lists: slice) -> Floats:
    return np.minimum(blocks.cues.T[lists] * 60 / (blocks.length + 40), 1)


def _text_counts(tree: UnitTree, blocks: Blocks) -> Floats:
    counts = np.array(
        [
            *blocks.kinds.T[_MARKS],
            blocks.length,
            blocks.prose,
            np.ones(blocks.size),
            blocks.prose > 40,
            blocks.within["heading"],
            4 * blocks.overlap["description"] ** 3,
        ]
    )
    return np.maximum(_unit_sums(tree, counts), 0)


def _markup_counts(tree: UnitTree) -> Floats:
    """Links, pictures and controls: in each unit, and in the gaps before and after it."""
    nodes = tree.nodes
    start, end = tree.unit_node, nodes.end[tree.unit_node]
    pieces = np.concatenate([[0], nodes.pieces, [nodes.size]])
    opening, closing = tree.block_pieces[tree.first], tree.block_pieces[tree.stop]
    end = np.maximum(end, pieces[closing])
    rows = []
    for table in (*_COUNTED, _RULE):
        totals = prefix_sums(table[nodes.tag])
        rows.append(totals[end] - totals[start])
        if table is not _COUNTED[0]:
            rows.append(totals[pieces[opening + 1]] - totals[pieces[opening]])
            rows.append(totals[pieces[closing + 1]] - totals[pieces[closing]])
    return np.array([*rows, end - start], float)


def _shape(tree: UnitTree, length: Floats, prose: Floats, style: Ints) -> Floats:
    """How each unit compares with its parent, its look-alikes and the page."""
    parent, size = tree.parent, tree.size
    is_block = tree.stop - tree.first == 1
    page_prose = prose[0] + 50
    children = np.bincount(parent[1:], minlength=size)
    own_prose = np.bincount(parent, prose * is_block, size)
    near_prose = own_prose + 0.5 * np.bincount(parent[1:], own_prose[1:], size)
    best = int(near_prose.argmax())
    units = np.arange(size)
    alike, _ = group(style * size + parent)
    alike_count = np.bincount(alike)
    style_prose = np.bincount(style, prose)
    return np.array(
        [
            is_block,
            units == 0,
            np.log1p(tree.depth),
            np.log1p(children),
            np.log1p(children[parent]),
            length / length[parent],
            prose / (prose[parent] + 20),
            np.sqrt(length / length[0]),
            np.sqrt(np.maximum(prose, 0) / page_prose),
            prose[parent] / page_prose,
            prose[parent[parent]] / page_prose,
            own_prose / page_prose,
            near_prose / (near_prose[best] + 50),
            near_prose[parent] / (near_prose[best] + 50),
            (units >= best) & (units < tree.end[best]),
            units >= tree.end[best],
            np.log(alike_count[alike]),
            alike_count[alike] / np.maximum(children[parent], 1),
            np.log(np.bincount(style)[style]),
            style_prose[style] / page_prose,
            np.bincount(style, length)[style] / length[0],
            tree.first == tree.first[parent],
            tree.stop == tree.stop[parent],
            np.full(size, np.log(page_prose)),
        ]
    )


def _position(tree: UnitTree, blocks: Blocks, length: Floats, prose: Floats) -> Floats:
    """Where each unit lies in the page, in its parent, and from the headline."""
    first, stop, parent, headline = tree.first, tree.stop, tree.parent, blocks.headline
    text_before, prose_before = prefix_sums(blocks.length), prefix_sums(blocks.prose)
    page_prose = prose[0] + 50
    distance = first - headline
    prose_between = prose_before[first] - prose_before[headline]

    holds_headline = (first <= headline) & (headline < stop)
    # Of the units around the headline, the innermost that holds each unit too.
    around = where(holds_headline)
    units = np.arange(tree.size)
    shared = np.minimum(
        around.searchsorted(units, "right"), np.searchsorted(-tree.end[around], -units)
    )
    common = around[shared - 1]
    body = around[max(int((prose[around] > 0.25 * prose[0]).sum()) - 1, 0)]
    return np.array(
        [
            text_before[first] / length[0],
            text_before[stop] / length[0],
            prose_before[first] / page_prose,
            (prose[0] - prose_before[stop]) / page_prose,
            (text_before[first] - text_before[first[parent]]) / length[parent],
            np.log1p(np.maximum(prose_before[first] - prose_before[first[parent]], 0)),
            np.log1p(np.maximum(prose_before[stop[parent]] - prose_before[stop], 0)),
            holds_headline,
            stop <= headline,
            np.log1p(np.maximum(distance, 0)),
            np.log1p(np.maximum(-distance, 0)),
            np.log1p(np.maximum(prose_between, 0)),
            prose_between / page_prose,
            prose[common] / page_prose,
            length[common] / length[0],
            tree.depth[common] / len(around),
            np.log1p(tree.depth - tree.depth[common]),
            np.minimum(np.maximum(tree.depth[common] - tree.depth[body], -3), 1),
            np.full(tree.size, blocks.headline_likeness),
        ]
    )


def _surroundings(tree: UnitTree, blocks: Blocks, names: Bag, style: Ints) -> Floats:
    """Where each block links to, what it lies in, and what heading it comes under."""
    order, headline, links = np.arange(blocks.size), blocks.headline, blocks.links
    is_heading, block_style = blocks.within["heading"] > 0.5, style[tree.block_unit]
    last_heading = np.maximum.accumulate(order * is_heading)
    holds_headline = (tree.first <= headline) & (headline < tree.stop)

    # Another story has a heading like the headline, and a container like the headline's.
    rivals = tree.blocks_inside(_H1) | (is_heading & (block_style == block_style[headline]))
    rivals &= order > headline
    twins = np.bincount(style, holds_headline & (tree.stop - tree.first > 1))[style] > 0

    # A name on a container of the whole story, such as "has-sidebar", says nothing of its parts.
    named = (names.units_with(tokens) for tokens in (COMMENT_NAMES, FURNITURE_NAMES))
    return np.array(
        [
            links.within_page,
            links.to_other_site,
            links.to_profile,
            tree.blocks_of(tree.element_unit[_TIME[tree.element_tag]]),
            *_cue_strengths(blocks, slice(FIRST_CUES + 1, None)),
            *(tree.blocks_of(units[~holds_headline[units]]) for units in named),
            blocks.has_cue("comment", "forum")[last_heading],
            blocks.has_cue("related")[last_heading],
            last_heading == headline,
            rivals.cumsum() > 0,
            np.full(blocks.size, np.log1p(rivals.sum())),
            tree.blocks_of(where(twins & ~holds_headline)),
        ]
    )


def _kinship(tree: UnitTree, style_keys: Keys, prose: Floats) -> Floats:
    """How common each unit's look is at any depth, since replies to replies lie deeper."""
    kin, _ = group(mix(style_keys) + style_keys[tree.parent])
    return np.array([np.log(np.bincount(kin)[kin]), np.bincount(kin, prose)[kin] / (prose[0] + 50)])
