"""Media types: which the extractors read, and what to ask a server for."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import PurePath

HTML_TYPES = ("text/html", "application/xhtml+xml")
MARKDOWN_TYPE = "text/markdown"
DOCX_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
#: How much of a body `detect_type` hooks are shown.
HEAD_BYTES = 4096

_PLACEHOLDERS = ("*/*", "unknown/unknown", "application/unknown")
_TEXTUAL = ("text/*", "*json*", "*xml", "*yaml", "*toml", "*script", "*/sql", "*/x-sh", "*tex")
_BY_SUFFIX = {".md": MARKDOWN_TYPE, ".markdown": MARKDOWN_TYPE, ".txt": "text/plain"}
_BY_SUFFIX |= {".json": "application/json", ".xml": "text/xml", ".csv": "text/csv"}
_BY_SUFFIX |= {".pdf": "application/pdf"}


def type_of_file(path: str | PurePath) -> str:
    """Return the type that a saved file's name gives. Saved pages have all kinds of names."""
    return _BY_SUFFIX.get(PurePath(path).suffix.lower(), HTML_TYPES[0])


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


@functools.lru_cache(maxsize=256)  # each request asks this of every type that can be read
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
