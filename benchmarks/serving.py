"""Memory of `pagewell serve` under rounds of concurrent calls, half by GET and half by MCP.

python -m benchmarks.serving [CALLS] [ROUNDS]
"""

from __future__ import annotations

import asyncio
import collections
import contextlib
import sys
import time
from collections.abc import Callable

import httpx
import psutil
from mcp import Client, MCPError

from tests.apps.reading.support import long_page
from tests.support.server import Server
from tests.support.serving import serving

PAGE_CHARACTERS = 40_000
SECONDS_A_PAGE = 0.5


def _total(pid: int, measure: Callable[[psutil.Process], float]) -> float:
    """Add a measure up over the server and its workers."""
    total = 0.0
    for process in (server := psutil.Process(pid), *server.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += measure(process)
    return total


def megabytes(pid: int) -> float:
    return _total(pid, lambda process: process.memory_info().rss / 1e6)


def _cpu_seconds(pid: int) -> float:
    return _total(pid, lambda process: sum(process.cpu_times()[:2]))


async def _round(origin: str, urls: list[str], pid: int) -> tuple[dict, float]:
    limits = httpx.Limits(max_connections=None)
    async with httpx.AsyncClient(timeout=120, limits=limits) as http:

        async def by_get(url: str) -> str:
            return f"GET {(await http.get(f'{origin}/{url}')).status_code}"

        async def by_mcp(url: str) -> str:
            try:
                failed = (await mcp.call_tool("fetch", {"url": url})).is_error
            except MCPError as error:
                return f"MCP {error}"
            return "MCP error" if failed else "MCP ok"

        async with Client(f"{origin}/mcp") as mcp:
            calls = asyncio.gather(*((by_get, by_mcp)[n % 2](url) for n, url in enumerate(urls)))
            peak = 0
            while not calls.done():
                peak = max(peak, megabytes(pid))
                await asyncio.sleep(0.05)
            return dict(collections.Counter(await calls)), peak


def main(calls: int = 200, rounds: int = 12) -> None:
    html, site = long_page(PAGE_CHARACTERS)[0], Server()
    site.route("*", lambda exchange: exchange.pause(SECONDS_A_PAGE) and exchange.reply(html))
    with serving("--allow-private", "--timeout", 120) as reader:
        httpx.get(f"{reader.origin}/{site.origin}", timeout=60).raise_for_status()
        print(f"pages of {len(html):,} bytes; idle: {megabytes(reader.pid):.0f} MB")
        for number in range(1, rounds + 1):
            urls = [f"{site.origin}/{number}/{call}" for call in range(calls)]
            started, cpu = time.monotonic(), _cpu_seconds(reader.pid)
            outcomes, peak = asyncio.run(_round(reader.origin, urls, reader.pid))
            cpu = _cpu_seconds(reader.pid) - cpu
            print(
                f"round {number}: {outcomes}, peak {peak:.0f} MB, "
                f"{time.monotonic() - started:.1f} s, {cpu:.1f} s CPU"
            )
    site.stop()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
