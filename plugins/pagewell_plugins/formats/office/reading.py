"""Turns an office file into HTML and metadata. It runs in a child process."""

import anydoc

from pagewell import LimitError, UnsupportedContentError
from pagewell.toolkit.documents import (
    COMPOUND_FILE,
    Archive,
    Document,
    password_error,
    reporting_damage,
)
from pagewell_plugins.formats.office import binary, ooxml, opendocument, rtf
from pagewell_plugins.formats.office.epub import CONTAINER, Book, read_book
from pagewell_plugins.formats.office.sections import write_sheets, write_slides
from pagewell_plugins.formats.office.source import Source
from pagewell_plugins.formats.office.twins import twin_marks
from pagewell_plugins.formats.office.writing import Writer


def read_document(data: bytes, max_bytes: int) -> Document | Book:
    # Scripts that send a file often print a blank line or a byte order mark first.
    data = data.lstrip(b"\xef\xbb\xbf \t\r\n")
    with reporting_damage("office document"):
        if data.startswith(b"{\\rtf"):
            return _convert(rtf.prepare(data))
        if data.startswith(COMPOUND_FILE):
            return _convert(binary.prepare(data, max_bytes))
        archive = Archive(data, max_bytes)
        if CONTAINER in archive.names:
            return read_book(archive)
        is_open = "META-INF/manifest.xml" in archive.names or "content.xml" in archive.names
        return _convert(opendocument.prepare(archive) if is_open else ooxml.prepare(archive))


def _convert(source: Source) -> Document:
    document = _parse(source.data, source)
    edit = twin_marks(_parse(source.twin, source), source) if source.twin else None
    writer = Writer(document, source, edit)
    if source.sheets:
        html = write_sheets(document.blocks, source, writer)
    elif source.slides:
        html = write_slides(document.blocks, source, writer)
    else:
        html = writer.blocks(document.blocks)
    hidden = [f"sheet {n}" for n, name in enumerate(source.sheets, 1) if name is None]
    hidden += [f"slide {n}" for n, is_shown in enumerate(source.slides, 1) if not is_shown]
    metadata = source.metadata | ({"hidden_parts": hidden} if hidden else {})
    return Document(html + writer.notes(), metadata, source.doubt)


def _parse(data: bytes, source: Source) -> anydoc.Document:
    try:
        # Unlike `to_markdown`, this function has no hosted OCR, so it can send nothing anywhere.
        return anydoc.to_document(data, source.format)
    except anydoc.EncryptedError:
        raise password_error() from None
    except anydoc.ResourceLimitError as error:
        raise LimitError(f"the file is too large for its reader ({error})") from None
    except anydoc.UnsupportedError as error:
        raise UnsupportedContentError(f"this kind of file is not read ({error})") from None
