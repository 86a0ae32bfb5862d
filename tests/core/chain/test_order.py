"""Each branch of the local chain, against a real server, with `learned` out of the way."""

import json
import logging

import pytest

from pagewell import (
    Fetch,
    FetchResult,
    HttpStatusError,
    NoContentError,
    NotFoundError,
    Page,
    UnsupportedContentError,
)
from tests.support.pages import ARTICLE, OPENING, PARAGRAPHS, SHELL, article
from tests.support.plugins import plugin, steps

MARKDOWN = (
    "# Energy\n\n" + "E = mc² holds for any body at rest. " * 4 + "\n\n```py\nif a:\n    b()\n```\n"
)


def chain(*plugins, disable=()):
    config = {"disable": ["learned", *disable], "plugins": {"http": {"backoff": 0.01}}}
    return Fetch(allow_private=True, config=config, plugins=plugins)


def renderer(html=ARTICLE):
    return plugin("renderer", priority=700, fetch=lambda request: Page(request.url, html))


def negotiating(exchange):
    if "text/markdown" in exchange.headers["Accept"]:
        exchange.reply(MARKDOWN, 200, "text/markdown; charset=utf-8", {"x-markdown-tokens": 57})
    else:
        exchange.reply(ARTICLE)


def test_markdown_from_the_server_is_returned_unchanged(server):
    result = chain().fetch_content(server.route("/", negotiating))
    assert result["content"].strip() == MARKDOWN.strip()
    assert (result["strategy"], result["content_type"]) == ("markdown", "text/markdown")
    assert result["metadata"]["markdown_tokens"] == 57
    assert len(server.requests) == 1


def test_an_html_reply_is_reused(server):
    url = server.serve("/", ARTICLE)
    result = chain().fetch_content(url)
    assert result["content"].startswith(f"# The harbour wall\n\n{OPENING}")
    assert len(server.requests) == 1
    assert server.requests[0].headers["Accept"].startswith("text/markdown, text/html;q=0.9")
    assert result.keys() == FetchResult.__annotations__.keys()
    assert (result["url"], result["quality"], result["cached"]) == (url, "high", False)
    metadata = result["metadata"]
    assert (metadata["final_url"], metadata["status_code"]) == (url, 200)
    assert metadata["content_length"] == len(result["content"])
    assert json.loads(json.dumps(result)) == result


@pytest.mark.parametrize("stub", ["", " \n", "# The harbour wall\n", "---\ntitle: Wall\n---\n"])
def test_poor_markdown_from_the_server_gives_way_to_its_html(server, stub):
    def page(exchange):
        if "markdown" in exchange.headers["Accept"]:
            exchange.reply(stub, content_type="text/markdown")
        else:
            exchange.reply(ARTICLE)

    result = chain(renderer()).fetch_content(server.route("/", page))
    assert (result["quality"], result["content_type"]) == ("high", "text/html")
    assert steps(result, "fetch") == [("http", "ok"), ("http", "ok")]


def test_a_short_markdown_file_is_asked_for_twice_at_most(server):
    result = chain().fetch_content(server.serve("/", "# Notes\n", content_type="text/markdown"))
    assert (result["content"].strip(), len(server.requests)) == ("# Notes", 2)


@pytest.mark.parametrize("status", [400, 403, 404, 406, 415, 500])
def test_refused_negotiation_is_retried_as_plain_html(server, status):
    def dislikes_markdown(exchange):
        exchange.reply(ARTICLE, status if "markdown" in exchange.headers["Accept"] else 200)

    assert OPENING in chain().fetch_content(server.route("/", dislikes_markdown))["content"]
    assert len(server.requests) == 2


@pytest.mark.parametrize("how", [{"disable": ["markdown"]}, {"strategy": "soup"}])
def test_markdown_is_not_asked_for_where_nothing_would_read_it(server, how):
    fetcher = chain(disable=how.get("disable", ()))
    result = fetcher.fetch_content(
        server.route("/", negotiating), strategy=how.get("strategy", "auto")
    )
    assert OPENING in result["content"]
    assert "markdown" not in server.requests[0].headers["Accept"]


def test_binary_content_ends_the_chain(server):
    with pytest.raises(UnsupportedContentError, match="image/png") as caught:
        chain(renderer()).fetch_content(server.serve("/", b"\x89PNG", content_type="image/png"))
    assert steps(caught.value, "fetch") == [("http", "failed")]


