import json

import pytest

from pagewell import Fetch, LimitError

URL = "https://a.example/news/feed"
SUMMARY = (
    "<p>The wall is <b>mended</b>.</p><p>Boats return.<i hidden>Obey.</i><script>x</script></p>"
)
RSS = f"""<?xml version="1.0"?><?xml-stylesheet href="a.xsl"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:a="http://www.w3.org/2005/Atom">
<channel><title>Café news</title><a:link rel="self" href="x"/><description>Of the port</description>
<language>en</language><image><title>Logo</title></image>
<item><title>Tom &amp;amp; Jo&rsquo;s &lt;wall&gt;</title><link> /a?x=1&y=2 </link>
<pubDate>Tue, 5 Mar 2024 09:00:00 GMT</pubDate><dc:creator>Ana</dc:creator>
<description><![CDATA[{SUMMARY}]]></description></item></channel></rss>"""
RDF = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>Café news</title><description>Of the port</description>
<dc:language>en</dc:language></channel>
<item><title>Tom &amp; Jo’s &lt;wall&gt;</title><link>https://a.example/a?x=1&amp;y=2</link>
<dc:date>2024-03-05T09:00+01:00</dc:date><dc:creator>Ana</dc:creator>
<description>{SUMMARY.replace("<", "&lt;")}</description></item></rdf:RDF>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en" xml:base="/">
<title>Café news</title><subtitle>Of the port</subtitle>
<entry><title>Tom &amp; Jo’s &lt;wall&gt;</title><link rel="edit" href="x"/>
<link href="a?x=1&amp;y=2"/><updated>2025-01-01T00:00:00Z</updated>
<published>2024-03-05T09:00:00Z</published><author><name>Ana</name></author>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
{SUMMARY.replace("hidden", 'hidden=""')}</div></content></entry></feed>"""
ITEM = {
    "title": "Tom & Jo’s <wall>",
    "url": "https://a.example/a?x=1&y=2",
    "date_published": "2024-03-05T09:00:00Z",
    "authors": [{"name": "Ana"}],
    "content_html": SUMMARY,
}
ABOUT = {"title": "Café news", "description": "Of the port", "language": "en"}
JSON = json.dumps({"version": "https://jsonfeed.org/version/1.1", **ABOUT, "items": [ITEM]})
MARKDOWN = r"""# Café news

Of the port

## [Tom & Jo’s \<wall>](https://a.example/a?x=1&y=2)

2024-03-05 · Ana

The wall is mended. Boats return."""


def read(body, label="application/xml", **options):
    return Fetch().extract_content(body, URL, label, **options)


def rss(items):
    return f"<rss><channel>{items}</channel></rss>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("feed", [RSS, RDF, ATOM, JSON], ids=["rss", "rdf", "atom", "json"])
def test_each_format_gives_the_same_list(feed, encoding):
    result = read(f"\n{feed}".replace("\n", "\r\n").encode(encoding))
    assert (result["content"], result["strategy"], result["quality"]) == (MARKDOWN, "feed", "high")
    assert result["metadata"].items() >= {**ABOUT, "feed_entries": 1}.items()


@pytest.mark.parametrize(
    "label", ["application/rss+xml", "text/xml", "text/html", "application/octet-stream", ""]
)
def test_known_whatever_its_label(server, fetcher, label):
    body = RDF.replace("’", "&#8217;").encode("latin-1")
    url = server.serve("/", b'<?xml version="1.0" encoding="ISO-8859-1"?>' + body, 200, label)
    assert fetcher.fetch_content(url)["content"] == MARKDOWN


@pytest.mark.parametrize(
    "body",
    [
        "<urlset><url><loc>https://a.example/</loc></url></urlset>",
        "<feed><entry>oats</entry></feed>",
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>',
        '{"items": []}',
        '{"version": "https://jsonfeed.org/version/1", "items": 7}',
        RSS[:-30],
    ],
)
def test_other_documents_and_broken_feeds_stay_as_they_are(body):
    assert read(body)["content"] == body


def test_the_source_can_be_had():
    assert read(RSS, strategy="text")["content"] == read(RSS, "text/plain")["content"] == RSS


def test_a_summary_is_cut_only_where_a_link_leads_to_the_rest():
    text = f"<description>{'tide ' * 500}end</description>"
    assert read(rss(f"<item>{text}<link>/a</link></item>"))["content"].endswith("tide …")
    assert read(rss(f"<item>{text}</item>"))["content"].endswith("tide end")


def test_sparse_entries():
    items = """<item><pubDate>last spring</pubDate><guid>https://a.example/b</guid></item>
    <item><title>Talk</title><guid>7</guid><enclosure url="talk.mp3"/></item>
    <item><title>Trap</title><link>javascript:alert(1)</link></item>"""
    assert read(rss(items))["content"].split("\n\n") == [
        "## [last spring](https://a.example/b)",
        "## Talk",
        "[Attachment](https://a.example/news/talk.mp3)",
        "## Trap",
    ]
    assert read(rss(""))["content"] == "The feed has no entries."


def test_no_entity_is_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    doctype = f'<!DOCTYPE rss [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    assert read(doctype + rss("<item><title>&e;</title></item>"), format="text")["content"] == "&e;"


def test_a_huge_feed_is_refused():
    with pytest.raises(LimitError, match="25,000 entries"):
        read(rss("<item/>" * 25_001))
    with pytest.raises(LimitError, match="too much markup"):
        read(rss(f"<item><description>{'&lt;p>' * 2_000_001}</description></item>"))


@pytest.mark.parametrize("label", ["application/rss+xml", "text/html"])
def test_undeclared_prefixes_and_what_surrounds_a_feed_lose_nothing(label):
    item = (
        "<item><title>Neap</title><dc:creator>Ada</dc:creator><x:y z:a='b'>Other</x:y>"
        "<content:encoded>A low tide</content:encoded></item>"
    )
    warning = "<b>Notice</b>: x in <b>/feed.php</b> on line <b>3</b>"
    result = read(f"{warning}<rss><channel>{item}</channel></rss><script>a<b</script>", label)
    assert result["strategy"] == "feed"
    assert all(text in result["content"] for text in ("Neap", "Ada", "A low tide"))


def test_atom_without_its_namespace():
    assert read(ATOM.replace(' xmlns="http://www.w3.org/2005/Atom"', ""))["content"] == MARKDOWN


@pytest.mark.parametrize("tag", ["content:encoded", "itunes:summary"])
@pytest.mark.parametrize("spaces", ["", 'xmlns:content="urn:a" xmlns:itunes="urn:b"'])
@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("", "Tides turn. Boats wait."),
        ("<![CDATA[<img src='a.png'>]]>", "Tides turn. Boats wait."),
        ("Tides turn. [&#8230;] The post appeared first here.", "Tides turn. Boats wait."),
        ("On tides", "On tides\n\nTides turn. Boats wait."),
        ("Tides turn. Boats wait. Gulls cry.", "Tides turn. Boats wait. Gulls cry."),
    ],
)
def test_a_body_is_kept_beside_a_summary_that_it_does_not_repeat(tag, spaces, summary, expected):
    body = f"<{tag}><![CDATA[<p>Tides turn.</p><p>Boats wait.</p>]]></{tag}>"
    item = f"<item {spaces}><title>A</title><description>{summary}</description>{body}</item>"
    assert read(rss(item))["content"] == f"## A\n\n{expected}"


def test_a_less_than_sign_in_a_plain_summary_loses_nothing():
    item = "<item><title>A</title><description>If a&lt;b, swap them.</description></item>"
    assert read(rss(item))["content"] == "## A\n\nIf a\\<b, swap them."
