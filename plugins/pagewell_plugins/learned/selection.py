"""Decides which blocks to keep: the network's choice, then rules that keep structure whole."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.learned import roles, structure
from pagewell_plugins.learned.arrays import Flags
from pagewell_plugins.learned.model import Prediction
from pagewell_plugins.learned.survey import Survey

#: The rules for a type of page apply from this chance of it, since they add little.
_POSSIBLE = 0.25


def select(page: Survey, prediction: Prediction, *, comments: bool = False) -> Flags:
    kept = _likely(page, prediction)
    if prediction.chance_of("forum") > _POSSIBLE:
        kept |= roles.replies(page, kept)
        kept |= roles.authors(page, kept)
    if prediction.chance_of("product") > _POSSIBLE / (10 if "product" in page.types else 1):
        kept |= roles.price(page) | roles.specifications(page, prediction.chances)
    # Songs, threads and manuals repeat themselves on purpose.
    if prediction.chance_of("article", "forum", "documentation") < 0.5:
        kept &= ~structure.second_copies(page, kept)
    kept = structure.mend(page, kept, prediction.chances)
    if prediction.chance_of("forum", "listing", "collection") < 0.5:
        kept |= roles.captions(page, kept)
    if prediction.page_type == "article":
        kept &= ~roles.pointers(page)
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
