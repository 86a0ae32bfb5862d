"""Keeps regions whole. In one, a block goes only on evidence that it is furniture.

A *region* is a container that is mostly kept. The evidence is the network's: a chance below a bar,
which is lower for a block that lies between kept ones, and for one that looks like them.
"""

from __future__ import annotations

import numpy as np

from pagewell_plugins.learned.arrays import Flags, where
from pagewell_plugins.learned.cues import PROMOTION_CUES
from pagewell_plugins.learned.measuring import MeasuredPage
from pagewell_plugins.learned.model import Prediction
from pagewell_plugins.learned.tokens import FURNITURE_NAMES

_MIN_REGION_SHARE = 0.7
#: The bars: at a region's edge, between kept blocks, and for their look-alikes. A manual has next
#: to no furniture among its text, and other pages have much.
_MANUAL_BARS, _BARS = (0.05, 0.003, 0.003), (0.4, 0.33, 0.1)
_MIN_MANUAL_CHANCE = 0.2
_MAX_PROMOTION = 200


def whole_regions(page: MeasuredPage, prediction: Prediction, kept: Flags) -> Flags:
    blocks, chances, style = page.blocks, prediction.chances, page.block_style
    is_manual = prediction.chance_of("documentation") > _MIN_MANUAL_CHANCE
    edge_bar, hole_bar, alike_bar = _MANUAL_BARS if is_manual else _BARS

    share = page.sums(blocks.length * kept) / page.sums(blocks.length)
    in_region = page.blocks_of(where(share > _MIN_REGION_SHARE))
    kept_so_far = kept.cumsum()
    hole = in_region & (kept_so_far > 0) & (kept_so_far < kept_so_far[-1])
    alike = (2 * np.bincount(style, kept) >= np.bincount(style))[style]
    named = page.named(FURNITURE_NAMES)
    marked = page.blocks_of(named[share[named] < _MIN_REGION_SHARE])
    cued = blocks.has_cue(*PROMOTION_CUES)
    # A manual may document "share" or "next". A story's promotions look like its paragraphs.
    marked |= (cued | blocks.has_cue("paging", "legal")) & ~hole if is_manual else cued
    marked &= blocks.length < _MAX_PROMOTION
    alike &= is_manual | ~marked
    alike |= hole & ((blocks.within["code"] > 0.9) | (blocks.word_count == 0))

    bar = np.select([alike, marked, hole, in_region], [alike_bar, 1, hole_bar, edge_bar], 1)
    found: Flags = (chances > bar) & (blocks.within["control"] < 0.5)
    return kept | found
