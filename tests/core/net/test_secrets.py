import json

import pytest

from pagewell import ConfigError, Fetch, InvalidUrlError, normalize_url, redact
from pagewell.batch.rows import identity, without_password
from pagewell.reading import Document
from pagewell.testing import SavedSite
from tests.support.pages import ARTICLE


@pytest.mark.parametrize("password", ["hun/ter2", "hun#ter2", "hun?ter2", "12/ter2", "a@b/ter2"])
def test_a_password_that_breaks_the_url_is_neither_used_nor_shown(password):
    url = f"https://me:{password}@a.example/x"
    with pytest.raises(InvalidUrlError) as caught:
        Fetch(transport=SavedSite({})).fetch_content(url)
    assert "ter2" not in f"{caught.value} {redact(f'see {url} now')} {without_password(url)}"


@pytest.mark.parametrize("name", ["pwd", "session", "code", "Authorization", "access_token"])
def test_a_token_reaches_no_link_chunk_or_row(server, fetcher, name):
    server.serve("/", ARTICLE.replace("</p>", ' <a href="#x">See below</a>.</p>', 1))
    url = f"{server.origin}/?id=7&{name}=hunter22"
    result = fetcher.fetch_content(url)
    assert server.paths == [f"/?id=7&{name}=hunter22"]
    assert f"?id=7&{name}=***#x" in result["content"]
    shown = [result["metadata"], Document(result).url, redact(url), without_password(url)]
    assert "hunter22" not in json.dumps(shown)
    assert identity(without_password(url)) == identity(url)


def test_rows_of_different_tokens_stay_apart():
    assert identity("https://a.example/?token=a") != identity("https://a.example/?token=b")


@pytest.mark.parametrize(
    "url",
    ["https://a.example/?code=GB&id=7", "http://wiki:81/?q=a@b.org", "http://a.example:81/@me"],
)
def test_ordinary_urls_stay_whole(url):
    assert redact(url) == without_password(url) == normalize_url(url) == url


def test_a_quoted_header_is_masked():
    assert redact("sent Authorization: Bearer abc") == "sent Authorization: ***"


def test_a_sites_headers_go_to_it_alone(server, start_server):
    site, last = start_server(), start_server()
    url = server.redirect("/", site.redirect("/", last.serve("/", ARTICLE)))
    headers = {site.origin: {"X-Key": "a"}, f"127.0.0.1:{last.port}": {"X-Key": "https only"}}
    fetcher = Fetch(allow_private=True, config={"network": {"headers": headers}})
    fetcher.fetch_content(url)
    assert [s.requests[0].headers["X-Key"] for s in (server, site, last)] == [None, "a", None]
    assert fetcher.fingerprint != Fetch(allow_private=True).fingerprint


@pytest.mark.parametrize("site", ["a.example/docs", "*.a.example", "ftp://a.example"])
def test_a_site_must_be_one_origin(site):
    with pytest.raises(ConfigError, match=r"network\.headers"):
        Fetch(config={"network": {"headers": {site: {"X-Key": "a"}}}})
