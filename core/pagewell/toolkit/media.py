"""Media types: which the extractors read, what to ask a server for, and what bytes really are."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

HTML_TYPES = ("text/html", "application/xhtml+xml")
MARKDOWN_TYPE = "text/markdown"
BINARY_TYPE = "application/octet-stream"

_PLACEHOLDERS = ("*/*", "unknown/unknown", "application/unknown")
_TEXTUAL = ("text/*", "*json*", "*xml", "*yaml", "*toml", "*script", "*/sql", "*/x-sh", "*tex")
_SIGNATURES = {
    b"%PDF-": "application/pdf",
    b"\x89PNG\r\n": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF87a": "image/gif",
    b"GIF89a": "image/gif",
    b"PK\x03\x04": "application/zip",
    b"\x1f\x8b\x08": "application/gzip",
    b"\x00asm": "application/wasm",
    b"\x7fELF": BINARY_TYPE,
}
# NUL and escape are missing here because both turn up in real text.
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_MARKUP = re.compile(r"\s*<[a-z!?]", re.IGNORECASE)
SNIFFED_LENGTH = 2048


def media_type_of(content_type: str) -> str:
    """Return the bare type of a Content-Type header, or "" if it names none."""
    # Some servers send the header twice, which arrives joined by a comma.
    name = content_type.partition(";")[0].partition(",")[0].strip().lower()
    return "" if "/" not in name or name in _PLACEHOLDERS else name


def covers(patterns: Iterable[str], media_type: str) -> bool:
    """Whether a type is among `patterns`. HTML must be named: no wildcard stands for it."""
    if media_type in HTML_TYPES:
        return any(pattern in HTML_TYPES for pattern in patterns)
    return any(fnmatchcase(media_type, pattern) for pattern in patterns)


def is_textual(media_type: str) -> bool:
    return any(fnmatchcase(media_type, pattern) for pattern in _TEXTUAL)


def accept_header(readable: Iterable[str], *, markdown: bool = True) -> str:
    """Ask for Markdown where it can be read, then HTML, then anything.

    JSON and plain text go unnamed: servers that ignore q-values would send them instead of HTML.
    """
    named = dict.fromkeys(pattern for pattern in readable if "*" not in pattern)
    first = [MARKDOWN_TYPE] if markdown and MARKDOWN_TYPE in named else []
    html = [f"{name};q=0.9" if first else name for name in HTML_TYPES]
    binary = [f"{name};q=0.8" for name in named if not is_textual(name)]
    return ", ".join([*first, *html, *binary, "*/*;q=0.8"])


def type_by_signature(body: bytes) -> str | None:
    return next((name for start, name in _SIGNATURES.items() if body.startswith(start)), None)


def type_by_text(opening: str) -> str:
    """Tell HTML, plain text and binary data apart by their first decoded characters."""
    controls = len(_CONTROLS.findall(opening))
    if controls > max(8, len(opening) * 0.04) or opening.count("\0") > len(opening) * 0.6:
        return BINARY_TYPE
    return "text/html" if _MARKUP.match(opening) else "text/plain"
