"""Make a page's addresses absolute, and refuse those that could run code."""

from __future__ import annotations

import re
from urllib.parse import quote, urljoin

from turbohtml import Document

from pagewell import LimitError, Limits
from pagewell.toolkit.nodes import attribute
from pagewell.toolkit.text import strip_invisible

SCHEMES = frozenset({"http", "https", "mailto", "tel", "ftp"})
_SCHEME = re.compile(r"([A-Za-z][A-Za-z\d+.-]*+):")
_ORIGIN = re.compile(r"https?://[^/?#]+", re.IGNORECASE)
_PLAIN = re.compile(r"[!#-'*-;=?-Z^_a-z~]*+")
_AWKWARD = re.compile(r"[\s\"<>`|()\\]")
_LINE_BREAKS = dict.fromkeys(map(ord, "\t\n\r"))
#: Every relative link repeats the base, so a huge one would multiply the page's size.
_LONGEST_BASE = 2000


class Resolver:
    """Resolves against the page's `<base>` and URL. With neither, addresses stay relative."""

    def __init__(self, url: str | None, source: Document | None, limits: Limits) -> None:
        self._room = limits.max_body_bytes // 2
        self._set_base(url or "")
        element = source.select_one("base[href]") if source else None
        if element and (base := self.resolve(attribute(element, "href"))) and _ORIGIN.match(base):
            self._set_base(base)

    def _set_base(self, base: str) -> None:
        self._base = _encode(base.partition("#")[0][:_LONGEST_BASE])
        self._origin = origin[0] if (origin := _ORIGIN.match(self._base)) else ""

    def resolve(self, address: str) -> str | None:
        """Return None for an address that is empty, malformed or not safe to follow."""
        if not (address := _encode(address)):
            return None
        if address.startswith(("https://", "http://")):
            return address
        self._room -= len(self._base)
        if self._room < 0:
            raise LimitError.past(
                "max_body_bytes", "the page's links repeat its long address too often"
            )
        if address[0] == "#":
            return self._base + address
        if address[0] == "/" and address[:2] != "//" and "/." not in address:
            return self._origin + address
        if scheme := _SCHEME.match(address):
            return address if scheme[1].lower() in SCHEMES else None
        try:
            return urljoin(self._base or ("https:" if address[:2] == "//" else ""), address)
        except ValueError:
            return None


def _encode(address: str) -> str:
    if _PLAIN.fullmatch(address):
        return address
    address = strip_invisible(address.translate(_LINE_BREAKS)).strip()
    return _AWKWARD.sub(lambda found: quote(found[0]), address)
