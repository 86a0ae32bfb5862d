"""Finds authors, prices, captions and comments, which the corpora label unevenly."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.extract.learned.arrays import Flags, Floats, Ints, distinct, span_sums, where
from pagewell_plugins.extract.learned.cues import cue_numbers
from pagewell_plugins.extract.learned.measuring import MeasuredPage
from pagewell_plugins.extract.learned.tokens import COMMENT_NAMES, tokens_of
from pagewell_plugins.extract.learned.units import tag_table
from pagewell_plugins.extract.learned.words import Kind, Words

_AUTHOR = tokens_of("author username user poster creator nickname hnuser")
_PRICE = tokens_of("price prices preis prix precio")
_SHARING = tokens_of("share sharing social")
_REVIEWS = tokens_of("review reviews")
_FORM = tag_table("form")
_FIGURE, _CAPTION = tag_table("figure"), tag_table("figcaption")
_MAX_LABEL = 80
#: How many blocks may lie between a name and its post, or a headline and its price.
_AUTHOR_REACH, _PRICE_REACH = 15, 30


def authors(page: MeasuredPage, kept: Flags) -> Flags:
    """The name that goes with each kept post."""
    blocks = page.blocks
    short = blocks.length < _MAX_LABEL
    short &= blocks.kinds[:, [Kind.LOWER, Kind.UPPER, Kind.UNSPACED]].sum(axis=1) > 1
    named = page.named(_AUTHOR)
    marked = page.blocks_of(named[page.unit_length[named] < 2 * _MAX_LABEL])
    name_score = np.where(short, 2 * blocks.links.to_profile + marked, 0)
    found = _one_for_each_post(page, kept, name_score)
    if found.sum() < 2:
        found |= _one_for_each_post(page, kept, (short & _varying_labels(page)).astype(int))
    return found


def _varying_labels(page: MeasuredPage) -> Flags:
    """A few words that stand in the same place in each post, but are not always the same words."""
    blocks, style = page.blocks, page.block_style
    labels = (blocks.word_count <= 3) & (blocks.last_kind != Kind.COLON)
    labels &= (blocks.first_kind != Kind.DIGIT) & ~blocks.has_cue("time", "comment", "action")
    _, firsts = np.unique(blocks.fingerprints() + style.astype(np.uint64), return_index=True)
    varied = np.bincount(style, _flags_at(firsts, blocks.size) & labels) > 1
    mostly = np.bincount(style, labels) > 0.7 * np.bincount(style)
    found: Flags = labels & (varied & mostly)[style] & (blocks.within["paragraph"] < 0.5)
    return found


def _one_for_each_post(page: MeasuredPage, kept: Flags, name_score: Ints) -> Flags:
    """In each post, the first of the blocks that look most like a name."""
    tree, candidates = page.tree, where(name_score)
    # A name's post is the smallest unit around it that holds kept text.
    text = kept & (name_score == 0) & (page.blocks.length > 8)
    above = np.where(page.sums(text) > 0, np.arange(tree.size), tree.parent)
    for _ in range(int(tree.depth.max()).bit_length()):
        above = above[above]
    posts = above[tree.block_unit[candidates]]

    # A unit around other posts is the page, unless it repeats as a post with replies does.
    units = distinct(posts)
    innermost = np.append(units[1:], tree.size) >= tree.end[units]
    style = page.features.style[units]
    usable = np.isin(posts, units[innermost | (np.bincount(style)[style] > 1)])
    near = np.clip([candidates - _AUTHOR_REACH, candidates + _AUTHOR_REACH], 0, len(kept))
    usable &= span_sums(text, *near) > 0
    candidates, posts = candidates[usable], posts[usable]

    best_first = np.argsort(-name_score[candidates], kind="stable")
    _, chosen = np.unique(posts[best_first], return_index=True)
    return _flags_at(candidates[best_first[chosen]], len(kept))


def price(page: MeasuredPage) -> Flags:
    """The price nearest to the product's name."""
    blocks = page.blocks
    named = page.blocks_of(page.named(_PRICE))
    currency = blocks.kinds[:, Kind.CURRENCY] > 0
    figures = (blocks.kinds[:, Kind.DIGIT] > 0) & (blocks.length < _MAX_LABEL)
    distance = np.arange(blocks.size) - blocks.headline
    reach = _PRICE_REACH * np.where(named & currency, 2, 1)
    near = (distance > -reach / 8) & (distance < reach)
    candidates = where(figures & (named | currency) & near)
    # "Free shipping over $50" has a currency too, but more words and no such name.
    cost = np.abs(distance) + 2 * blocks.word_count - 15 * named - 10 * currency
    return _flags_at(candidates[np.argsort(cost[candidates], kind="stable")[:1]], blocks.size)


