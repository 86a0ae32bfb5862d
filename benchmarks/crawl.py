"""Measure how a crawl's CPU time and memory grow with the size of a site.

python -m benchmarks.crawl [--pages 10000 100000]

A loopback server makes up small pages. Each links to a menu of 20 others and to five that no other
page links to. The command runs in a fresh process with no delay, and with as little extraction as
can be, so that the cost of the crawl itself shows.
"""

from __future__ import annotations

import argparse
import asyncio
import contextlib
import random
import tempfile
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from benchmarks.throughput import HOSTS, peaks_of, processes, stay_on_our_hosts

WORDS = ["the", "harbour", "wall", "was", "rebuilt", "in", "spring", "after", "three", "storms"]
MENU = 20
CHILDREN = 5
UNUSED = ["assembly", "maths", "visible", "code", "recovery", "metadata", "wall", "shell", "cache"]


def page(number: int, count: int) -> bytes:
    linked = [*range(MENU), *range(CHILDREN * number + 1, CHILDREN * (number + 1) + 1)]
    menu = "".join(f'<a href="/{n}">Go</a>' for n in linked if n < count)
    text = " ".join(random.Random(number).choices(WORDS, k=80))
    return f"<title>Page {number}</title><nav>{menu}</nav><main><p>{text}.</p></main>".encode()


def serve(count: int, port: Connection) -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, EOFError):
            while True:
                number = (await reader.readuntil(b"\r\n\r\n")).split()[1][1:]
                body = page(int(number), count) if number.isdigit() else b""
                head = f"HTTP/1.1 {200 if body else 404} \r\nContent-Type: text/html\r\n"
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)

    async def listen() -> None:
        server = await asyncio.start_server(answer, HOSTS[0], 0)
        port.send(server.sockets[0].getsockname()[1])
        await server.serve_forever()

    asyncio.run(listen())


def crawl(url: str, output: Path, count: int) -> None:
    stay_on_our_hosts()
    from pagewell.cli import main

    (config := output.with_name("config.toml")).write_text(f"disable = {UNUSED}")
    flags = (
        f"--allow-private --delay 0 --per-host 8 --processes 0 --strategy soup --max-pages {count}"
    )
    main(["crawl", url, "-o", str(output), "--config", str(config), *flags.split()])


def measure(count: int) -> tuple[float, int]:
    """Return the CPU seconds and the peak bytes, each summed over the crawl's processes."""
    ours, theirs = processes.Pipe()
    (server := processes.Process(target=serve, args=(count, theirs), daemon=True)).start()
    url, peaks, seconds = f"http://{HOSTS[0]}:{ours.recv()}/0", {}, {}
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "site.jsonl")
        (process := processes.Process(target=crawl, args=(url, output, count))).start()
        watched = psutil.Process(process.pid)
        while process.is_alive():
            peaks |= peaks_of(watched)
            with contextlib.suppress(psutil.NoSuchProcess):
                for member in [watched, *watched.children(recursive=True)]:
                    seconds[member.pid] = sum(member.cpu_times()[:2])
            process.join(0.5)
        with output.open("rb") as rows:
            results = sum(b'"content": ' in row for row in rows)
    server.kill()
    if process.exitcode or results != count:
        raise SystemExit(f"the crawl gave {results} of {count} pages")
    return sum(seconds.values()), sum(peaks.values())


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a crawl's growth.")
    parser.add_argument("--pages", type=int, nargs="+", default=[10_000, 100_000])
    for count in parser.parse_args().pages:
        seconds, peak = measure(count)
        print(
            f"{count:>7} pages  {seconds:6.1f} s of CPU  {seconds / count * 1000:.2f} ms a page  "
            f"peak {peak / 1e6:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    main()
