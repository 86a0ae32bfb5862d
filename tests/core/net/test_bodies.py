"""Compressed, endless, cut-off and mislabelled bodies."""

import functools
import gzip
import random
import tracemalloc
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagewell import (
    Fetch,
    FetchError,
    LimitError,
    NetworkError,
    NoContentError,
    UnsupportedContentError,
)
from pagewell.net.decompression import decompress, zstd
from tests.support.pages import ARTICLE, OPENING, PARAGRAPHS, article
from tests.support.plugins import plugin

PAGE = ARTICLE.encode()
COMPRESSORS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "Deflate": lambda data: zlib.compress(data, wbits=-15),
    "br": lambda data: brotli.compress(data, quality=4),
    "zstd": zstd.compress,
    "gzip, br": lambda data: brotli.compress(gzip.compress(data)),
}


@functools.cache
def bomb(coding):
    """Return 400 MB of spaces, compressed."""
    megabytes = [b" " * 10_000_000] * 40
    if coding == "br":
        compressor = brotli.Compressor(quality=1)
        return b"".join(map(compressor.process, megabytes)) + compressor.finish()
    if coding == "gzip, gzip":
        return gzip.compress(bomb("gzip"))
    compressor = zstd.ZstdCompressor() if coding == "zstd" else zlib.compressobj(1, wbits=31)
    return b"".join(map(compressor.compress, megabytes)) + compressor.flush()


def serve(server, body, coding):
    return server.serve("/", body, headers={"Content-Encoding": coding})


@pytest.mark.parametrize("coding", COMPRESSORS)
def test_each_coding_is_undone_and_a_cut_stream_is_an_error(server, fetcher, coding):
    body = COMPRESSORS[coding](PAGE)
    with pytest.raises(NetworkError, match="cut off"):
        fetcher.fetch_content(serve(server, body[:-6], coding))
    assert PARAGRAPHS[-1] in fetcher.fetch_content(serve(server, body, coding))["content"]


@pytest.mark.parametrize("coding", ["gzip", "zstd"])
def test_a_stream_in_several_members_is_read_whole(server, fetcher, coding):
    body = b"".join(COMPRESSORS[coding](PAGE[i : i + 99]) for i in range(0, len(PAGE), 99))
    assert PARAGRAPHS[-1] in fetcher.fetch_content(serve(server, body + b"\n", coding))["content"]


@given(
    st.sampled_from(["gzip", "deflate", "br", "zstd"]), st.integers(0, 300_000), st.integers(0, 9)
)
def test_decompression_is_exact_up_to_the_limit(coding, size, seed):
    data = (random.Random(seed).randbytes(1 + 4**seed) * (size // 4**seed + 1))[:size]
    packed = COMPRESSORS[coding](data)
    assert decompress(packed, [coding], max(size, 1)) == data
    if size > 1:
        with pytest.raises(LimitError):
            decompress(packed, [coding], size - 1)


@pytest.mark.parametrize("coding", ["gzip", "br", "zstd", "gzip, gzip"])
def test_a_bomb_is_refused_without_being_inflated(server, fetcher, coding):
    url = serve(server, bomb(coding), coding)
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match=r"20,000,000 bytes.*max_body_bytes"):
            fetcher.fetch_content(url)
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()


def test_a_redirects_body_is_never_read(server, fetcher):
    server.serve("/page", ARTICLE)
    url = server.serve(
        "/", bomb("br"), 302, headers={"Location": "/page", "Content-Encoding": "br"}
    )
    assert OPENING in fetcher.fetch_content(url)["content"]


def test_an_endless_body_is_refused(server, fetcher):
    def endless(exchange):
        exchange.start()
        for _ in range(2000):
            exchange.wfile.write(b"<p>more</p>" * 10_000)

    with pytest.raises(LimitError):
        fetcher.fetch_content(server.route("/", endless))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("headers", "content_type", "error"),
    [
        ({"Content-Length": 10**10}, "text/html", LimitError),
        ({}, "video/mp4", UnsupportedContentError),
        ({}, "application/octet-stream", UnsupportedContentError),
        ({}, "image/svg+xml", UnsupportedContentError),
        ({}, "application/vnd.ms-visio.drawing", UnsupportedContentError),
        ({"Content-Encoding": "compress"}, "text/html", UnsupportedContentError),
        ({"Content-Encoding": "gzip, " * 9}, "text/html", LimitError),
    ],
)
def test_what_the_headers_condemn_is_refused_before_the_body(
    server, fetcher, headers, content_type, error
):
    url = server.route("/", lambda x: x.start(200, content_type, headers) or x.pause(30))
    with pytest.raises(error):
        fetcher.fetch_content(url, timeout=10)


