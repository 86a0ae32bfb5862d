"""For fetchers that have a service or a proxy do the fetching."""

from __future__ import annotations

import base64
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote_to_bytes

from pagewell.toolkit.urls import credentials_of, host_of

if TYPE_CHECKING:
    from pagewell import Reply, Request


def json_or_none(reply: Reply) -> Any:
    """Return the reply's JSON. A gateway in front of a service may answer in HTML."""
    try:
        return reply.json()
    except (ValueError, RecursionError):
        return None


def basic_authorization(url: str) -> str | None:
    """Return the value of the header that logs in with the credentials in `url`."""
    if (credentials := credentials_of(url)) is None:
        return None
    return f"Basic {base64.b64encode(b':'.join(map(unquote_to_bytes, credentials))).decode()}"


async def check_final_url(request: Request, url: str) -> None:
    """Refuse a page whose redirects, followed elsewhere, ended where this call may not go."""
    await request.vet(host_of(url))
    await request.check_url(url)
