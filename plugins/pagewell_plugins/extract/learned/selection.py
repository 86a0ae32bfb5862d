"""Decides which blocks to keep: the likeliest, then the regions that they make up."""

from __future__ import annotations

import attrs
import numpy as np

from pagewell.toolkit.words import FURNITURE_WORDS
from pagewell_plugins.extract.learned import entries, facts, roles, structure
from pagewell_plugins.extract.learned.arrays import Flags, Floats, dot, sigmoid
from pagewell_plugins.extract.learned.measuring import MeasuredPage
from pagewell_plugins.extract.learned.model import Prediction
from pagewell_plugins.extract.learned.regions import later_sections, whole_regions
from pagewell_plugins.extract.learned.tokens import tokens_of
from pagewell_plugins.extract.learned.units import tag_table
from pagewell_plugins.extract.learned.words import Kind

#: A page type's rules apply from this chance of it: they do little harm on other types.
_MIN_TYPE_CHANCE, _MIN_DECLARED_TYPE_CHANCE = 0.25, 0.02
#: A page with less text has no furniture to take away.
_TINY_PAGE = 60
_MIN_CONTENT = 150
#: With less confidence, lists are kept more readily; with still less, so is all above this chance.
_UNSURE_OF_LISTS, _UNSURE, _RULED_OUT = 0.7, 0.55, 0.003
#: The least chance of a list that is kept whole: where all seems well, and where there is doubt.
_LIST_BARS = (0.07, 0.02)
_MAX_INTRODUCTION, _BAR_AFTER_INTRODUCTION = 800, 0.005
#: An article with more prose than this is no index.
_LONG_TEXT = 2000
_LIST_SOFTENING, _LIST_BIAS = 0.7, 0.4

_LINK = tag_table("a")
_FURNITURE = tokens_of(" ".join(FURNITURE_WORDS) + " banner comment header loading promo")
#: A shorter text may be an app's placeholder or an error, unless the network likes some of it.
_MIN_BARE_PAGE = 600
_PLAIN_TEXT_CHANCE = 0.99


def choose_blocks(page: MeasuredPage, prediction: Prediction) -> Flags:
    """Keep the likeliest blocks, as many as give the best expected F1."""
    chances, length = _softened_for_lists(prediction), page.blocks.length.copy()
    if length.sum() < _TINY_PAGE:
        return np.ones(len(length), bool)
    # A headline is always content, but must not be chosen as the whole of it.
    if page.blocks.headline_likeness > 0.95:
        length[page.blocks.headline] = 1e-6
    order = np.argsort(-chances, kind="stable")
    hits = (chances * length)[order].cumsum()
    last = (hits / (length[order].cumsum() + hits[-1])).argmax()
    chosen: Flags = chances >= min(chances[order[last]], 0.5)
    return chosen


def refine(
    page: MeasuredPage,
    prediction: Prediction,
    kept: Flags,
    *,
    comments: bool,
    confidence: float = 1,
) -> tuple[Flags, entries.Lists]:
    """Apply the rules for the page's type, and those that keep regions and structure whole.

    Return the blocks to keep, and their lists of entries if the page is an index.
    """
    chances, is_article = prediction.chances, prediction.page_type == "article"
    may_be_thread = _may_be(prediction, "forum", page.declares("qapage", "forum"))
    may_be_product = _may_be(prediction, "product", page.declares("product"))
    is_product = may_be_product and (page.declares("product") or not is_article)
    is_story = page.declares("article", "blogposting")
    # Forums call their replies comments too, so the page itself must agree that it is an article.
    is_post = is_article and is_story and not may_be_thread

    from_readers = (
        roles.comment_sections(page, kept) if comments or is_post else np.zeros_like(kept)
    )
    kept = whole_regions(page, prediction, _with_headline(page, kept))
    if not is_story and not may_be_thread:
        kept |= later_sections(page, kept) | facts.labelled(page, chances, sums=not may_be_product)
    kept |= facts.citation(page, chances)
    if is_article:
        kept &= ~roles.next_stories(page, kept)
    is_text = page.declares("newsarticle") or dot(page.blocks.prose, kept) > _LONG_TEXT
    is_no_index = is_text and prediction.chance_of("article", "documentation") > 0.9
    is_no_index |= page.declares("recipe") and not page.declares("itemlist", "collection")
    lists = [] if is_no_index and confidence > _UNSURE else entries.lists_of(page)
    kept = _with_doubtful(page, prediction, lists, kept, confidence)
    if may_be_thread:
        kept = kept | roles.authors(page, kept)
    if is_product:
        reviews = roles.reviews(page)
        kept, from_readers = _without(page, kept, reviews), from_readers | reviews
    elif is_post:
        kept = _without(page, kept, from_readers)
    if may_be_product:
        kept = _one_product(page, prediction, lists, kept)

    kept = structure.keep_whole(page, kept, chances)
    # Songs, threads and manuals repeat themselves on purpose.
    if (
        prediction.chance_of("article", "forum", "documentation") < 0.5
        and not page.blocks.is_repetitive
    ):
        kept = kept & ~structure.duplicate_passages(page, kept)
    if prediction.chance_of("forum", "listing", "collection") < 0.5:
        kept |= roles.captions(page, kept)
    if prediction.chance_of("listing", "collection") < 0.5:
        kept &= ~roles.navigation(page, kept)
    if is_article:
        kept &= ~roles.read_more_lines(page) & ~roles.advert_labels(page)
        kept &= ~structure.dangling_labels(page, kept)
    kept &= ~page.blocks_of(page.cut_menus) & ~roles.widgets(page, kept, chances)
    kept |= structure.accordion_titles(page, kept)
    kept = kept | roles.written_by_readers(page, from_readers) if comments else kept
    min_share = 0.4 + 0.4 * prediction.chance_of("article", "forum")
    return kept, entries.of_an_index(page, lists, kept, min_share) if lists else []


