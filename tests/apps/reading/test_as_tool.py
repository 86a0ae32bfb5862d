"""`Fetch` as a model's tool, in the real frameworks, and in toolregistry-hub's programs."""

import asyncio
import inspect
import json
import pickle
import re
import typing
from unittest import mock

import pytest

from pagewell import ConfigError, Fetch, FetchError
from tests.apps.reading.support import long_page, marks
from tests.support.pages import ARTICLE, OPENING, SHELL

ARGUMENTS = {"url", "start_index", "outline", "section", "query", "selector", "strategy", "fresh"}


def test_a_long_page_is_read_in_bounded_parts_with_one_request(server):
    html, expected = long_page(20_000)
    fetch_page = Fetch(allow_private=True, cache_ttl=0).as_tool(max_length=3000)
    url = server.serve("/", html)
    replies = [fetch_page(url)]
    while more := re.search(r"start_index=(\d+)", replies[-1]):
        replies.append(fetch_page(url, int(more[1])))
    assert marks("\n".join(replies)) == expected
    assert max(map(len, replies)) < 3100
    assert fetch_page(url, section="Station 2").startswith("## Station 2")
    assert "- Station 2 (at" in fetch_page(url, outline=True)
    assert server.paths == ["/"]


def test_failures_and_doubts_are_told_in_words(server, fetcher):
    fetch_page, url = fetcher.as_tool(), server.serve("/", ARTICLE)
    assert "low quality" in fetch_page(server.serve("/shell", SHELL))
    for arguments in ({"strategy": "best"}, {"selector": "<"}, {"outline": True, "query": "a"}):
        assert fetch_page(url, **arguments).startswith("The page could not be read.")
    missing = fetch_page(f"{server.origin}/{'a' * 5000}")
    assert "404" in missing
    assert len(missing) < 1100
    assert OPENING in fetch_page(url, **dict.fromkeys(ARGUMENTS - {"url"}))


def test_the_address_policy_holds(server):
    assert "could not be read" in Fetch().as_tool()(server.serve("/", ARTICLE))
    assert not server.requests


def test_only_available_strategies_are_offered(server):
    for fetcher in (Fetch(), Fetch(veilrender_endpoint=server.origin)):
        for function in (fetcher.as_tool(), fetcher.fetch_content):
            offered = typing.get_args(typing.get_type_hints(function)["strategy"])
            assert list(offered) == fetcher.tool_strategies


def by_langchain(function):
    from langchain_core.tools import tool

    made = tool(function, parse_docstring=True)
    return made.name, made.args, lambda arguments: asyncio.run(made.ainvoke(arguments))


def by_llama_index(function):
    from llama_index.core.tools import FunctionTool

    made = FunctionTool.from_defaults(function)
    properties = made.metadata.get_parameters_dict()["properties"]
    return made.metadata.name, properties, lambda arguments: made.call(**arguments).content


def by_toolregistry(function):
    from toolregistry import ToolRegistry

    (registry := ToolRegistry()).register(function)
    (schema,) = (entry["function"] for entry in registry.get_schemas())

    def call(arguments):
        function = {"name": schema["name"], "arguments": json.dumps(arguments)}
        return str(
            registry.execute_tool_calls([{"id": "1", "type": "function", "function": function}])
        )

    return schema["name"], schema["parameters"]["properties"], call


@pytest.mark.parametrize("register", [by_langchain, by_llama_index, by_toolregistry])
def test_a_framework_takes_the_tool(server, fetcher, register):
    name, properties, call = register(fetcher.as_tool())
    assert (name, properties.keys() - {"toolcall_reason"}) == ("fetch_page", ARGUMENTS)
    assert properties["strategy"]["enum"] == fetcher.tool_strategies
    assert OPENING in call({"url": server.serve("/", ARTICLE)})


