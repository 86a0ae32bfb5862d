"""Time for pages of one site in turn, over TLS with a 50 ms round trip, handshakes included.

Run `python -m benchmarks.latency FOLDER`, where the folder holds saved HTML pages. It fails if
Pagewell takes over 0.9 of the time of a kept httpx client with trafilatura.
"""

import argparse
import asyncio
import contextlib
import ssl
import sys
import tempfile
import threading
import time
from pathlib import Path

import httpx
import trafilatura
import trustme

from pagewell import Fetch
from tests.support.server import Server

ROUND_TRIP = 0.05
TARGET = 0.9


async def carry(reader, writer, opens_at):
    """Pass bytes on half a round trip late, without holding up those behind them."""
    loop = asyncio.get_running_loop()
    with contextlib.suppress(OSError):
        while data := await reader.read(1 << 20):
            loop.call_at(max(loop.time(), opens_at) + ROUND_TRIP / 2, writer.write, data)
    await asyncio.sleep(2 * ROUND_TRIP)
    writer.close()


def start_delaying_proxy(port):
    loop = asyncio.new_event_loop()

    async def relay(reader, writer):
        connected = loop.time() + ROUND_TRIP  # TCP's handshake, which is free on loopback
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, to_server, connected), carry(from_server, writer, 0))

    proxy = loop.run_until_complete(asyncio.start_server(relay, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return proxy.sockets[0].getsockname()[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=40)
    arguments = parser.parse_args()
    files = sorted(arguments.folder.rglob("*.html"))
    files = files[:: max(1, len(files) // arguments.pages)][: arguments.pages]
    if not files:
        parser.error("the folder has no .html files")
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    server = Server(tls=context)
    origin = f"https://127.0.0.1:{start_delaying_proxy(server.port)}"
    with tempfile.TemporaryDirectory() as folder:
        authority.cert_pem.write_to_path(ca_file := f"{folder}/ca.pem")
        fetcher = Fetch(allow_private=True, config={"network": {"ca_file": ca_file}})
        client = httpx.Client(verify=ssl.create_default_context(cafile=ca_file))

        def extract(html):
            wanted = {"include_links": True, "include_images": True, "with_metadata": True}
            return trafilatura.extract(html, output_format="markdown", **wanted)

        # Imports and models load before the clock starts. Connections are made after.
        extract(files[0].read_bytes())
        fetcher.extract_content(files[0].read_bytes())
        readers = {
            "Pagewell": fetcher.fetch_content,
            "httpx with trafilatura": lambda url: extract(client.get(url).content),
        }
        seconds = dict.fromkeys(readers, 0.0)
        for number, file in enumerate(files):
            server.serve(f"/{number}", file.read_bytes())
            for name, read in readers.items():
                started = time.perf_counter()
                read(f"{origin}/{number}")
                seconds[name] += time.perf_counter() - started
    for name, total in seconds.items():
        print(f"{name}: {1000 * total / len(files):.0f} ms a page")
    ours, theirs = seconds.values()
    print(f"Ratio {ours / theirs:.2f}, on {server.connections} connections in all")
    sys.exit(ours > TARGET * theirs)


if __name__ == "__main__":
    main()
