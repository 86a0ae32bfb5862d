"""The evidence from which a model estimates how good its own extraction is."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.learned.arrays import Floats
from pagewell_plugins.learned.model import Prediction
from pagewell_plugins.learned.survey import Survey


def evidence(page: Survey, prediction: Prediction) -> Floats:
    blocks, chances = page.blocks, prediction.chances
    length = blocks.length
    kept = length * (chances > 0.5)
    amount, expected = kept.sum() + 1, chances @ length + 1
    votes = prediction.votes
    return np.array(
        [
            2 * (kept @ chances) / (amount + expected),
            (kept @ chances) / amount,
            (kept @ chances) / expected,
            (chances * (1 - chances)) @ length / expected,
            (votes.max(axis=0) - votes.min(axis=0)) @ length / (amount + expected),
            ((chances > 0.9) @ length + 1) / ((chances > 0.1) @ length + 1),
            ((chances > 0.97) @ length + 1) / ((chances > 0.03) @ length + 1),
            np.log(amount),
            np.log1p((chances > 0.9) @ blocks.prose),
            amount / (length.sum() + 1),
            ((chances > 0.5) @ blocks.prose + 1) / (blocks.prose.sum() + 1),
            (chances > 0.5) @ blocks.prose / amount,
            kept @ blocks.within["link"] / amount,
            kept @ blocks.repeated / amount,
            np.log1p(np.count_nonzero(np.diff(chances > 0.5))),
            (chances * blocks.echoes["description"]).max(),
            blocks.headline_likeness,
            *prediction.types,
        ]
    )