def _with_doubtful(
    page: MeasuredPage, prediction: Prediction, lists: entries.Lists, kept: Flags, confidence: float
) -> Flags:
    """Give more, the less confidence there is: whole lists, then all that is not ruled out."""
    chances = prediction.chances
    is_open = confidence < _UNSURE_OF_LISTS or prediction.chance_of("listing", "collection") > 0.2
    if is_open or prediction.page_type != "forum":
        # A few lines that are not plainly an article may only introduce the page's lists.
        is_opening = dot(page.blocks.length, kept) < _MAX_INTRODUCTION
        is_opening &= prediction.chance_of("article", "documentation", "product") < 0.75
        bar = _BAR_AFTER_INTRODUCTION if is_opening else _LIST_BARS[is_open]
        kept = kept | entries.whole(page, lists, chances, kept, bar)
    # Around a thread or a product lies much that no markup tells from it.
    if confidence < _UNSURE and prediction.chance_of("forum", "product") < 0.4:
        aside = page.is_furniture | roles.headed_as_comments(page)
        kept = kept | (~aside & (chances > _RULED_OUT))
    return kept


def _one_product(
    page: MeasuredPage, prediction: Prediction, lists: entries.Lists, kept: Flags
) -> Flags:
    """Add the product's price and stock, and drop the other products around it."""
    units, titles = np.hstack([np.zeros((2, 0), np.intp), *lists])
    others = page.blocks_of(units[~page.holds_headline[units]])
    price, stock = facts.offer(page, others)
    is_sure = prediction.page_type == "product" or bool(page.prices)
    has_own = bool(price and is_sure and (page.prices or page.declares("product")))
    # A shop's shelf may pass for a product, but it has no price of its own, and names its goods.
    priced = page.sums(page.blocks.kinds[:, Kind.CURRENCY] > 0)[units] > 0
    unwanted = others & page.blocks_of(units[priced & (~kept[titles] | has_own)])
    unwanted |= page.is_furniture & (prediction.chances < 0.6) & is_sure
    return _without(page, kept, unwanted) | np.isin(np.arange(len(kept)), price + stock)


def _with_headline(page: MeasuredPage, kept: Flags) -> Flags:
    kept = kept.copy()
    kept[page.blocks.headline] |= page.blocks.headline_likeness > 0.95
    return kept


def _softened_for_lists(prediction: Prediction) -> Floats:
    """On sites that it has not seen, the network is too quick to rule out a list's items."""
    listed = prediction.chance_of("listing", "collection")
    logits = np.log((prediction.chances + 1e-6) / (1 - prediction.chances + 1e-6))
    return sigmoid(logits * (1 - _LIST_SOFTENING * listed) + _LIST_BIAS * listed)


def _may_be(prediction: Prediction, page_type: str, stated: bool) -> bool:
    return prediction.chance_of(page_type) > (
        _MIN_DECLARED_TYPE_CHANCE if stated else _MIN_TYPE_CHANCE
    )


def _without(page: MeasuredPage, kept: Flags, unwanted: Flags) -> Flags:
    """Drop these blocks, unless they are nearly all of the content."""
    rest = kept & ~unwanted
    return rest if dot(page.blocks.length, rest) > _MIN_CONTENT else kept


def boost_plain_text(page: MeasuredPage, prediction: Prediction) -> Prediction:
    """Count plain text as content unless something speaks against it.

    The network was trained on real sites, and misjudges bare documents, logs and filler.
    """
    plain = _bare_page(page, prediction.chances)
    if not plain.any():
        return prediction
    chances, votes = (
        np.maximum(each, _PLAIN_TEXT_CHANCE * plain)
        for each in (prediction.chances, prediction.votes)
    )
    return attrs.evolve(prediction, chances=chances, votes=votes)


def _bare_page(page: MeasuredPage, chances: Floats) -> Flags:
    """With no menu and no control on the page, all is content that is not marked as furniture."""
    blocks, within = page.blocks, page.blocks.within
    active = page.tree.block_unit[within["link"] + within["control"] > 0.7]
    has_menu = len(active) > 1 or (page.tagged(_LINK) == active[:, None]).sum() > 1
    if has_menu or not (blocks.length.sum() > _MIN_BARE_PAGE or dot(blocks.prose, chances > 0.5)):
        return np.zeros(blocks.size, bool)
    named = page.named(_FURNITURE)
    named = named[page.unit_length[named] < 0.5 * blocks.length.sum()]
    marked = page.blocks_of(named) | (within["aside"] + within["control"] > 0.5)
    marked[: blocks.headline] |= within["header"][: blocks.headline] > 0.5
    notice = (blocks.length < 200) & blocks.has_cue("advert", "legal", "share", "subscribe")
    found: Flags = ~marked & ~notice & (within["link"] <= 0.7)
    return found
