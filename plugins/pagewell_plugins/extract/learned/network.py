"""The network: each unit has a state, which each layer updates from the states of related units."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pagewell_plugins.extract.learned.arrays import (
    Floats,
    Ints,
    cover,
    prefix_sums,
    sigmoid,
    span_sums,
    where,
)
from pagewell_plugins.extract.learned.features import Features

#: The relations that each layer reads. Information flows up the tree and down again, twice.
LAYERS = (
    ("subtree", "previous", "next", "parent"),
    ("ancestors", "near_ancestors", "parent", "previous_sibling", "next_sibling", "root"),
    ("subtree", "style", "behind", "ahead"),
    ("near_ancestors", "parent", "previous", "next", "root"),
)
#: This layer also reads a summary of the prediction made from the layers before it.
SUMMARY_LAYER = 2
SUMMARY_WIDTH = 14
#: Caps the summary's logarithms at what a long article gives.
_MAX_SUMMARY_VALUE = 1.3
#: A unit passes this many numbers of its state along each relation.
MESSAGE_WIDTH = 16
PAGE_TYPES = ("article", "documentation", "forum", "product", "listing", "collection", "service")

#: OpenBLAS starts threads only for products of more multiplications than this.
_MAX_UNTHREADED_PRODUCT = 262_144


class Logits(NamedTuple):
    """Of each block being content, halfway and at the end, and of each page type."""

    early: Floats
    final: Floats
    page_type: Floats


class LayerTrace(NamedTuple):
    """What a layer read, what it added, and the state that it left. Training needs these."""

    layer_input: Floats
    update: Floats
    state: Floats


def run(
    weights: Mapping[str, Floats],
    page: Features,
    relations: Mapping[str, Pick | Pool],
    inputs: Floats,
    traces: list[LayerTrace] | None = None,
) -> Logits:
    """Run one network on a page's `inputs`, one row a unit."""
    state = _dense(inputs, weights["input"], weights["input_bias"])
    if traces is not None:
        traces.append(LayerTrace(inputs, state, state))
    for number, names in enumerate(LAYERS):
        message = np.ascontiguousarray(state[:, :MESSAGE_WIDTH])
        parts = [state, *(relations[name](message) for name in names)]
        if number == SUMMARY_LAYER:
            early = _read_out(state[page.block_unit], weights["early"], weights["early_bias"])
            parts.append(_summarize(page, sigmoid(early)))
        layer_input = np.concatenate(parts, axis=1)
        update = _dense(layer_input, weights[f"layer{number}"], weights[f"layer{number}_bias"])
        state = state + update
        if traces is not None:
            traces.append(LayerTrace(layer_input, update, state))
    final = _read_out(state[page.block_unit], weights["final"], weights["final_bias"])
    return Logits(early, final, state[0] @ weights["type"] + weights["type_bias"])


def _read_out(states: Floats, weights: Floats, bias: Floats) -> Floats:
    logits: Floats = np.einsum("ij,j->i", states, weights) + bias
    return logits


def _dense(inputs: Floats, weights: Floats, bias: Floats) -> Floats:
    """A rectified linear layer, multiplied in batches so small that BLAS stays on this thread."""
    batch = _MAX_UNTHREADED_PRODUCT // weights.size // 8 * 8
    whole = len(inputs) - len(inputs) % batch
    outputs = np.empty((len(inputs), len(bias)), np.float32)
    np.matmul(
        inputs[:whole].reshape(-1, batch, len(weights)),
        weights,
        out=outputs[:whole].reshape(-1, batch, len(bias)),
    )
    np.matmul(inputs[whole:], weights, out=outputs[whole:])
    outputs += bias
    return np.maximum(outputs, 0, out=outputs)


class Pick(NamedTuple):
    """A relation in which each unit reads one other unit."""

    source: Ints

    def __call__(self, values: Floats) -> Floats:
        return values.take(self.source, axis=0)


class Pool(NamedTuple):
    """A relation in which each unit reads a weighted sum over its span of `order`."""

    order: Ints
    weights: Floats
    starts: Ints
    stops: Ints
    scale: Floats

    def __call__(self, values: Floats) -> Floats:
        totals = np.zeros((len(self.order) + 1, values.shape[1]), np.float32)
        np.multiply(values.take(self.order, axis=0), self.weights, out=totals[1:])
        # Read as complex numbers, columns are added up two at a time.
        paired = totals.view(np.complex64)
        paired.cumsum(axis=0, out=paired)
        sums: Floats = totals.take(self.stops, axis=0)
        sums -= totals.take(self.starts, axis=0)
        sums *= self.scale
        return sums


