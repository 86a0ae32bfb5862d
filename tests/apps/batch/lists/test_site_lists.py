"""Sitemaps, feeds and llms.txt, as the list of a batch."""

import asyncio
import gzip
import json
import re

import pytest

from pagewell import ConfigError, Fetch, FetchError, ListUrl
from pagewell.batch import afetch_to_file, read_url_list
from pagewell.toolkit.xml import root_name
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
        (gzip.compress(b" " * 60_000_000), "over 52,428,800 bytes"),
        (sitemap([A, "<a>" * 3000 + "</a>" * 3000, B]).encode(), "not valid XML"),
        (page("Home").encode(), "a web page"),
        (b'<?xml version="1.0"?><Error/>', "no sitemap or feed"),
    ],
    ids=["broken", "cut", "bomb", "deep", "html", "other xml"],
)
def test_what_is_no_list_is_refused_with_the_cause(data, cause):
    with pytest.raises(ConfigError, match=f"map.xml: .*{cause}"):
        list(read_url_list(data, "map.xml"))


WARNING = (
    "<br />\n<b>Warning</b>:  Undefined $x in <b>/var/www/map.php</b> on line <b>3</b><br />\n"
)
FAULTS = {
    "php warning": lambda text: WARNING * 3 + text,
    "plain php warning": lambda text: "Deprecated: f() in /srv/a.php on line 7\n" + text,
    "warning after the declaration": lambda text: '<?xml version="1.0"?>' + WARNING + text,
    "stray letters": lambda text: '1\ufeff\n<?xml version="1.0"?>' + text,
    "script": lambda text: text + "<script>if (a < b && c) go('</p>')</script>",
    "comment": lambda text: text + "\n<!-- cached -- in 0.2 s",
    "html": lambda text: text + "<!DOCTYPE html><html><body><p>Served by<br>" + WARNING,
    "prefix": lambda text: re.sub(
        "<(url|item|entry)>", r"\g<0>" + "<i:image><i:loc>x</i:loc><i:link/></i:image>" * 60, text
    ),
    "attribute": lambda text: re.sub("<(urlset|url|rss|item|entry)\\b", r'\g<0> xsi:a="b"', text),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
@pytest.mark.parametrize("kind", ["sitemap", "rss", "atom"])
def test_a_fault_around_the_entries_loses_none_and_hides_no_damage(kind, fault):
    text = LISTS[kind]
    assert list(read_url_list(fault(text).encode())) == [A, B]
    last_end = text.rindex("</")
    last_entry = max(text.rfind(tag) for tag in ("<url>", "<item>", "<entry>"))
    for damaged in (
        text[:last_end],
        text[: last_end - 12],
        text[:last_entry] + "<p>" + text[last_entry:],
        text[:last_entry] + text[last_end:] + text[last_entry:last_end],
        text + text,
    ):
        with pytest.raises(ConfigError, match="not valid XML"):
            list(read_url_list(fault(damaged).encode()))


def test_a_page_that_shows_a_sitemap_is_no_sitemap():
    text = f"{WARNING}<html><body><textarea>{sitemap([A])}"
    assert root_name(text) == "br"


def padded_sitemap(urls, megabytes):
    return sitemap(urls).replace("<url>", f"<!--{' ' * 999_993}-->" * megabytes + "<url>", 1)


@pytest.mark.parametrize("form", ["plain", "file.gz", "content-encoding"])
@pytest.mark.parametrize(("megabytes", "limit"), [(52, 1_000_000), (53, 54_000_000), (53, None)])
def test_a_sitemap_may_be_50_mb_or_as_large_as_the_user_allows(
    server, tmp_path, form, megabytes, limit
):
    limits = {"max_body_bytes": limit} if limit else {}
    fetcher = Fetch(allow_private=True, config={"limits": limits})
    urls = [LinkedSite(server).add("/a")]
    plain = padded_sitemap(urls, megabytes).encode()
    data = plain if form == "plain" else gzip.compress(plain, 1)
    headers = {"Content-Encoding": "gzip"} if form == "content-encoding" else {}
    source = [ListUrl(server.serve("/map", data, 200, "application/xml", headers))]
    run = afetch_to_file(fetcher, source, tmp_path / "out", **QUICK)
    if limit:
        asyncio.run(run)
        assert [row["url"] for row in stored_rows(tmp_path / "out")] == urls
        assert list(read_url_list(data, fetcher=fetcher)) == urls
    else:
        with pytest.raises(FetchError, match="over 52,428,800 bytes"):
            asyncio.run(run)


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
