"""Text that is content for want of any sign against it, whatever the network makes of it.

The network has seen real sites. A bare document, a log or a page of filler can look like none.
"""

from __future__ import annotations

import attrs
import numpy as np

from pagewell_plugins.learned.arrays import Flags, Floats, dot, group
from pagewell_plugins.learned.model import Prediction
from pagewell_plugins.learned.survey import Survey
from pagewell_plugins.learned.tokens import tokens_of

_FURNITURE = tokens_of(
    "ad ads advert banner comment consent cookie footer header loading menu modal nav navbar "
    "newsletter popup promo related share sidebar social subscribe"
)
#: A shorter text may be an app's placeholder or an error, unless the network likes some of it.
_SUBSTANTIAL = 600
_SURE = 0.99


def with_plain_text(page: Survey, prediction: Prediction) -> Prediction:
    plain = _bare_page(page, prediction.chances) | _refrains(page, prediction.chances)
    if not plain.any():
        return prediction
    chances, votes = (
        np.maximum(each, _SURE * plain) for each in (prediction.chances, prediction.votes)
    )
    return attrs.evolve(prediction, chances=chances, votes=votes)


def _bare_page(page: Survey, chances: Floats) -> Flags:
    """With no menu and no control on the page, all is content that is not marked as furniture."""
    blocks, within = page.blocks, page.blocks.within
    has_menu = np.count_nonzero(within["link"] + within["control"] > 0.7) > 1
    if has_menu or not (blocks.length.sum() > _SUBSTANTIAL or dot(blocks.prose, chances > 0.5)):
        return np.zeros(blocks.size, bool)
    named = page.named(_FURNITURE)
    named = named[page.sums(blocks.length)[named] < 0.5 * blocks.length.sum()]
    marked = page.blocks_of(named) | (within["aside"] + within["control"] > 0.5)
    notice = (blocks.length < 200) & blocks.has_cue("advert", "legal", "share", "subscribe")
    found: Flags = ~marked & ~notice & (within["link"] <= 0.7)
    return found


def _refrains(page: Survey, chances: Floats) -> Flags:
    """Paragraphs that repeat others, where others beside them and just like them are content."""
    blocks, units = page.blocks, page.layout.block_unit
    repeats = (blocks.prose > 0) & ((blocks.repeated > 0.5) | blocks.is_repetitive)
    if not (repeats & (chances < 0.5)).any():
        return np.zeros(blocks.size, bool)
    twins, _ = group(page.features.style[units] * page.layout.size + page.layout.parent[units])
    chosen = np.bincount(twins, blocks.prose * (chances > 0.5))
    found: Flags = repeats & (chosen[twins] > 0.3 * chosen.sum())
    return found & ~blocks.has_cue("advert", "related", "share", "subscribe")
