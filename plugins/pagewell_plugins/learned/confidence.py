"""The evidence from which a model estimates how good its own extraction is."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.learned.arrays import Flags, Floats, dot
from pagewell_plugins.learned.model import Prediction
from pagewell_plugins.learned.survey import Survey


def evidence(page: Survey, prediction: Prediction, kept: Flags) -> Floats:
    blocks, chances, votes = page.blocks, prediction.chances, prediction.votes
    length = blocks.length
    chosen = length * kept
    amount, expected, hits = chosen.sum() + 1, dot(chances, length) + 1, dot(chosen, chances)
    kept_prose = dot(kept, blocks.prose)
    by_style = np.bincount(page.features.style[page.layout.block_unit], chosen)
    return np.array(
        [
            # What the network expects, and how far it wavers.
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
            (kept * blocks.echoes["description"]).max(),
            blocks.headline_likeness,
            *prediction.types,
        ]
    )
