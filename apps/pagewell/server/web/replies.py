"""Writes results and failures as HTTP replies, in the form that the client accepts."""

from __future__ import annotations

import json
import math
import re
import string
from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import Response

from pagewell import (
    BlockedUrlError,
    ConfigError,
    DeadlineError,
    FetchError,
    FetchResult,
    HttpStatusError,
    InvalidUrlError,
    LimitError,
    NoContentError,
    NotFoundError,
    Remedy,
    UnsupportedContentError,
    worded_reason,
)
from pagewell.reading import for_agents
from pagewell.toolkit.secrets import mask_url

_JSON, _MARKDOWN, _PLAIN = "application/json", "text/markdown", "text/plain"
# A browser asks for HTML. It shows plain text, and might save Markdown as a file.
_SENT_FOR = {_JSON: _JSON, _MARKDOWN: _MARKDOWN, _PLAIN: _PLAIN, "text/html": _PLAIN}
_WEIGHT = re.compile(r";\s*q=([01](?:\.\d*)?)")
_INERT = {
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Vary": "Accept",
}
_STATUSES = {
    ConfigError: 400,
    InvalidUrlError: 400,
    BlockedUrlError: 403,
    LimitError: 413,
    UnsupportedContentError: 415,
    NoContentError: 422,
    DeadlineError: 504,
}
# Reverse proxies refuse a reply with over 4 KiB of headers.
_LONGEST_HEADER = 1000
_IF_THE_SITES = "If the parameter is meant for the site, percent-encode the whole URL."


def result_reply(result: FetchResult, format: str, accept: str) -> Response:
    metadata = {**result["metadata"], "reason": worded_reason(result["metadata"], for_agents)}
    if remedies := metadata.get("remedies"):
        metadata["remedies"] = [{**each, "advice": for_agents(Remedy(**each))} for each in remedies]
    if advice := metadata.get("fetcher_advice"):
        metadata["fetcher_advice"] = for_agents(Remedy(advice, "fetcher"))
    headers = {
        "Pagewell-Quality": result["quality"],
        "Pagewell-Reason": metadata.get("reason"),
        "Pagewell-Strategy": result["strategy"],
        "Pagewell-Cached": str(result["cached"]).lower(),
        "Pagewell-Final-Url": metadata.get("final_url"),
        "Pagewell-Next-Url": metadata.get("next_url"),
    }
    media_type = _preferred(accept)
    if media_type == _JSON:
        masked = {**result, "url": mask_url(result["url"]), "metadata": metadata}
        return _reply(json.dumps(masked, ensure_ascii=False), 200, _JSON, headers)
    return _reply(result["content"], 200, media_type if format == "markdown" else _PLAIN, headers)


def failure_reply(error: FetchError | HTTPException, accept: str) -> Response:
    site_status = None
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, dict(error.headers or {})
        kind = HTTPStatus(status).phrase.replace(" ", "")
    else:
        status = next((code for cls, code in _STATUSES.items() if isinstance(error, cls)), 502)
        message, headers, kind = error.worded(for_agents), {}, type(error).__name__
    if isinstance(error, ConfigError):
        message += f"\n{_IF_THE_SITES}"
    if isinstance(error, HttpStatusError):
        site_status = error.status_code
        headers["Pagewell-Site-Status"] = str(site_status)
        if isinstance(error, NotFoundError):
            status = 410 if site_status == 410 else 404
        if error.retry_after and math.isfinite(error.retry_after):
            headers["Retry-After"] = str(math.ceil(error.retry_after))
    headers["Pagewell-Error"] = kind
    if _preferred(accept) != _JSON:
        return _reply(f"{message}\n", status, _PLAIN, headers)
    body = {"error": message, "error_type": kind, "status_code": site_status}
    return _reply(json.dumps(body, ensure_ascii=False), status, _JSON, headers)


def mcp_refusal(error: HTTPException) -> Response:
    """Write a refusal as a JSON-RPC error, the only form whose cause MCP clients show."""
    body = {"jsonrpc": "2.0", "id": None, "error": {"code": -32000, "message": error.detail}}
    return _reply(json.dumps(body), error.status_code, _JSON, error.headers or {})


def text_reply(text: str) -> Response:
    return _reply(text, 200, _PLAIN, {})


def _preferred(accept: str) -> str:
    weights: dict[str, float] = {}
    for entry in accept.lower().split(","):
        weight = float(found[1]) if (found := _WEIGHT.search(entry)) else 1.0
        if weight and (media_type := _SENT_FOR.get(entry.partition(";")[0].strip())):
            weights.setdefault(media_type, weight)
    return max(weights, key=weights.__getitem__, default=_MARKDOWN)


def _reply(text: str, status: int, media_type: str, headers: Mapping[str, str | None]) -> Response:
    encoded = {
        name: quote(value.strip(), safe=f"{string.punctuation} ", errors="replace")
        for name, value in headers.items()
        if value
    }
    if reason := encoded.get("Pagewell-Reason"):
        encoded["Pagewell-Reason"] = reason[:_LONGEST_HEADER].strip()
    fitting = {name: value for name, value in encoded.items() if len(value) <= _LONGEST_HEADER}
    return Response(text.encode(errors="replace"), status, _INERT | fitting, media_type)
