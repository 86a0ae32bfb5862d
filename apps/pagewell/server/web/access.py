"""Who may use the server: programs on this machine, or else whoever has the token."""

from __future__ import annotations

import hmac
import ipaddress
from collections.abc import Mapping
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException


def check_request(headers: Mapping[str, str], token: str | None) -> None:
    """Refuse a request that a stranger, or a web page in the user's browser, could have made."""
    host = headers.get("host", "").lower()
    if token is not None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = hmac.compare_digest(given.strip().encode(), token.encode())
        if not (matches and scheme.lower() == "bearer"):
            raise HTTPException(
                401, "send the token as 'Authorization: Bearer ...'", {"WWW-Authenticate": "Bearer"}
            )
    # A page can point its own name at loopback, but it cannot change the Host that goes with it.
    elif not is_loopback(_without_port(host)):
        raise HTTPException(403, "without a token, the Host must be localhost or loopback")
    # Pictures, frames and links send no Origin, so the other two headers tell of them.
    senders = [_authority(headers[name]) for name in ("origin", "referer") if name in headers]
    is_own = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    if not is_own or any(sender != host for sender in senders):
        raise HTTPException(403, "requests from web pages are refused")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _without_port(authority: str) -> str:
    host, _, port = authority.rpartition(":")
    return host if port.isdecimal() else authority


def _authority(url: str) -> str | None:
    try:
        return urlsplit(url).netloc.lower() or None
    except ValueError:
        return None
