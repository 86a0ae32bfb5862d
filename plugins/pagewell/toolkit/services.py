"""For fetchers that have a service or a proxy do the fetching."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pagewell.toolkit.urls import host_of

if TYPE_CHECKING:
    from pagewell import Reply, Request


def json_or_none(reply: Reply) -> Any:
    """Return the reply's JSON. A gateway in front of a service may answer in HTML."""
    try:
        return reply.json()
    except (ValueError, RecursionError):
        return None


async def check_final_url(request: Request, url: str) -> None:
    """Refuse a page whose redirects, followed elsewhere, ended where this call may not go."""
    await request.vet(host_of(url))
    await request.check_url(url)
