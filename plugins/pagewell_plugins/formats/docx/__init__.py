"""Reads Word files as headings, lists, tables, links and footnotes. It needs the `docx` extra."""

from __future__ import annotations

from importlib.util import find_spec
from typing import ClassVar

import attrs

from pagewell import Extraction, NotConfigured, Page, hookimpl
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
        from pagewell.toolkit.documents import read_file, to_extraction
        from pagewell_plugins.formats.docx.conversion import read_document

        return to_extraction(read_file(read_document, page), page)
