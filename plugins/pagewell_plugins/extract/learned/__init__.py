"""Chooses a page's content with a small neural network, and says how sure it is.

1. The text is split into blocks, which form a tree of units with their containers (`units`).
2. Each unit gets numbers for its text, links, repetition and place, and the words of its classes
   and ends (`features`, `blocks`, `tokens`). The model never sees the page's own URL.
3. A network gives each block a chance of being content, from its neighbours too (`network`).
4. The likeliest blocks are kept, as many as give the best expected F1 (`selection`). In a region
   that is mostly kept, a block goes only if its chance is very low (`regions`).
5. Rules keep tables, lists and sections whole (`structure`, `roles`), and add short facts and the
   entries of lists (`facts`, `entries`).
6. A regression estimates the result's F1 (`model`), and doubtful parts that were left out get
   selectors (`omitted`).

Retrain after any change to what `page.dom` holds. Never change or reorder an input: append new
ones and raise `FORMAT` in `model`, so that an older model reads the inputs that it was trained on.
"""

from __future__ import annotations

import functools
import hashlib
from pathlib import Path
from typing import ClassVar

import attrs
from turbohtml import Element

from pagewell import Extraction, Options, Page, Remedy, ask_plugins, hookimpl, hookspec
from pagewell.toolkit.threads import checkpoint

BUNDLED_MODEL = Path(__file__).with_name("model.npz")
_MAX_SNIPPET = 2000
_TRY_SELECTOR = Remedy("a selector can name it", "selector")
_TRY_BROWSER = Remedy("if scripts fill the page in, try a browser", "browser")


def _existing_file(path: str | None) -> str | None:
    """Make the path absolute, since the host may change its working directory."""
    if path is not None and not Path(path).is_file():
        raise ValueError(f"there is no model file at {path}")
    return path and str(Path(path).absolute())


@functools.lru_cache(maxsize=8)
def _digest(path: Path, *file_state: int) -> str:
    """`file_state` only keys the cache, so that a file is read again once it changes."""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


class Hooks:
    @hookspec
    def take_comments(self, page: Page) -> Element | None:
        """Move readers' comments out of `page.dom`, and return them, to follow the content."""


@attrs.frozen(kw_only=True)
class Learned:
    """Extracts articles, documentation, threads, products, listings and service pages."""

    priority: ClassVar[int] = 700

    #: A result with less confidence is of low quality.
    min_confidence: float = attrs.field(
        default=0.55, validator=[attrs.validators.ge(0), attrs.validators.le(1)]
    )
    #: The path of a model to use in place of the bundled one.
    model: str | None = attrs.field(default=None, converter=_existing_file)

    @property
    def version(self) -> str:
        """A digest of the model file, so that another model's stored results are not reused."""
        path = Path(self.model or BUNDLED_MODEL)
        try:
            stat = path.stat()
            return _digest(path, stat.st_ino, stat.st_size, stat.st_ctime_ns, stat.st_mtime_ns)
        except OSError:  # `extract` reports it, and the other extractors still run
            return "unreadable"

    @hookimpl
    def add_hookspecs(self) -> type[Hooks]:
        return Hooks

    @hookimpl
    def extract(self, page: Page, options: Options) -> Extraction | None:
        from pagewell_plugins.extract.learned.entries import compact
        from pagewell_plugins.extract.learned.measuring import measure
        from pagewell_plugins.extract.learned.model import confidence_inputs, load_model
        from pagewell_plugins.extract.learned.omitted import omissions
        from pagewell_plugins.extract.learned.pruning import prune
        from pagewell_plugins.extract.learned.selection import (
            boost_plain_text,
            choose_blocks,
            refine,
        )

        comments = ask_plugins(page, "take_comments", page=page) if options.comments else None
        if (measured := measure(page)) is None:
            return None
        checkpoint()
        model = load_model(self.model or BUNDLED_MODEL, self.version)
        prediction = boost_plain_text(measured, model.predict(measured.features))
        checkpoint()
        chosen = choose_blocks(measured, prediction)
        confidence = round(model.confidence(confidence_inputs(measured, prediction, chosen)), 3)
        kept, lists = refine(
            measured, prediction, chosen, comments=options.comments, confidence=confidence
        )
        # A page of nothing but furniture still gets an answer, and its low confidence.
        kept = kept if kept.any() else chosen
        omitted = omissions(page, measured, prediction.chances, kept)
        prune(measured.tree, kept)
        compact(measured, lists, kept)
        page.dom.extend([comments] if comments else [])
        is_unsure = confidence < self.min_confidence
        return Extraction(
            page.dom,
            doubt=self._doubt(confidence) if is_unsure else None,
            remedies=_remedies(page) if is_unsure else (),
            metadata={
                "confidence": confidence,
                "page_type": prediction.page_type,
                "omitted": omitted,
            },
        )

    def _doubt(self, confidence: float) -> str:
        return (
            f"the main content is hard to tell from the rest of the page (confidence "
            f"{confidence:.2f}, below {self.min_confidence})"
        )


def _remedies(page: Page) -> list[Remedy]:
    return [_TRY_SELECTOR, _TRY_BROWSER] if _has_scripts(page) else [_TRY_SELECTOR]


def _has_scripts(page: Page) -> bool:
    """Whether the page links to a script, or holds more code than a counter of visits needs."""
    scripts = page.select_source("script:not([type$=json])")
    return any(script.attr("src") or len(script.text) > _MAX_SNIPPET for script in scripts)