def reviews(page: MeasuredPage) -> Flags:
    """What customers wrote under a product."""
    named = page.named(_REVIEWS)
    return page.blocks_of(named[page.tree.first[named] > page.blocks.headline])


def captions(page: MeasuredPage, kept: Flags) -> Flags:
    """What explains a figure in the content. A photograph's credit does not, and is left out."""
    blocks = page.blocks
    if page.declares("article") or not blocks.within["figure"].any():
        return np.zeros(len(kept), bool)
    figures = page.tagged(_FIGURE)
    held, parent = page.sums(blocks.length * kept), page.tree.parent[figures]
    figures = figures[held[parent] > 0.6 * page.unit_length[parent]]
    credit = blocks.has_cue("credit") | (blocks.kinds[:, Kind.COPYRIGHT] > 0)
    plain = blocks.within["link"] + blocks.within["control"] < 0.5
    found: Flags = page.blocks_of(figures) & page.tree.blocks_inside(_CAPTION) & plain & ~credit
    return found


def doubtful_captions(page: MeasuredPage, chances: Floats) -> Flags:
    """Captions that the network is unsure of. In news they are seldom part of the story."""
    within = page.blocks.within
    plain = within["cell"] + within["code"] + within["item"] + within["quotation"] == 0
    found: Flags = (within["figure"] > 0.5) & plain & (chances < 0.9)
    return found


def read_more_lines(page: MeasuredPage) -> Flags:
    """Lines such as "Read more:" and a link to another story, set among the paragraphs."""
    blocks = page.blocks
    unlinked = blocks.length * (1 - blocks.within["link"])
    found: Flags = (unlinked < 25) & (blocks.within["link"] > 0.55) & blocks.has_cue("related")
    found &= (blocks.kinds[:, Kind.COLON] > 0) & (
        blocks.within["item"] + blocks.within["cell"] == 0
    )
    for block in where(found).tolist():
        label = page.tree.block_text(block).replace("：", ":").partition(":")[0]
        found[block] = len(label) < 25 and cue_numbers(Words(label).keys).any()
    return found


def advert_labels(page: MeasuredPage) -> Flags:
    """The word that stands where a script would put an advertisement."""
    blocks, within = page.blocks, page.blocks.within
    plain = within["heading"] + within["item"] + within["cell"] + within["code"] == 0
    found: Flags = (blocks.word_count == 1) & blocks.has_cue("advert") & plain
    return found


def widgets(page: MeasuredPage, kept: Flags, chances: Floats) -> Flags:
    """Buttons and links for sharing, with their few words, where the network is unsure of them."""
    unsure = kept & (chances < 0.9)
    if not unsure.any():
        return unsure
    boxes = np.concatenate([page.block_parent[unsure & page.is_button], page.named(_SHARING)])
    return unsure & page.blocks_of(boxes[page.unit_length[boxes] < _MAX_LABEL])


def comment_sections(page: MeasuredPage, kept: Flags) -> Flags:
    """The containers that are named as comments, and come after the content has begun."""
    tree, named = page.tree, page.named(COMMENT_NAMES)
    opening = max(int((kept & (page.blocks.prose > 0)).argmax()), page.blocks.headline)
    return page.blocks_of(named[tree.first[named] > opening])


def written_by_readers(page: MeasuredPage, sections: Flags) -> Flags:
    """What readers wrote in these sections, and their names, without the form for writing more."""
    blocks, forms = page.blocks, page.tagged(_FORM)
    # Some sites put the whole page in one form.
    forms = forms[page.tree.first[forms] > blocks.headline]
    inside = sections & ~page.blocks_of(forms) & (blocks.within["control"] < 0.5)
    written = inside & (blocks.within["link"] < 0.7)
    found: Flags = written | (inside & authors(page, written))
    return found


def _flags_at(positions: Ints, size: int) -> Flags:
    flags = np.zeros(size, bool)
    flags[positions] = True
    return flags
