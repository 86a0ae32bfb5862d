import logging
import time

import pytest

from pagewell import BlockedUrlError, Fetch, HttpStatusError, LimitError, NotFoundError, PluginError
from tests.support.pages import OPENING, SHELL
from tests.support.services import MARKDOWN

URL = "https://quay.example.org/wall"
SECOND = "cf-browser-rendering"
CAPTCHA = (
    "This page maybe requiring CAPTCHA, please make sure you are authorized to access this page."
)
CHALLENGE = (
    "quay.example.org\n\nVerify you are human by completing the action below.\n\n"
    "quay.example.org needs to review the security of your connection before proceeding."
)


@pytest.fixture(autouse=True)
def _public_name(dns):
    dns["quay.example.org"] = ["93.184.215.14"]  # looked up, and never connected to


def read(jina, keys=None, url=URL, config=None, **options):
    fetcher = Fetch(keys, config={**jina.config(), **(config or {})})
    return fetcher.fetch_content(url, strategy="jina", **options)


def read_automatically(jina, url=URL, keys="key-a", **settings):
    config = {**jina.config(**settings), "disable": ["http"]}
    return Fetch(keys, config=config, allow_private=True).fetch_content(url)


def test_its_markdown_comes_back_under_the_headline(jina):
    jina.engines["browser"] = {"url": f"{URL}/2", "title": "The *new* wall"}
    result = read(jina, timeout=10, headers={"X-Api-Key": "for the site alone"})
    assert result["content"].strip() == f"# The \\*new\\* wall\n\n{MARKDOWN}"
    assert (result["strategy"], result["quality"]) == ("jina", "high")
    assert result["metadata"]["title"] == "The *new* wall"
    assert result["metadata"]["final_url"] == f"{URL}/2"
    assert 1 <= int(jina.header("X-Timeout")[0]) < 10
    for name in ("Authorization", "X-Api-Key", "X-Wait-For-Selector"):
        assert jina.header(name) == [None]


def test_a_headline_is_not_doubled(jina):
    jina.engines["browser"] = {"content": f"# The wall\n\n{MARKDOWN}"}
    assert read(jina)["content"].count("# ") == 1


def test_html_is_asked_for_where_markdown_will_not_do(jina):
    assert read(jina, selector="footer")["content"].strip().endswith("Printed on the quay")
    assert OPENING in read(jina, config={"disable": ["markdown"]})["content"]
    assert jina.header("X-Return-Format") == ["html", "html"]


@pytest.mark.parametrize(
    ("keys", "settings", "state"),
    [
        (None, {}, "on request"),
        (" , ", {}, "on request"),
        ("a", {}, "active"),
        (None, {"anonymous": True}, "active"),
    ],
)
def test_it_joins_the_automatic_chain_only_when_asked_to(jina, keys, settings, state):
    fetcher = Fetch(keys, config=jina.config(**settings))
    assert [info.state for info in fetcher.plugins if info.name == "jina"] == [state]
    assert "jina" in fetcher.strategies


@pytest.mark.parametrize("keys", ["a, b,c", ["a", "b", "c"], None])
def test_keys_take_turns_even_across_instances(jina, monkeypatch, keys):
    monkeypatch.setenv("JINA_API_KEY", "other" if keys else "a,b,c")
    for _ in range(4):
        read(jina, keys)
    assert jina.keys == ["a", "b", "c", "a"]


@pytest.mark.parametrize("status", [401, 402, 429])
def test_a_key_that_is_turned_down_rests(jina, status):
    jina.refused["a"] = status
    for _ in range(3):
        assert read(jina, "a,b")["quality"] == "high"
    assert jina.keys == ["a", "b", "b", "b"]


def test_a_rate_limited_key_returns_when_told(jina):
    jina.refused["a"], jina.retry_after = 429, 0.2
    with pytest.raises(PluginError, match="429"):
        read(jina, "a")
    jina.refused.clear()
    time.sleep(0.25)
    assert read(jina, "a")["quality"] == "high"


def test_with_every_key_resting_only_anonymous_use_carries_on(jina):
    jina.refused["key-a"] = 402
    for _ in range(2):
        with pytest.raises(PluginError, match="resting"):
            read_automatically(jina)
    assert read_automatically(jina, anonymous=True)["quality"] == "high"
    assert jina.keys == ["key-a", None]


