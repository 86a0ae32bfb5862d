import gzip

import pytest

from pagewell import Extraction, Fetch, UnsupportedContentError
from tests.support.pages import ARTICLE, OPENING
from tests.support.plugins import plugin

CHART = b"CHART" + bytes(range(256)) * 100

charts = plugin(
    "charts",
    media_types="application/x-chart",
    detect_type=lambda head: "application/x-chart" if head.startswith(b"CHART") else None,
    extract=lambda page: Extraction(text=f"{len(page.body)} bytes"),
)


@pytest.mark.parametrize("label", ["", "application/octet-stream", "application/zip", "text/html"])
@pytest.mark.parametrize("coded", [False, True])
def test_a_plugin_knows_its_files_whatever_their_label(server, label, coded):
    body, headers = (gzip.compress(CHART), {"Content-Encoding": "gzip"}) if coded else (CHART, {})
    fetcher = Fetch(allow_private=True, plugins=[charts])
    fetched = fetcher.fetch_content(server.serve("/", body, 200, label, headers))
    for result in (fetched, fetcher.extract_content(CHART, content_type=label)):
        assert (result["content"], result["content_type"]) == ("25605 bytes", "application/x-chart")


def test_a_new_label_keeps_the_charset(server):
    by_name = plugin("by_name", detect_type=lambda url: url.endswith(".htm") and "text/html")
    body = ARTICLE.replace("harbour wall<", "Причал<").encode("koi8-r")
    url = server.serve("/a.htm", body, 200, "text/plain; charset=koi8-r")
    result = Fetch(allow_private=True, plugins=[by_name]).fetch_content(url)
    assert result["content"].startswith(f"# The Причал\n\n{OPENING}")


def test_an_unknown_file_is_refused_by_its_first_bytes(server, fetcher):
    def endless(exchange):
        exchange.start(200, "application/octet-stream", {"Content-Length": 10**12})
        exchange.wfile.write(b"PK\x03\x04" + bytes(10_000))
        exchange.pause(60)

    with pytest.raises(UnsupportedContentError, match="application/zip"):
        fetcher.fetch_content(server.route("/", endless))


def test_an_extractor_that_claims_the_generic_label_still_gets_its_files():
    anything = plugin(
        "anything", media_types="application/octet-stream", extract=lambda: Extraction(text="mine")
    )
    result = Fetch(plugins=[anything]).extract_content(
        b"PK\x03\x04", None, "application/octet-stream"
    )
    assert result["content"] == "mine"
