"""A model or a client cannot make the browser click, since a click may act as the user."""

import asyncio
import contextlib
import json
from urllib.parse import quote

import httpx
import pytest
from mcp import Client

from pagewell import Fetch, hookimpl
from pagewell.server.mcp.tool import create_server
from tests.support.pages import ARTICLE
from tests.support.serving import serving

STEPS = {"click": "button", "wait_for": "h1"}
EXTRA = {"extra": {"cdp": STEPS}}
ARGUMENTS = [{}, EXTRA, STEPS, {"cdp": STEPS}, {"options": EXTRA}, {"kwargs": EXTRA}]


def by_mcp(fetcher, arguments):
    async def call():
        async with Client(create_server(lambda *plugins: fetcher)) as client:
            await client.call_tool("fetch", arguments)

    asyncio.run(call())


def by_as_tool(fetcher, arguments):
    with contextlib.suppress(TypeError):
        fetcher.as_tool()(**arguments)


def by_registering(fetcher, arguments):
    from toolregistry import ToolRegistry

    (registry := ToolRegistry()).register(fetcher, source="class")
    registry.invoke("fetch_content", arguments)


@pytest.mark.parametrize("ask", [by_mcp, by_as_tool, by_registering])
def test_no_tool_passes_steps_on(server, ask):
    extras = []

    class Spy:
        priority = 0

        @hookimpl
        def route(self, options):
            extras.append(options.extra)

    fetcher = Fetch(cdp_endpoint="local", allow_private=True, plugins=[Spy()])
    for number, arguments in enumerate(ARGUMENTS):
        ask(fetcher, {"url": server.serve(f"/{number}", ARTICLE), **arguments})
    assert extras
    assert not any(extras)


def test_serve_leaves_steps_in_the_pages_own_query(server):
    url = server.serve("/", ARTICLE)
    queries = ["click=a", "wait_for=a", "extra=cdp.click=a", "cdp.click=a"]
    queries.append(f"extra={quote(json.dumps(EXTRA['extra']))}")
    # It has no browser, so any step that got through would be an error.
    with serving("--allow-private") as reader:
        replies = [httpx.get(f"{reader.origin}/{url}?{query}") for query in queries]
    assert [reply.status_code for reply in replies] == [200] * len(queries)
    assert [path[2:] for path in server.paths if "?" in path] == queries
