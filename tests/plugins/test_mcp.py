"""The real MCP client, talking over stdio to the real command."""

import asyncio
import re
import sys

from mcp import Client, StdioServerParameters

from pagewell import Fetch
from tests.core.reading.support import assert_stands_alone, long_page, marks
from tests.support.pages import ARTICLE, OPENING, SHELL


def converse(conversation, *arguments):
    async def run():
        command = ["-m", "pagewell", "mcp", *map(str, arguments)]
        async with Client(StdioServerParameters(command=sys.executable, args=command)) as client:
            await conversation(client)

    asyncio.run(run())


async def fetch(client, url, *, fails=False, **arguments):
    result = await client.call_tool("fetch", {"url": url, **arguments})
    assert result.is_error == fails, result.content
    return result.content[0].text


async def read_to_the_end(client, url, **arguments):
    parts, index = [], 0
    while index is not None:
        reply = await fetch(client, url, start_index=index, **arguments)
        content, _, note = reply.partition(f"Contents of {url}:\n")[2].partition("\n\n<note>")
        parts.append(content)
        index = int(found[1]) if (found := re.search(r"start_index=(\d+)", note)) else None
    return parts


def test_a_long_page_is_read_part_by_part_with_one_request(server, tmp_path):
    html, expected = long_page(200_000)
    url = server.serve("/long", html)
    whole = Fetch().extract_content(html, url)["content"]
    assert len(whole) > 200_000
    (config := tmp_path / "config.toml").write_text('disable = ["cache"]')

    async def conversation(client):
        parts = await read_to_the_end(client, url)
        assert "".join(parts) == whole
        assert marks(whole) == expected
        for part in parts:
            assert len(part) <= 5000
            assert_stands_alone(part)

        outline = await fetch(client, url, outline=True)
        position = int(re.search(r"- Station 7 \(at (\d+)", outline)[1])
        assert ":\n## Station 7\n" in await fetch(client, url, start_index=position)
        section = await fetch(client, url, section="station 7")
        assert {mark.split("-")[1] for mark in marks(section)} == {"7"}
        assert ":\n[Tides > Station 123 (at" in await fetch(client, url, query="station 123")
        assert "No more content" in await fetch(client, url, start_index=len(whole))

    converse(conversation, "--allow-private", "--config", config)
    assert server.paths == ["/long"]


def test_raw_errors_and_doubts_reach_the_model(server):
    article, shell = server.serve("/article", ARTICLE), server.serve("/shell", SHELL)

    async def conversation(client):
        assert "".join(await read_to_the_end(client, article, raw=True, max_length=200)) == ARTICLE
        assert "markdown" not in server.requests[0].headers["Accept"]
        assert OPENING in await fetch(client, article, strategy="readability")

        assert re.match("Warning: .* low quality: .*JavaScript", await fetch(client, shell))
        assert "low quality" in await fetch(client, shell, start_index=1)
        assert server.paths.count("/shell") == 1

        assert "HTTP 404" in await fetch(client, server.origin + "/missing", fails=True)
        assert "'The harbour wall'" in await fetch(client, article, section="Quay", fails=True)
        assert "max_length" in await fetch(client, article, max_length=0, fails=True)
        prompt = await client.get_prompt("fetch", {"url": article})
        assert OPENING in prompt.messages[0].content.text

    converse(conversation, "--allow-private")


def test_no_argument_loosens_the_policy_or_names_a_file(server, tmp_path):
    url = server.serve("/", ARTICLE)
    (path := tmp_path / "page.html").write_text(ARTICLE)

    async def conversation(client):
        [tool] = (await client.list_tools()).tools
        arguments = tool.input_schema["properties"]
        assert set(arguments) == {
            *("url", "max_length", "start_index", "raw"),
            *("strategy", "outline", "section", "query"),
        }
        assert arguments["strategy"]["enum"] == Fetch().strategies
        assert "cdp" not in arguments["strategy"]["enum"]

        for extra in ({}, {"raw": True}, {"allow_private": True}):
            assert "not a public address" in await fetch(client, url, fails=True, **extra)
        for name in (str(path), path.as_uri()):
            assert OPENING not in await fetch(client, name, fails=True)

    converse(conversation)
    assert server.connections == 0
