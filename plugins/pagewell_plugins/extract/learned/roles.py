"""Finds authors, captions and comments, which the corpora label unevenly."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.extract.learned.arrays import Flags, Floats, Ints, distinct, span_sums, where
from pagewell_plugins.extract.learned.cues import cue_numbers
from pagewell_plugins.extract.learned.measuring import MeasuredPage
from pagewell_plugins.extract.learned.tokens import COMMENT_NAMES, tokens_of
from pagewell_plugins.extract.learned.units import tag_table
from pagewell_plugins.extract.learned.words import Kind, Words

_AUTHOR = tokens_of("author username user poster creator nickname hnuser")
_ADVERT, _NAVIGATION = tokens_of("ad ads advert"), tokens_of("navigation")
_SHARING = tokens_of("share sharing social")
_REVIEWS = tokens_of("review reviews")
_FORM, _NAV = tag_table("form"), tag_table("nav")
_FIGURE, _CAPTION = tag_table("figure"), tag_table("figcaption")
_H1, _ARTICLE = tag_table("h1"), tag_table("article")
_BYLINE, _NEXT = tokens_of("byline author"), tokens_of("next more infinite autoload")
_MAX_LABEL, _MIN_STORY = 80, 150
#: How many blocks may lie between a name and its post.
_AUTHOR_REACH = 15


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


def reviews(page: MeasuredPage) -> Flags:
    """What customers wrote under a product."""
    named = page.named(_REVIEWS)
    named = named[page.unit_length[named] > _MAX_LABEL]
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
    named = page.named(_ADVERT)
    marked = blocks.has_cue("advert") | page.blocks_of(named[page.unit_length[named] < 20])
    found: Flags = (blocks.word_count == 1) & marked & plain
    return found


def navigation(page: MeasuredPage, kept: Flags) -> Flags:
    """Boxes of links to other pages that call themselves navigation, beside much other content."""
    blocks, boxes = page.blocks, np.concatenate([page.tagged(_NAV), page.named(_NAVIGATION)])
    held = page.sums(blocks.length * kept)
    if not len(boxes := boxes[(held[boxes] > 0) & (held[boxes] < 0.3 * held[0])]):
        return np.zeros(len(kept), bool)
    away = page.sums(blocks.length * blocks.within["link"] * ~blocks.links.within_page)
    return page.blocks_of(boxes[away[boxes] > 0.4 * page.unit_length[boxes]])


def widgets(page: MeasuredPage, kept: Flags, chances: Floats) -> Flags:
    """Buttons and links for sharing, with their few words, where the network is unsure of them."""
    unsure = kept & (chances < np.where(page.blocks.within["link"] > 0.7, 0.99, 0.9))
    if not unsure.any():
        return unsure
    boxes = np.concatenate([page.block_parent[unsure & page.is_button], page.named(_SHARING)])
    return unsure & page.blocks_of(boxes[page.unit_length[boxes] < _MAX_LABEL])


def comment_sections(page: MeasuredPage, kept: Flags) -> Flags:
    """The containers that are named as comments, and come after the content has begun."""
    tree, named = page.tree, page.named(COMMENT_NAMES)
    opening = max(int((kept & (page.blocks.prose > 0)).argmax()), page.blocks.headline)
    return page.blocks_of(named[tree.first[named] > opening])


def headed_as_comments(page: MeasuredPage) -> Flags:
    """The boxes under a heading such as "2 comments". A manual's section may look the same."""
    blocks = page.blocks
    headings = (blocks.within["heading"] > 0.5) & (blocks.word_count <= 3)
    boxes = page.block_parent[headings & blocks.has_cue("comment")]
    return page.blocks_of(boxes[page.tree.first[boxes] > blocks.headline])


def next_stories(page: MeasuredPage, kept: Flags) -> Flags:
    """Later boxes that open with a heading, and have two signs of being a story of their own."""
    blocks, tree = page.blocks, page.tree
    opening = np.minimum(tree.first + 1, tree.stop - 1)
    is_heading = (blocks.within["heading"] > 0.5) & (blocks.word_count > 2)
    boxes = (is_heading[tree.first] | is_heading[opening]) & (tree.first > blocks.headline)
    boxes &= (page.unit_length > _MIN_STORY) & (tree.stop - tree.first > 2)
    boxes &= (blocks.prose * kept).cumsum()[tree.first - 1] > _MIN_STORY
    if not boxes.any() or page.declares("liveblog"):
        return np.zeros(len(kept), bool)
    signed = page.blocks_of(page.named(_BYLINE)) & (blocks.length < 2 * _MAX_LABEL)
    signs = (span_sums(signed, tree.first, np.minimum(tree.first + 4, tree.stop)) > 0).astype(int)
    signs += span_sums(tree.blocks_inside(_H1), tree.first, opening + 1) > 0
    signs[np.concatenate([page.tagged(_ARTICLE), page.named(_NEXT)])] += 1
    # Many boxes that look alike are the entries of one report.
    is_rare = np.bincount(page.features.style)[page.features.style] <= 2
    return page.blocks_of(where(boxes & is_rare & (signs > 1)))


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
