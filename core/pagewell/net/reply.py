"""An HTTP reply, and what an error status means."""

from __future__ import annotations

import http
import json
import time
from collections.abc import Mapping
from typing import Any

import attrs

from pagewell.errors import HttpStatusError, NotFoundError

_REMEDIES = {
    401: "the page needs a login; pass credentials in headers",
    403: "the site refuses this client; a browser or a proxy may be let in",
    404: "check the URL",
    407: "the proxy needs a user name and password in its URL",
    410: "the page has been removed",
    429: "too many requests; try again later",
}


@attrs.frozen
class Reply:
    """A whole reply, decompressed. Header names are in lower case."""

    url: str = attrs.field(repr=False)
    status_code: int
    headers: Mapping[str, str] = attrs.field(repr=False)
    body: bytes = attrs.field(default=b"", repr=False)

    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks us to wait."""
        return _retry_after(self.headers)


def status_error(status_code: int, headers: Mapping[str, str]) -> HttpStatusError:
    try:
        message = f"HTTP {status_code} {http.HTTPStatus(status_code).phrase}"
    except ValueError:
        message = f"HTTP {status_code}"
    wait = _retry_after(headers)
    bot_check = headers.get("cf-mitigated", "").strip().lower() == "challenge"
    if bot_check:
        message += ": a bot check stands before the page; a browser may pass it (--browser)"
    elif wait:
        message += f": the site asks for a wait of {wait:.0f} s"
    elif status_code >= 500:
        message += ": the site has a fault; try again later"
    elif status_code in _REMEDIES:
        message += f": {_REMEDIES[status_code]}"
    kind = NotFoundError if status_code in (404, 410) and not bot_check else HttpStatusError
    return kind(message, status_code, retry_after=wait, bot_check=bot_check)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    if not (value := headers.get("retry-after", "").strip()):
        return None
    if value.isascii() and value.replace(".", "", 1).isdigit():
        return min(float(value), 1e9)

    from email.utils import mktime_tz, parsedate_tz

    try:
        date = parsedate_tz(value)
        return max(0.0, mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError):
        return None
