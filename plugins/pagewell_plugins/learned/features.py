"""Describes a page to the network. Training and extraction both call `describe`."""

from __future__ import annotations

import attrs
import numpy as np

from pagewell_plugins.learned import tags
from pagewell_plugins.learned.arrays import Floats, Ints, group, running, span_sums, where
from pagewell_plugins.learned.blocks import Blocks
from pagewell_plugins.learned.layout import Layout
from pagewell_plugins.learned.tokens import Bag, name_tokens, word_tokens
from pagewell_plugins.learned.words import Kind, mix

_COUNTED = tuple(
    tags.among(names) for names in ("a", "img video iframe", "input select textarea button", "br")
)
_RULE = tags.among("hr")
_ENDINGS = np.array([Kind.STOP, Kind.COLON, Kind.QUOTE, Kind.ELLIPSIS, Kind.QUESTION, Kind.BRACKET])
_BEGINNINGS = np.array([Kind.LOWER, Kind.DIGIT, Kind.BRACKET])
_MARKS = np.arange(Kind.SPACE + 1, Kind.COUNT)


@attrs.frozen(kw_only=True, eq=False)
class Features:
    """A page as the network sees it. Arrays have one row a unit, unless they say otherwise."""

    numbers: Floats
    names: Bag
    words: Bag
    #: The tree, as in `Layout`.
    parent: Ints
    end: Ints
    first: Ints
    stop: Ints
    #: Units that look alike and sit alike share a number.
    style: Ints
    #: The unit and the length of each block.
    block_unit: Ints
    length: Floats


def describe(layout: Layout, blocks: Blocks, types: str) -> Features:
    names, looks = name_tokens(layout, types)
    places = mix(mix(looks + layout.depth.astype(np.uint64)) + looks[layout.parent])
    style, _ = group(places)
    length = span_sums(blocks.length, layout.first, layout.stop)
    prose = span_sums(blocks.prose, layout.first, layout.stop)
    rows = [
        _text_shares(layout, blocks, length),
        np.log1p(_text_counts(layout, blocks)),
        np.log1p(_markup_counts(layout)),
        _shape(layout, length, prose, style),
        _position(layout, blocks, length, prose),
    ]
    return Features(
        numbers=np.ascontiguousarray(np.concatenate(rows, dtype=np.float32).T),
        names=names,
        words=word_tokens(layout, blocks),
        parent=layout.parent,
        end=layout.end,
        first=layout.first,
        stop=layout.stop,
        style=style,
        block_unit=layout.block_unit,
        length=blocks.length,
    )


def _unit_sums(layout: Layout, rows: Floats) -> Floats:
    totals = np.zeros((len(rows), layout.block_count + 1))
    rows.cumsum(axis=1, out=totals[:, 1:])
    sums: Floats = totals.take(layout.stop, axis=1) - totals.take(layout.first, axis=1)
    return sums


def _text_shares(layout: Layout, blocks: Blocks, length: Floats) -> Floats:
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
            blocks.share(blocks.echoes["title_words"]),
            blocks.share(blocks.echoes["description_words"]),
            *(blocks.echoes[name] ** 2 for name in ("title", "description", "author", "site_name")),
            *np.minimum(blocks.cues.T[1:] * 60 / (blocks.length + 40), 1),
        ]
    )
    return _unit_sums(layout, shares * blocks.length) / length


def _text_counts(layout: Layout, blocks: Blocks) -> Floats:
    counts = np.array(
        [
            *blocks.kinds.T[_MARKS],
            blocks.length,
            blocks.prose,
            np.ones(blocks.size),
            blocks.prose > 40,
            blocks.within["heading"],
            4 * blocks.echoes["description"] ** 3,
        ]
    )
    return np.maximum(_unit_sums(layout, counts), 0)


def _markup_counts(layout: Layout) -> Floats:
    """Links, pictures and controls: in each unit, and in the gaps before and after it."""
    nodes = layout.nodes
    start, end = layout.unit_node, nodes.end[layout.unit_node]
    pieces = np.concatenate([[0], nodes.pieces, [nodes.size]])
    opening, closing = layout.block_pieces[layout.first], layout.block_pieces[layout.stop]
    end = np.maximum(end, pieces[closing])
    rows = []
    for table in (*_COUNTED, _RULE):
        totals = running(table[nodes.tag])
        rows.append(totals[end] - totals[start])
        if table is not _COUNTED[0]:
            rows.append(totals[pieces[opening + 1]] - totals[pieces[opening]])
            rows.append(totals[pieces[closing + 1]] - totals[pieces[closing]])
    return np.array([*rows, end - start], float)


def _shape(layout: Layout, length: Floats, prose: Floats, style: Ints) -> Floats:
    """How each unit compares with its parent, its look-alikes and the page."""
    parent, size = layout.parent, layout.size
    is_block = layout.stop - layout.first == 1
    page_prose = prose[0] + 50
    children = np.bincount(parent[1:], minlength=size)
    own_prose = np.bincount(parent, prose * is_block, size)
    near_prose = own_prose + 0.5 * np.bincount(parent[1:], own_prose[1:], size)
    best = int(near_prose.argmax())
    units = np.arange(size)
    twins, _ = group(style * size + parent)
    twin_count = np.bincount(twins)
    style_prose = np.bincount(style, prose)
    return np.array(
        [
            is_block,
            units == 0,
            np.log1p(layout.depth),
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
            (units >= best) & (units < layout.end[best]),
            units >= layout.end[best],
            np.log(twin_count[twins]),
            twin_count[twins] / np.maximum(children[parent], 1),
            np.log(np.bincount(style)[style]),
            style_prose[style] / page_prose,
            np.bincount(style, length)[style] / length[0],
            layout.first == layout.first[parent],
            layout.stop == layout.stop[parent],
            np.full(size, np.log(page_prose)),
        ]
    )


def _position(layout: Layout, blocks: Blocks, length: Floats, prose: Floats) -> Floats:
    """Where each unit lies in the page, in its parent, and from the headline."""
    first, stop, parent, headline = layout.first, layout.stop, layout.parent, blocks.headline
    text_before, prose_before = running(blocks.length), running(blocks.prose)
    page_prose = prose[0] + 50
    distance = first - headline
    prose_between = prose_before[first] - prose_before[headline]

    holds_headline = (first <= headline) & (headline < stop)
    # Of the units around the headline, the innermost that holds each unit too.
    around = where(holds_headline)
    units = np.arange(layout.size)
    shared = np.minimum(
        around.searchsorted(units, "right"), np.searchsorted(-layout.end[around], -units)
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
            layout.depth[common] / len(around),
            np.log1p(layout.depth - layout.depth[common]),
            np.clip(layout.depth[common] - layout.depth[body], -3, 1),
            np.full(layout.size, blocks.headline_likeness),
        ]
    )
