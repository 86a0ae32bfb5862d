"""Reads PDF files as headings, paragraphs, lists, code and tables. It needs the `pdf` extra."""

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
REDO_OCR = Remedy("replace its text by OCR, for instance with ocrmypdf --force-ocr")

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
        from pagewell_plugins.pdf.layout import find_layouts
        from pagewell_plugins.pdf.legibility import count_garbled, mark_unreadable
        from pagewell_plugins.pdf.margins import without_margins
        from pagewell_plugins.pdf.paragraphs import to_html
        from pagewell_plugins.pdf.pdfium import read_document
        from pagewell_plugins.pdf.tables import with_tables

        if isinstance(page.body, str):
            raise DamagedPdfError("the PDF was given as text", Remedy("pass its bytes"))
        read = partial(read_document, page.body, self.max_pages, self.max_characters)
        document = read_in_child(read, page.limits)
        sheets = document.sheets
        count, scanned = len(sheets), sum(sheet.is_scanned for sheet in sheets)
        layouts = find_layouts(page.body, sheets, page.limits)
        tabled = with_tables(sheets, layouts, page.limits.max_table_cells)
        article = to_html(without_margins(tabled))
        if not len(article) and scanned:
            raise ScannedPdfError("the PDF is scanned: it has pictures and no text", USE_OCR)
        if not len(article):
            raise NoContentError("the PDF has no text")
        opening = article.select(":is(h1, h2, h3, h4, h5, h6, p, li, pre, table)")[:3]
        heading = next((block.text for block in opening if block.tag == "h1"), None)
        doubt, remedy = None, USE_OCR
        if garbled := count_garbled(sheets):
            doubt = (
                f"the text is garbled on {garbled} of the PDF's {count} pages, "
                "since a font's character map is broken"
            )
            remedy = REDO_OCR
            mark_unreadable(article)
        elif 2 * scanned > count:
            doubt = f"{scanned} of the PDF's {count} pages are scanned"
        return Extraction(
            article,
            doubt=doubt,
            remedies=[remedy],
            metadata={"title": heading, **document.metadata, "pdf_pages": count},
        )
