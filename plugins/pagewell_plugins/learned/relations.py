"""The paths along which units hear of each other: parents, neighbours, ancestors, look-alikes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pagewell_plugins.learned.arrays import Floats, Ints, running, span_sums, where
from pagewell_plugins.learned.features import Features


class Pick(NamedTuple):
    """Each unit hears one other."""

    source: Ints

    def __call__(self, values: Floats) -> Floats:
        return values.take(self.source, axis=0)


class Pool(NamedTuple):
    """Each unit hears a weighted sum over its span of `order`, at a cost that is linear."""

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
        sums: Floats = totals.take(self.stops, axis=0) - totals.take(self.starts, axis=0)
        sums *= self.scale
        return sums


def relate(page: Features) -> dict[str, Pick | Pool]:
    """Return the relations by name. A unit with no such relative hears the root."""
    size = len(page.parent)
    units, root = np.arange(size), np.zeros(size, np.intp)
    blocks = np.concatenate([[0], page.block_unit, [0]])
    younger = np.where(page.end < page.end[page.parent], page.end, 0)
    elder = root.copy()
    elder[younger] = units
    elder[0] = 0

    mass = np.full(size, 3.0)
    mass[page.block_unit] = page.length**0.75
    held = span_sums(mass, units, page.end)

    # A tour adds each unit on the way in and takes it away on the way out, so the running sum at
    # any unit covers just its ancestors.
    tour = np.concatenate([2 * units + 1, 2 * page.end]).argsort(kind="stable")
    visited, sign = tour % size, np.where(tour < size, 1.0, -1.0)
    arrivals = where(tour < size)

    by_style = page.style.argsort(kind="stable")
    style_bounds = running(np.bincount(page.style))
    last = len(page.length)
    return {
        "parent": Pick(page.parent),
        "root": Pick(root),
        "elder": Pick(elder),
        "younger": Pick(younger),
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
