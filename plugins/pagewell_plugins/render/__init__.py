"""Writes an extraction as Markdown, text or HTML."""

from __future__ import annotations

from typing import ClassVar

from pagewell import Extraction, Options, Page, Rendered, hookimpl


class Render:
    priority: ClassVar[int] = 600
    formats: ClassVar[tuple[str, ...]] = ("markdown", "text", "html")

    @hookimpl
    def render(self, extraction: Extraction, page: Page, options: Options) -> Rendered:
        from pagewell_plugins.render.passes import render

        return render(extraction, page, options)
