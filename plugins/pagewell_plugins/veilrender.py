"""Has a VeilRender service render the page."""

from __future__ import annotations

import time
from typing import Any, ClassVar
from urllib.parse import SplitResult, urlsplit

import attrs

from pagewell import (
    InvalidUrlError,
    NetworkError,
    NotConfigured,
    Page,
    PluginError,
    Reply,
    Request,
    hookimpl,
    normalize_url,
    setting,
)

# Three refusals within five minutes get our address banned, even for the right token.
_COOLDOWN_SECONDS = 300
# The service drops a request after 45 s, and then not even a partial render comes back.
_LONGEST_RENDER = 40.0
_SECONDS_TO_REPLY = 3.0

# Kept for the process, since many programs make a `Fetch` for each call.
_refused_until: dict[VeilRender, float] = {}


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
        if (wait := _refused_until.get(self, 0) - time.monotonic()) > 0:
            raise PluginError(
                f"VeilRender refused the token, and is left alone for {wait:.0f} s more so that "
                "it does not ban this address; check VEILRENDER_TOKEN"
            )
        reply = await self._render(request)
        if reply.status_code in (401, 403):
            _refused_until[self] = time.monotonic() + _COOLDOWN_SECONDS
            raise PluginError(f"{_error_message(reply)}; check VEILRENDER_TOKEN")
        if reply.status_code != 200:
            raise PluginError(_error_message(reply))
        return await _page(reply, request)

    async def _render(self, request: Request) -> Reply:
        seconds = request.remaining - min(_SECONDS_TO_REPLY, request.remaining * 0.3)
        payload = {
            "url": request.url,
            "formats": ["html"],
            "wait_until": "networkidle",
            "timeout": max(1, int(min(seconds, _LONGEST_RENDER) * 1000)),
        }
        token = (self.token or "").strip()
        headers = {"authorization": f"Bearer {token}"} if token else {}
        try:
            return await request.call_service(
                "POST", self._url.geturl(), headers=headers, json=payload
            )
        except NetworkError as error:
            raise PluginError(f"VeilRender is out of reach: {error.message}") from None


async def _page(reply: Reply, request: Request) -> Page:
    match _json(reply):
        case {"content": {"html": str(html)}} as answer:
            metadata = answer["metadata"] if isinstance(answer.get("metadata"), dict) else {}
        case _:
            raise PluginError("the reply holds no HTML; is the endpoint a VeilRender service?")
    status = metadata.get("status_code")
    unfinished = "VeilRender ran out of time before the page had loaded; a longer timeout may help"
    return Page(
        await _final_url(metadata.get("url") or request.url, request),
        html,
        # An unfinished render reports status 0.
        status_code=status if isinstance(status, int) and status else None,
        doubt=unfinished if metadata.get("partial") else None,
    )


async def _final_url(reported: Any, request: Request) -> str:
    try:
        url = normalize_url(reported)
    except InvalidUrlError:  # about:blank, or the browser's error page
        raise PluginError("VeilRender's browser did not arrive at the page") from None
    await request.vet(urlsplit(url).hostname or "")
    await request.check_url(url)
    return url


def _error_message(reply: Reply) -> str:
    message = f"VeilRender answered {reply.status_code}"
    match _json(reply):
        case {"error": str(cause)}:
            message += f": {' '.join(cause.split())[:300]}"
    if reply.retry_after:
        message += f"; it asks for a wait of {reply.retry_after:.0f} s"
    return message


def _json(reply: Reply) -> Any:
    try:
        return reply.json()
    except ValueError:
        return None
