"""Finds an article by scoring its paragraphs, in the manner of Mozilla's Readability."""

from __future__ import annotations

import logging
from typing import ClassVar

import attrs

from pagewell import Extraction, Options, Page, hookimpl

logger = logging.getLogger("pagewell_plugins.readability")


@attrs.frozen(kw_only=True)
class Readability:
    """Scores paragraphs and takes the container that holds the best of them."""

    priority: ClassVar[int] = 800

    #: A result that reaches both is confident, so later extractors are skipped.
    confident_score: float = 100
    confident_length: int = 2000

    @hookimpl
    def extract(self, page: Page, options: Options) -> Extraction | None:
        from pagewell_plugins.extract.readability.selection import find_content, pruned

        choice = find_content(page.tree, options.comments)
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
            [pruned(box) for box in choice.boxes],
            confident=confident,
            metadata={"readability_score": round(choice.score, 1)},
        )
