"""Measure a batch's pages a second against trafilatura's threaded download and extraction.

python -m benchmarks.throughput CORPORA [--pages 2000] [--no-memory]

Corpus pages are served from 50 loopback hosts (127.0.1.x, which Linux has by default), each
reply 100 ms late. Each system runs in a fresh process, timed from its start, and writes Markdown
with metadata to a file. Pagewell has its default politeness; trafilatura's pauses are switched off.
Pagewell then runs again on ten times the URLs, to compare peak memory, summed over its processes.
"""

from __future__ import annotations

import argparse
import asyncio
import contextlib
import functools
import json
import multiprocessing
import os
import random
import re
import socket
import tempfile
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import psutil

HOSTS = [f"127.0.1.{n}" for n in range(1, 51)]
LATENCY = 0.1
TRAFILATURA_THREADS = 50
MEMORY_SCALE = 10

processes = multiprocessing.get_context("spawn")


class Run(NamedTuple):
    urls: int
    extracted: int
    seconds: float
    peak_bytes: int

    @property
    def rate(self) -> float:
        return self.urls / self.seconds


def serve(corpora: Path, count: int, ports: Connection) -> None:
    from benchmarks.corpora import CORPORA, load

    samples = [sample for corpus in CORPORA for sample in load(corpora, corpus)]
    random.Random(0).shuffle(samples)
    pages = [sample.read() for sample in samples[:count]]

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, EOFError):
            while True:
                number = (await reader.readuntil(b"\r\n\r\n")).split()[1].removeprefix(b"/page/")
                await asyncio.sleep(LATENCY)
                body = pages[int(number) % len(pages)] if number.isdigit() else b""
                status = "200 OK" if body else "404 Not Found"
                head = f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\n"
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
                await writer.drain()

    async def listen() -> None:
        servers = [await asyncio.start_server(answer, host, 0) for host in HOSTS]
        ports.send([server.sockets[0].getsockname()[1] for server in servers])
        await asyncio.Event().wait()

    asyncio.run(listen())


def stay_on_our_hosts() -> None:
    """Some corpus pages refresh to their real sites, which must not be contacted."""
    resolve, connect = socket.getaddrinfo, socket.socket.connect

    def getaddrinfo(host: Any, *arguments: Any, **keywords: Any) -> Any:
        if host not in HOSTS:
            raise socket.gaierror(socket.EAI_NONAME, "not one of the benchmark's hosts")
        return resolve(host, *arguments, **keywords)

    def guarded_connect(self: socket.socket, address: Any) -> None:
        if address[0] not in HOSTS:
            raise OSError("not one of the benchmark's hosts")
        connect(self, address)

    socket.getaddrinfo, socket.socket.connect = getaddrinfo, guarded_connect
    settings = ("PAGEWELL_CONFIG", "JINA_API_KEY", "CDP_ENDPOINT", "VEILRENDER_ENDPOINT")
    for name in list(os.environ):
        if name in settings or name.lower().endswith("_proxy"):
            del os.environ[name]


def run_pagewell(listing: Path, output: Path) -> None:
    stay_on_our_hosts()
    from pagewell.cli import main

    (config := listing.with_name("config.toml")).write_text(f"network.allow_hosts = {HOSTS}")
    main(["batch", str(listing), "-o", str(output), "--config", str(config)])


def run_trafilatura(listing: Path, output: Path) -> None:
    stay_on_our_hosts()
    from trafilatura import downloads, extract
    from trafilatura.settings import Extractor, use_config

    config = use_config()
    config.set("DEFAULT", "SSRF_PROTECTION", "off")  # its setting for hosts that are not public
    options = Extractor(config=config)
    to_markdown = functools.partial(
        extract,
        output_format="markdown",
        include_comments=False,
        include_links=True,
        include_images=True,
        with_metadata=True,
    )
    store = downloads.add_to_compressed_dict(listing.read_text().split())
    with output.open("w") as file:
        while not store.done:
            urls, store = downloads.load_download_buffer(store, sleep_time=0)
            for url, html in downloads.buffered_downloads(urls, TRAFILATURA_THREADS, options):
                content = html and to_markdown(html, url=url)
                print(json.dumps({"url": url, "content": content}), file=file)


def peaks_of(process: psutil.Process) -> dict[int, int]:
    """The most resident memory so far of a process and each that it started, as Linux counts it."""
    peaks = {}
    with contextlib.suppress(psutil.NoSuchProcess, OSError):
        for member in [process, *process.children(recursive=True)]:
            status = Path(f"/proc/{member.pid}/status").read_text()
            if found := re.search(r"VmHWM:\s*(\d+) kB", status):
                peaks[member.pid] = int(found[1]) * 1024
    return peaks


def measure(system: Callable[[Path, Path], None], origins: list[str], count: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        listing, output = Path(folder, "urls.txt"), Path(folder, "out.jsonl")
        listing.write_text("".join(f"{origins[n % len(origins)]}/page/{n}\n" for n in range(count)))
        started, peaks = time.monotonic(), {}
        (process := processes.Process(target=system, args=(listing, output))).start()
        watched = psutil.Process(process.pid)
        while process.is_alive():
            peaks |= peaks_of(watched)
            process.join(0.1)
        seconds = time.monotonic() - started
        with output.open(encoding="utf-8") as file:
            extracted = [bool(json.loads(line).get("content")) for line in file]
    if process.exitcode or len(extracted) != count:
        raise SystemExit(f"{system.__name__} wrote {len(extracted)} of {count} rows")
    return Run(count, sum(extracted), seconds, sum(peaks.values()))


def report(name: str, run: Run) -> Run:
    print(
        f"{name:<12} {run.urls:>6} URLs  {run.extracted:>6} extracted  {run.seconds:6.1f} s  "
        f"{run.rate:6.1f} pages/s  peak {run.peak_bytes / 1e6:.0f} MB",
        flush=True,
    )
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a batch's speed and memory.")
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--no-memory", action="store_true", help="skip the ten times longer run")
    arguments = parser.parse_args()

    ours, theirs = processes.Pipe()
    server = processes.Process(
        target=serve, args=(arguments.corpora, arguments.pages, theirs), daemon=True
    )
    server.start()
    theirs.close()
    origins = [f"http://{host}:{port}" for host, port in zip(HOSTS, ours.recv(), strict=True)]

    batch = report("pagewell", measure(run_pagewell, origins, arguments.pages))
    peer = report("trafilatura", measure(run_trafilatura, origins, arguments.pages))
    print(f"speed: {batch.rate / peer.rate:.1f} times trafilatura's, on {os.cpu_count()} cores")
    if not arguments.no_memory:
        long = report("pagewell", measure(run_pagewell, origins, arguments.pages * MEMORY_SCALE))
        growth = long.peak_bytes / batch.peak_bytes - 1
        print(f"peak memory at {MEMORY_SCALE} times the URLs: {growth:+.0%}")


if __name__ == "__main__":
    main()
