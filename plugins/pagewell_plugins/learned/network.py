"""The network: each unit has a state, which each layer updates from the states of its relatives."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pagewell_plugins.learned.arrays import Floats, sigmoid
from pagewell_plugins.learned.features import Features
from pagewell_plugins.learned.relations import Pick, Pool
from pagewell_plugins.learned.review import review

#: Whom each layer listens to. News goes up the tree and comes down again, twice.
LAYERS = (
    ("subtree", "previous", "next", "parent"),
    ("ancestors", "near_ancestors", "parent", "elder", "younger", "root"),
    ("subtree", "style", "behind", "ahead"),
    ("near_ancestors", "parent", "previous", "next", "root"),
)
#: This layer also reads a review of the opinion that the layers before it have reached.
REVIEWING_LAYER = 2
#: A relative hears this many numbers of a unit's state.
MESSAGE_WIDTH = 16
PAGE_TYPES = ("article", "documentation", "forum", "product", "listing", "collection", "service")

#: OpenBLAS starts threads only for products of more multiplications than this.
_ONE_THREAD = 262_144


class Opinion(NamedTuple):
    """Logits: of each block being content, halfway and at the end, and of each page type."""

    early: Floats
    final: Floats
    page_type: Floats


class Step(NamedTuple):
    """What a layer read, what it added, and the state that it left. Training needs these."""

    heard: Floats
    update: Floats
    state: Floats


def run(
    weights: Mapping[str, Floats],
    page: Features,
    relations: Mapping[str, Pick | Pool],
    inputs: Floats,
    steps: list[Step] | None = None,
) -> Opinion:
    """Run one network on a page's `inputs`, one row a unit."""
    state = _dense(inputs, weights["input"], weights["input_bias"])
    if steps is not None:
        steps.append(Step(inputs, state, state))
    for number, names in enumerate(LAYERS):
        message = np.ascontiguousarray(state[:, :MESSAGE_WIDTH])
        parts = [state, *(relations[name](message) for name in names)]
        if number == REVIEWING_LAYER:
            early = _read_out(state[page.block_unit], weights["early"], weights["early_bias"])
            parts.append(review(page, sigmoid(early)))
        heard = np.concatenate(parts, axis=1)
        update = _dense(heard, weights[f"layer{number}"], weights[f"layer{number}_bias"])
        state = state + update
        if steps is not None:
            steps.append(Step(heard, update, state))
    final = _read_out(state[page.block_unit], weights["final"], weights["final_bias"])
    return Opinion(early, final, state[0] @ weights["type"] + weights["type_bias"])


def _read_out(states: Floats, weights: Floats, bias: Floats) -> Floats:
    logits: Floats = np.einsum("ij,j->i", states, weights) + bias
    return logits


def _dense(inputs: Floats, weights: Floats, bias: Floats) -> Floats:
    """A rectified linear layer, multiplied in batches so small that BLAS stays on this thread."""
    batch = _ONE_THREAD // weights.size // 8 * 8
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
