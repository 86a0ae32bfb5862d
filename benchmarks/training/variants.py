"""Altered copies of labelled pages. The corpora have few short, plain or classless pages."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pagewell import Page
from pagewell_plugins.learned.arrays import Flags, Floats
from pagewell_plugins.learned.pruning import prune
from pagewell_plugins.learned.survey import Survey, survey

_SEMANTIC = "article, aside, footer, header, main, nav, section"
_COPIES = 2


def altered(
    original: Page, targets: Floats, page_type: str, random: np.random.Generator
) -> Iterator[tuple[Survey, Floats]]:
    """Yield copies with less content, less furniture or less markup, and their targets."""
    for _ in range(_COPIES):
        copy = original.private_copy()
        before = survey(copy)
        assert before is not None
        nodes, content = before.layout.nodes, targets > 0.5
        pieces = [nodes.all[piece] for piece in nodes.pieces]
        target_of = dict(zip(pieces, targets[before.layout.piece_block], strict=True))

        kept = np.ones(len(targets), bool)
        shorten = random.random() < 0.7 and page_type not in ("listing", "collection")
        if shorten:
            kept &= ~_middle(before, content, random)
        if random.random() < 0.6 or not shorten:
            kept &= ~_furniture(before, content, random)
        kept[before.blocks.headline] = True
        prune(before.layout, kept)
        _strip_markup(copy, random)

        if (after := survey(copy)) is not None:
            nodes = after.layout.nodes
            openings = nodes.pieces[after.layout.block_pieces[:-1]]
            yield after, np.array([target_of[nodes.all[piece]] for piece in openings])


def _middle(page: Survey, content: Flags, random: np.random.Generator) -> Flags:
    """All of the content but its opening, and perhaps its last block."""
    written = (page.blocks.length * content).cumsum()
    budget = np.exp(random.uniform(np.log(150), np.log(2500)))
    inside = np.flatnonzero(content & (written - page.blocks.length > budget))
    middle = np.zeros(len(content), bool)
    if len(inside):
        middle[inside[0] : inside[-1] + random.integers(2)] = True
    return middle


def _furniture(page: Survey, content: Flags, random: np.random.Generator) -> Flags:
    """A random share of the units that hold no content, large and small."""
    empty = np.flatnonzero(page.sums(content) == 0)
    share = random.choice([0.15, 0.3, 0.5, 0.9])
    return page.blocks_of(empty[random.random(len(empty)) < share])


def _strip_markup(page: Page, random: np.random.Generator) -> None:
    if random.random() < 0.3:
        for element in page.dom.iter_elements(include_self=True):
            for name in ("class", "id", "role", "itemprop", "data-testid", "data-component"):
                element.attrs.pop(name, None)
    if random.random() < 0.2:
        for element in page.dom.select(_SEMANTIC):
            element.tag = "div"
    if random.random() < 0.4:
        page.source.remove("meta, script")
        page.metadata.update(description=None, author=None, site_name=None)  # type: ignore[attr-defined]