def test_keys_are_never_shown(jina, caplog):
    caplog.set_level(logging.DEBUG)
    jina.refused["jina_open_sesame"] = 401
    fetcher = Fetch("jina_open_sesame", config=jina.config())
    with pytest.raises(PluginError, match="Refused for the key") as raised:
        fetcher.fetch_content(URL, strategy="jina")
    assert (
        "sesame" not in f"{raised.value!r} {raised.value.attempts} {fetcher.plugins} {caplog.text}"
    )


@pytest.mark.parametrize(
    "first",
    [
        {"content": "Loading..."},
        {"content": ""},
        {"content": CHALLENGE, "warning": CAPTCHA},
        {"warning": "This page maybe not yet fully loaded"},
        422,
    ],
)
def test_the_second_engine_follows_a_poor_result(jina, first):
    jina.engines["browser"] = first
    result = read(jina, "a")
    assert OPENING in result["content"]
    assert result["quality"] == "high"
    assert jina.header("X-Engine") == ["browser", SECOND]


def test_a_short_page_that_mentions_a_captcha_costs_no_second_engine(jina):
    mention = "The booking form has a CAPTCHA, which asks you to verify you are human."
    jina.engines["browser"] = {"content": f"{MARKDOWN}\n\n{mention}", "warning": CAPTCHA}
    assert read(jina, "a")["quality"] == "high"
    assert jina.header("X-Engine") == ["browser"]


def test_a_slow_engine_and_a_silent_one_leave_time_to_extract(jina):
    read(jina, "a")
    jina.engines["browser"] = {"warning": "This page maybe not yet fully loaded"}
    jina.slow, jina.silent = ("browser",), (SECOND,)
    result = read(jina, "a", timeout=4)
    assert (OPENING in result["content"], result["quality"]) == (True, "low")
    assert jina.header("X-Engine")[1:] == ["browser", SECOND]


def test_html_without_a_key_comes_from_an_engine_that_allows_it(jina):
    assert OPENING in read(jina, selector="article")["content"]
    read(jina, "a", selector="article")
    assert jina.header("X-Engine") == ["auto", "browser"]


def test_a_refusal_of_html_without_a_key_does_not_stop_markdown(jina):
    jina.engines["auto"] = 401
    with pytest.raises(PluginError, match="JINA_API_KEY"):
        read(jina, selector="article")
    assert read(jina)["quality"] == "high"


@pytest.mark.parametrize(
    ("data", "published", "language"),
    [
        (
            {"publishedTime": "2024-05-03T23:30:00-05:00", "metadata": {"lang": "en_GB"}},
            "2024-05-03",
            "en-GB",
        ),
        ({"publishedTime": "Fri, 03 May 2024 10:00:00 GMT", "lang": "de"}, None, "de"),
        (
            {"publishedTime": "2024-13-45", "metadata": {"lang": "{{ lang }}"}},
            None,
            "en",
        ),  # detected
        ({"publishedTime": 7, "metadata": []}, None, "en"),
    ],
)
def test_the_date_and_language_are_kept(jina, data, published, language):
    jina.engines["browser"] = data
    metadata = read(jina)["metadata"]
    assert (metadata["published"], metadata["language"]) == (published, language)


def test_the_second_engine_needs_a_key(jina):
    jina.engines["browser"] = {"content": "Loading..."}
    assert read(jina)["quality"] == "low"
    assert jina.header("X-Engine") == ["browser"]


def test_a_key_too_low_for_the_second_engine_keeps_the_first(jina):
    jina.engines = {"browser": {"content": "Loading..."}, SECOND: 402}
    assert [read(jina, "a")["quality"] for _ in range(2)] == ["low", "low"]
    assert jina.header("X-Engine") == ["browser", SECOND, "browser"]


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (
            {"warning": "A cached snapshot.\nTarget URL returned error 404: Not Found"},
            NotFoundError,
        ),
        ({"httpStatus": 500, "content": "Oops"}, HttpStatusError),
        (451, PluginError),
        ({"content": None}, PluginError),
    ],
)
def test_errors_are_not_content(jina, data, kind):
    jina.engines["browser"] = data
    with pytest.raises(kind):
        read(jina, "a")
    assert len(jina.requests) == 1


def test_its_reply_is_bounded(jina):
    with pytest.raises(LimitError):
        read(jina, config={"limits": {"max_body_bytes": 200}})


