"""Fits the estimator of confidence, on extractions from sites that the networks had not seen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.corpora import has_price
from benchmarks.training.examples import Example
from benchmarks.training.gradients import Adam, Weights
from pagewell_plugins.extract.learned.arrays import Flags, Floats, sigmoid
from pagewell_plugins.extract.learned.model import Model, confidence_inputs
from pagewell_plugins.extract.learned.selection import boost_plain_text, choose_blocks, refine

_HIDDEN, _STEPS, _PENALTY = 12, 600, 1.1e-2
#: `wcxb` has every type of page, and the few `products` are the only shops in other languages.
_CORPUS_WEIGHTS, _OTHER_WEIGHT = {"wcxb": 1.0, "products": 6.0}, 0.4
#: A failure is what must not be missed.
_VARIANT_WEIGHT, _FAILURE_WEIGHT = 0.2, 3.7
#: The grade of a product whose only label is its price, if that was kept.
_WITH_PRICE = 0.9


class Trial(NamedTuple):
    inputs: Floats
    f1: float
    weight: float


def trials(model: Model, examples: Iterable[Example]) -> list[Trial]:
    found = []
    for example in examples:
        page, sample = example.page, example.sample
        if sample.text is None and not sample.prices:
            continue
        prediction = boost_plain_text(page, model.predict(page.features))
        chosen = choose_blocks(page, prediction)
        f1 = _grade(example, refine(page, prediction, chosen, comments=False)[0])
        if f1 is not None:
            weight = _CORPUS_WEIGHTS.get(sample.corpus, _OTHER_WEIGHT)
            weight *= _VARIANT_WEIGHT if example.is_variant else 1
            weight *= _FAILURE_WEIGHT if f1 < 0.5 else 1
            found.append(Trial(confidence_inputs(page, prediction, chosen), f1, weight))
    return found


def _grade(example: Example, kept: Flags) -> float | None:
    """F1, but a product page's extras do not count against it: labels differ on where one ends."""
    sample = example.sample
    if sample.prices:
        text = "\n".join(map(example.page.tree.block_text, np.flatnonzero(kept).tolist()))
        return _WITH_PRICE if has_price(sample, text) else None
    f1 = example.f1(kept)
    return max(f1, example.recall(kept)) if sample.page_type == "product" else f1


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