@pytest.mark.parametrize("traverse_mro", [True, False])
def test_registering_the_class_gives_one_safe_tool(server, start_server, fetcher, traverse_mro):
    from toolregistry import ToolRegistry

    (registry := ToolRegistry()).register(fetcher, source="class", traverse_mro=traverse_mro)
    (schema,) = (entry["function"] for entry in registry.get_schemas())
    properties = schema["parameters"]["properties"]
    assert schema["name"] == "fetch_content"
    assert properties.keys() - {"toolcall_reason"} == {"url", "timeout", "strategy", "format"}
    assert properties["strategy"]["enum"] == fetcher.tool_strategies

    proxy = start_server()
    smuggled = {"proxy": proxy.origin, "headers": {"X-Note": "1"}}
    result = registry.get_tool("fetch_content").run({"url": server.serve("/", ARTICLE), **smuggled})
    assert OPENING in result["content"]
    assert (proxy.requests, server.requests[0].headers["X-Note"]) == ([], None)


def test_the_methods_are_still_ordinary(server, fetcher):
    class Own(Fetch):
        def extract_content(self, html):
            return super().extract_content(html)["content"]

    url = server.serve("/", ARTICLE)
    assert OPENING in Own().extract_content(ARTICLE)
    assert OPENING in pickle.loads(pickle.dumps(fetcher.fetch_content))(url, 9, None)["content"]
    assert OPENING in pickle.loads(pickle.dumps(fetcher.extract_content))(ARTICLE)["content"]
    assert inspect.iscoroutinefunction(fetcher.afetch_content)
    assert "proxy" in inspect.signature(Fetch.fetch_content).parameters
    mock.create_autospec(Fetch)().fetch_content(url, proxy=None, links=False)
    asyncio.run(mock.create_autospec(Fetch)().afetch_content(url, proxy=None))
    assert OPENING in Fetch.extract_content(fetcher, ARTICLE)["content"]
    with mock.patch.object(Fetch, "fetch_content", autospec=True, return_value=7):
        assert fetcher.fetch_content(url, proxy=None) == 7


@pytest.mark.parametrize(
    ("ttl", "maxsize", "paths"), [(300, 2, "ab"), (0, 2, "aba"), (300.0, 1, "aba")]
)
def test_the_caches_arguments(server, ttl, maxsize, paths):
    fetcher = Fetch(None, None, None, None, ttl, maxsize, allow_private=True)
    for path in "aba":
        fetcher.fetch_content(server.serve(f"/{path}", ARTICLE))
    assert server.paths == [f"/{path}" for path in paths]


def test_wrong_settings_are_refused():
    with pytest.raises(ConfigError, match="ttl"):
        Fetch(cache_ttl=-1)
    with pytest.raises(ConfigError, match="max_length"):
        Fetch().as_tool(max_length=0)


def test_strategies_in_any_case_and_errors_as_the_hub_raises_them(server, fetcher):
    url = server.serve("/", ARTICLE)
    assert fetcher.fetch_content(url, strategy=" Soup ")["strategy"] == "soup"
    assert fetcher.extract_content(ARTICLE, strategy="AUTO")["quality"] == "high"
    with pytest.raises(ValueError, match="strategy"):
        fetcher.fetch_content(url, strategy="Best")
    assert issubclass(FetchError, RuntimeError)


def test_a_token_in_the_fragment_is_not_repeated(server, fetcher):
    reply = fetcher.as_tool()(server.serve("/", ARTICLE) + "#access_token=hunter2")
    assert "'#access_token=***' was not found" in reply
    assert "hunter2" not in reply


def test_a_selector_that_finds_nothing_is_said_to(server, fetcher):
    fetch_page, url = fetcher.as_tool(), server.serve("/", ARTICLE)
    assert "[The selector found no content" in fetch_page(url, selector="#nowhere")
    assert "selector found no" not in fetch_page(url, selector="p") + fetch_page(url)


def test_loosely_typed_arguments_are_understood_or_told_of(server, fetcher):
    fetch_page, url = fetcher.as_tool(), server.serve("/", ARTICLE)
    assert fetch_page(url, section=" ", query=" ", selector=" ") == fetch_page(url)
    assert fetch_page(url, "20") == fetch_page(url, 20.0) == fetch_page(url, 20)
    assert fetch_page(url, "next").startswith("The page could not be read.")
