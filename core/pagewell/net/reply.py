"""An HTTP reply."""

from __future__ import annotations

import http
import json
import time
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from pagewell.errors import HttpStatusError, NotFoundError
from pagewell.remedies import Remedy


@attrs.frozen
class Reply:
    """A whole reply, decompressed. Header names are in lower case."""

    url: str = attrs.field(repr=False)
    status_code: int
    headers: Mapping[str, str] = attrs.field(repr=False)
    body: bytes = attrs.field(default=b"", repr=False)
    request_headers: Mapping[str, str] = attrs.field(factory=dict, repr=False)

    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks us to wait."""
        return _retry_after(self.headers)

    def as_error(
        self, advice: str | None = None, *, bot_check: bool = False, remedies: Iterable[Remedy] = ()
    ) -> HttpStatusError:
        """Return the error for this reply's status. A bot check's 404 says nothing of the page."""
        status = self.status_code
        try:
            message = f"HTTP {status} {http.HTTPStatus(status).phrase}"
        except ValueError:
            message = f"HTTP {status}"
        kind = NotFoundError if status in (404, 410) and not bot_check else HttpStatusError
        message += f": {advice}" if advice else ""
        wait = self.retry_after
        return kind(message, status, remedies=remedies, retry_after=wait, bot_check=bot_check)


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