def relations_of(page: Features) -> dict[str, Pick | Pool]:
    """Return the relations by name. A unit with no such relative reads the root."""
    size = len(page.parent)
    units, root = np.arange(size), np.zeros(size, np.intp)
    blocks = np.concatenate([[0], page.block_unit, [0]])
    next_sibling = np.where(page.end < page.end[page.parent], page.end, 0)
    previous_sibling = root.copy()
    previous_sibling[next_sibling] = units
    previous_sibling[0] = 0

    mass = np.full(size, 3.0)
    mass[page.block_unit] = page.length**0.75
    held = span_sums(mass, units, page.end)

    # A tour adds each unit on the way in and takes it away on the way out, so the running sum at
    # any unit covers just its ancestors.
    tour = np.concatenate([2 * units + 1, 2 * page.end]).argsort(kind="stable")
    visited, sign = tour % size, np.where(tour < size, 1.0, -1.0)
    arrivals = where(tour < size)

    by_style = page.style.argsort(kind="stable")
    style_bounds = prefix_sums(np.bincount(page.style))
    last = len(page.length)
    return {
        "parent": Pick(page.parent),
        "root": Pick(root),
        "previous_sibling": Pick(previous_sibling),
        "next_sibling": Pick(next_sibling),
        "previous": Pick(blocks[page.first]),
        "next": Pick(blocks[page.stop + 1]),
        "subtree": _mean(units, mass, units, page.end),
        "ancestors": _pool(visited, sign, root, arrivals, np.full(size, 0.3)),
        "near_ancestors": _mean(visited, sign * held[visited] ** -0.5, root, arrivals),
        "style": _mean(
            by_style, mass[by_style], style_bounds[page.style], style_bounds[page.style + 1]
        ),
        "behind": _mean(
            page.block_unit, mass[page.block_unit], np.maximum(page.first - 6, 0), page.first
        ),
        "ahead": _mean(
            page.block_unit, mass[page.block_unit], page.stop, np.minimum(page.stop + 6, last)
        ),
    }


def _mean(order: Ints, weights: Floats, starts: Ints, stops: Ints) -> Pool:
    totals = span_sums(weights, starts, stops)
    return _pool(order, weights, starts, stops, (stops > starts) / (totals + 1e-6))


def _pool(order: Ints, weights: Floats, starts: Ints, stops: Ints, scale: Floats) -> Pool:
    weights, scale = weights.astype(np.float32), scale.astype(np.float32)
    return Pool(order, weights[:, None], starts, stops, scale[:, None])


def _summarize(page: Features, chances: Floats) -> Floats:
    """Describe each unit's place relative to the likely content, for the later layers."""
    kept = chances * page.length
    kept_before, text_before = prefix_sums(kept), prefix_sums(page.length)
    before, through = kept_before[page.first], kept_before[page.stop]
    inside, length = through - before, text_before[page.stop] - text_before[page.first]
    total = kept_before[-1] + 1
    purity, share = inside / length, inside / total

    # The one unit that would score best if it were taken whole.
    fit = 2 * inside / (length + total)
    best = int(fit.argmax())
    size = len(page.parent)
    units = np.arange(size)
    major = where(share > 0.5)
    majors_above = cover(major, page.end[major], size)
    style = page.style[page.block_unit]
    style_kept = np.bincount(style, kept, size)
    style_length = np.bincount(style, page.length, size) + 1
    rows = [
        purity,
        share,
        purity[page.parent],
        share[page.parent],
        before / total,
        1 - through / total,
        np.log1p(before) / 8,
        np.log1p(total - through) / 8,
        (units >= best) & (units < page.end[best]),
        np.full(size, fit[best]),
        np.full(size, min(np.log(total) / 4 - 2, 0.6)),
        np.minimum(len(major) - majors_above, 3) / 3,
        (style_kept / style_length)[page.style],
        (style_kept / total)[page.style],
    ]
    centred: Floats = 2 * np.minimum(np.array(rows, np.float32), _MAX_SUMMARY_VALUE).T - 1
    return centred
