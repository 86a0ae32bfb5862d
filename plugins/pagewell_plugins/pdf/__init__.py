"""Reads the text of PDF files as headings, paragraphs, lists and code. It needs the `pdf` extra."""

from __future__ import annotations

from functools import partial
from importlib.util import find_spec
from typing import ClassVar

import attrs

from pagewell import (
    Extraction,
    NoContentError,
    NotConfigured,
    Page,
    Remedy,
    hookimpl,
)
from pagewell_plugins.pdf.errors import DamagedPdfError, EncryptedPdfError, ScannedPdfError

__all__ = ["DamagedPdfError", "EncryptedPdfError", "Pdf", "ScannedPdfError"]

USE_OCR = Remedy("run it through OCR first, for instance with ocrmypdf")

_positive = attrs.validators.gt(0)


@attrs.frozen(kw_only=True)
class Pdf:
    """The text and metadata of PDF files."""

    priority: ClassVar[int] = 640
    media_types: ClassVar[tuple[str, ...]] = ("application/pdf", "application/x-pdf")

    #: A file past either bound is refused, not cut short.
    max_pages: int = attrs.field(default=1000, validator=_positive)
    max_characters: int = attrs.field(default=3_000_000, validator=_positive)

    def __attrs_post_init__(self) -> None:
        if find_spec("pypdfium2") is None:
            raise NotConfigured("it needs an extra: pip install 'pagewell[pdf]'")

    @hookimpl
    def extract(self, page: Page) -> Extraction:
        from pagewell.toolkit.processes import read_in_child
        from pagewell_plugins.pdf.lines import without_margins
        from pagewell_plugins.pdf.paragraphs import to_html
        from pagewell_plugins.pdf.pdfium import read_document

        if isinstance(page.body, str):
            raise DamagedPdfError("the PDF was given as text", Remedy("pass its bytes"))
        read = partial(read_document, page.body, self.max_pages, self.max_characters)
        document = read_in_child(read, page.limits)
        count, scanned = len(document.pages), document.scanned_pages
        article = to_html(without_margins(document.pages))
        if not len(article) and scanned:
            raise ScannedPdfError("the PDF is scanned: it has pictures and no text", USE_OCR)
        if not len(article):
            raise NoContentError("the PDF has no text")
        opening = article.select(":not(ul)")[:3]
        heading = next((block.text for block in opening if block.tag == "h1"), None)
        mostly_scanned = 2 * scanned > count
        return Extraction(
            article,
            doubt=f"{scanned} of the PDF's {count} pages are scanned" if mostly_scanned else None,
            remedies=[USE_OCR],
            metadata={"title": heading, **document.metadata, "pdf_pages": count},
        )
