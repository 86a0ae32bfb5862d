"""Fits the estimator of confidence, on extractions from sites that the networks had not seen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.training.examples import Example
from benchmarks.training.gradients import Adam, Weights
from pagewell_plugins.learned.arrays import Floats, sigmoid
from pagewell_plugins.learned.model import Model, confidence_inputs
from pagewell_plugins.learned.selection import boost_plain_text, choose_blocks

_HIDDEN, _STEPS, _PENALTY = 12, 600, 7e-3
_VARIANT_WEIGHT = 0.3


class Trial(NamedTuple):
    inputs: Floats
    f1: float
    weight: float


def trials(model: Model, examples: Iterable[Example]) -> list[Trial]:
    found = []
    for example in examples:
        if example.sample.text is not None:
            prediction = boost_plain_text(example.page, model.predict(example.page.features))
            kept = choose_blocks(example.page, prediction)
            weight = _VARIANT_WEIGHT if example.is_variant else 1.0
            found.append(
                Trial(confidence_inputs(example.page, prediction, kept), example.f1(kept), weight)
            )
    return found


def fit_confidence(tried: Sequence[Trial], seed: int) -> Weights:
    """Regress F1 on the inputs, with one small hidden layer."""
    inputs, scores, shares = map(np.array, zip(*tried, strict=True))
    mean, scale = inputs.mean(axis=0), 1 / (inputs.std(axis=0) + 1e-3)
    inputs, shares = (inputs - mean) * scale, shares / shares.sum()
    random = np.random.default_rng(seed)
    weights = {
        "hidden": random.normal(0, 0.1, (len(mean), _HIDDEN)),
        "hidden_bias": random.normal(0, 0.5, _HIDDEN),
        "output": random.normal(0, 0.1, _HIDDEN),
        "output_bias": np.zeros(()),
    }
    optimiser = Adam(weights, {})
    gradients = optimiser.gradients
    for step in range(_STEPS):
        hidden = np.tanh(inputs @ weights["hidden"] + weights["hidden_bias"])
        slope = shares * (sigmoid(hidden @ weights["output"] + weights["output_bias"]) - scores)
        inner = np.outer(slope, weights["output"]) * (1 - hidden**2)
        gradients["hidden"] += inputs.T @ inner + _PENALTY * weights["hidden"]
        gradients["hidden_bias"] += inner.sum(axis=0)
        gradients["output"] += slope @ hidden + _PENALTY * weights["output"]
        gradients["output_bias"] += slope.sum()
        optimiser.step(0.03 * (1 - step / _STEPS), clip=1)

    weights["hidden"] *= scale[:, None]
    weights["hidden_bias"] -= mean @ weights["hidden"]
    return {f"judge/{name}": array.astype(np.float32) for name, array in weights.items()}
