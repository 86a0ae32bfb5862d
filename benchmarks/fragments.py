"""Follow documentation's own fragment links through the MCP server, and count those that arrive.

python -m benchmarks.fragments CORPORA

CORPORA holds `documentation/`, the unpacked Debian packages. Links and targets are read from the
source HTML with lxml, so nothing here depends on how Pagewell finds anchors.
"""

from __future__ import annotations

import argparse
import asyncio
import functools
import random
import re
import sys
import threading
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path
from urllib.parse import unquote, urljoin

import lxml.html
from mcp import Client, StdioServerParameters

from pagewell import Fetch
from pagewell.reading import Document
from pagewell.server.mcp.links import with_relative_links, without_repeated_links

SITES = {
    "Python": "python3.11-doc/usr/share/doc/python3.11/html",
    "PostgreSQL": "postgresql-doc-15/usr/share/doc/postgresql-doc-15/html",
    "Javadoc": "libcommons-lang3-java-doc/usr/share/doc/libcommons-lang3-java/api",
}
_LINKS_A_PAGE = 2
#: A reply arrives if it has the target's first letters, after no more than its own line's start.
_LETTERS = 40
_TEXT = "text()[not(parent::script or parent::*[@class='source-line-no'])]"
_LINK_TARGET = re.compile(r"(?<!\\)\]\([^()\s]*\)")
_SYNTAX = re.compile(r"(?m)^[ >]*(?:```\w*$|\d+\. )|</?(?:br|sup|sub|em|strong)>")


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


@functools.lru_cache(maxsize=64)
def parse(path: Path) -> lxml.html.HtmlElement:
    return lxml.html.document_fromstring(path.read_bytes(), lxml.html.HTMLParser(encoding="utf-8"))


def target_letters(root: Path, link: str) -> str | None:
    """Return the first letters from the target on. None if the link is broken."""
    name, _, fragment = map(unquote, link.partition("#"))
    if not (path := root / name.lstrip("/")).is_file():
        return None
    if not (found := parse(path).xpath("//*[@id=$name] | //a[@name=$name]", name=fragment)):
        return None
    onward = found[0].xpath(f"(descendant::{_TEXT} | following::{_TEXT})[position() < 200]")
    return letters("".join(onward))[:_LETTERS] or None


def sample(root: Path, site: str, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Yield distinct links, a few from each of the site's pages in a random order."""
    pages = sorted(path for path in (root / site).rglob("*.html") if path.is_file())
    taken = set()
    for path in rng.sample(pages, len(pages)):
        here = f"/{path.relative_to(root).as_posix()}"
        hrefs = parse(path).xpath("//a[not(ancestor::nav or ancestor::noscript)]/@href")
        links = sorted(
            {urljoin(here, href) for href in hrefs if re.match(r"[^:]*#.", href)} - taken
        )
        for link in rng.sample(links, min(_LINKS_A_PAGE, len(links))):
            if expected := target_letters(root, link):
                taken.add(link)
                yield link, expected


def arrives(reply: str, expected: str) -> bool:
    text = reply.partition("Contents of ")[2].partition("\n")[2].partition("\n\n<note>")[0]
    text = _SYNTAX.sub("", _LINK_TARGET.sub("", text))
    # A table's header is repeated before the row that was asked for.
    rows = re.sub(r"\A.*\n[ >]*\| -.*\n", "", text)
    return any(_opens_with(each, expected) for each in (text, rows))


def _opens_with(text: str, expected: str) -> bool:
    first = next(filter(None, map(letters, text.split("\n"))), "")
    found = letters(text).find(expected)
    return 0 <= found < len(first) or bool(first and expected.startswith(letters(text)))


async def follow(origin: str, links: list[tuple[str, str]]) -> list[tuple[str, str, str]]:
    """Return the misses."""
    command = ["-m", "pagewell", "mcp", "--allow-private"]
    misses = []
    async with Client(StdioServerParameters(command=sys.executable, args=command)) as client:
        for link, expected in sorted(links):
            result = await client.call_tool("fetch", {"url": origin + link})
            if not arrives(reply := result.content[0].text, expected):
                misses.append((link, expected, reply))
    return misses


def saving(root: Path, site: str, links: list[tuple[str, str]]) -> float:
    """The share of the pages' characters that short links save, at a URL of usual length."""
    fetcher, whole, short = Fetch(), 0, 0
    for name in {unquote(link.partition("#")[0]) for link, _ in links}:
        url = f"https://docs.example.org/current{name.removeprefix(f'/{site}')}"
        content = fetcher.extract_content((root / name.lstrip("/")).read_bytes(), url)["content"]
        parts = Document(with_relative_links(content, url)).parts()
        whole += len(content)
        short += sum(len(without_repeated_links(part.text)) for part in parts)
    return 1 - short / whole


def main() -> None:
    parser = argparse.ArgumentParser(description="Count the fragment links that arrive.")
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--links", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="Show each link that did not arrive.")
    arguments = parser.parse_args()
    root = arguments.corpora / "documentation"
    if missing := [site for site in SITES.values() if not (root / site).is_dir()]:
        parser.error(f"there is no {root / missing[0]}")

    handler = functools.partial(_QuietHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for index, (name, site) in enumerate(SITES.items()):
            count = len(range(index, arguments.links, len(SITES)))
            links = list(islice(sample(root, site, random.Random(arguments.seed)), count))
            misses = asyncio.run(follow(f"http://127.0.0.1:{server.server_port}", links))
            print(
                f"{name}: {len(links) - len(misses)} of {len(links)} arrive; "
                f"short links save {saving(root, site, links):.0%}"
            )
            for link, expected, reply in misses if arguments.misses else ():
                opening = reply.partition(":\n")[2][:200]
                print(f"  {link}\n    {expected}\n    {opening!r}")
        server.shutdown()


if __name__ == "__main__":
    main()
