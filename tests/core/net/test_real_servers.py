import pytest

from pagewell import Fetch, RobotsError
from pagewell.toolkit.text import decode
from tests.support.pages import ARTICLE, OPENING


@pytest.mark.parametrize("cookie", ["n=caf\xe9", "n=caf\xc3\xa9"])
def test_a_cookie_returns_byte_for_byte(server, fetcher, cookie):
    url = server.redirect("/", server.serve("/b", ARTICLE), headers={"Set-Cookie": cookie})
    fetcher.fetch_content(url, headers={"Cookie": "own=1"})
    assert server.requests[1].headers["Cookie"] == f"own=1; {cookie}"


@pytest.mark.parametrize(
    ("status", "headers", "path"),
    [
        (302, {"Location": "/caf\xe9"}, "/caf%E9"),
        (302, {"Location": "/caf\xc3\xa9"}, "/caf%C3%A9"),
        (302, {"Location": "/b", "location": "/b"}, "/b"),
        (200, {"Refresh": "0; url=/b"}, "/b"),
    ],
)
def test_odd_redirects_are_followed(server, fetcher, status, headers, path):
    server.serve(path, ARTICLE, headers={"Content-Encoding": "aws-chunked"})
    url = server.serve("/", "<p>Moved", status, headers=headers)
    assert OPENING in fetcher.fetch_content(url)["content"]


def test_no_proxy_takes_ranges(server, start_server, fetcher, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", start_server().origin)
    monkeypatch.setenv("NO_PROXY", "a.example, 127.0.0.0/8")
    assert OPENING in fetcher.fetch_content(server.serve("/", ARTICLE))["content"]


@pytest.mark.parametrize("agent", ["TideBot/1.0", "Mozilla/5.0 (compatible; TideBot/1.0)"])
@pytest.mark.parametrize("in_config", [True, False])
def test_robots_txt_is_read_for_the_configured_agent(server, agent, in_config):
    server.serve("/robots.txt", "User-agent: tidebot\nDisallow: /")
    config = {"plugins": {"http": {"user_agent": agent}}} if in_config else {}
    with pytest.raises(RobotsError, match="TideBot"):
        Fetch(allow_private=True, config=config).fetch_content(
            server.origin, robots=True, headers={} if in_config else {"User-Agent": agent}
        )
    assert server.requests[0].headers["User-Agent"] == agent


@pytest.mark.parametrize(
    ("label", "meta", "encoding"),
    [
        ("text/html", "gb2312", "utf-8"),
        ("text/html", "iso-8859-1", "cp1252"),
        ("application/json", "utf-16", "utf-8"),
        ("text/markdown", "koi8-r", "cp1252"),
        ("text/plain", "koi8-r", "utf-16"),
    ],
)
def test_a_meta_charset_counts_only_where_it_is_true(label, meta, encoding):
    text = f'<meta charset="{meta}"> Zoë’s café'
    assert decode(text.encode(encoding), label) == text


def test_garbled_text_is_low_unless_it_is_the_topic():
    data = ("Les marées d'été ont été très élevées cette année. " * 9).encode()
    mojibake = data.decode("cp1252")
    texts = mojibake, data.decode("ascii", "replace"), f"Misread UTF-8: {mojibake}", data.decode()
    qualities = [Fetch().extract_content(f"<p>{text}", selector="p")["quality"] for text in texts]
    assert qualities == ["low", "low", "high", "high"]
