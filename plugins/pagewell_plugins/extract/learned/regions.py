"""Keeps regions whole. In one, a block goes only on evidence that it is furniture.

A *region* is a container that is mostly kept. The evidence is the network's: a chance below a bar,
which is lower for a block that lies between kept ones, and for one that looks like them.
"""

from __future__ import annotations

import numpy as np

from pagewell_plugins.extract.learned.arrays import Flags, where
from pagewell_plugins.extract.learned.cues import PROMOTION_CUES
from pagewell_plugins.extract.learned.measuring import MeasuredPage
from pagewell_plugins.extract.learned.model import Prediction
from pagewell_plugins.extract.learned.tokens import FURNITURE_NAMES
from pagewell_plugins.extract.learned.units import BLOCK_LEVEL, tag_table

_MIN_REGION_SHARE = 0.7
#: The bars: at a region's edge, between kept blocks, and for their look-alikes. A manual has next
#: to no furniture among its text, and other pages have much.
_MANUAL_BARS, _BARS = (0.05, 0.003, 0.0), (0.5, 0.45, 0.2)
_MIN_MANUAL_CHANCE = 0.2
_MAX_PROMOTION = 200
_MIN_UNCLOSED, _MIN_SECTIONS = 15, 2
_SECTION, _FORM, _H1 = tag_table("section"), tag_table("form"), tag_table("h1")


def whole_regions(page: MeasuredPage, prediction: Prediction, kept: Flags) -> Flags:
    blocks, chances, style = page.blocks, prediction.chances, page.block_style
    is_manual = prediction.chance_of("documentation") > _MIN_MANUAL_CHANCE
    edge_bar, hole_bar, alike_bar = _MANUAL_BARS if is_manual else _BARS

    if not (~kept & (chances > alike_bar)).any():
        return kept | _unclosed(page, kept)
    share = page.sums(blocks.length * kept) / page.unit_length
    in_region = page.blocks_of(where(share > _MIN_REGION_SHARE))
    kept_so_far = kept.cumsum()
    hole = in_region & (kept_so_far > 0) & (kept_so_far < kept_so_far[-1])
    alike = (2 * np.bincount(style, kept) >= np.bincount(style))[style]
    named = page.named(FURNITURE_NAMES)
    marked = page.blocks_of(named[share[named] < _MIN_REGION_SHARE])
    cued = blocks.has_cue(*PROMOTION_CUES)
    # A manual may document "share" or "next". A story's promotions look like its paragraphs.
    marked |= (cued | blocks.has_cue("paging", "legal")) & ~hole if is_manual else cued
    if is_manual and prediction.page_type != "documentation":
        # A short link above the first sentence, such as "Apply now", is a control.
        prompt = (blocks.within["link"] > 0.7) & (blocks.word_count <= 2)
        marked |= prompt & ~blocks.links.to_other_site & ((kept * blocks.prose).cumsum() == 0)
    marked &= blocks.length < _MAX_PROMOTION
    alike = alike | (_entries(page, kept | alike) & ~marked) if is_manual else alike & ~marked
    alike |= hole & ((blocks.within["code"] > 0.9) | (blocks.word_count == 0))

    bar = np.where(in_region & ~marked, np.where(hole, hole_bar, edge_bar), 1)
    bar[alike] = alike_bar
    found: Flags = (chances > bar) & ~page.is_button
    return kept | found | _unclosed(page, kept)


def later_sections(page: MeasuredPage, kept: Flags) -> Flags:
    """Plain boxes after the headline's: a `section`, or rows of its style, as a page builder's."""
    blocks, tree, style = page.blocks, page.tree, page.features.style
    held = page.sums(blocks.length * kept)
    openings = where(page.holds_headline & (held > 0.7 * page.unit_length))
    wanted = np.full(tree.size, -1)
    wanted[tree.parent[openings]] = style[openings]
    later = (wanted[tree.parent] >= 0) & (tree.first > blocks.headline)
    alike = later & (style == wanted[tree.parent])
    rows = where(alike & (alike.sum() >= _MIN_SECTIONS))
    sections = np.intersect1d(page.tagged(_SECTION), where(later))
    if not (len(rows) or len(sections)):
        return kept
    other = page.is_furniture | tree.blocks_inside(_FORM)
    other |= (blocks.within["link"] > 0.5) & ~blocks.links.within_page
    other |= blocks.has_cue(*PROMOTION_CUES, "legal", "disclaimer", "comment")
    boxes = np.concatenate([rows[page.sums(tree.blocks_inside(_H1))[rows] == 0], sections])
    found = page.blocks_of(boxes[page.sums(other)[boxes] == 0])
    return found if blocks.within["heading"][found].any() else kept


def _entries(page: MeasuredPage, kept: Flags) -> Flags:
    """The blocks of containers that look alike, and between them are half kept."""
    style, tree = page.features.style, page.tree
    half_kept = 2 * np.bincount(style, page.sums(kept)) >= np.bincount(
        style, tree.stop - tree.first
    )
    return page.blocks_of(where((half_kept & (np.bincount(style) > 2))[style]))


def _unclosed(page: MeasuredPage, kept: Flags) -> Flags:
    """Lines that unclosed inline tags nest ever deeper. They share the fate of the first."""
    tree = page.tree
    if tree.depth.max() < _MIN_UNCLOSED:
        return np.zeros(len(kept), bool)
    inline = np.bincount(page.tagged(BLOCK_LEVEL), minlength=tree.size) == 0
    nests = where(inline & (tree.stop - tree.first > 1))
    inside = nests.searchsorted(tree.end[nests]) - np.arange(len(nests))
    found: Flags = page.blocks_of(nests[(inside >= _MIN_UNCLOSED) & kept[tree.first[nests]]])
    found &= (inline[tree.block_unit] | (page.blocks.prose > 0)) & inline[page.block_parent]
    return found
