import pytest

from pagewell import ConfigError, Fetch, Page
from tests.support.pages import ARTICLE, OPENING, PARAGRAPHS, SHELL, article
from tests.support.plugins import plugin, reason_of, steps

URL = "https://www.port.example/news/wall.html?id=4"
PAGE = article(extra='<p class="price">£4</p>')


def ruled(*plugins, **rule):
    config = {"plugins": {"rules": {"sites": [{"match": "port.example", **rule}]}}}
    return Fetch(config=config, plugins=plugins, allow_private=True)


def test_content_selectors_choose_the_content_in_page_order():
    result = ruled(content=["footer", "article p:first-of-type"]).extract_content(PAGE, URL)
    assert result["content"] == f"# The harbour wall\n\n{PARAGRAPHS[0]}\n\nPrinted on the quay"
    assert result["strategy"] == "rules"


def test_removal_does_not_shift_the_positions_that_content_selectors_count():
    fetcher = ruled(content="article > p:nth-child(3)", remove=["article > :nth-child(2)", "nav a"])
    assert fetcher.extract_content(PAGE, URL)["content"].endswith(f"wall\n\n{PARAGRAPHS[1]}")


def test_removal_alone_leaves_the_choice_to_the_general_extractors():
    result = ruled(remove="article p:nth-of-type(2)").extract_content(PAGE, URL)
    assert [text in result["content"] for text in PARAGRAPHS] == [True, False, True]
    assert result["strategy"] != "rules"


@pytest.mark.parametrize(
    ("pattern", "covers"),
    [
        *(
            (p, True)
            for p in ("port.example", "PORT.example", "www.port.example", "*.example", "*")
        ),
        *(
            (p, True)
            for p in ("https://port.example/news/", "port.example/news", "port.example/*/*.html")
        ),
        *((p, True) for p in ("port.example/news/wall.html?id=4", URL)),
        *(
            (p, False)
            for p in ("ort.example", "port.example.org", "docs.port.example", "port.example:81")
        ),
        *((p, False) for p in ("port.example/new", "port.example/news/wall.html?id=40")),
    ],
)
def test_patterns(pattern, covers):
    result = ruled(match=pattern, content="article").extract_content(PAGE, URL)
    assert (result["strategy"] == "rules") == covers


@pytest.mark.parametrize("key", ["content", "remove"])
def test_a_rule_that_no_longer_matches_falls_through_and_says_so(key):
    result = ruled(**{key: ".redesigned"}).extract_content(PAGE, URL)
    assert (OPENING in result["content"], result["quality"]) == (True, "high")
    assert "rule for port.example" in reason_of(result, "rules")
    assert "'.redesigned'" in reason_of(result, "rules")


def test_a_selector_beats_the_rule_and_is_obeyed_however_little_it_names():
    result = ruled(content="article").extract_content(PAGE, URL, selector=".price")
    assert (result["content"], result["quality"]) == ("# The harbour wall\n\n£4", "high")


def test_a_selector_that_finds_a_placeholder_still_escalates(server):
    renderer = plugin(
        "renderer", priority=700, fetch=lambda: Page(None, f'<div id="root">{OPENING}</div>')
    )
    fetcher = Fetch(allow_private=True, plugins=[renderer])
    assert fetcher.fetch_content(server.serve("/", SHELL), selector="#root")["content"] == OPENING


def test_markdown_is_not_negotiated_where_selectors_apply(server, fetcher):
    url = server.serve("/", PAGE)
    fetcher.fetch_content(url, selector="article")
    ruled(match="127.0.0.1", remove=".price").fetch_content(url)
    ruled(remove=".price").fetch_content(url)
    assert ["markdown" in seen.headers["Accept"] for seen in server.requests] == [
        False,
        False,
        True,
    ]


def test_a_rule_names_the_fetcher_to_start_with(server):
    renderer = plugin("renderer", priority=700, fetch=lambda: Page(None, ARTICLE))
    url = server.serve("/", ARTICLE)
    result = ruled(renderer, match="127.0.0.1", fetcher="renderer").fetch_content(url)
    assert (steps(result, "fetch"), server.requests) == ([("renderer", "ok")], [])

    result = ruled(match="127.0.0.1", fetcher="cdp").fetch_content(url)
    assert steps(result, "route", "fetch") == [("cdp", "failed"), ("http", "ok")]


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ({"content": "div >"}, "not a valid CSS selector"),
        ({"contnet": "div"}, r"sites\[0\]\.contnet.*Did you mean 'content'"),
        ({"match": "two words", "content": "p"}, "not a host or URL pattern"),
        ({}, "needs content, remove or fetcher"),
    ],
)
def test_a_bad_rule_is_an_error_at_once(rule, complaint):
    with pytest.raises(ConfigError, match=complaint):
        ruled(**rule)


def test_a_selector_that_cannot_be_used_is_an_error(server, fetcher):
    with pytest.raises(ConfigError, match="not a valid CSS selector"):
        fetcher.fetch_content(server.origin, selector="div >")
    assert server.connections == 0
    with pytest.raises(ConfigError, match="takes the option 'selector'"):
        Fetch(config={"disable": ["rules"]}).extract_content(PAGE, selector="p")
