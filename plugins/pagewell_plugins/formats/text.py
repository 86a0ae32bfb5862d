"""Passes plain text, JSON, XML and other textual replies through unchanged."""

from __future__ import annotations

from typing import ClassVar

import attrs

from pagewell import Extraction, Page, Remedy, UnsupportedContentError, hookimpl


@attrs.frozen
class Text:
    """Plain text, JSON, XML and CSV, unchanged."""

    priority: ClassVar[int] = 620
    # `text/*` takes in Markdown, so a .md file stays readable when negotiation is disabled.
    media_types: ClassVar[tuple[str, ...]] = (
        "text/*",
        "application/json",
        "application/*+json",
        "application/jsonl",
        "application/x-ndjson",
        "application/xml",
        "application/*+xml",
        "application/yaml",
        "application/x-yaml",
        "application/toml",
        "application/javascript",
        "application/x-javascript",
        "application/sql",
        "application/x-sh",
        "application/x-tex",
    )

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        if page.media_type.endswith(("/rtf", "/richtext")) and "{\\rtf" in page.text[:20]:
            remedy = Remedy("install its extra, with pip install 'pagewell[office]'", "config")
            raise UnsupportedContentError("RTF needs the plugin 'office'", remedy)
        return Extraction(text=page.text) if page.text.strip() else None
