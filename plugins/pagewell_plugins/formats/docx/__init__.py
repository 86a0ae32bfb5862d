"""Reads Word files as headings, lists, tables, links and footnotes. It needs the `docx` extra."""

from __future__ import annotations

from functools import partial
from importlib.util import find_spec
from typing import ClassVar

import attrs

from pagewell import Extraction, NoContentError, NotConfigured, Page, hookimpl
from pagewell.toolkit.media import DOCX_TYPE


@attrs.frozen
class Docx:
    """The text and metadata of Word files."""

    priority: ClassVar[int] = 650
    media_types: ClassVar[tuple[str, ...]] = (DOCX_TYPE,)

    def __attrs_post_init__(self) -> None:
        if find_spec("mammoth") is None:
            raise NotConfigured("it needs an extra: pip install 'pagewell[docx]'")

    @hookimpl
    def extract(self, page: Page) -> Extraction:
        from pagewell.toolkit.nodes import flat_text
        from pagewell.toolkit.parsing import parse
        from pagewell.toolkit.processes import read_in_child
        from pagewell_plugins.formats.docx.conversion import read_document

        data = page.body.encode(errors="replace") if isinstance(page.body, str) else page.body
        read = partial(read_document, data, page.limits.max_body_bytes)
        document = read_in_child(read, page.limits)
        body = parse(document.html, page.limits).select_one("body")
        if body is None or not body.text.strip():
            raise NoContentError("the Word file has no text")
        opening = (flat_text(block) for block in body.select("body > h1:nth-child(-n+3)"))
        return Extraction(
            body,
            doubt=document.doubt,
            metadata={"title": next(opening, None), **document.metadata},
        )
