"""Sitemaps, feeds and llms.txt, as the list of a batch."""

import asyncio
import gzip
import json

import pytest

from pagewell import ConfigError, Fetch, FetchError, ListUrl
from pagewell.batch import afetch_to_file, read_url_list
from tests.apps.batch.support import QUICK, stored_rows
from tests.support.cli import pagewell
from tests.support.sites import LinkedSite, page, sitemap

A, B = "https://a.example/café?x=1&y=2", "https://a.example/b"
ESCAPED = A.replace("&", "&amp;")
LISTS = {
    "sitemap": sitemap([ESCAPED, f"\n  {B}\n"]),
    "bare ampersand": sitemap([A, f"<![CDATA[{B}]]>"]),
    "blank lines first": "\n\n<!-- made today -->" + sitemap([A, B]),
    "pictures": sitemap([A, B]).replace(
        "<url>", '<url><i:image xmlns:i="i"><i:loc>x</i:loc></i:image>'
    ),
    "rss": f"""<rss><channel><link>https://a.example/</link><image><url>x.png</url></image>
        <item><title>a&nbsp;b</title><link>{ESCAPED}</link></item><item><guid>{B}</guid></item>
        <item><guid isPermaLink="false">7</guid></item></channel></rss>""",
    "atom": f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://a.example/">
        <entry><link rel="edit" href="x"/><link href="{ESCAPED}"/></entry>
        <entry><link rel="alternate" href="b"/></entry></feed>""",
    "json feed": json.dumps(
        {"version": "https://jsonfeed.org/version/1.1", "items": [{"url": A}, {"url": B}]}
    ),
}


@pytest.mark.parametrize("text", LISTS.values(), ids=LISTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_each_format_gives_its_pages(text, encoding, pack):
    assert list(read_url_list(pack(text.replace("\n", "\r\n").encode(encoding)))) == [A, B]


def test_llms_txt_gives_its_links():
    text = b"# Site\n\n> About\n\n## Docs\n\n- [A](a.md): see `[x](y)`\n- https://a.example/b.\n"
    assert list(read_url_list(text, url=B)) == ["https://a.example/a.md", B]
    assert list(read_url_list(text)) == ["a.md", B]


def test_an_index_gives_lists():
    [url] = read_url_list(sitemap([B], "sitemapindex", "sitemap").encode())
    assert (url, type(url)) == (B, ListUrl)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (sitemap([A, B]).replace("/b</loc>", "/b").encode(), "not valid XML.* line 4"),
        (gzip.compress(sitemap([A]).encode())[:-20], "damaged"),
        (gzip.compress(b" " * 30_000_000), "over 20,000,000 bytes"),
        (page("Home").encode(), "a web page"),
        (b'<?xml version="1.0"?><Error/>', "no sitemap or feed"),
    ],
    ids=["broken", "cut", "bomb", "html", "other xml"],
)
def test_what_is_no_list_is_refused_with_the_cause(data, cause):
    with pytest.raises(ConfigError, match=f"map.xml: .*{cause}"):
        list(read_url_list(data, "map.xml"))


def test_no_entity_is_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    text = f'<!DOCTYPE urlset [<!ENTITY e SYSTEM "{secret.as_uri()}">]><urlset><url><loc>{B}&e;'
    assert list(read_url_list(f"{text}</loc></url></urlset>".encode())) == [f"{B}&e;"]


@pytest.mark.parametrize("by_url", [True, False])
def test_the_command_follows_an_index_and_names_what_it_could_not_read(server, tmp_path, by_url):
    site, output = LinkedSite(server), tmp_path / "out.jsonl"
    urls = [site.add("/a"), site.add("/b")]
    parts = [
        server.serve("/1", sitemap(urls[:1])),
        server.serve("/2", urls[1]),
        f"{server.origin}/3",
    ]
    (file := tmp_path / "map.xml").write_text(index := sitemap(parts, "sitemapindex", "sitemap"))
    source = server.serve("/map.xml", index) if by_url else file
    done = pagewell("batch", source, "-o", output, "--allow-private", "--delay", 0)
    assert sorted(row["url"] for row in stored_rows(output)) == urls
    assert (done.returncode, f"{parts[2]} could not be read" in done.stderr) == (1, True)


def test_a_list_is_fetched_under_the_address_policy(server, tmp_path):
    run = afetch_to_file(Fetch(), [ListUrl(server.origin)], tmp_path / "out", **QUICK)
    with pytest.raises(FetchError, match="allow"):
        asyncio.run(run)
    assert (server.connections, list(tmp_path.iterdir())) == (0, [])


def test_a_list_cannot_send_credentials_elsewhere(fetcher, server, start_server, tmp_path):
    other = start_server("127.0.0.2")
    urls = [ListUrl(server.serve("/map", sitemap([other.origin])))]
    with pytest.raises(ConfigError, match="would go to both"):
        asyncio.run(afetch_to_file(fetcher, urls, tmp_path / "out", headers={"Cookie": "a=b"}))
    assert other.connections == 0