def test_a_page_that_ended_at_a_refused_address_is_withheld(jina, server):
    jina.engines["browser"] = {"url": server.origin}
    with pytest.raises(BlockedUrlError):
        read(jina)


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.2/",
        "http://wiki/",
        "http://wiki.corp/",
        "http://inside.example.org/",
        "https://ada:pass@quay.example.org/",
    ],
)
def test_it_never_hears_of_private_hosts_or_credentials(jina, dns, url):
    dns["inside.example.org"] = ["127.0.0.2"]
    fetcher = Fetch("a", config=jina.config(), allow_private=True)
    with pytest.raises(PluginError, match="not sent"):
        fetcher.fetch_content(url, strategy="jina")
    assert jina.requests == []


def test_a_private_shell_keeps_its_local_result(jina, server):
    fetcher = Fetch("a", config=jina.config(), allow_private=True)
    assert fetcher.fetch_content(server.serve("/", SHELL))["quality"] == "low"
    assert jina.requests == []


@pytest.mark.parametrize(
    "tail",
    [
        "?X-Amz-Signature=abc",
        "?sv=2024&sig=abc",
        "?accessToken=abc",
        "?api_key=abc",
        "?KEY=abc",
        "?code=a81Bx92k",
        "?%74oken=abc",
        "?next=%2Ffile%3Ftoken%3Dabc",
        "?share=3f2b8c1e-9d4a-4f6b-8a2c-7e5d1b9c0a34",
        ";jsessionid=abc",
        "#access_token=abc",
        "/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln",
    ],
)
def test_a_url_with_a_token_is_sent_only_by_name(jina, tail):
    with pytest.raises(PluginError, match="signed or carries a token"):
        read_automatically(jina, URL + tail)
    assert jina.requests == []
    assert read(jina, url=URL + tail)["quality"] == "high"


@pytest.mark.parametrize(
    "tail",
    [
        "?page=2&author=ada&keyword=monkey&design=signal",
        "?q=how-the-harbour-wall-was-rebuilt-in-2024",
        "?v=dQw4w9WgXcQ&code=GB&state=california",
        "?utm_campaign=3f2b8c1e9d4a4f6b8a2c7e5d1b9c0a34",
        "#token-types",
    ],
)
def test_an_ordinary_query_is_sent(jina, tail):
    assert read_automatically(jina, URL + tail)["strategy"] == "jina"


def test_a_name_that_does_not_resolve_here_is_sent_only_by_name(jina):
    url = "https://wiki.quay.example.org/salaries"
    with pytest.raises(PluginError, match="does not resolve here"):
        read_automatically(jina, url)
    assert jina.requests == []
    assert read(jina, url=url)["quality"] == "high"


@pytest.mark.parametrize(
    "tail",
    [
        "/document/d/1Qx7-Lm2Zr9_KpT4vWb8NcYs3HfJ6gDa0EuRi5oXtBn/edit",
        "/share/3f2b8c1e-9d4a-4f6b-8a2c-7e5d1b9c0a34",
        "/Mooring-plans-3f2b8c1e9d4a4f6b8a2c7e5d1b9c0a34",
        "/s/k3x9q2mz7w1bv5t/plans.pdf",
        "/file/QxLmZrKpTvWbNcYsHfJgDa",
        "/paste#Zr9KpT4vWb8NcYs3HfJ6gD",
    ],
)
def test_an_unlisted_link_is_sent_only_by_name(jina, tail):
    with pytest.raises(PluginError, match="unlisted link"):
        read_automatically(jina, URL + tail)
    assert jina.requests == []
    assert read(jina, url=URL + tail)["quality"] == "high"


@pytest.mark.parametrize(
    "tail",
    [
        "/2024/05/03/how-the-harbour-wall-was-rebuilt",
        "/status/1786543210987654321098",
        "/news/A2024050312300004567",
        "/20240503T123000Z",
        "/galaxy-s24-vs-iphone-15-a17-5g-m3-2x-4k",
        "/the-wall-3f2b8c1e9d4a",
        "/wiki/Influenza_A_virus_subtype_H5N1",
        "/api/Base64EncodingOutputStream.html#toByteArray",
        "/articles/s41586-020-2649-2",
        "/Donaudampfschifffahrtsgesellschaft",
        "/%E6%B8%AF%E5%8F%A3%E7%9A%84%E5%A2%99%E5%A3%81%E9%87%8D%E5%BB%BA",
    ],
)
def test_an_ordinary_path_is_sent(jina, tail):
    assert read_automatically(jina, URL + tail)["strategy"] == "jina"
