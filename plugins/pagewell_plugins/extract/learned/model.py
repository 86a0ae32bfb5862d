"""A trained model: a file of plain arrays that predicts content and estimates its own accuracy."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from pagewell_plugins.extract.learned import facts, network
from pagewell_plugins.extract.learned.arrays import Flags, Floats, Ints, dot, sigmoid, where
from pagewell_plugins.extract.learned.features import Features
from pagewell_plugins.extract.learned.measuring import MeasuredPage
from pagewell_plugins.extract.learned.network import relations_of
from pagewell_plugins.extract.learned.tokens import TOKEN_BITS, Bag
from pagewell_plugins.extract.learned.words import Kind

#: Goes up when inputs are appended, so that an older release refuses a model that it cannot feed.
FORMAT = 2
#: The other networks are skipped if the first is unsure about less than this share of the content.
_MAX_UNSURE_SHARE = 0.2
_MIN_PRODUCT_CHANCE = 0.02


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
        return float(sum(map(self.types.item, map(network.PAGE_TYPES.index, page_types))))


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

    An array named `network/X` holds the weights `X` of every network, one after another. Those
    named `judge/X` are the estimator's. Inputs are only ever appended, and a model of an older
    format ignores those that came after it.
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._networks = [
            {
                name.removeprefix("network/"): array[number]
                for name, array in self._arrays.items()
                if name.startswith("network/")
            }
            for number in range(len(arrays["network/input"]))
        ]
        # Scaling the weights once spares scaling each page's numbers.
        mean, scale = self._arrays["mean"], self._arrays["scale"]
        for weights in self._networks:
            weights["input"][: len(scale)] *= scale[:, None]
            weights["input_bias"] -= mean @ weights["input"][: len(scale)]
        self._names, self._words = Vocabulary(arrays["names"]), Vocabulary(arrays["words"])

    def predict(self, page: Features) -> Prediction:
        size = len(page.parent)
        # A page far larger than any in training is read as one of the largest.
        highest = self._arrays["highest"]
        inputs = np.empty((size, len(self._networks[0]["input"])), np.float32)
        np.minimum(page.numbers[:, : len(highest)], highest, out=inputs[:, : len(highest)])
        bags = {"names": self._names.known(page.names), "words": self._words.known(page.words)}
        relations = relations_of(page)
        outputs = []
        for weights in self._networks:
            embedded = [_embed(bag, weights[name], size) for name, bag in bags.items()]
            np.concatenate(embedded, axis=1, out=inputs[:, len(highest) :])
            outputs.append(network.run(weights, page, relations, inputs))
            chances = sigmoid(outputs[0].final)
            if dot(chances * (1 - chances), page.length) < _MAX_UNSURE_SHARE * dot(
                chances, page.length
            ):
                break
        logits = np.array([output.final for output in outputs])
        types = softmax(np.array([output.page_type for output in outputs]).mean(axis=0))
        return Prediction(sigmoid(logits.mean(axis=0)), sigmoid(logits), types)

    def confidence(self, inputs: Floats) -> float:
        """Estimate the F1 that the extraction would score against a label."""
        arrays = self._arrays
        inputs = inputs[: len(arrays["judge/hidden"])]
        hidden = np.tanh(inputs @ arrays["judge/hidden"] + arrays["judge/hidden_bias"])
        return float(sigmoid(hidden @ arrays["judge/output"] + arrays["judge/output_bias"]))


@functools.lru_cache(maxsize=8)
def load_model(path: str | Path, version: str) -> Model:
    """`version` only keys the cache, so that a file is read again once it changes."""
    with np.load(path, allow_pickle=False) as arrays:
        if "format" not in arrays or not 1 <= arrays["format"] <= FORMAT:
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


def confidence_inputs(page: MeasuredPage, prediction: Prediction, kept: Flags) -> Floats:
    """Describe an extraction to `Model.confidence`."""
    blocks, chances, votes = page.blocks, prediction.chances, prediction.votes
    length = blocks.length
    chosen = length * kept
    amount, expected, hits = chosen.sum() + 1, dot(chances, length) + 1, dot(chosen, chances)
    kept_prose = dot(kept, blocks.prose)
    by_style = np.bincount(page.block_style, chosen)
    doubtful = dot(np.sqrt(chances), length - chosen)
    has_price = prediction.chance_of("product") > _MIN_PRODUCT_CHANCE and facts.has_price(page)
    return np.array(
        [
            # What the network expects, and how unsure it is.
            2 * hits / (amount + expected),
            hits / amount,
            hits / expected,
            dot(chances * (1 - chances), length) / expected,
            dot(np.ptp(votes, axis=0), length) / (amount + expected),
            (dot(chances > 0.9, length) + 1) / (dot(chances > 0.1, length) + 1),
            (dot(chances > 0.97, length) + 1) / (dot(chances > 0.03, length) + 1),
            # What was kept, against what was left.
            np.log(amount),
            np.log1p(kept_prose),
            np.log1p(dot(~kept, blocks.prose)),
            amount / (length.sum() + 1),
            (kept_prose + 1) / (blocks.prose.sum() + 1),
            kept_prose / amount,
            dot(chosen, blocks.within["link"]) / amount,
            dot(chosen, np.maximum(blocks.within["aside"], blocks.within["header"])) / amount,
            dot(chosen, blocks.repeated) / amount,
            chosen.max() / amount,
            by_style.max() / amount,
            np.log1p(np.count_nonzero(by_style)),
            np.log1p(np.count_nonzero(kept[1:] != kept[:-1])),
            # Whether it is what the page says that it is about.
            (kept * blocks.overlap["description"]).max(),
            blocks.headline_likeness,
            *prediction.types,
            # Since format 2: what the page says that it is, and how the kept text is made up.
            page.declares("product"),
            page.declares("article"),
            has_price,
            has_price * prediction.chance_of("product"),
            np.log1p(blocks.size),
            kept[blocks.headline : blocks.headline + 8].mean(),
            np.log1p(abs(int(kept.argmax()) - blocks.headline)),
            dot(chosen, blocks.within["heading"]) / amount,
            dot(chosen, blocks.kinds[:, Kind.CURRENCY] > 0) / amount,
            doubtful / (amount + doubtful),
        ]
    )
