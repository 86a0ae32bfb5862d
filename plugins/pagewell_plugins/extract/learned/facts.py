"""Finds the short facts that stand by the headline: a price, stock, pay, a place or a state."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np

from pagewell_plugins.extract.learned.arrays import Flags, Floats, where
from pagewell_plugins.extract.learned.cues import PROMOTION_CUES
from pagewell_plugins.extract.learned.measuring import MeasuredPage, amounts
from pagewell_plugins.extract.learned.tokens import tokens_of
from pagewell_plugins.extract.learned.units import tag_table
from pagewell_plugins.extract.learned.words import Kind

_PRICE, _BADGE = tokens_of("price prices preis prix precio"), tokens_of("badge")
_FACT, _TERM = tokens_of("salary pay location venue status state rating reviews"), tag_table("dt")
_ABSTRACT = tokens_of("abstract")
_CURRENCY = re.compile(r"[元円원]|\b(?:EUR|USD|GBP|CHF|[ACN]\wD|kr|zł|Kč|Kn|Ft|lei|Rs|руб|грн)\b")
_STOCK = re.compile(
    r"(?i)\b(?:(?:in|out of|en|de) stock|sold out|currently unavailable|no longer available"
    r"|auf lager|ausverkauft|agotado|esaurito|в наличии)\b|在庫|[有缺]货"
)
_LABELLED = re.compile(r"[^\d:：]{2,25}(?:: |：)")
_NOT_FACTS = (*PROMOTION_CUES, "byline", "credit", "comment", "filing", "action", "legal", "paging")
_MAX_FACT, _MIN_CHANCE = 100, 0.01
#: How many blocks may lie between the headline and a fact, or a price that other signs bear out.
_REACH, _FAR_REACH = 20, 100


def labelled(page: MeasuredPage, chances: Floats, *, sums: bool) -> Flags:
    """Short lines under the headline with a label or a telling name, and perhaps sums of money."""
    blocks, named = page.blocks, page.named(_FACT)
    fits = (blocks.length < _MAX_FACT) & (chances > _MIN_CHANCE) & ~page.is_furniture
    fits[: blocks.headline + 1] = fits[blocks.headline + _REACH :] = False
    plain = fits & ~blocks.has_cue(*_NOT_FACTS) & (blocks.within["link"] < 0.7)
    is_sum = (blocks.kinds[:, Kind.CURRENCY] > 0) & (blocks.kinds[:, Kind.DIGIT] > 0)
    found = (plain & is_sum) | (fits & page.blocks_of(named[page.unit_length[named] < _MAX_FACT]))
    found[[b for b in where(plain).tolist() if _LABELLED.match(page.tree.block_text(b))]] = True
    is_label = plain & ((blocks.last_kind == Kind.COLON) | page.blocks_of(page.tagged(_TERM)))
    labels = where(is_label[:-1] & fits[1:])
    found[labels] = found[labels + 1] = True
    return found if sums else found & ~is_sum


def citation(page: MeasuredPage, chances: Floats) -> Flags:
    """The lines around a scholarly paper's title, which give its authors, date and DOI."""
    near = np.abs(np.arange(page.blocks.size) - page.blocks.headline) <= 3
    near &= page.declares("paper") or near[page.tree.first[page.named(_ABSTRACT)]].any()
    return near & (chances > 3 * _MIN_CHANCE) & (page.blocks.within["heading"] < 0.5)


def offer(page: MeasuredPage, others: Flags) -> tuple[list[int], list[int]]:
    """Return the blocks with the product's price and its stock. `others` are other products'."""
    blocks, named = page.blocks, page.blocks_of(page.named(_PRICE))
    after, signed = np.arange(blocks.size) - blocks.headline, blocks.kinds[:, Kind.CURRENCY] > 0
    # A price that is a link leads to the product that has it.
    own = (blocks.length < _MAX_FACT) & (blocks.within["link"] < 0.5) & (np.abs(after) < _FAR_REACH)
    own &= ~page.is_furniture & ~others
    texts = {block: page.tree.block_text(block) for block in where(own).tolist()}
    prices = {
        block: figures
        for block in where(own & (blocks.kinds[:, Kind.DIGIT] > 0)).tolist()
        if named[block] or signed[block] or _CURRENCY.search(texts[block])
        if (figures := amounts(texts[block]))
    }
    # A page repeats its price. "Free shipping over $50" has more words, and no such name.
    distance = np.minimum(np.maximum(after, -4 * after), 3 * _REACH)
    cost = distance + 2 * blocks.word_count - 15 * named - 10 * signed
    times = Counter(figure for figures in prices.values() for figure in figures)
    for block, figures in prices.items():
        cost[block] -= 4 * min(max(times[figure] for figure in figures), 8)
        cost[block] -= 100 * bool(figures & page.prices)
    best = sorted((block for block in prices if cost[block] < 30), key=cost.__getitem__)[:1]
    # A former price or an instalment looks the same, so the other amounts beside it come too.
    beside = [block for block in prices if best and abs(block - best[0]) <= 3]
    # Themes write a badge for each state of stock, and show one.
    is_badge = page.blocks_of(page.named(_BADGE)) | (blocks.within["control"] > 0.5)
    middle = best[0] if best else blocks.headline
    near = [block for block in texts if abs(block - middle) < _REACH and not is_badge[block]]
    near.sort(key=lambda block: abs(block - middle))
    stock = [block for block in near if _STOCK.search(texts[block])][:1]
    return list({prices[block]: block for block in beside + best}.values()), stock


def has_price(page: MeasuredPage) -> bool:
    """Whether a figure near the headline looks like a price. It is an input of the model."""
    blocks, named = page.blocks, page.blocks_of(page.named(_PRICE))
    signs = named.astype(int) + (blocks.kinds[:, Kind.CURRENCY] > 0)
    after, figures = np.arange(blocks.size) - blocks.headline, blocks.kinds[:, Kind.DIGIT] > 0
    return bool(
        (figures & (blocks.length < 80) & (np.maximum(after, -8 * after) < 30 * signs)).any()
    )
