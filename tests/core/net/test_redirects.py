"""Redirects, and what may and may not follow them."""

import base64

import pytest

from pagewell import BlockedUrlError, ConfigError, Fetch, HttpStatusError, LimitError
from tests.support.pages import ARTICLE, OPENING, article


def refresh(content):
    return f'<META HTTP-EQUIV="Refresh" CONTENT="{content}">'


def test_twenty_redirects_are_followed_and_no_more(server, fetcher):
    server.serve("/0", ARTICLE)
    for hop in range(1, 22):
        server.redirect(f"/{hop}", str(hop - 1), (301, 302, 303, 307, 308)[hop % 5])
    result = fetcher.fetch_content(f"{server.origin}/20")
    assert result["metadata"]["final_url"] == f"{server.origin}/0"
    with pytest.raises(LimitError, match=r"too many redirects.*max_redirects"):
        fetcher.fetch_content(f"{server.origin}/21")


def test_a_loop_is_named_and_meta_refreshes_count_too(server):
    server.serve("/b", refresh("0; url=/a"))
    fetcher = Fetch(allow_private=True, config={"limits": {"max_redirects": 5}})
    with pytest.raises(LimitError, match="loop"):
        fetcher.fetch_content(server.redirect("/a", "/b"))
    assert len(server.requests) == 6


@pytest.mark.parametrize("location", ["file:///etc/hostname", "ftp://127.0.0.1/", "http://[oops"])
def test_a_redirect_to_anything_but_http_is_refused(server, fetcher, location):
    with pytest.raises(BlockedUrlError, match="redirects to"):
        fetcher.fetch_content(server.redirect("/", location))


def test_an_unescaped_location_is_followed(server, fetcher):
    server.serve("/caf%C3%A9%20noir", ARTICLE)
    url = server.redirect("/", "/café noir#top".encode().decode("latin-1"))
    assert OPENING in fetcher.fetch_content(url)["content"]


def test_a_redirect_without_a_location_is_an_error(server, fetcher):
    with pytest.raises(HttpStatusError, match="302"):
        fetcher.fetch_content(server.serve("/", ARTICLE, 302))


@pytest.mark.parametrize("content", ["0;url=/new", "0; URL='/new'", " 0.5 , /new", "5; url=new"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_meta_refresh_is_followed(server, fetcher, content, encoding):
    target = server.serve("/new", ARTICLE)
    url = server.serve("/", f"{refresh(content)}<p>We have moved.</p>".encode(encoding))
    assert fetcher.fetch_content(url)["metadata"]["final_url"] == target


@pytest.mark.parametrize(
    "head",
    [
        refresh("300"),
        refresh("0; url=#top"),
        refresh("900; url=/logout"),
        refresh("10; url=/next-slide"),
        refresh("0; url=app://open"),
        f"<noscript>{refresh('0; url=/no-js')}</noscript>",
        f"<!-- {refresh('0; url=/old')} -->",
    ],
)
def test_a_refresh_that_is_no_redirect_is_not(server, fetcher, head):
    page = article(head=head, extra="<p>" + "More about the wall. " * 9 + "</p>")
    assert OPENING in fetcher.fetch_content(server.serve("/", page))["content"]
    assert server.paths == ["/"]


def test_cookies_last_for_one_fetch(server, fetcher):
    def gate(exchange):
        if exchange.headers["Cookie"] == "theme=dark; seen=1":
            exchange.reply(ARTICLE)
        else:
            exchange.reply(status=302, headers={"Location": exchange.path, "Set-Cookie": "seen=1"})

    server.route("*", gate)
    for path in "ab":
        result = fetcher.fetch_content(f"{server.origin}/{path}", headers={"Cookie": "theme=dark"})
        assert OPENING in result["content"]
    assert server.paths == ["/a", "/a", "/b", "/b"]


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2"], ids=["other port", "other host"])
def test_credentials_and_headers_stay_with_their_origin(server, start_server, fetcher, host):
    other = start_server(host)
    server.redirect("/next", other.serve("/", ARTICLE))
    url = server.redirect("/", "/next").replace("//", "//me:p%40ss@")
    result = fetcher.fetch_content(url, headers={"X-Api-Key": "k", "Cookie": "c=1"})
    for seen in server.requests:
        assert seen.headers["Authorization"] == "Basic " + base64.b64encode(b"me:p@ss").decode()
        assert (seen.headers["X-Api-Key"], seen.headers["Cookie"]) == ("k", "c=1")
    assert not {"Authorization", "X-Api-Key", "Cookie"} & set(other.requests[0].headers)
    assert "p%40ss" not in str(result["metadata"]) + result["content"]


def test_a_sites_cookie_does_not_reach_another_host(server, start_server, fetcher):
    other = start_server("127.0.0.2")
    fetcher.fetch_content(
        server.redirect("/", other.serve("/", ARTICLE), headers={"Set-Cookie": "a=1"})
    )
    assert "Cookie" not in other.requests[0].headers


def test_an_error_does_not_repeat_the_password(server, fetcher):
    with pytest.raises(HttpStatusError) as caught:
        fetcher.fetch_content(server.serve("/", status=401).replace("//", "//me:hunter2@"))
    assert "hunter2" not in f"{caught.value} {caught.value.attempts}"


@pytest.mark.parametrize(
    "headers",
    [
        {"X": "a\r\nEvil: 1"},
        {"X": "a\0"},
        {"X: 1\r\nY": "a"},
        {"Host": "x"},
        {"Content-Length": "5"},
        {"X": 1},
    ],
)
def test_headers_cannot_inject_others(server, fetcher, headers):
    with pytest.raises(ConfigError, match="header"):
        fetcher.fetch_content(server.origin, headers=headers)
    assert server.connections == 0
