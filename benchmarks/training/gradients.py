"""Back-propagation through the extractor's own forward pass, and the optimiser."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from pagewell_plugins.extract.learned import network
from pagewell_plugins.extract.learned.arrays import Floats, Ints
from pagewell_plugins.extract.learned.features import Features
from pagewell_plugins.extract.learned.network import LayerTrace, Logits, Pick, Pool

Weights: TypeAlias = dict[str, Floats]
Transpose: TypeAlias = Callable[[Floats], Floats]


def transpose(relation: Pick | Pool, size: int) -> Transpose:
    """Return the function that sends gradients back along a relation."""
    if isinstance(relation, Pick):
        return _scatter(relation.source, np.ones(size), size).__matmul__
    length, scale = len(relation.order), relation.scale[:, 0]
    edges = _scatter(relation.starts, scale, length + 1) - _scatter(
        relation.stops, scale, length + 1
    )
    spread = _scatter(relation.order, relation.weights[:, 0], size)

    def send_back(gradient: Floats) -> Floats:
        paired = (edges @ gradient)[:-1].view(np.complex64)
        return spread @ paired.cumsum(axis=0).view(np.float32)

    return send_back


def _scatter(targets: Ints, values: Floats, size: int) -> csr_array:
    cells = (targets.astype(np.int32), np.arange(len(targets), dtype=np.int32))
    return csr_array((values.astype(np.float32), cells), shape=(size, len(targets)))


def backward(
    weights: Weights,
    page: Features,
    transposes: Mapping[str, Transpose],
    traces: list[LayerTrace],
    slopes: Logits,
    totals: Weights,
) -> Floats:
    """Add a page's gradients to `totals`, given the loss's `slopes` at the network's outputs.

    Returns the gradient before the first layer's activation. The summary counts as a constant.
    """
    width, blocks = traces[0].state.shape[1], page.block_unit
    gradient = np.zeros_like(traces[-1].state)

    def read_out(name: str, state: Floats, slope: Floats) -> None:
        totals[name] += slope @ state[blocks]
        totals[f"{name}_bias"] += slope.sum()
        gradient[blocks] += slope[:, None] * weights[name]

    def dense(name: str, trace: LayerTrace) -> Floats:
        active = gradient * (trace.update > 0)
        totals[name] += trace.layer_input.T @ active
        totals[f"{name}_bias"] += active.sum(axis=0)
        return active

    read_out("final", traces[-1].state, slopes.final)
    totals["type"] += np.outer(traces[-1].state[0], slopes.page_type)
    totals["type_bias"] += slopes.page_type
    gradient[0] += weights["type"] @ slopes.page_type

    for number, names in reversed(list(enumerate(network.LAYERS))):
        active, matrix = dense(f"layer{number}", traces[number + 1]), weights[f"layer{number}"]
        gradient += active @ matrix[:width].T
        rows = matrix[width : width + len(names) * network.MESSAGE_WIDTH]
        gradient[:, : network.MESSAGE_WIDTH] += sum(
            transposes[name](active @ part.T)
            for name, part in zip(names, rows.reshape(len(names), -1, width), strict=True)
        )
        if number == network.SUMMARY_LAYER:
            read_out("early", traces[number].state, slopes.early)
    return dense("input", traces[0])


class Adam:
    """Adam with decoupled weight decay and clipped gradients."""

    def __init__(self, weights: Weights, decay: Mapping[str, float]) -> None:
        self.weights, self.decay, self.count = weights, decay, 0
        self.gradients, self._mean, self._square = (
            {name: np.zeros_like(array) for name, array in weights.items()} for _ in range(3)
        )

    def step(self, rate: float, clip: float) -> None:
        self.count += 1
        norm = sum(float(np.vdot(g, g)) for g in self.gradients.values()) ** 0.5
        correction = (1 - 0.99**self.count) ** 0.5 / (1 - 0.9**self.count)
        for name, array in self.weights.items():
            gradient, mean, square = self.gradients[name], self._mean[name], self._square[name]
            gradient *= min(1.0, clip / (norm + 1e-9))
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            array *= 1 - rate * self.decay.get(name, 0.0)
            array -= rate * correction * mean / (np.sqrt(square) + 1e-5)
            gradient.fill(0)
