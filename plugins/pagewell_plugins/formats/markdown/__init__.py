"""Takes the server's own Markdown. Front matter becomes metadata, and a stub is called low."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import ClassVar

import attrs

from pagewell import Extraction, Page, hookimpl
from pagewell.toolkit.media import MARKDOWN_TYPE, media_type_of
from pagewell_plugins.formats.markdown.detection import is_markdown
from pagewell_plugins.formats.markdown.front_matter import split_front_matter
from pagewell_plugins.formats.markdown.trimmings import is_stub, without_banners, without_json_ld

BARE_TAG = re.compile(r"<(?!w?br>)(\w+)>")
OPENING_HEADING = re.compile(r"\s{0,100}# (.{1,500})$", re.MULTILINE)
TOKEN_COUNT = re.compile(r"[0-9]{1,12}")
#: Longer plain text, such as a whole site in one file, could be too much to parse. It stays text.
LONGEST_PLAIN_TEXT = 1_000_000
STUB = "the Markdown is a stub: it has little but metadata and pointers to other pages"


@attrs.frozen
class Markdown:
    """Markdown sent by the server. While this is enabled, requests ask for it."""

    priority: ClassVar[int] = 600
    media_types: ClassVar[tuple[str, ...]] = (MARKDOWN_TYPE, "text/x-markdown")

    @hookimpl
    def detect_type(self, head: bytes, url: str | None, headers: Mapping[str, str]) -> str | None:
        return MARKDOWN_TYPE if _is_plain(headers) and is_markdown(head, url) else None

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        is_plain = _is_plain(page.headers)
        if not page.text.strip():
            return None
        if is_plain and len(page.text) > LONGEST_PLAIN_TEXT:
            return Extraction(text=page.text, metadata=_title_from_heading(page.text))
        metadata, body = split_front_matter(page.text)
        tokens = page.headers.get("x-markdown-tokens", "").strip()
        if TOKEN_COUNT.fullmatch(tokens):
            metadata["markdown_tokens"] = int(tokens)
        body = without_banners(without_json_ld(body) if metadata else body)
        if not metadata.get("title") and not page.metadata.get("title"):
            metadata |= _title_from_heading(body)
        return Extraction(
            markdown=body if body.strip() else page.text,
            metadata=metadata,
            doubt=STUB if is_stub(body) else None,
            exact=is_plain,  # a short file is whole all the same
        )


def _is_plain(headers: Mapping[str, str]) -> bool:
    return media_type_of(headers.get("content-type", "")) == "text/plain"


def _title_from_heading(body: str) -> dict[str, str]:
    heading = OPENING_HEADING.match(body)
    if not heading:
        return {}
    from markdown_it import MarkdownIt

    parts = MarkdownIt().parse(f"# {heading[1]}")[1].children or []
    # A tag that is never closed is being named, as in "The <script> tag".
    marks = [part.content for part in parts if part.type == "html_inline"]
    closed = {mark[2:-1] for mark in marks if mark.startswith("</")}
    named = {mark for mark in marks if (tag := BARE_TAG.fullmatch(mark)) and tag[1] not in closed}
    title = "".join(
        part.content
        for part in parts
        if part.type in ("text", "code_inline") or part.content in named
    )
    return {"title": title.strip()} if title.strip() else {}
