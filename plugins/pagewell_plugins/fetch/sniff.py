"""Tells a body's type from its first bytes, where its label is missing, generic or untrue."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import ClassVar

from pagewell import hookimpl
from pagewell.toolkit.media import DOCX_TYPE, is_textual, media_type_of
from pagewell.toolkit.text import decode

_BINARY = "application/octet-stream"
#: Labels that servers give to any download, or to any document.
_UNRELIABLE = re.compile(
    r"\w+/(?:x-)?(?:octet-?stream|binary|(?:force-)?download|zip(?:-compressed)?|msword|pdf)"
    f"|{DOCX_TYPE}"
)
_SIGNATURES = {
    b"%PDF-": "application/pdf",
    b"\x89PNG\r\n": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF87a": "image/gif",
    b"GIF89a": "image/gif",
    b"PK\x03\x04": "application/zip",
    b"\x1f\x8b\x08": "application/gzip",
    b"\x00asm": "application/wasm",
    b"\x7fELF": _BINARY,
}
_ZIP_ENTRY = re.compile(rb"PK\x03\x04.{26}([\w\[\].]+)", re.DOTALL)
_OFFICE_PARTS = {b"[Content_Types].xml", b"_rels", b"docProps", b"customXml"}
# NUL and escape are missing here because both turn up in real text.
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_MARKUP = re.compile(r"\s*<[a-z!?]", re.IGNORECASE)


class Sniff:
    priority: ClassVar[int] = 600

    @hookimpl
    def detect_type(self, head: bytes, headers: Mapping[str, str]) -> str | None:
        content_type = headers.get("content-type", "")
        label = media_type_of(content_type)
        signed = _signed_type(head)
        if label and not is_textual(label):
            return signed if _UNRELIABLE.fullmatch(label) else None
        if signed:
            return signed
        opening = decode(head, content_type)
        controls = len(_CONTROLS.findall(opening))
        if controls > max(8, len(opening) * 0.04) or opening.count("\0") > len(opening) * 0.6:
            return _BINARY
        if label:
            return None
        return "text/html" if _MARKUP.match(opening) else "text/plain"


def _signed_type(head: bytes) -> str | None:
    folders = set(_ZIP_ENTRY.findall(head)) if head.startswith(b"PK") else set()
    # A large thumbnail can fill the head before any part that tells the kind of Office file.
    if b"word" in folders or (folders and folders <= _OFFICE_PARTS):
        return DOCX_TYPE
    # Scripts that send a file often print a blank line or a byte order mark first.
    head = head.lstrip(b"\xef\xbb\xbf \t\r\n")
    return next((name for start, name in _SIGNATURES.items() if head.startswith(start)), None)
