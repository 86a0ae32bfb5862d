"""Decides which blocks to keep: the network's choice, then rules that keep structure whole."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.learned import roles, structure
from pagewell_plugins.learned.arrays import Flags
from pagewell_plugins.learned.model import Prediction
from pagewell_plugins.learned.survey import Survey

#: The rules for a type of page apply from this chance of it, since they add little.
_POSSIBLE = 0.25
#: A page with less text has no furniture to take away.
_TINY_PAGE = 60
_SURE = 0.9
_LEAST_CONTENT = 300


def likely(page: Survey, prediction: Prediction) -> Flags:
    """Keep the likeliest blocks, as many as give the best expected F1."""
    chances, length = prediction.chances, page.blocks.length.copy()
    if length.sum() < _TINY_PAGE:
        return np.ones(len(length), bool)
    # A headline is a sure hit, but alone it is no answer.
    if page.blocks.headline_likeness > 0.95:
        length[page.blocks.headline] = 1e-6
    order = np.argsort(-chances, kind="stable")
    hits = (chances * length)[order].cumsum()
    last = (hits / (length[order].cumsum() + hits[-1])).argmax()
    chosen: Flags = chances >= min(chances[order[last]], 0.5)
    return chosen


def refine(page: Survey, prediction: Prediction, kept: Flags, *, comments: bool) -> Flags:
    """Apply the rules for the page's type, and those that keep structure whole."""
    kept = kept.copy()
    if prediction.chance_of("forum") > _POSSIBLE:
        kept |= roles.replies(page, kept)
        kept |= roles.authors(page, kept)
    if prediction.chance_of("product") > _POSSIBLE / (10 if "product" in page.types else 1):
        if not comments and prediction.page_type != "article":
            kept = _without(page, kept, roles.reviews(page))
        kept |= roles.price(page) | roles.specifications(page, prediction.chances)
    # Songs, threads and manuals repeat themselves on purpose.
    if prediction.chance_of("article", "forum", "documentation") < 0.5:
        kept &= ~structure.second_copies(page, kept)
    kept = structure.mend(page, kept, prediction.chances)
    if prediction.chance_of("forum", "listing", "collection") < 0.5:
        kept |= roles.captions(page, kept)
    if prediction.page_type == "article":
        kept &= ~roles.pointers(page)
        kept &= ~structure.dangling_labels(page, kept)
    if "newsarticle" in page.types:
        # Under a news photograph, a caption is seldom part of the story.
        within = page.blocks.within
        caption = (within["figure"] > 0.5) & (within["cell"] + within["code"] + within["item"] == 0)
        kept &= ~caption | (prediction.chances > _SURE)
    if comments:
        kept |= roles.comments(page, kept)
    return kept


def _without(page: Survey, kept: Flags, unwanted: Flags) -> Flags:
    """Drop these blocks, unless they are all that the page has to say."""
    rest = kept & ~unwanted
    return rest if page.blocks.length @ rest > _LEAST_CONTENT else kept
