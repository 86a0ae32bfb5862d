"""Sums up the network's first opinion of a page, for its later layers to improve on."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.learned.arrays import Floats, cover, running, where
from pagewell_plugins.learned.features import Features

WIDTH = 14
#: Caps the logarithms at what a long article gives.
_HIGHEST = 1.3


def review(page: Features, chances: Floats) -> Floats:
    """Describe where each unit stands to the likely content, given each block's chance."""
    kept = chances * page.length
    kept_before, text_before = running(kept), running(page.length)
    before, through = kept_before[page.first], kept_before[page.stop]
    inside, length = through - before, text_before[page.stop] - text_before[page.first]
    total = kept_before[-1] + 1
    purity, share = inside / length, inside / total

    # The one unit that would score best if it were taken whole.
    fit = 2 * inside / (length + total)
    best = int(fit.argmax())
    size = len(page.parent)
    units = np.arange(size)
    major = where(share > 0.5)
    majors_above = cover(major, page.end[major], size)
    style = page.style[page.block_unit]
    style_kept = np.bincount(style, kept, size)
    style_length = np.bincount(style, page.length, size) + 1
    rows = [
        purity,
        share,
        purity[page.parent],
        share[page.parent],
        before / total,
        1 - through / total,
        np.log1p(before) / 8,
        np.log1p(total - through) / 8,
        (units >= best) & (units < page.end[best]),
        np.full(size, fit[best]),
        np.full(size, min(np.log(total) / 4 - 2, 0.6)),
        np.minimum(len(major) - majors_above, 3) / 3,
        (style_kept / style_length)[page.style],
        (style_kept / total)[page.style],
    ]
    centred: Floats = 2 * np.minimum(np.array(rows, np.float32), _HIGHEST).T - 1
    return centred
