"""Restores what Cloudflare took for an email address, as its script does in a browser."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from pagewell.toolkit.nodes import attribute, replace
from pagewell.toolkit.text import strip_invisible

_LINK = "/cdn-cgi/l/email-protection#"
_HEX = re.compile(r"(?:[0-9a-fA-F]{2}){2,}")


def reveal_emails(body: Element) -> None:
    for element in body.select(f"[data-cfemail], a[href*='{_LINK}']"):
        if address := _decode(attribute(element, "data-cfemail")):
            replace(element, Text(address))
        elif address := _decode(attribute(element, "href").partition("#")[2]):
            element.attrs["href"] = f"mailto:{address}"


def _decode(written: str) -> str:
    """Decode an address from hexadecimal, in which the first byte is the key to the rest."""
    if not _HEX.fullmatch(written):
        return ""
    key, *rest = bytes.fromhex(written)
    return strip_invisible(bytes(byte ^ key for byte in rest).decode(errors="replace"))
