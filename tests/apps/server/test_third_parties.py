"""A model or a client cannot send a URL to a service that the operator has not set up."""

import asyncio

import httpx
import pytest
from mcp import Client

from pagewell import Fetch, Page, hookimpl
from pagewell.server.mcp.tool import create_server
from tests.support.pages import ARTICLE
from tests.support.services import FakeJina
from tests.support.serving import serving

SIGNED = "https://files.example/report?sig=4f9a1c77d2e0b6a8"


@pytest.fixture
def jina(start_server, dns):
    dns["files.example"] = ["93.184.216.34"]  # never contacted: only Jina is told the URL
    return FakeJina(start_server())


def by_mcp(fetcher, strategy):
    async def call():
        async with Client(create_server(lambda *plugins: fetcher)) as client:
            (tool,) = (await client.list_tools()).tools
            await client.call_tool("fetch", {"url": SIGNED, "strategy": strategy})
            return tool.input_schema["properties"]["strategy"]["enum"]

    return asyncio.run(call())


def by_as_tool(fetcher, strategy):
    (fetch_page := fetcher.as_tool())(SIGNED, strategy=strategy)
    return fetch_page.__annotations__["strategy"].__args__


def by_registering(fetcher, strategy):
    from toolregistry import ToolRegistry

    (registry := ToolRegistry()).register(fetcher, source="class")
    registry.invoke("fetch_content", {"url": SIGNED, "strategy": strategy})
    return registry.get_schemas()[0]["function"]["parameters"]["properties"]["strategy"]["enum"]


@pytest.mark.parametrize("ask", [by_mcp, by_as_tool, by_registering])
def test_jina_is_offered_only_once_it_is_set_up(jina, ask):
    for spelling in ("jina", " Jina "):
        assert "jina" not in ask(Fetch(config=jina.config()), spelling)
    assert jina.requests == []

    assert "jina" in ask(Fetch(config=jina.config(anonymous=True)), "jina")
    assert len(jina.requests) == 1


def test_a_program_needs_no_setting_up(jina):
    assert Fetch(config=jina.config()).fetch_content(SIGNED, strategy="jina")["strategy"] == "jina"


def test_serve_refuses_jina_until_it_is_set_up(jina, server, tmp_path):
    (config := tmp_path / "config.toml").write_text(f'plugins.jina.endpoint = "{jina.endpoint}"')
    with serving("--config", config, "--allow-private") as reader:
        reply = httpx.get(f"{reader.origin}/{server.serve('/', ARTICLE)}?strategy=JINA")
    assert reply.status_code == 400
    assert "is not available" in reply.text
    assert jina.requests == server.requests == []


def test_any_fetcher_on_request_is_withheld_until_it_is_enabled():
    class Paid:
        on_request = "each call costs money"

        @hookimpl
        def fetch(self, request):
            return Page(request.url, ARTICLE)

    class Slow:
        on_request = "it takes a minute"

        @hookimpl
        def extract(self):
            return None

    assert {"paid", "slow"} & set(Fetch(plugins=[Paid, Slow]).tool_strategies) == {"slow"}
    assert "paid" in Fetch(plugins=[Paid], config={"enable": ["paid"]}).tool_strategies
