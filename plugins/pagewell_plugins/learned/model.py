"""A trained model: a file of plain arrays, and the predictions made from it."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from pagewell_plugins.learned import network
from pagewell_plugins.learned.arrays import Floats, Ints, dot, sigmoid, where
from pagewell_plugins.learned.features import Features
from pagewell_plugins.learned.relations import relate
from pagewell_plugins.learned.tokens import TOKEN_BITS, Bag

#: Goes up when the features or the network change, so that an older model is refused.
FORMAT = 1
#: The other networks are not asked if the first wavers over less than this share of the content.
_CLEAR = 0.2


@attrs.frozen(eq=False)
class Prediction:
    #: Each block's chance of being content: by the whole model, and by each of its networks.
    chances: Floats
    votes: Floats
    #: The chance of each of `network.PAGE_TYPES`.
    types: Floats

    @property
    def page_type(self) -> str:
        return network.PAGE_TYPES[int(self.types.argmax())]

    def chance_of(self, *page_types: str) -> float:
        return sum(float(self.types[network.PAGE_TYPES.index(name)]) for name in page_types)


class Vocabulary:
    """The tokens that a model knows, numbered."""

    def __init__(self, tokens: Ints) -> None:
        self.tokens = tokens
        self._numbers = np.zeros(1 << TOKEN_BITS, np.uint16)
        self._numbers[tokens] = np.arange(1, len(tokens) + 1)

    def known(self, bag: Bag) -> Bag:
        """Return the bag without unknown tokens, and with numbers in place of the others."""
        numbers = self._numbers[bag.tokens]
        found = where(numbers)
        return Bag(bag.units[found], numbers[found].astype(np.intp) - 1)


class Model:
    """A few networks that share a vocabulary and vote, and an estimator of the result's quality.

    An array named `network/X` holds the weights `X` of every network, one after another.
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = {
            name: array.astype(np.float32) if array.dtype.kind == "f" else array
            for name, array in arrays.items()
        }
        stacked = {
            name.removeprefix("network/"): array
            for name, array in self._arrays.items()
            if name.startswith("network/")
        }
        self._networks = [
            {name: array[number] for name, array in stacked.items()}
            for number in range(len(stacked["input"]))
        ]
        self._names, self._words = Vocabulary(arrays["names"]), Vocabulary(arrays["words"])

    def predict(self, page: Features) -> Prediction:
        size = len(page.parent)
        # A page far larger than any in training is read as one of the largest.
        numbers = np.minimum(page.numbers, self._arrays["highest"])
        numbers -= self._arrays["mean"]
        numbers *= self._arrays["scale"]
        bags = {"names": self._names.known(page.names), "words": self._words.known(page.words)}
        relations = relate(page)
        opinions = []
        for weights in self._networks:
            embedded = [_embed(bag, weights[name], size) for name, bag in bags.items()]
            inputs = np.concatenate([numbers, *embedded], axis=1)
            opinions.append(network.run(weights, page, relations, inputs))
            chances = sigmoid(opinions[0].final)
            if dot(chances * (1 - chances), page.length) < _CLEAR * dot(chances, page.length):
                break
        logits = np.array([opinion.final for opinion in opinions])
        types = softmax(np.array([opinion.page_type for opinion in opinions]).mean(axis=0))
        return Prediction(sigmoid(logits.mean(axis=0)), sigmoid(logits), types)

    def confidence(self, evidence: Floats) -> float:
        """Estimate the F1 that the extraction would score against a label."""
        arrays = self._arrays
        hidden = np.tanh(evidence @ arrays["judge/hidden"] + arrays["judge/hidden_bias"])
        return float(sigmoid(hidden @ arrays["judge/output"] + arrays["judge/output_bias"]))


@functools.lru_cache(maxsize=8)
def load_model(path: str | Path, version: str) -> Model:
    """`version` only keys the cache, so that a file is read again once it changes."""
    with np.load(path, allow_pickle=False) as arrays:
        if "format" not in arrays or arrays["format"] != FORMAT:
            raise ValueError(f"{path} is not a model for this version of Pagewell; train it again")
        return Model(dict(arrays))


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max())
    chances: Floats = odds / odds.sum()
    return chances


def _embed(bag: Bag, vectors: Floats, size: int) -> Floats:
    """Add up each unit's token vectors, and divide by the square root of their number."""
    counts = np.bincount(bag.units, minlength=size)
    units = where(counts)
    counts = counts[units]
    paired = vectors.view(np.complex64).take(bag.tokens, axis=0)
    sums = np.add.reduceat(paired, counts.cumsum() - counts).view(np.float32)
    embedded = np.zeros((size, vectors.shape[1]), np.float32)
    embedded[units] = sums / np.sqrt(counts, dtype=np.float32)[:, None]
    return embedded
