"""Shows how long `pagewell serve` keeps an ordinary page waiting beside eight near the limits.

python -m benchmarks.crowds [NAME ...]
"""

from __future__ import annotations

import asyncio
import contextlib
import sys
import time
from collections import Counter
from statistics import median

import httpx
from mcp import Client, MCPError

from benchmarks.hostile import PAGES
from benchmarks.scaling import page, siblings
from benchmarks.serving import megabytes
from tests.support.server import Server
from tests.support.serving import Serving, serving

MOST_WAIT = 1.0
CROWDS = ("most paragraphs", "most prose", "most headings", "most cells", "stars")


async def longest_wait(name: str, reader: Serving, site: Server) -> float:
    """Ask for ordinary pages until the heavy ones are done. Half of each go through MCP."""
    content_type, make = PAGES[name]
    body, usual = make(), page(siblings(1)[:30_000])
    body = body.encode() if isinstance(body, str) else body
    async with httpx.AsyncClient(timeout=120) as http, Client(f"{reader.origin}/mcp") as mcp:

        async def is_read(number: int, url: str) -> bool:
            if number % 2:
                with contextlib.suppress(MCPError):
                    return not (await mcp.call_tool("fetch", {"url": url})).is_error
                return False
            return (await http.get(f"{reader.origin}/{url}")).is_success

        async def ordinary(number: int) -> float:
            url, started = site.serve(f"/usual/{number}", usual), time.monotonic()
            assert await is_read(number, url)
            return time.monotonic() - started

        await ordinary(0)
        urls = [site.serve(f"/{number}", body, content_type=content_type) for number in range(8)]
        crowd = asyncio.gather(*(is_read(number, url) for number, url in enumerate(urls)))
        waits, peak = [], 0.0
        while not crowd.done():
            await asyncio.sleep(0.2)
            waits.append(await ordinary(len(waits) + 1))
            peak = max(peak, megabytes(reader.pid))
    print(
        f"beside 8 of {name:16} median {median(waits):.2f} s, longest {max(waits):.2f} s, "
        f"{peak:,.0f} MB; {Counter(crowd.result())[True]} of the 8 were read in time"
    )
    return max(waits)


def main(names: list[str]) -> int:
    waits = []
    for name in names or CROWDS:
        with serving("--allow-private", "--timeout", 20) as reader:
            waits.append(asyncio.run(longest_wait(name, reader, site := Server())))
        site.stop()
    return int(max(waits) > MOST_WAIT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
