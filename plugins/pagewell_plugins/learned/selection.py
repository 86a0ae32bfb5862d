"""Decides which blocks to keep: the network's choice, then rules that keep structure whole."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.learned import roles, structure
from pagewell_plugins.learned.arrays import Flags
from pagewell_plugins.learned.model import Prediction
from pagewell_plugins.learned.survey import Survey


def select(page: Survey, prediction: Prediction, *, comments: bool = False) -> Flags:
    kept = _likely(page, prediction)
    if prediction.page_type == "forum":
        kept |= roles.replies(page, kept)
        kept |= roles.authors(page, kept)
    elif prediction.page_type == "product":
        kept |= roles.price(page) | roles.specifications(page, prediction.chances)
    kept = structure.mend(page, kept, prediction.chances)
    if comments:
        kept |= roles.comments(page, kept)
    return kept


def _likely(page: Survey, prediction: Prediction) -> Flags:
    """Keep the likeliest blocks, as many as give the best expected F1."""
    chances, length = prediction.chances, page.blocks.length
    order = np.argsort(-chances, kind="stable")
    hits = (chances * length)[order].cumsum()
    last = (hits / (length[order].cumsum() + hits[-1])).argmax()
    likely: Flags = chances >= min(chances[order[last]], 0.5)
    return likely
