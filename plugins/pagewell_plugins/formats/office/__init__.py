"""Reads slides, workbooks, e-books and other office files. It needs the `office` extra."""

from importlib.util import find_spec
from typing import ClassVar

import attrs

from pagewell import Extraction, NotConfigured, Page, hookimpl


@attrs.frozen
class Office:
    """PowerPoint, Excel, OpenDocument, EPUB, RTF, and the old .doc, .xls and .ppt."""

    priority: ClassVar[int] = 660
    # Each is a pattern, since a plain name would lengthen the Accept header of every request.
    media_types: ClassVar[tuple[str, ...]] = (
        "application/vnd.openxmlformats-officedocument.presentationml.*",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.*",
        "application/vnd.oasis.opendocument.text*",
        "application/vnd.oasis.opendocument.spreadsheet*",
        "application/vnd.oasis.opendocument.presentation*",
        "application/vnd.ms-excel*",
        "application/vnd.ms-powerpoint*",
        "application/msword*",
        "application/x-ole-storage*",
        "application/epub*",
        "*/rtf",
    )

    def __attrs_post_init__(self) -> None:
        if not (find_spec("anydoc") and find_spec("olefile")):
            raise NotConfigured("it needs an extra: pip install 'pagewell[office]'")

    @hookimpl
    def extract(self, page: Page) -> Extraction:
        from pagewell.toolkit.documents import read_file, to_extraction
        from pagewell_plugins.formats.office.epub import Book
        from pagewell_plugins.formats.office.reading import read_document

        found = read_file(read_document, page)
        return to_extraction(found.as_shown(page) if isinstance(found, Book) else found, page)
