"""Tells a body's type from its first bytes, where its label is missing, generic or untrue."""

from __future__ import annotations

import contextlib
import re
import zlib
from collections.abc import Mapping
from email.message import Message
from typing import ClassVar
from urllib.parse import unquote, urlsplit

from pagewell import hookimpl
from pagewell.toolkit import file_types as types
from pagewell.toolkit.media import DOCX_TYPE, is_textual, media_type_of
from pagewell.toolkit.text import decode

_BINARY, _ZIP, _PDF = "application/octet-stream", "application/zip", "application/pdf"
#: Labels that servers give to any download.
_DOWNLOAD = re.compile(
    r"\w+/(?:x-)?(?:octet-?stream|binary|(?:force-|ms|file-)?download|zip(?:-compressed)?"
    r"|unknown|attachment|csv|comma-separated-values)"
)
#: Word and Excel open text and HTML too, so servers give those their labels.
_OPENS_TEXT = re.compile(r"application/(?:x-|vnd\.)?(?:ms-?)?(?:word|doc|excel|xls|rtf)")
_DOCUMENT = re.compile(
    r"application/(?:x-|vnd\.)?(?:openxmlformats-|oasis\.opendocument|epub|(?:ms-?)?"
    r"(?:word|excel|powerpoint|office|docx|xlsx|pptx?)).*"
)
_SIGNATURES = {
    b"%PDF-": _PDF,
    b"{\\rtf": types.RTF_TYPE,
    b"\xd0\xcf\x11\xe0": types.COMPOUND_TYPE,
    b"\x89PNG\r\n": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF87a": "image/gif",
    b"GIF89a": "image/gif",
    b"PK\x03\x04": _ZIP,
    b"\x1f\x8b\x08": "application/gzip",
    b"\x00asm": "application/wasm",
    b"\x7fELF": _BINARY,
}
#: The first record of each old format's main stream, or the name of its program.
_OLD_FORMATS = {
    types.DOC_TYPE: re.compile(rb"\xec\xa5[\xc0\xc1\x01][\0\1]|MSWordDoc"),
    types.XLS_TYPE: re.compile(rb"\x09\x08[\x08\x10]\0\0[\x05\x06]"),
    types.PPT_TYPE: re.compile(rb"\x0f\0\xe8\x03|\x5f\xc0\x91\xe3"),
}
_ZIP_ENTRY = re.compile(rb"PK\x03\x04.{22}(..)(..)", re.DOTALL)
_STATED_TYPE = re.compile(rb"application/(?:epub\+zip|vnd\.oasis\.opendocument\.[a-z-]+)")
#: How the names of a zip's parts start, in each kind of document.
_PARTS = {
    DOCX_TYPE: (b"word/",),
    types.XLSX_TYPE: (b"xl/",),
    types.PPTX_TYPE: (b"ppt/",),
    types.EPUB_TYPE: (b"META-INF/container.xml", b"OEBPS/"),
}
_OFFICE_PARTS = (b"[Content_Types].xml", b"_rels", b"docProps", b"customXml")
_OPENDOCUMENT_PARTS = (b"META-INF/manifest.xml", b"Configurations2/", b"Thumbnails/thumbnail")
# NUL and escape are missing here because both turn up in real text.
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_MARKUP = re.compile(r"\s*<[a-z!?]", re.IGNORECASE)
_HTML = re.compile(
    r"(?:\s|<\?[^>]*>|<!--.*?-->)*+<(?:!doctype html|html|head|body|meta|style|table|div|p|h\d)\b",
    re.IGNORECASE | re.DOTALL,
)
_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*["\[{])')


class Sniff:
    priority: ClassVar[int] = 600

    @hookimpl
    def detect_type(self, head: bytes, url: str | None, headers: Mapping[str, str]) -> str | None:
        content_type = headers.get("content-type", "")
        label = media_type_of(content_type)
        is_download, opens_text = _DOWNLOAD.fullmatch(label), _OPENS_TEXT.fullmatch(label)
        is_document = opens_text or _DOCUMENT.fullmatch(label)
        says_binary = bool(label) and not is_textual(label)
        if says_binary and not (is_download or is_document or label == _PDF):
            return None
        # Scripts that send a file often print a blank line or a byte order mark first.
        start = head.lstrip(b"\xef\xbb\xbf \t\r\n")
        if signed := next((name for s, name in _SIGNATURES.items() if start.startswith(s)), None):
            return _kind_of(signed, start, label if is_document else _named_type(url, headers))
        opening = decode(head, content_type)
        if not says_binary:
            if _is_binary(opening):
                return _BINARY
            if label:
                return None
            return "text/html" if _MARKUP.match(opening) else _text_type(opening, url, headers)
        # Against its label, it takes more to call a body text.
        if label == _PDF or not head or opening.count("\0") + len(_CONTROLS.findall(opening)) > 1:
            named = _named_type(url, headers) if is_download else None
            return None if head and is_textual(named or "") else named
        if is_download or opens_text:
            return _text_type(opening, url, headers)
        return "text/html" if _HTML.match(opening) else None


def _is_binary(opening: str) -> bool:
    controls = len(_CONTROLS.findall(opening))
    return controls > max(8, len(opening) * 0.04) or opening.count("\0") > len(opening) * 0.6


def _named_type(url: str | None, headers: Mapping[str, str]) -> str | None:
    """Return the type that a download's file name gives."""
    message = Message()
    message["content-disposition"] = headers.get("content-disposition", "")
    return types.type_by_name(message.get_filename() or unquote(urlsplit(url or "").path))


def _text_type(opening: str, url: str | None, headers: Mapping[str, str]) -> str:
    named = _named_type(url, headers)
    if named and is_textual(named):
        return named
    if _HTML.match(opening):
        return "text/html"
    if opening.startswith("MIME-Version:") or "\nContent-Type: multipart/related" in opening:
        return "multipart/related"
    if named and not _OPENS_TEXT.fullmatch(named):
        return named  # its reader will say that it is damaged
    if _MARKUP.match(opening):
        return "application/xml"
    return "application/json" if _JSON.match(opening) else "text/plain"


def _kind_of(signed: str, head: bytes, claimed: str | None) -> str:
    """Return the kind of document that a container holds. Its bytes count before a claim."""
    if signed == types.COMPOUND_TYPE:
        kinds = (kind for kind, sign in _OLD_FORMATS.items() if sign.search(head))
        return next(kinds, claimed if claimed and claimed in _OLD_FORMATS else signed)
    if signed != _ZIP:
        return signed
    if claimed not in _PARTS and "opendocument" not in (claimed or ""):
        claimed = None
    entries = _zip_entries(head)
    if stated := _STATED_TYPE.fullmatch(entries.get(b"mimetype", b"").strip()):
        return stated[0].decode()
    # A large thumbnail can fill the head, but the list of parts stands before it.
    names = [*entries, *re.findall(rb'PartName="/([^"]*)', entries.get(_OFFICE_PARTS[0], b""))]
    for name in names:
        if kind := next((kind for kind, parts in _PARTS.items() if name.startswith(parts)), None):
            return kind
    if any(name.startswith(_OPENDOCUMENT_PARTS) for name in names):
        return claimed or types.ODT_TYPE
    if names and all(name.startswith(_OFFICE_PARTS) for name in names):
        return claimed or DOCX_TYPE
    return claimed or _ZIP


def _zip_entries(head: bytes) -> dict[bytes, bytes]:
    """Return the name and the opening of each part that starts in a zip's first bytes."""
    entries = {}
    for entry in _ZIP_ENTRY.finditer(head):
        name_end = entry.end() + int.from_bytes(entry[1], "little")
        data = head[name_end + int.from_bytes(entry[2], "little") :]
        opening = data.partition(b"PK")[0]
        with contextlib.suppress(zlib.error):
            if entry[0][8]:
                opening = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, 20_000)
        entries[head[entry.end() : name_end]] = opening
    return entries
