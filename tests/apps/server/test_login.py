"""The servers read with the operator's cookies, which no client can choose or see."""

import asyncio
import sys

import httpx
from mcp import Client, StdioServerParameters

from tests.plugins.fetch.cookies.support import SECRET, line, members_only, sent, set_cookies, write
from tests.support.pages import OPENING
from tests.support.serving import serving


def test_mcp_picks_up_a_new_export_and_shares_renewals_with_raw(server, tmp_path):
    url, file = members_only(server), write(tmp_path, line(value="stale"))
    renewing = server.route("/renew", lambda exchange: set_cookies(exchange, "session=renewed"))

    async def converse():
        command = ["-m", "pagewell", "mcp", "--allow-private", "--cookies", str(file)]
        async with Client(StdioServerParameters(command=sys.executable, args=command)) as client:

            async def read(url, **arguments):
                return (await client.call_tool("fetch", {"url": url, **arguments})).content[0].text

            assert "cookie" not in str(await client.list_tools()).lower()
            assert "unknown argument" in await read(url, cookies=str(file))
            reply = await read(url)
            assert "may have expired" in reply
            assert "export" not in reply
            write(tmp_path)
            assert OPENING in await read(url, start_index=1)
            await read(renewing)
            await read(url, raw=True)

    asyncio.run(converse())
    assert sent(server.requests[-1]) == {"session": "renewed"}


def test_serve_reads_with_the_login_and_says_who_can_use_it(server, tmp_path):
    url, other = members_only(server), write(tmp_path, line(value="other"), name="other.txt")
    with serving("--allow-private", "--processes", 1, "--cookies", write(tmp_path)) as reader:
        reply = httpx.get(
            f"{reader.origin}/{url}?cookies={other}",
            headers={"Accept": "application/json", "Cookie": "session=other"},
            timeout=60,
        )
    assert OPENING in reply.json()["content"]
    assert "any program on this machine can now use your login" in reader.log
    assert SECRET not in f"{reply.text}{reply.headers}{reader.log}"
