"""Decides which blocks to keep: the network's choice, then rules that keep structure whole."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.learned import roles, structure
from pagewell_plugins.learned.arrays import Flags, Floats, dot, sigmoid
from pagewell_plugins.learned.model import Prediction
from pagewell_plugins.learned.survey import Survey

#: The rules for a type of page apply from this chance of it, since they add little.
_POSSIBLE, _POSSIBLE_IF_STATED = 0.25, 0.02
#: A page with less text has no furniture to take away.
_TINY_PAGE = 60
_LEAST_CONTENT = 150
_LIST_SOFTENING, _LIST_BIAS = 0.4, 0.5


def likely(page: Survey, prediction: Prediction) -> Flags:
    """Keep the likeliest blocks, as many as give the best expected F1."""
    chances, length = _tempered(prediction), page.blocks.length.copy()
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
    is_article = prediction.page_type == "article"
    may_be_thread = _may_be(prediction, "forum", page.states("qapage", "forum"))
    may_be_product = _may_be(prediction, "product", page.states("product"))
    # Forums call their replies comments too, so the page itself must agree that it is an article.
    is_post = is_article and not may_be_thread and page.states("article", "blogposting")

    from_readers = (
        roles.comment_sections(page, kept) if comments or is_post else np.zeros_like(kept)
    )
    if may_be_thread:
        kept = kept | roles.replies(page, kept)
        kept = kept | roles.authors(page, kept)
    if may_be_product and (page.states("product") or not is_article):
        reviews = roles.reviews(page)
        kept, from_readers = _without(page, kept, reviews), from_readers | reviews
    elif is_post:
        kept = _without(page, kept, from_readers)
    if may_be_product:
        kept = kept | roles.price(page) | roles.specifications(page, prediction.chances)
    # Songs, threads and manuals repeat themselves on purpose.
    if (
        prediction.chance_of("article", "forum", "documentation") < 0.5
        and not page.blocks.is_repetitive
    ):
        kept = kept & ~structure.second_copies(page, kept)

    kept = structure.mend(page, kept, prediction.chances)
    if page.states("newsarticle"):
        kept &= ~roles.doubtful_captions(page, prediction.chances)
    elif prediction.chance_of("forum", "listing", "collection") < 0.5:
        kept |= roles.captions(page, kept)
    if is_article:
        kept &= ~roles.pointers(page)
        kept &= ~structure.dangling_labels(page, kept)
    return kept | roles.written_by_readers(page, from_readers) if comments else kept


def _tempered(prediction: Prediction) -> Floats:
    """On sites that it has not seen, the network is too quick to rule out a list's items."""
    listed = prediction.chance_of("listing", "collection")
    logits = np.log((prediction.chances + 1e-6) / (1 - prediction.chances + 1e-6))
    return sigmoid(logits * (1 - _LIST_SOFTENING * listed) + _LIST_BIAS * listed)


def _may_be(prediction: Prediction, page_type: str, stated: bool) -> bool:
    return prediction.chance_of(page_type) > (_POSSIBLE_IF_STATED if stated else _POSSIBLE)


def _without(page: Survey, kept: Flags, unwanted: Flags) -> Flags:
    """Drop these blocks, unless they are all that the page has to say."""
    rest = kept & ~unwanted
    return rest if dot(page.blocks.length, rest) > _LEAST_CONTENT else kept
