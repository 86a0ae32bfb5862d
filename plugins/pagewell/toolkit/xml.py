"""XML as sites publish it: sometimes gzipped, and often not quite well-formed."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from html.entities import html5
from typing import TYPE_CHECKING, Any
from xml.parsers import expat

from pagewell import ConfigError, LimitError
from pagewell.toolkit.text import decode, strip_controls

if TYPE_CHECKING:
    from pagewell.page import Page

_PROLOGUE = re.compile(r"(?:[^<]{1,20}+(?=<\?xml\s))?(?:\s|<\?[^>]*>|<!--.*?-->)*+", re.DOTALL)
_ROOT = re.compile(r"<(?:!DOCTYPE\s+)?((?:\w+:)?(\w+))")
# A page, a list's root, or a Markdown fence. Before a root, PHP may have printed its warnings.
_OPENING = re.compile(
    r"<(?:html|body)\b|```|(<(?:urlset|sitemapindex|rss|feed|rdf:RDF)[\s>])", re.I
)
_PHP_WARNING = re.compile(r"\.php\b[^\n]{0,20} on line ")
_LONGEST_WARNINGS = 100_000
_ENTRY = re.compile(r"<(?:\w+:)?(?:loc|item|entry)[\s>]")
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
    return root[2] if root else None


def mended(text: str) -> bytes:
    """Return the root element as UTF-8. HTML's entities are read, and any others stay as text."""
    start, stop = _prologue_end(text), len(text)
    root = _ROOT.match(text, start)
    end = text.rfind(f"</{root[1]}>") if root else -1
    # What follows the root is left out, unless entries would go with it.
    if root and end > 0 and not _ENTRY.search(text, end):
        stop = text.index(">", end) + 1
    # Blank lines in place of the prologue keep the line numbers true.
    body = "\n" * text.count("\n", 0, start) + strip_controls(text[start:stop])
    return _AMPERSAND.sub(_escape, body).encode()


def require_whole(data: bytes, error_log: Any) -> None:
    """Raise `ConfigError` if lxml, in parsing `data`, recovered from more than unknown prefixes."""
    for fault in error_log.filter_from_fatals():
        raise ConfigError(f"this is not valid XML: {fault.message.strip()}, line {fault.line}")
    # After such a prefix, lxml reports no fault at the end. Expat takes no notice of prefixes.
    try:
        expat.ParserCreate().Parse(data, True)
    except expat.ExpatError as error:
        raise ConfigError(f"this is not valid XML: {error}") from None


def _prologue_end(text: str) -> int:
    end = _PROLOGUE.match(text).end()  # type: ignore[union-attr]
    opening = _OPENING.search(text, end, end + _LONGEST_WARNINGS)
    is_root = opening and opening[1] and _PHP_WARNING.search(text, end, opening.start())
    return opening.start() if opening and is_root else end


def _escape(match: re.Match[str]) -> str:
    cdata, name = match[1], match[2] or ""
    return cdata or "".join(f"&#{ord(letter)};" for letter in html5.get(name, f"&{name}"))
