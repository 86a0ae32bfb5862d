"""`readability` and `soup`, alone and as the chain that runs without `learned`."""

import logging

import pytest

from pagewell import ConfigError, Fetch

SENTENCE = "The pilots, who know every shoal, bring ships in at dawn, tide and weather permitting. "
both = pytest.mark.parametrize("strategy", ["readability", "soup"])


def paragraphs(label, count=3):
    return "".join(f"<p>{label} {n}. {SENTENCE * 2}</p>" for n in range(count))


def site(content):
    return (
        '<title>Pilots</title><header><a href="/">Masthead</a></header>'
        f'<nav><a href="/a">Menu item</a></nav>{content}'
        f'<div class="sidebar">{paragraphs("Sidebar", 1)}</div><footer>Copyright notice</footer>'
    )


def extract(html, strategy="auto", settings=None, **options):
    fetcher = Fetch(config={"disable": ["learned"], "plugins": settings or {}})
    return fetcher.extract_content(html, "https://example.com/pilots", strategy=strategy, **options)


def extractors_run(result):
    steps = result["metadata"]["attempts"]
    return [s["plugin"] for s in steps if s["hook"] == "extract" and s["outcome"] != "declined"]


@both
def test_keeps_the_article_and_drops_the_furniture(strategy):
    clutter = '<div class="ad">Buy boats</div><div class="share-tools">Share this</div>'
    body = f"<article><h1>Pilots</h1>{paragraphs('Start')}{clutter}{paragraphs('End')}</article>"
    content = extract(site(body), strategy)["content"]
    assert content.startswith("# Pilots\n\nStart 0.")
    assert "End 2." in content
    for unwanted in ("Masthead", "Menu item", "Sidebar", "Copyright", "Buy boats", "Share this"):
        assert unwanted not in content


@both
@pytest.mark.parametrize("wanted", [False, True])
def test_comments_stay_out_unless_asked_for(strategy, wanted):
    comments = f'<section id="comments">{paragraphs("Remark", 12)}</section>'
    body = f"<main><article><h1>Pilots</h1>{paragraphs('Story', 1)}</article>{comments}</main>"
    content = extract(site(body), strategy, comments=wanted)["content"]
    assert "Story 0." in content
    assert ("Remark 11." in content) is wanted


@both
def test_a_wrapper_named_for_its_sidebar_is_kept(strategy):
    body = f'<div class="sidebar-layout"><h1>Pilots</h1>{paragraphs("Story")}</div>'
    assert "Story 2." in extract(site(body), strategy)["content"]


@both
@pytest.mark.parametrize("name", ["site-not-footer", "page-has-popup", "no-ads"])
def test_a_name_that_says_what_an_element_is_not(strategy, name):
    body = f'<div class="{name}">{paragraphs("Story")}</div>'
    assert "Story 2." in extract(site(body), strategy)["content"]


@both
def test_names_in_code_and_headings_mean_nothing(strategy):
    extras = (
        '<header class="section-header"><h2 id="social-menu">Social menu</h2></header>'
        '<pre><code>x = 1 <span class="comment"># one</span></code></pre>'
    )
    content = extract(site(f"<article>{paragraphs('Story')}{extras}</article>"), strategy)[
        "content"
    ]
    assert "## Social menu" in content
    assert "x = 1 # one" in content


def test_a_thread_keeps_every_post_though_they_are_called_comments():
    posts = "".join(
        f'<div class="comment"><b>user{n}</b>'
        f'<div class="text">{paragraphs(f"Post{n}", 1)}</div></div>'
        for n in range(4)
    )
    content = extract(site(f"<h1>Pilots</h1><div>{posts}</div>"), "readability")["content"]
    assert all(f"user{n}" in content and f"Post{n}" in content for n in range(4))


def test_an_article_split_into_distant_containers_is_whole():
    parts = "".join(
        f'<div><div><div class="chunk">{paragraphs(label, count)}</div></div></div>'
        for label, count in (("First", 9), ("Second", 1))
    )
    assert "Second 0." in extract(site(f"<div>{parts}</div>"), "readability")["content"]


def test_a_confident_score_skips_soup_and_logs_it(caplog):
    with caplog.at_level(logging.DEBUG):
        result = extract(site(f"<article>{paragraphs('Story', 20)}</article>"))
    score = result["metadata"]["readability_score"]
    assert score >= 100
    assert extractors_run(result) == ["readability"]
    [record] = [r for r in caplog.records if "skipping" in r.getMessage()]
    assert record.levelno == logging.DEBUG
    assert f"score {score}, content length 3" in record.getMessage()


@pytest.mark.parametrize("setting", ["confident_score", "confident_length"])
def test_both_thresholds_must_be_met(setting):
    html = site(f"<article>{paragraphs('Story', 20)}</article>")
    result = extract(html, settings={"readability": {setting: 100_000}})
    assert extractors_run(result) == ["readability", "soup"]
    assert result["strategy"] == "readability"


def test_soup_wins_a_page_of_links():
    items = "".join(f'<li><a href="/{n}">Harbour chart number {n}</a></li>' for n in range(40))
    result = extract(site(f"<main><div>{paragraphs('Intro', 1)}</div><ul>{items}</ul></main>"))
    assert result["strategy"] == "soup"
    assert "Harbour chart number 39" in result["content"]
    assert "readability_score" in result["metadata"]


def test_soups_selectors_are_a_setting():
    html = f'<main>{paragraphs("Main")}</main><div id="story">{paragraphs("Mine")}</div>'
    content = extract(html, "soup", {"soup": {"selectors": ["#story"]}})["content"]
    assert "Mine 0." in content
    assert "Main" not in content


def test_a_malformed_selector_is_a_config_error():
    with pytest.raises(ConfigError, match="selectors"):
        Fetch(config={"plugins": {"soup": {"selectors": ["div["]}}})


@both
def test_deep_nesting(strategy):
    assert "Deep 2." in extract("<div>" * 3000 + paragraphs("Deep"), strategy)["content"]