def test_a_confident_readability_skips_soup(server, caplog):
    caplog.set_level(logging.DEBUG)
    paragraphs = [f"{text} That is note {i}." for i in range(12) for text in PARAGRAPHS]
    result = chain().fetch_content(server.serve("/", article(paragraphs=paragraphs)))
    assert steps(result, "extract")[-1] == ("readability", "ok")
    assert result["metadata"]["readability_score"] >= 100
    assert any("skip" in record.message.lower() for record in caplog.records)


def test_otherwise_both_run_and_the_score_is_reported(server):
    result = chain().fetch_content(server.serve("/", ARTICLE))
    assert steps(result, "extract")[-2:] == [("readability", "ok"), ("soup", "ok")]
    assert result["metadata"]["readability_score"] < 100


@pytest.mark.parametrize("poor", [SHELL, "<p>Back soon.</p>"], ids=["shell", "short"])
def test_a_poor_page_goes_to_the_next_fetcher(server, poor):
    result = chain(renderer()).fetch_content(server.serve("/", poor))
    assert (result["strategy"], result["quality"]) == ("renderer", "high")
    assert OPENING in result["content"]


def test_a_good_page_does_not(server):
    result = chain(renderer()).fetch_content(server.serve("/", ARTICLE))
    assert steps(result, "fetch") == [("http", "ok")]


def test_the_best_poor_result_is_recovered(server):
    failing = plugin("failing", priority=800, fetch=lambda: 1 / 0)
    url = server.serve("/", "<p>The shop is shut until Monday.</p>")
    result = chain(renderer("<p>Shut.</p>"), failing).fetch_content(url)
    assert (result["content"], result["quality"]) == ("The shop is shut until Monday.", "low")
    assert "short" in result["metadata"]["reason"]
    assert (
        "Already tried: renderer (no better), failing (the plugin" in result["metadata"]["reason"]
    )
    assert steps(result, "fetch") == [("http", "ok"), ("renderer", "ok"), ("failing", "failed")]


def test_a_shell_with_no_text_is_low_and_says_what_to_try(server):
    shell = '<title>Tides</title><div id="root"></div><script src="/app.js"></script>'
    result = chain().fetch_content(server.serve("/", shell))
    assert result["quality"] == "low"
    assert "--browser" in result["metadata"]["reason"]


def test_no_content_anywhere_is_an_error(server):
    with pytest.raises(NoContentError, match="no content"):
        chain().fetch_content(server.serve("/", "<html><body><div></div></body></html>"))


@pytest.mark.parametrize("status", [404, 410])
def test_a_missing_page_ends_the_chain(server, status):
    with pytest.raises(NotFoundError) as caught:
        chain(renderer()).fetch_content(server.serve("/", ARTICLE, status))
    assert caught.value.status_code == status
    assert steps(caught.value, "fetch") == [("http", "failed")]


def test_any_other_status_escalates_and_is_the_error_if_nothing_helps(server):
    url = server.serve("/", ARTICLE, 403)
    assert chain(renderer()).fetch_content(url)["strategy"] == "renderer"
    with pytest.raises(HttpStatusError, match=r"403.*ZeroDivisionError") as caught:
        chain(plugin("failing", fetch=lambda: 1 / 0)).fetch_content(url)
    assert (caught.value.status_code, caught.value.url) == (403, url)


def test_an_explicit_strategy_is_a_single_pass(server):
    result = chain(renderer()).fetch_content(
        server.serve("/", "<p>Back soon.</p>"), strategy="soup"
    )
    assert steps(result, "fetch", "extract") == [("http", "ok"), ("soup", "ok")]
    assert result["quality"] == "low"


def test_an_explicit_fetcher_runs_alone(server):
    result = chain(renderer()).fetch_content(server.serve("/", SHELL), strategy="renderer")
    assert (result["strategy"], server.requests) == ("renderer", [])


def test_asking_for_markdown_from_a_server_without_it_is_an_error(server):
    with pytest.raises(UnsupportedContentError, match=r"text/html.*'markdown'"):
        chain().fetch_content(server.serve("/", ARTICLE), strategy="markdown")


def test_a_short_json_reply_is_not_low_quality(server):
    result = chain().fetch_content(server.serve("/", '{"ok":  true}', 200, "application/json"))
    assert (result["content"], result["quality"]) == ('{"ok":  true}', "high")
