"""Media types: which are text, which the extractors read, and what to ask a server for."""

from __future__ import annotations

HTML_TYPES = ("text/html", "application/xhtml+xml")


def media_type_of(content_type: str) -> str:
    # Some servers send the header twice, which arrives joined by a comma.
    return content_type.partition(";")[0].partition(",")[0].strip().lower()
