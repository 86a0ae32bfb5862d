"""Array types, and the few array idioms that the rest of the package is written in.

`where`, `gaps`, `distinct` and `group` stand for numpy's `flatnonzero`, `diff` and `unique`, whose
generality costs more than their work on arrays as small as a page's.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Keys: TypeAlias = NDArray[np.uint64]

#: Odd, with well-spread bits: multiplying by it mixes a key into the high bits.
MIXER = np.uint64(0x9E3779B97F4A7C15)


def where(flags: NDArray[Any]) -> Ints:
    return flags.nonzero()[0]


def dot(left: NDArray[Any], right: NDArray[Any]) -> float:
    """Use in place of `@` on vectors with one value a block: BLAS gives long ones to threads."""
    return float(np.add.reduce(left * right))


def gaps(values: NDArray[Any]) -> NDArray[Any]:
    differences: NDArray[Any] = values[1:] - values[:-1]
    return differences


def ascending(values: Ints) -> Ints:
    """Sort values that are not negative. Narrow ones sort twice as fast."""
    ordered: Ints = values.astype(np.int32) if values.max(initial=0) < 2**31 else values.copy()
    ordered.sort()
    return ordered


def distinct(values: Ints) -> Ints:
    ordered = ascending(values)
    return ordered[_run_starts(ordered)].astype(np.intp)


def group(keys: Ints) -> tuple[Ints, Ints]:
    """Number equal keys alike. Return each key's number, and each number's first position."""
    order = keys.argsort(kind="stable")
    starts = _run_starts(keys[order])
    numbers = np.empty(len(keys), np.intp)
    numbers[order] = starts.cumsum() - 1
    return numbers, order[starts]


def _run_starts(ordered: Ints) -> Flags:
    starts = np.empty(len(ordered), bool)
    starts[:1], starts[1:] = True, ordered[1:] != ordered[:-1]
    return starts


def prefix_sums(values: NDArray[Any]) -> NDArray[Any]:
    """Return totals, so that `totals[b] - totals[a]` is the sum of `values[a:b]`."""
    dtype = np.float64 if values.dtype.kind == "f" else np.intp
    totals = np.zeros(len(values) + 1, dtype)
    totals[1:] = values
    return np.add.accumulate(totals, out=totals)


def span_sums(values: NDArray[Any], starts: Ints, stops: Ints) -> NDArray[Any]:
    totals = prefix_sums(values)
    sums: NDArray[Any] = totals[stops] - totals[starts]
    return sums


def cover(starts: Ints, stops: Ints, size: int) -> Ints:
    """Count the spans that hold each position below `size`."""
    steps = np.bincount(starts, minlength=size + 1) - np.bincount(stops, minlength=size + 1)
    return steps[:size].cumsum()


def expand(starts: Ints, lengths: Ints) -> Ints:
    """Return the positions in each span, one span after another."""
    offsets = prefix_sums(lengths)
    positions: Ints = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)
    return positions


def slots(keys: Keys, bits: int) -> Ints:
    """Hash keys into a table of `2 ** bits` slots."""
    return ((keys * MIXER) >> np.uint64(64 - bits)).view(np.int64)


def sigmoid(logits: Floats) -> Floats:
    squashed: Floats = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return squashed


def subtree_ends(child_counts: Ints) -> Ints:
    """For a tree in document order, return the position after each node's last descendant."""
    size = len(child_counts)
    # A subtree ends where the count of nodes still to come first drops below its value at the root.
    to_come = prefix_sums(child_counts - 1) + 1
    keys = ascending(to_come * (size + 1) + np.arange(size + 1))
    positions = keys % (size + 1)
    ends = np.empty(size + 1, np.intp)
    ends[positions] = positions[keys.searchsorted(keys - (size + 1))]
    return ends[:size]


def depths_and_parents(ends: Ints) -> tuple[Ints, Ints]:
    """Return each node's depth and parent, given `subtree_ends`. The root is its own parent."""
    size = len(ends)
    positions = np.arange(size)
    depths = cover(positions + 1, ends, size)
    keys = ascending(depths * size + positions)
    by_level = keys % size
    parents = np.empty(size, np.intp)
    parents[by_level] = by_level[np.maximum(keys.searchsorted(keys - size) - 1, 0)]
    return depths, parents