def test_the_body_limit_is_configurable_and_applies_to_pages_in_hand(server):
    fetcher = Fetch(allow_private=True, config={"limits": {"max_body_bytes": len(PAGE)}})
    assert OPENING in fetcher.fetch_content(server.serve("/fits", PAGE))["content"]
    with pytest.raises(LimitError):
        fetcher.fetch_content(server.serve("/over", PAGE + b" "))
    with pytest.raises(LimitError):
        fetcher.extract_content(PAGE + b" ")


@pytest.mark.parametrize(
    "raw",
    [
        b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n" + PAGE,
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n" % (len(PAGE), PAGE),
        b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + PAGE,
        b"HTTP/1.1 200 OK\r\n" + b"Padding: more\r\n" * 50_000,
        b"HTTP/1.1 206 Partial Content\r\nContent-Range: bytes 0-99/9999\r\n\r\n" + PAGE[:100],
        b"SSH-2.0-server\r\n\r\n",
        b"",
    ],
    ids=[
        "short",
        "unfinished chunks",
        "not gzip",
        "endless headers",
        "part",
        "not http",
        "nothing",
    ],
)
def test_a_broken_reply_is_an_error(server, fetcher, raw):
    def broken(exchange):
        exchange.close_connection = True
        exchange.wfile.write(raw)

    with pytest.raises(NetworkError):
        fetcher.fetch_content(server.route("/", broken))


@pytest.mark.parametrize("content_type", ["text/html", "text/plain", None])
@pytest.mark.parametrize(
    "body",
    [b"\x89PNG\r\n\x1a\n" + PAGE, gzip.compress(PAGE), random.Random(1).randbytes(5000)],
    ids=["png", "gzip", "noise"],
)
def test_binary_bytes_are_refused_whatever_the_label(server, fetcher, body, content_type):
    with pytest.raises(UnsupportedContentError, match="binary"):
        fetcher.fetch_content(server.serve("/", body, content_type=content_type))


def test_a_file_is_refused_with_the_way_to_turn_its_reader_on(server):
    reader = plugin("pdf", opt_in=True, media_types="application/pdf", extract=lambda: None)
    fetcher = Fetch(allow_private=True, plugins=[reader])
    with pytest.raises(UnsupportedContentError, match=r'enable = \["pdf"\]'):
        fetcher.fetch_content(server.serve("/", b"%PDF-1.7", content_type="application/pdf"))


@pytest.mark.parametrize(
    "content_type", [None, "TEXT/HTML ; Charset=UTF-8", "text/html, text/html", "*/*"]
)
def test_html_is_recognised_under_a_missing_or_untidy_label(server, fetcher, content_type):
    result = fetcher.fetch_content(server.serve("/", PAGE, content_type=content_type))
    assert result["content"].startswith("# The harbour wall")


@pytest.mark.parametrize(("body", "status"), [(b"", 200), (b" \r\n", 200), (b"", 204)])
def test_an_empty_reply_has_its_own_message(server, fetcher, body, status):
    with pytest.raises(NoContentError, match="is empty"):
        fetcher.fetch_content(server.serve("/", body, status))


JAPANESE = "港の防波堤は春に積み直された。石工たちは潮の合間に働き、石に番号を付けた。"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "shift_jis", "euc-jp", "gb18030"])
def test_a_page_reads_the_same_however_it_was_saved(server, fetcher, encoding, newline):
    def page(charset):
        code = "<pre>one\n  two</pre>"
        return article(
            "防波堤", [f"{i}: {JAPANESE}" for i in "abc"], f'<meta charset="{charset}">', code
        )

    clean = fetcher.extract_content(page("utf-8"))["content"]
    saved = page(encoding).replace("\n", newline).replace("<p>", "<P>").encode(encoding)
    assert fetcher.fetch_content(server.serve("/", saved, 200, "text/html"))["content"] == clean
    assert JAPANESE in clean


@given(st.binary(max_size=300), st.sampled_from(["text/html", "text/plain", "text/markdown", ""]))
def test_any_bytes_give_a_result_or_a_documented_error(body, content_type):
    fetcher = Fetch(config={"disable": ["pdf", "docx"]})  # they rightly fail on a damaged file
    try:
        attempts = fetcher.extract_content(body, content_type=content_type)["metadata"]["attempts"]
    except FetchError as error:
        attempts = error.attempts
    assert [attempt for attempt in attempts if attempt["outcome"] == "failed"] == []
