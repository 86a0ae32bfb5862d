"""Tells when two URLs are one page."""

from __future__ import annotations

import hashlib
import re
import zlib
from array import array
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

_ADDRESS = re.compile(r"https?://[^\s)\"<>]*")
# A page is its canonical page if no more than this share of its text is missing there.
_OWN_TEXT = 0.1


def content_digest(row: Mapping[str, Any]) -> bytes | None:
    """Digest a page's content, whatever URL its links to its own headings were resolved by."""
    content = row["content"].replace(f"{row['metadata'].get('final_url')}#", "#")
    digest = hashlib.blake2b(content.encode(errors="replace"), digest_size=16).digest()
    return digest if content.strip() else None


def line_hashes(row: Mapping[str, Any]) -> bytes:
    """Return a hash of a page's title, and of each of its lines."""
    texts = [str(row["metadata"].get("title")), *lines_of(row)]
    return array("L", map(_hash, texts)).tobytes()


def repeats_canonical(row: Mapping[str, Any], canonical_url: str, canonical_lines: bytes) -> bool:
    """Whether to believe a page's canonical URL. Many name their home page, or a first page."""
    title, *hashes = array("L", canonical_lines)
    own, other = (urlsplit(url).path.rstrip("/") for url in (row["url"], canonical_url))
    if own.startswith(f"{other}/") and _hash(str(row["metadata"].get("title"))) != title:
        return False
    known, lines = set(hashes), lines_of(row)
    rest = "".join(line for line in lines if _hash(line) not in known)
    # A product's variants may differ in nothing but a price.
    has_figures = any(map(str.isdigit, rest))
    return bool(lines) and not has_figures and len(rest) <= _OWN_TEXT * sum(map(len, lines))


def lines_of(row: Mapping[str, Any]) -> list[str]:
    """Return the lines of a page's content, without the addresses in them."""
    return [line for line in _ADDRESS.sub("", row["content"]).splitlines() if line.strip()]


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
