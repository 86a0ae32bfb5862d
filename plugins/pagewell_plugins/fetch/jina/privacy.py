"""Which URLs a third party may be told about."""

from __future__ import annotations

from urllib.parse import urlsplit

from pagewell import NetworkError, PluginError, Remedy, Request
from pagewell.toolkit.secrets import may_carry_secret
from pagewell.toolkit.urls import host_of
from pagewell_plugins.fetch.jina.unlisted import looks_unlisted

_WITHHELD = "the URL is not sent to Jina Reader"


async def check_may_be_sent(request: Request) -> None:
    url = urlsplit(request.url)
    if url.username is not None:
        raise PluginError(f"{_WITHHELD}: it has credentials in it")
    if not await request.is_public(url.hostname or ""):
        raise PluginError(f"{_WITHHELD}: its host is not public")
    if request.options.strategy != "jina" and (reason := await _reason_to_doubt(request)):
        # A model is not told how to get past this.
        regardless = Remedy('strategy="jina" sends it regardless', "config")
        raise PluginError(f"{_WITHHELD}: {reason}", regardless)


async def _reason_to_doubt(request: Request) -> str | None:
    if request.cookies and request.cookies.has_login(request.url):
        return "the user is logged in to its site, so it may be private"
    if may_carry_secret(request.url):
        return "it looks signed or carries a token"
    if looks_unlisted(request.url):
        return "its long random path may be an unlisted link"
    try:
        await request.resolve(host_of(request.url))
    except NetworkError:
        return "its host does not resolve here, and may belong to a private network"
    return None
