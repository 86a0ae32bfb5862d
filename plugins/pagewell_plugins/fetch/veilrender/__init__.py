"""Has a VeilRender service render the page."""

from __future__ import annotations

import asyncio
import contextlib
from typing import Any, ClassVar
from urllib.parse import SplitResult, urlsplit

import attrs

from pagewell import (
    InvalidUrlError,
    NetworkError,
    NotConfigured,
    Page,
    PluginError,
    Remedy,
    Reply,
    Request,
    hookimpl,
    normalize_url,
    setting,
)
from pagewell.toolkit.services import check_final_url, json_or_none
from pagewell_plugins.fetch.veilrender.logins import REFUSED, logins_at

# The service drops a request after 45 s, and then not even a partial render comes back.
_LONGEST_RENDER = 40.0
# Of the time left, the share and the most seconds that a render leaves for what follows it.
_RESERVED_SHARE = 0.4
_RESERVED_SECONDS = 8.0

_UNFINISHED = "the page was still loading in VeilRender when the timeout ran out"
_LOGGED_OUT = "VeilRender is not given the user's login, so this is the page that a guest sees"


@attrs.frozen(kw_only=True, repr=False)
class VeilRender:
    """Renders JavaScript pages in a VeilRender service."""

    #: The service's base URL.
    endpoint: str | None = setting(env="VEILRENDER_ENDPOINT", argument="veilrender_endpoint")
    token: str | None = setting(env="VEILRENDER_TOKEN", argument="veilrender_token", secret=True)

    priority: ClassVar[int] = 700

    def __attrs_post_init__(self) -> None:
        if not self.endpoint:
            raise NotConfigured(
                "set VEILRENDER_ENDPOINT, or pass veilrender_endpoint, "
                "to the service's address, such as http://localhost:7860"
            )
        if self._url.scheme not in ("http", "https") or not self._url.hostname:
            raise ValueError("endpoint must be an http or https URL, such as http://localhost:7860")

    @property
    def _url(self) -> SplitResult:
        base = urlsplit((self.endpoint or "").strip())
        return base._replace(path=base.path.rstrip("/").removesuffix("/render") + "/render")

    @hookimpl
    async def fetch(self, request: Request) -> Page:
        if urlsplit(request.url).username is not None:
            raise PluginError("a URL with credentials in it is not sent to VeilRender")
        page = await self._render(request, "networkidle")
        is_chosen = request.options.strategy == "veilrender"
        if not is_chosen and request.cookies and request.cookies.has_login(request.url):
            return attrs.evolve(page, doubt=_LOGGED_OUT)
        if page.doubt:
            # A page that polls never falls idle. This shows that it came whole, with what status.
            with contextlib.suppress(PluginError, TimeoutError):
                async with asyncio.timeout(request.remaining * (1 - _RESERVED_SHARE)):
                    parsed = await self._render(request, "domcontentloaded")
                return attrs.evolve(page, status_code=parsed.status_code, doubt=parsed.doubt)
        return page

    async def _render(self, request: Request, wait_until: str) -> Page:
        url, token = self._url.geturl(), (self.token or "").strip()
        headers = {"authorization": f"Bearer {token}"} if token else {}

        async def post(order: dict[str, Any]) -> Reply:
            try:
                return await request.call_service("POST", url, headers=headers, json=order)
            except NetworkError as error:
                raise PluginError(
                    f"VeilRender is out of reach: {error.cause}", *error.remedies
                ) from None

        logins = logins_at(url, asyncio.get_running_loop())
        reply = await logins.send(
            token, lambda: post(_order(request, wait_until)), lambda: post({})
        )
        if reply.status_code in REFUSED:
            raise PluginError(_error_message(reply), Remedy("check VEILRENDER_TOKEN", "config"))
        if reply.status_code != 200:
            raise PluginError(_error_message(reply))
        return await _page(reply, request)


def _order(request: Request, wait_until: str) -> dict[str, Any]:
    seconds = request.remaining - min(_RESERVED_SECONDS, request.remaining * _RESERVED_SHARE)
    return {
        "url": request.url,
        "formats": ["html"],
        "wait_until": wait_until,
        "timeout": max(1, int(min(seconds, _LONGEST_RENDER) * 1000)),
    }


async def _page(reply: Reply, request: Request) -> Page:
    match json_or_none(reply):
        case {"content": {"html": str(html)}} as answer:
            metadata = answer["metadata"] if isinstance(answer.get("metadata"), dict) else {}
        case _:
            raise PluginError("the reply holds no HTML; is the endpoint a VeilRender service?")
    status = metadata.get("status_code")
    return Page(
        await _final_url(metadata.get("url") or request.url, request),
        html,
        # An unfinished render reports status 0.
        status_code=status if isinstance(status, int) and status else None,
        doubt=_UNFINISHED if metadata.get("partial") else None,
    )


async def _final_url(reported: Any, request: Request) -> str:
    try:
        url = normalize_url(reported)
    except InvalidUrlError:  # about:blank, or the browser's error page
        raise PluginError("VeilRender's browser did not arrive at the page") from None
    await check_final_url(request, url)
    return url


def _error_message(reply: Reply) -> str:
    message = f"VeilRender answered {reply.status_code}"
    match json_or_none(reply):
        case {"error": str(cause)}:
            message += f": {' '.join(cause.split())[:300]}"
    if reply.retry_after:
        message += f"; it asks for a wait of {reply.retry_after:.0f} s"
    return message
