"""Takes the server's own Markdown as it is. Front matter becomes metadata."""

from __future__ import annotations

import re
from typing import Any, ClassVar

import attrs

from pagewell import Extraction, Page, hookimpl
from pagewell_plugins.markdown.front_matter import split_front_matter

OPENING_HEADING = re.compile(r"\s{0,100}# (.{1,500})$", re.MULTILINE)
TOKEN_COUNT = re.compile(r"[0-9]{1,12}")


@attrs.frozen
class Markdown:
    """Markdown sent by the server. While this is enabled, requests ask for it."""

    priority: ClassVar[int] = 600
    media_types: ClassVar[tuple[str, ...]] = ("text/markdown", "text/x-markdown")

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        if not page.text.strip():
            return None
        metadata: dict[str, Any]
        metadata, body = split_front_matter(page.text)
        if not metadata.get("title") and not page.metadata.get("title"):
            metadata |= _title_from_heading(body)
        tokens = page.headers.get("x-markdown-tokens", "").strip()
        if TOKEN_COUNT.fullmatch(tokens):
            metadata["markdown_tokens"] = int(tokens)
        return Extraction(markdown=body, metadata=metadata)


def _title_from_heading(body: str) -> dict[str, str]:
    heading = OPENING_HEADING.match(body)
    if not heading:
        return {}
    from markdown_it import MarkdownIt

    parts = MarkdownIt().parse(f"# {heading[1]}")[1].children or []
    title = "".join(part.content for part in parts if part.type in ("text", "code_inline"))
    return {"title": title.strip()} if title.strip() else {}
