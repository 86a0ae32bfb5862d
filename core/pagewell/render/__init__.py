"""Turn an extractor's answer into Markdown, text or HTML."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import attrs
import turbohtml

if TYPE_CHECKING:
    from pagewell.page import Page
    from pagewell.values import Extraction, Options

__all__ = ["Rendered", "render", "strip_controls"]


@attrs.frozen
class Rendered:
    content: str
    text: str


def strip_controls(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


def render(extraction: Extraction, page: Page, options: Options) -> Rendered:
    if not extraction.elements:
        text = extraction.markdown or extraction.text
        return Rendered(text, text)
    parts = []
    for element in extraction.elements:
        if isinstance(element, turbohtml.Node):
            parts.append(element.html)
        elif type(element).__module__.startswith("lxml"):
            import lxml.html

            parts.append(lxml.html.tostring(element, encoding="unicode", with_tail=False))  # type: ignore
        else:
            parts.append(str(element))
    root = turbohtml.parse_fragment("".join(f"<div>{part}</div>" for part in parts))
    text = root.to_text()
    if options.format == "markdown":
        return Rendered(root.to_markdown(), text)
    return Rendered(text if options.format == "text" else root.inner_html, text)
