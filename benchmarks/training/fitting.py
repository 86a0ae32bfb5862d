"""Fits the networks of one model."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from benchmarks.training import labels
from benchmarks.training.examples import COMPOSED, Example
from benchmarks.training.gradients import Adam, Transpose, Weights, backward, transpose
from pagewell_plugins.extract.learned import network
from pagewell_plugins.extract.learned.arrays import Floats, sigmoid
from pagewell_plugins.extract.learned.features import Features
from pagewell_plugins.extract.learned.model import FORMAT, Vocabulary, softmax
from pagewell_plugins.extract.learned.network import LayerTrace, Logits, Pick, Pool, relations_of
from pagewell_plugins.extract.learned.tokens import Bag

_BAGS = ("names", "words")
#: Token vectors are stored this much smaller than they act, so that they learn faster.
_VECTOR_GAIN = 4


@attrs.frozen(kw_only=True)
class Recipe:
    networks: int = 2
    width: int = 40
    vector_widths: tuple[int, int] = (16, 8)
    #: A name, and a word, must occur on this many sites.
    min_sites: tuple[int, int] = (5, 10)
    epochs: int = 10
    #: Each epoch has every page, and a share of their altered copies: more of the rarer types.
    variant_shares: Mapping[str, float] = {"article": 0.15, "documentation": 0.12, "forum": 0.45}
    other_variant_share: float = 0.35
    composed_share: float = 0.25
    #: A page with more units is seen less often, which saves time.
    largest_page: int = 1200
    batch: int = 8
    rate: float = 6e-3
    decay: float = 0.25
    token_dropout: float = 0.5
    bag_dropout: float = 0.15
    number_dropout: float = 0.15
    #: Below 1, short blocks such as bylines weigh more than their words alone would.
    size_power: float = 0.8
    #: The weights of the loss's other parts, beside 1 for the blocks of a fully labelled page.
    snippet_weight: float = 0.12
    inferred_weight: float = 0.3
    f1_weight: float = 0.6
    #: Of the counts of lost and of stray blocks: where labels are exact, and where they are not.
    exact_count_weights: tuple[float, float] = (0.15, 0.05)
    count_weights: tuple[float, float] = (0.05, 0.0)
    early_weight: float = 0.3
    type_weight: float = 0.12

    def share_of(self, example: Example) -> float:
        if example.sample.corpus == COMPOSED:
            return self.composed_share
        if not example.is_variant:
            return min(self.largest_page / example.page.tree.size, 1)
        return self.variant_shares.get(example.sample.page_type, self.other_variant_share)


class _PreparedExample:
    """An example, with all that does not change from one epoch to the next."""

    def __init__(self, example: Example, known: Sequence[Vocabulary], recipe: Recipe) -> None:
        self.example, self.page = example, example.page.features
        size = len(self.page.parent)
        self.relations, self.transposes = _relations(self.page)
        self.bags = [
            _bag_matrix(vocabulary.known(getattr(self.page, name)), size)
            for name, vocabulary in zip(_BAGS, known, strict=True)
        ]
        self.targets = np.nan_to_num(example.targets).astype(np.float32)
        self.sizes = example.sizes.astype(np.float32)
        self.weights = _block_weights(example, recipe).astype(np.float32)

    def slopes(self, logits: Logits, recipe: Recipe) -> Logits:
        """The gradient of the loss: cross-entropy and counts of wrong blocks, less a smooth F1."""
        sample, targets, chances = self.example.sample, self.targets, sigmoid(logits.final)
        final = self.weights * (chances - targets)
        if sample.text is not None:
            total = self.sizes @ (chances + targets) + 1
            f1 = 2 * (self.sizes * chances) @ targets / total
            gain = self.sizes * (2 * targets - f1) / total
            final -= recipe.f1_weight * gain * chances * (1 - chances)
            final += self._count_slopes(chances, recipe)
        types = softmax(logits.page_type)
        types[network.PAGE_TYPES.index(sample.page_type)] -= 1
        # Only one corpus has every type, so the others count for less.
        types *= recipe.type_weight * (1 if sample.corpus == "wcxb" else 0.4)
        types *= bool(targets.any() or sample.prices)  # An empty shell has no type.
        early = recipe.early_weight * self.weights * (sigmoid(logits.early) - targets)
        return Logits(early, final, types)

    def _count_slopes(self, chances: Floats, recipe: Recipe) -> Floats:
        """The gradient of log(1 + lost blocks), and of the same for stray ones.

        A block counts the same however short it is, and most on a page that is otherwise whole.
        """
        weights = recipe.exact_count_weights if self.example.is_exact else recipe.count_weights
        lost = (1 - chances) * ((self.targets > 0.8) & (self.sizes > 0))
        stray = chances * ((self.targets < 0.2) & (self.sizes > 0))
        slopes: Floats = weights[1] * stray / (1 + stray.sum())
        return slopes - weights[0] * lost / (1 + lost.sum())


def fit(examples: Sequence[Example], recipe: Recipe, seed: int) -> dict[str, NDArray[Any]]:
    """Return the arrays of a model, without its estimator of confidence."""
    examples = [example for example in examples if example.is_usable]
    pages = [example for example in examples if not example.is_variant]
    known = [_vocabulary(pages, *each) for each in zip(_BAGS, recipe.min_sites, strict=True)]
    numbers = np.concatenate([example.page.features.numbers[::5] for example in pages])
    mean, scale = numbers.mean(axis=0), 1 / (numbers.std(axis=0) + 0.05)
    prepared = [_PreparedExample(example, known, recipe) for example in examples]

    networks = []
    for number in range(recipe.networks):
        random = np.random.default_rng([seed, number])
        weights = _initial_weights(len(mean), known, recipe, random)
        _Trainer(weights, mean, scale, recipe, random).train(prepared)
        networks.append(weights | {name: weights[name] * _VECTOR_GAIN for name in _BAGS})
    return {
        "format": np.array(FORMAT),
        "highest": np.quantile([each.page.features.numbers.max(axis=0) for each in pages], 0.99, 0),
        "mean": mean,
        "scale": scale,
        **{name: each.tokens.astype(np.int32) for name, each in zip(_BAGS, known, strict=True)},
        **{
            f"network/{name}": np.array([weights[name] for weights in networks], np.float16)
            for name in networks[0]
        },
    }


@attrs.frozen
class _Trainer:
    weights: Weights
    mean: Floats
    scale: Floats
    recipe: Recipe
    random: np.random.Generator

    def train(self, examples: Sequence[_PreparedExample]) -> None:
        recipe, random = self.recipe, self.random
        shares = [recipe.share_of(each.example) for each in examples]
        order = np.concatenate(
            [
                random.permutation(np.flatnonzero(random.random(len(examples)) < shares))
                for _ in range(recipe.epochs)
            ]
        )
        decays = {name: recipe.decay for name in self.weights if not name.endswith("bias")}
        optimiser = Adam(self.weights, decays)
        for count, index in enumerate(order, 1):
            self._learn(examples[index], optimiser.gradients)
            if count % recipe.batch == 0:
                progress = count / len(order)
                optimiser.step(recipe.rate * min(20 * progress, 1 - progress), recipe.batch / 2)

    def _learn(self, prepared: _PreparedExample, gradients: Weights) -> None:
        recipe, weights = self.recipe, self.weights
        scale = self.scale * self._dropout(len(self.scale), recipe.number_dropout)
        parts, gains = [(prepared.page.numbers - self.mean) * scale], []
        for name, (rows, matrix, _) in zip(_BAGS, prepared.bags, strict=True):
            gain = _VECTOR_GAIN * self._dropout(len(rows), recipe.token_dropout)[:, None]
            gains.append(gain * (self.random.random() > recipe.bag_dropout))
            parts.append(matrix @ (weights[name][rows] * gains[-1]))

        traces: list[LayerTrace] = []
        logits = network.run(weights, prepared.page, prepared.relations, np.hstack(parts), traces)
        slopes = prepared.slopes(logits, recipe)
        first = backward(weights, prepared.page, prepared.transposes, traces, slopes, gradients)

        start = len(self.scale)
        for name, (rows, _, transposed), gain in zip(_BAGS, prepared.bags, gains, strict=True):
            stop = start + weights[name].shape[1]
            gradients[name][rows] += gain * (transposed @ (first @ weights["input"][start:stop].T))
            start = stop

    def _dropout(self, size: int, share: float) -> Floats:
        return (self.random.random(size) >= share).astype(np.float32) / (1 - share)


@functools.cache
def _relations(page: Features) -> tuple[dict[str, Pick | Pool], dict[str, Transpose]]:
    """The relations and their transposes. Every fold's model needs the same ones."""
    relations = relations_of(page)
    return relations, {name: transpose(each, len(page.parent)) for name, each in relations.items()}


