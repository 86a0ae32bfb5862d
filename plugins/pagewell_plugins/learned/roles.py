"""Parts that a reader needs, though the training labels often leave them out."""

from __future__ import annotations

import re
from typing import cast

import numpy as np
from turbohtml import Element

from pagewell_plugins.learned import tags
from pagewell_plugins.learned.arrays import Flags, Floats, Ints
from pagewell_plugins.learned.survey import Survey
from pagewell_plugins.learned.tokens import tokens_of
from pagewell_plugins.learned.words import Kind

_AUTHOR = tokens_of("author username user poster creator nickname hnuser")
_PROFILE = re.compile(r"(?:^|/)(?:u|users?|members?|memberlist|profiles?|people)[/.?]|/[@~]")
_PRICE = tokens_of("price prices preis prix precio")
_SPECIFICATIONS = tokens_of("spec specs specifications attributes techspecs datasheet")
_COMMENTS = tokens_of("comment disqus kommentare comentarios replies responses")
_LINK, _GRID = tags.among("a"), tags.among("table dl")
_MAX_LABEL = 80
#: How many blocks may lie between a name and its post, or a headline and its price.
_AUTHOR_REACH, _PRICE_REACH = 15, 30


def replies(page: Survey, kept: Flags) -> Flags:
    """However short, a reply looks like the other replies."""
    length, style = page.blocks.length, page.features.style[page.layout.block_unit]
    held = np.bincount(style, length * kept)
    main = (held > 0.7 * np.bincount(style, length)) & (held > 0.25 * held.sum())
    found: Flags = main[style] & (page.blocks.vocabulary[0] < 0.5)
    return found


def authors(page: Survey, kept: Flags) -> Flags:
    """The name that goes with each kept post."""
    layout, blocks = page.layout, page.blocks
    linked = _profile_links(page)
    named = page.named(_AUTHOR)
    marked = page.blocks_of(named[page.sums(blocks.length)[named] < 2 * _MAX_LABEL])
    names = (linked | marked) & (blocks.length < _MAX_LABEL)
    names &= blocks.kinds[:, [Kind.LOWER, Kind.UPPER, Kind.UNSPACED]].sum(axis=1) > 1
    candidates = np.flatnonzero(names)

    # A name's post is the smallest unit around it that holds kept text.
    text = kept & ~names & (blocks.length > 8)
    holds_text = page.sums(text) > 0
    holds_text[0] = True
    above = np.where(holds_text, np.arange(layout.size), layout.parent)
    for _ in range(int(layout.depth.max()).bit_length()):
        above = above[above]
    posts = above[layout.block_unit[candidates]]

    count = np.append(0, text.cumsum())
    near = np.clip([candidates - _AUTHOR_REACH, candidates + _AUTHOR_REACH], 0, len(kept))
    distinct = np.unique(posts)
    innermost = distinct[np.append(distinct[1:], layout.size) >= layout.end[distinct]]
    usable = (count[near[1]] > count[near[0]]) & np.isin(posts, innermost)
    candidates, posts = candidates[usable], posts[usable]

    best_first = np.argsort(-(2 * linked[candidates] + marked[candidates]), kind="stable")
    _, chosen = np.unique(posts[best_first], return_index=True)
    return _only(candidates[best_first[chosen]], len(kept))


def price(page: Survey) -> Flags:
    """The price nearest to the product's name."""
    blocks = page.blocks
    named = page.blocks_of(page.named(_PRICE))
    currency = blocks.kinds[:, Kind.CURRENCY] > 0
    figures = (blocks.kinds[:, Kind.DIGIT] > 0) & (blocks.length < _MAX_LABEL)
    distance = np.arange(blocks.size) - blocks.headline
    near = (distance > -4) & (distance < _PRICE_REACH)
    candidates = np.flatnonzero(figures & (named | currency) & near)
    # "Free shipping over $50" has a currency too, but more words and no such name.
    cost = np.abs(distance) + 2 * blocks.word_count - 15 * named - 10 * currency
    return _only(candidates[np.argsort(cost[candidates], kind="stable")[:1]], blocks.size)


def specifications(page: Survey, chances: Floats) -> Flags:
    """Tables and lists of facts about a product."""
    blocks, layout = page.blocks, page.layout
    length = page.sums(blocks.length)
    active = blocks.within["link"] + blocks.within["control"] + blocks.within["aside"]
    plain = (page.sums(blocks.length * active) < 0.2 * length) & (layout.first > blocks.headline)
    plain &= (layout.stop - layout.first >= 4) & (length < 0.5 * length[0])
    named, grids = page.named(_SPECIFICATIONS), page.tagged(_GRID)
    likely = page.sums(blocks.length * chances) > 0.1 * length
    found = page.blocks_of(np.concatenate([named[plain[named]], grids[(plain & likely)[grids]]]))
    return found & (blocks.within["control"] < 0.5) & (blocks.vocabulary[0] < 0.9)


def comments(page: Survey, kept: Flags) -> Flags:
    """What readers wrote under the content, and their names, without the form for writing more."""
    blocks, layout = page.blocks, page.layout
    named = page.named(_COMMENTS)
    held = page.sums(blocks.length * kept)
    after_opening = layout.first[named] > kept.argmax()
    named = named[after_opening & (held[named] < 0.5 * held[0])]
    forms = page.tagged(tags.among("form"))
    furniture = page.blocks_of(forms[held[forms] == 0]) | (blocks.within["control"] > 0.5)
    inside = page.blocks_of(named) & ~furniture
    written = inside & (blocks.within["link"] < 0.7)
    return written | (inside & authors(page, written))


def _profile_links(page: Survey) -> Flags:
    layout = page.layout
    is_link = _LINK[layout.nodes.tag[layout.elements]]
    links = cast("list[Element]", [layout.nodes.all[n] for n in layout.elements[is_link].tolist()])
    to_profile = [bool(_PROFILE.search(link.attr("href") or "")) for link in links]
    return page.blocks_of(layout.element_unit[is_link][np.array(to_profile, bool)])


def _only(positions: Ints, size: int) -> Flags:
    flags = np.zeros(size, bool)
    flags[positions] = True
    return flags
