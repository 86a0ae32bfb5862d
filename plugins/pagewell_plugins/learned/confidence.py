"""The evidence from which a model estimates how good its own extraction is."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.learned.arrays import Flags, Floats
from pagewell_plugins.learned.model import Prediction
from pagewell_plugins.learned.survey import Survey


def evidence(page: Survey, prediction: Prediction, kept: Flags) -> Floats:
    blocks, chances, votes = page.blocks, prediction.chances, prediction.votes
    length = blocks.length
    chosen = length * kept
    amount, expected, hits = chosen.sum() + 1, chances @ length + 1, chosen @ chances
    by_style = np.bincount(page.features.style[page.layout.block_unit], chosen)
    return np.array(
        [
            # What the network expects, and how far it wavers.
            2 * hits / (amount + expected),
            hits / amount,
            hits / expected,
            (chances * (1 - chances)) @ length / expected,
            (votes.max(axis=0) - votes.min(axis=0)) @ length / (amount + expected),
            ((chances > 0.9) @ length + 1) / ((chances > 0.1) @ length + 1),
            ((chances > 0.97) @ length + 1) / ((chances > 0.03) @ length + 1),
            # What was kept, against what was left.
            np.log(amount),
            np.log1p(kept @ blocks.prose),
            np.log1p(~kept @ blocks.prose),
            amount / (length.sum() + 1),
            (kept @ blocks.prose + 1) / (blocks.prose.sum() + 1),
            kept @ blocks.prose / amount,
            chosen @ blocks.within["link"] / amount,
            chosen @ np.maximum(blocks.within["aside"], blocks.within["header"]) / amount,
            chosen @ blocks.repeated / amount,
            chosen.max() / amount,
            by_style.max() / amount,
            np.log1p(np.count_nonzero(by_style)),
            np.log1p(np.count_nonzero(kept[1:] != kept[:-1])),
            # Whether it is what the page says that it is about.
            (kept * blocks.echoes["description"]).max(),
            blocks.headline_likeness,
            *prediction.types,
        ]
    )
