"""The web application: one check and one bound on load, in front of the reader and of MCP."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

from mcp.server.transport_security import TransportSecuritySettings
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import request_response
from starlette.types import ASGIApp, Receive, Scope, Send

from pagewell import Fetch, FetchError
from pagewell.server.mcp.tool import create_server
from pagewell.server.web.access import check_request
from pagewell.server.web.load import Load
from pagewell.server.web.replies import failure_reply, mcp_refusal, result_reply, text_reply
from pagewell.server.web.target import read_target

_USAGE = "GET /https://example.com/page returns the page as Markdown. MCP is at /mcp."


def create_app(
    make_fetcher: Callable[..., Fetch],
    token: str | None,
    load: Load,
    options: Mapping[str, Any],
) -> ASGIApp:
    """Return the application. `options` go to `fetch_content`, and cap each call's timeout."""
    reader = request_response(functools.partial(_read, make_fetcher(), options))
    # Without sessions, clients leave nothing behind. `check_request` does the SDK's checks.
    mcp = create_server(make_fetcher, **options).streamable_http_app(
        stateless_http=True,
        json_response=True,  # a stream would send its status before the call had ended
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await mcp(scope, receive, send)
            return
        request = Request(scope)
        is_mcp = scope["path"].rstrip("/") == "/mcp"
        methods = ("POST",) if is_mcp else ("GET", "HEAD")
        try:
            check_request(request.headers, token)
            if request.method not in methods:
                raise HTTPException(405, f"use {methods[0]} here", {"Allow": ", ".join(methods)})
            if scope["path"] == "/":
                await text_reply(f"{_USAGE}\n")(scope, receive, send)
            elif is_mcp:
                await load.run(mcp, {**scope, "path": "/mcp"}, receive, send)
            else:
                await load.run(reader, scope, receive, send)
        except HTTPException as error:
            accept = request.headers.get("accept", "")
            reply = mcp_refusal(error) if is_mcp else failure_reply(error, accept)
            await reply(scope, receive, send)

    return app


async def _read(fetcher: Fetch, defaults: Mapping[str, Any], request: Request) -> Response:
    """Answer a GET. Only the request's path and query reach the fetch."""
    accept = request.headers.get("accept", "")
    path, query = (
        request.scope[part].decode(errors="replace") for part in ("raw_path", "query_string")
    )
    try:
        if (target := read_target(path, query, fetcher)) is None:
            return failure_reply(HTTPException(404, _USAGE), accept)
        url, asked = target
        options = {**defaults, **asked}
        options["timeout"] = min(options["timeout"], defaults["timeout"])
        result = await fetcher.afetch_content(url, **options)
    except FetchError as error:
        return failure_reply(error, accept)
    return result_reply(result, options.get("format", "markdown"), accept)
