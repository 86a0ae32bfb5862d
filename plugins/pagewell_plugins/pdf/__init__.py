"""Reads the text of PDF files as headings, paragraphs, lists and code. Off until enabled."""

from __future__ import annotations

from importlib.util import find_spec
from typing import ClassVar

import attrs

from pagewell import Extraction, NoContentError, NotConfigured, Page, hookimpl
from pagewell_plugins.pdf.errors import DamagedPdfError, EncryptedPdfError, ScannedPdfError

__all__ = ["DamagedPdfError", "EncryptedPdfError", "Pdf", "ScannedPdfError"]

INSTALL = (
    'it needs the pdf extra: `pip install ".[pdf]"` in a checkout of Pagewell, or '
    '`pip install "pagewell[pdf] @ git+REPOSITORY_URL"`'
)
USE_OCR = "run it through OCR first, for instance with ocrmypdf"

_positive = attrs.validators.gt(0)


@attrs.frozen(kw_only=True)
class Pdf:
    """The text and metadata of PDF files."""

    priority: ClassVar[int] = 640
    opt_in: ClassVar[bool] = True
    media_types: ClassVar[tuple[str, ...]] = ("application/pdf", "application/x-pdf")

    #: A file past either bound is refused, not cut short.
    max_pages: int = attrs.field(default=1000, validator=_positive)
    max_characters: int = attrs.field(default=3_000_000, validator=_positive)

    def __attrs_post_init__(self) -> None:
        if find_spec("pypdfium2") is None:
            raise NotConfigured(INSTALL)

    @hookimpl
    def extract(self, page: Page) -> Extraction:
        from pagewell_plugins.pdf.margins import without_margins
        from pagewell_plugins.pdf.markup import to_html
        from pagewell_plugins.pdf.paragraphs import into_blocks
        from pagewell_plugins.pdf.pdfium import read_document

        if isinstance(page.body, str):
            raise DamagedPdfError("the PDF was given as text; pass its bytes")
        document = read_document(page.body, self.max_pages, self.max_characters)
        count, scanned = len(document.pages), document.scanned_pages
        blocks = into_blocks(without_margins(document.pages))
        if not blocks and scanned:
            raise ScannedPdfError(f"the PDF is scanned: it has pictures and no text; {USE_OCR}")
        if not blocks:
            raise NoContentError("the PDF has no text")
        heading = next((block.text for block in blocks[:3] if block.kind == "h1"), None)
        mostly_scanned = 2 * scanned > count
        return Extraction(
            to_html(blocks),
            doubt=f"{scanned} of the PDF's {count} pages are scanned; {USE_OCR}"
            if mostly_scanned
            else None,
            metadata={"title": heading, **document.metadata, "pdf_pages": count},
        )
