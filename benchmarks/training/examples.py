"""Labelled pages as the network learns from them."""

from __future__ import annotations

import zlib

import attrs
import numpy as np

from benchmarks.corpora import Sample
from benchmarks.training import labels, variants
from benchmarks.training.composing import compose
from benchmarks.training.writer import TARGET
from pagewell import Page
from pagewell_plugins.extract.learned.arrays import Flags, Floats
from pagewell_plugins.extract.learned.measuring import MeasuredPage, measure

COMPOSED = "composed"
#: A page is left out if no choice of blocks comes this close to its label.
_MIN_REACHABLE_F1 = 0.6


@attrs.frozen(eq=False)
class Example:
    sample: Sample
    page: MeasuredPage
    #: For each block: how far it is content (NaN where the label does not say), and its words.
    targets: Floats
    sizes: Floats
    #: Words of the label that no block has.
    unreachable: float = 0.0
    is_variant: bool = False

    @property
    def is_exact(self) -> bool:
        """Whether the targets come from markup, and so are right for even the shortest block."""
        return self.sample.selector is not None

    @property
    def is_usable(self) -> bool:
        if self.sample.text is None:
            return bool(self.sample.prices or (self.targets == 1).any())
        return self.is_variant or self.f1(self.targets > 0.5) > _MIN_REACHABLE_F1

    def f1(self, kept: Flags) -> float:
        hits = (self.sizes * self.targets) @ kept
        wanted = self.sizes @ self.targets + self.unreachable
        return float(2 * hits / max(self.sizes @ kept + wanted, 1))

    def recall(self, kept: Flags) -> float:
        content = self.sizes * self.targets
        return float(content @ kept / max(content.sum() + self.unreachable, 1))


def examples_of(sample: Sample, seed: int) -> list[Example]:
    """Return the page itself, then altered copies of it."""
    original = Page(sample.url, sample.read(), sample.content_type)
    if (page := measure(original)) is None:
        return []
    texts = [page.tree.block_text(block) for block in range(page.blocks.size)]
    if sample.text is None:
        targets, unreachable = _spread(page, labels.from_snippets(texts, sample)), 0.0
    elif sample.selector:
        targets, unreachable = labels.from_markup(page, original.dom, sample.selector), 0.0
    else:
        targets = labels.from_text(texts, sample.text)
        reached = targets @ [len(labels.words(text)) for text in texts]
        unreachable = max(len(labels.words(sample.text)) - reached, 0)
    examples = [_example(sample, page, targets, unreachable=unreachable)]

    if sample.text and examples[0].is_usable:
        random = np.random.default_rng([seed, zlib.crc32(sample.name.encode())])
        for copy, copied_targets in variants.altered(original, targets, sample.page_type, random):
            examples.append(_example(sample, copy, copied_targets, is_variant=True))
        composition = compose(sample.text, random)
        if composition and (made := variants.composed(original, targets, composition, random)):
            label = attrs.evolve(
                sample, corpus=COMPOSED, page_type=composition.page_type, selector=f"[{TARGET}]"
            )
            examples.append(_example(label, *made, is_variant=True))
    return examples


def _example(
    sample: Sample,
    page: MeasuredPage,
    targets: Floats,
    *,
    unreachable: float = 0.0,
    is_variant: bool = False,
) -> Example:
    blocks = page.blocks
    sizes = np.minimum(blocks.word_count, blocks.length / 3)
    # Labels disagree about the headline, and the core puts it first whatever the network says.
    if blocks.headline_likeness > 0.95 and not sample.selector:
        sizes[blocks.headline] = 0
    if sample.text and not sample.selector:
        if sample.page_type in ("article", "documentation"):
            sizes[_omissions(page, targets)] = 0
        sizes[_skipped_look_alikes(page, targets, sample.page_type)] = 0
    page.tree.nodes.all.clear()  # The arrays are enough, and cross between processes cheaply.
    return Example(sample, page, targets, sizes, unreachable, is_variant)


def _spread(page: MeasuredPage, targets: Floats) -> Floats:
    """Extend the snippets' labels to blocks that look like theirs, where that is safe."""
    wanted = np.flatnonzero(targets == 1)
    if not len(wanted):
        return targets
    style = page.block_style
    alike = np.isin(style, style[wanted]) & ~np.isin(style, style[targets == 0])
    alike[: wanted[0]] = alike[wanted[-1] :] = False
    unknown = np.isnan(targets)
    furniture = np.isin(style, style[targets == 0]) & ~np.isin(style, style[wanted])
    furniture |= page.blocks.within["aside"] > 0.5
    furniture &= page.blocks.within["link"] + page.blocks.within["aside"] > 0.5
    furniture[wanted[0] : wanted[-1]] = False
    inferred = [labels.INFERRED, labels.INFERRED_FURNITURE]
    return np.select([alike & unknown, furniture & unknown], inferred, targets)


def _omissions(page: MeasuredPage, targets: Floats) -> Flags:
    """Blocks that an article's label skips or stops short of, though they are plainly its own.

    Labels of long articles are often abridged, and many leave out code.
    """
    blocks = page.blocks
    content = targets > 0.5
    if not content.any():
        return content
    style, parent = page.block_style, page.block_parent
    body = np.bincount(style, blocks.prose * content)[style] > 0.4 * (blocks.prose @ content)
    beside = np.isin(parent, parent[content & body])
    skipped = body & beside & (blocks.prose > 60) & ~content
    # A few such paragraphs at the end are more likely a promotion, which the label rightly lacks.
    omitted = np.zeros(len(targets), bool)
    first, last = np.flatnonzero(content)[[0, -1]]
    if skipped.sum() >= 6:
        last = max(last, np.flatnonzero(skipped)[-1])
        omitted = ~content & beside
    omitted |= ~content & (blocks.within["code"] > 0.9)
    omitted[:first] = omitted[last + 1 :] = False
    return omitted


def _skipped_look_alikes(page: MeasuredPage, targets: Floats, page_type: str) -> Flags:
    """Rows, items and posts that a label skips, though it has most of those that look like them."""
    style, within = page.block_style, page.blocks.within
    skipped = (targets < 0.5) & (np.bincount(style, targets) > 0.5 * np.bincount(style))[style]
    if page_type == "article":
        # Its promotions are set as its paragraphs are, and are rightly skipped.
        skipped &= (within["item"] + within["cell"] > 0.5) & (within["link"] < 0.7)
    found: Flags = skipped
    return found
