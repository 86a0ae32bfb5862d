"""Turns a Word file into HTML and metadata. It runs in a child process: small zips hold much."""

from __future__ import annotations

import contextlib
import io
import zipfile
from datetime import date

import attrs
import mammoth
from lxml import etree

from pagewell import FetchError, LimitError, Remedy, UnsupportedContentError
from pagewell.toolkit.words import unless_placeholder
from pagewell_plugins.formats.docx.equations import STYLE, rewrite_equations

_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_STYLES = f"""
p[style-name='Title'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='Block Text'] => blockquote > p:fresh
p[style-name='Quotations'] => blockquote > p:fresh
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
p[style-name='Preformatted Text'] => pre:separator('\\n')
r[style-name='Emphasis'] => em
r[style-name='Verbatim Char'] => code
r[style-name='HTML Code'] => code
r.{STYLE} => span.math:fresh
"""
_PARSER = etree.XMLParser(resolve_entities=False)
_PROPERTIES = "docProps/core.xml"
_TEXT_FIELDS = {"title": "title", "author": "creator", "description": "description"}
_DATE_FIELDS = {"published": "created", "modified": "modified"}


@attrs.frozen
class Document:
    html: str
    metadata: dict[str, str]
    doubt: str | None


def read_document(data: bytes, max_bytes: int) -> Document:
    if data.startswith(_OLD_OR_ENCRYPTED):
        raise UnsupportedContentError(
            "the Word file has a password or is in the old .doc format",
            Remedy("save it as a plain .docx"),
        )
    try:
        parts = _unpack(data, max_bytes)
        converted = mammoth.convert_to_html(
            _pack({name: _as_shown(part) for name, part in parts.items()}),
            style_map=_STYLES,
            include_embedded_style_map=False,  # it could write any HTML
            external_file_access=False,
            convert_image=lambda image: [],
        )
    except (FetchError, MemoryError):
        raise
    except Exception as error:  # mammoth has no errors of its own
        raise UnsupportedContentError(
            f"the file is damaged, or is no Word document ({str(error)[:200]})"
        ) from None
    embeds = any("altChunk" in message.message for message in converted.messages)
    doubt = "the Word file has embedded documents, which are left out" if embeds else None
    return Document(converted.value, _metadata(parts.get(_PROPERTIES, b"")), doubt)


def _unpack(data: bytes, max_bytes: int) -> dict[str, bytes]:
    """Return the XML parts. Pictures and embedded files are never unpacked."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
    if sum(part.file_size for part in parts) > max_bytes:
        raise LimitError.body_over(max_bytes)
    return {part.filename: archive.open(part).read(part.file_size) for part in parts}


def _pack(parts: dict[str, bytes]) -> io.BytesIO:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file


def _as_shown(part: bytes) -> bytes:
    """Return a part's XML without its hidden text, and with its equations as text."""
    if b"vanish" not in part and b"oMath" not in part:
        return part
    root = etree.fromstring(part, _PARSER)
    for mark in root.findall(".//{*}r/{*}rPr/{*}vanish"):
        if not {"0", "false", "off"}.intersection(mark.values()):
            for text in next(mark.iterancestors("{*}r")).iter("{*}t"):
                text.text = ""
    rewrite_equations(root)
    return etree.tostring(root)


def _metadata(properties: bytes) -> dict[str, str]:
    try:
        root = etree.fromstring(properties, _PARSER)
    except etree.XMLSyntaxError:
        return {}
    fields = {
        field: unless_placeholder(root.findtext(f"{{*}}{tag}") or "")
        for field, tag in _TEXT_FIELDS.items()
    }
    for field, tag in _DATE_FIELDS.items():
        with contextlib.suppress(ValueError):
            fields[field] = str(date.fromisoformat((root.findtext(f"{{*}}{tag}") or "")[:10]))
    return {field: value for field, value in fields.items() if value}
