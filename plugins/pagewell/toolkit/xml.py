"""XML as sites publish it: sometimes gzipped, and often not quite well-formed."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from html.entities import html5
from typing import TYPE_CHECKING

from pagewell import ConfigError, LimitError
from pagewell.toolkit.text import decode, strip_controls

if TYPE_CHECKING:
    from pagewell.page import Page

_PROLOGUE = re.compile(r"(?:\s|<\?[^>]*>|<!--.*?-->)*+", re.DOTALL)
_ROOT = re.compile(r"<(?:!DOCTYPE\s+)?(?:\w+:)?(\w+)")
_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\w+);)(\w{1,32};)?", re.DOTALL
)


def is_gzipped(page: Page) -> bool:
    return page.body[:2] == b"\x1f\x8b"


def unpacked_text(page: Page) -> str:
    """Return the page's text, or that of the gzip file which it is."""
    if isinstance(page.body, str) or not is_gzipped(page):
        return page.text
    limit = page.limits.max_body_bytes
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(page.body)).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ConfigError(f"the gzip file is damaged: {error}") from None
    if len(data) > limit:
        raise LimitError.body_over(limit)
    return decode(data, "application/xml")


def root_name(text: str) -> str | None:
    """Return the root element's name, without its prefix."""
    root = _ROOT.match(text, _prologue_end(text))
    return root[1] if root else None


def mended(text: str) -> bytes:
    """Return UTF-8 for a strict parser. HTML's entities are read, and any others stay as text."""
    start = _prologue_end(text)
    # Blank lines in place of the prologue keep the line numbers true.
    body = "\n" * text.count("\n", 0, start) + strip_controls(text[start:])
    return _AMPERSAND.sub(_escape, body).encode()


def _prologue_end(text: str) -> int:
    return _PROLOGUE.match(text).end()  # type: ignore[union-attr]


def _escape(match: re.Match[str]) -> str:
    cdata, name = match[1], match[2] or ""
    return cdata or "".join(f"&#{ord(letter)};" for letter in html5.get(name, f"&{name}"))
