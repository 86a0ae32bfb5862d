import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagewell import Fetch, FetchError, InvalidUrlError, normalize_url, redact
from pagewell.testing import SavedSite
from tests.support.pages import ARTICLE, OPENING


@pytest.mark.parametrize(
    ("pasted", "meant"),
    [
        ("  https://a.example/x \r\n", "https://a.example/x"),
        ("\ufeff\u00a0https://a.example/x\u200b", "https://a.example/x"),
        ("<https://a.example/x>", "https://a.example/x"),
        ('"https://a.example/x"', "https://a.example/x"),
        ("HTTPS://A.Example:443/Path", "https://a.example/Path"),
        ("a.example/page?x=http://b", "https://a.example/page?x=http://b"),
        ("//a.example", "https://a.example/"),
        ("localhost:8000/x", "https://localhost:8000/x"),
        (
            "https://Bücher.example/ü b?q=é f",
            "https://xn--bcher-kva.example/%C3%BC%20b?q=%C3%A9%20f",
        ),
        ("https://a.example/a%20b/100%", "https://a.example/a%20b/100%"),
        ("https://a.example\\@b.example/", "https://a.example/@b.example/"),
        ("https://a.example/long\n/line", "https://a.example/long/line"),
    ],
)
def test_urls_as_people_paste_them(pasted, meant):
    assert normalize_url(pasted) == meant


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (" ", "empty"),
        ("two words", "not a valid URL"),
        ("/etc/hostname", "not a valid URL"),
        ("https://", "not a valid URL"),
        ("https://a.example:99999/", "not a valid URL"),
        ("file:///etc/hostname", "not file:"),
        ("ftp://a.example/", "not ftp:"),
        ("javascript:alert(1)", "not javascript:"),
        ("data:text/html,hello", "not data:"),
        (None, "must be text"),
    ],
)
def test_anything_else_is_refused(text, complaint):
    with pytest.raises(InvalidUrlError, match=complaint):
        Fetch().fetch_content(text)


def test_the_server_gets_the_escaped_path_without_the_fragment(server, fetcher, dns):
    dns["xn--bcher-kva.example"] = ["127.0.0.1"]
    server.serve("/caf%C3%A9%20noir?a=[1]", ARTICLE)
    url = f" HTTP://Bücher.example:{server.port}/café noir?a=[1]#top"
    result = fetcher.fetch_content(url)
    assert (OPENING in result["content"], result["url"]) == (True, url)


PIECES = st.sampled_from([*"/:@[]%#?.\\ \0\n-_aé1", "xn--", "http://", "%00", "\ud800", "::", "💥"])


@settings(max_examples=300)
@given(st.sampled_from(["", "http://", "https://a.example/"]), st.lists(PIECES, max_size=8))
def test_any_text_gives_a_documented_error_that_blames_no_plugin(start, pieces):
    with pytest.raises(FetchError) as caught:
        Fetch(transport=SavedSite({}), allow_private=True).fetch_content(start + "".join(pieces))
    assert "raised" not in caught.value.message


@given(st.text())
def test_normalizing_twice_changes_nothing(text):
    with contextlib.suppress(InvalidUrlError):
        once = normalize_url(f"https://a.example/{text}")
        assert normalize_url(once) == once


def test_credentials_and_tokens_are_masked():
    text = "see https://me:p@ss@a.example/x?page=2&access_token=abc&X-Amz-Signature=f00 now"
    assert (
        redact(text)
        == "see https://***@a.example/x?page=2&access_token=***&X-Amz-Signature=*** now"
    )


@pytest.mark.parametrize("url", ["file:///saved/page.html", "record 17"])
def test_a_page_in_hand_is_read_whatever_its_address(url, caplog):
    result = Fetch().extract_content(ARTICLE, url)
    assert (OPENING in result["content"], result["url"]) == (True, url)
    assert "links stay relative" in caplog.text
