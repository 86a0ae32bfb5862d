"""Tells a body's type from its first bytes, where its label is missing, generic or untrue."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import ClassVar

from pagewell import hookimpl
from pagewell.toolkit.media import is_textual, media_type_of
from pagewell.toolkit.text import decode

_BINARY = "application/octet-stream"
_GENERIC = re.compile(r"\w+/(?:x-)?(?:octet-stream|binary|(?:force-)?download)")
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
# NUL and escape are missing here because both turn up in real text.
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_MARKUP = re.compile(r"\s*<[a-z!?]", re.IGNORECASE)


class Sniff:
    priority: ClassVar[int] = 600

    @hookimpl
    def detect_type(self, head: bytes, headers: Mapping[str, str]) -> str | None:
        content_type = headers.get("content-type", "")
        label = media_type_of(content_type)
        signed = next((name for start, name in _SIGNATURES.items() if head.startswith(start)), None)
        if label and not is_textual(label):
            return signed if _GENERIC.fullmatch(label) else None
        if signed:
            return signed
        opening = decode(head, content_type)
        controls = len(_CONTROLS.findall(opening))
        if controls > max(8, len(opening) * 0.04) or opening.count("\0") > len(opening) * 0.6:
            return _BINARY
        if label:
            return None
        return "text/html" if _MARKUP.match(opening) else "text/plain"