def _block_weights(example: Example, recipe: Recipe) -> Floats:
    targets, sizes = example.targets, example.sizes
    if example.sample.text is not None:
        mass = sizes**recipe.size_power
        return mass / (mass @ targets + (0.1 if targets.any() else 1) * mass.sum() + 5)
    inferred = np.isin(targets, [labels.INFERRED, labels.INFERRED_FURNITURE])
    stated = ~np.isnan(targets) & ~inferred & (sizes > 0)
    content = sizes @ (inferred | (targets > 0.5)) + 1
    return recipe.snippet_weight * stated + recipe.inferred_weight * inferred * sizes / content


def _vocabulary(examples: Iterable[Example], bag: str, min_sites: int) -> Vocabulary:
    by_site = defaultdict(list)
    for example in examples:
        by_site[example.sample.site].append(getattr(example.page.features, bag).tokens)
    seen = np.concatenate([np.unique(np.concatenate(tokens)) for tokens in by_site.values()])
    tokens, sites = np.unique(seen, return_counts=True)
    return Vocabulary(tokens[sites >= min_sites])


def _bag_matrix(bag: Bag, size: int) -> tuple[NDArray[Any], csr_array, csr_array]:
    """Return the tokens in use, the matrix that sums their vectors by unit, and its transpose."""
    rows, columns = np.unique(bag.tokens, return_inverse=True)
    values = (np.bincount(bag.units)[bag.units] ** -0.5).astype(np.float32)
    matrix = csr_array((values, (bag.units, columns)), shape=(size, len(rows)))
    return rows, matrix, matrix.T.tocsr()


def _initial_weights(
    numbers: int, known: Sequence[Vocabulary], recipe: Recipe, random: np.random.Generator
) -> Weights:
    weights: Weights = {}

    def add(name: str, gain: float, *shape: int) -> None:
        weights[name] = (random.standard_normal(shape) * gain / shape[0] ** 0.5).astype(np.float32)
        if name not in _BAGS:
            weights[f"{name}_bias"] = np.zeros(shape[1:] or 1, np.float32)

    width = recipe.width
    for name, vocabulary, columns in zip(_BAGS, known, recipe.vector_widths, strict=True):
        add(name, 1, len(vocabulary.tokens), columns)
    add("input", 1, numbers + sum(recipe.vector_widths), width)
    for number, relatives in enumerate(network.LAYERS):
        layer_input = width + network.MESSAGE_WIDTH * len(relatives)
        add(
            f"layer{number}",
            0.5,
            layer_input + network.SUMMARY_WIDTH * (number == network.SUMMARY_LAYER),
            width,
        )
    add("early", 0.3, width)
    add("final", 0.3, width)
    add("type", 0.3, width, len(network.PAGE_TYPES))
    return weights
