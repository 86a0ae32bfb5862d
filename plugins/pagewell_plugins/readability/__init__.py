"""Finds an article by scoring its paragraphs, in the manner of Mozilla's Readability."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, ClassVar

import attrs

from pagewell import Extraction, Options, Page, hookimpl
from pagewell_plugins.readability.boxes import Box, build, measure
from pagewell_plugins.readability.cleaning import drop_clutter, drop_discussion, drop_furniture
from pagewell_plugins.readability.selection import Choice, choose

if TYPE_CHECKING:
    from lxml.html import HtmlElement

logger = logging.getLogger(__name__)

#: Less text than this suggests that a misleading class name has cost us the article.
MIN_TRUSTED_LENGTH = 250
#: How much more a reading that ignores class names must find to be preferred.
RETRY_GAIN = 2


@attrs.frozen(kw_only=True)
class Readability:
    """Scores paragraphs and takes the container that holds the best of them."""

    priority: ClassVar[int] = 800

    #: A result that reaches both is confident, so later extractors are skipped.
    confident_score: float = 100
    confident_length: int = 2000

    @hookimpl
    def extract(self, page: Page, options: Options) -> Extraction | None:
        choice = _read(page.tree, options.comments, trust_names=True)
        if choice.length < MIN_TRUSTED_LENGTH:
            retry = _read(page.tree, options.comments, trust_names=False)
            if retry.length > RETRY_GAIN * choice.length and (
                retry.length >= MIN_TRUSTED_LENGTH or not choice.score
            ):
                choice = retry
        if not choice.length:
            return None
        confident = choice.score >= self.confident_score and choice.length >= self.confident_length
        if confident:
            logger.debug(
                "skipping later extractors: readability score %.1f, content length %d",
                choice.score,
                choice.length,
            )
        return Extraction(
            [_pruned(box) for box in choice.boxes],
            confident=confident,
            metadata={"readability_score": round(choice.score, 1)},
        )


def _read(body: HtmlElement, comments: bool, trust_names: bool) -> Choice:
    boxes = build(body)
    measure(boxes)
    drop_furniture(boxes, trust_names)
    discussion = drop_discussion(boxes)
    measure(boxes)
    choice = choose(boxes, trust_names)
    for box in choice.boxes:
        drop_clutter(box, choice.core, trust_names)
    return choice.with_comments(discussion) if comments else choice


def _pruned(root: Box) -> HtmlElement:
    """Edit the real tree, which no reading has touched until one is chosen."""
    for box in root.walk():
        for child in box.children:
            if child.dropped:
                # Emptied, not removed: removal moves the tail text, which is quadratic in a row.
                child.element.clear(keep_tail=True)
                child.element.tag = "div" if child.is_block else "span"
    if root.tag in ("td", "th", "li", "dd"):
        root.element.tag = "div"
    return root.element
