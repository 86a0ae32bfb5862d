"""Remedies are kept apart from their cause, and given only to those who can follow them."""

import pickle

import pytest

from pagewell import Extraction, Fetch, FetchError, Page, Remedy, Verdict, errors, worded_reason
from tests.support.cli import pagewell
from tests.support.pages import ARTICLE
from tests.support.plugins import plugin

EMPTY_SHELL = '<div id="root"></div><script src="/app.js"></script>'
ADVISERS = {
    "verdict": {"classify_quality": lambda: Verdict("low", "thin", fetcher_advice="render it")},
    "doubt": {
        "extract": lambda page: Extraction(page.dom, doubt="thin", fetcher_advice="render it")
    },
}


def chain(*plugins, fetch):
    other = plugin("other", priority=700, fetch=fetch)
    return Fetch(allow_private=True, plugins=[*plugins, other])


def declines(request):
    return None


def fails(request):
    raise FetchError("it is down")


@pytest.mark.parametrize("hooks", ADVISERS.values(), ids=ADVISERS)
def test_advice_ends_the_reason_and_is_kept_apart(server, hooks):
    fetcher = chain(plugin("adviser", **hooks), fetch=declines)
    for result in (
        fetcher.fetch_content(server.serve("/", ARTICLE)),
        fetcher.extract_content(ARTICLE),
    ):
        assert result["metadata"]["reason"] == "thin; render it"
        assert result["metadata"]["fetcher_advice"] == "render it"


@pytest.mark.parametrize("hooks", ADVISERS.values(), ids=ADVISERS)
@pytest.mark.parametrize("fetch", [fails, lambda request: Page(request.url, ARTICLE)])
def test_advice_is_dropped_once_another_fetcher_has_had_its_turn(server, hooks, fetch):
    fetcher = chain(plugin("adviser", **hooks), fetch=fetch)
    metadata = fetcher.fetch_content(server.serve("/", ARTICLE))["metadata"]
    assert metadata["reason"].startswith("thin. Already tried: other")
    assert "render it" not in metadata["reason"]
    assert "fetcher_advice" not in metadata


def test_a_good_result_has_no_advice():
    sure = plugin("sure", extract=lambda page: Extraction(page.dom, fetcher_advice="render it"))
    metadata = Fetch(plugins=[sure]).extract_content(ARTICLE)["metadata"]
    assert metadata["reason"] is None
    assert "fetcher_advice" not in metadata


@pytest.mark.parametrize(
    "reply", [{}, {"status": 403}, {"status": 403, "headers": {"cf-mitigated": "challenge"}}]
)
def test_an_error_advises_by_the_same_rule(server, reply):
    url = server.serve("/", EMPTY_SHELL, **reply)
    with pytest.raises(FetchError, match="--browser") as untried:
        chain(fetch=declines).fetch_content(url)
    assert str(untried.value).endswith(f"; {untried.value.fetcher_advice}")

    with pytest.raises(FetchError, match="it is down") as tried:
        chain(fetch=fails).fetch_content(url)
    assert "browser" not in str(tried.value)
    assert tried.value.fetcher_advice is None


def test_each_front_end_words_its_own_remedies(server):
    url = server.serve("/", status=403)
    fetcher, cause = Fetch(allow_private=True), "HTTP 403 Forbidden: the site refuses this client"
    with pytest.raises(FetchError) as raised:
        fetcher.fetch_content(url)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.cause, [remedy.needs for remedy in error.remedies]) == (
        cause,
        ["proxy", "browser"],
    )
    assert 'cdp_endpoint="local"' in str(error)
    assert pagewell("fetch", url, "--allow-private").stderr.endswith(
        f"{cause}; a proxy may be let in (--proxy); a browser may be let in (--browser)\n"
    )
    assert fetcher.as_tool()(url).endswith(
        f"{cause}; only whoever runs this server can change that; "
        "it was fetched without a browser, so look for another address that has it"
    )


def test_a_cause_that_looks_like_a_remedy_reaches_an_agent_whole(server):
    cause = "the manual says: run it with --force; then pip install it"
    remedies = [Remedy("send a cookie", "headers"), Remedy("try page 2")]
    judge = plugin("judge", classify_quality=lambda: Verdict("low", cause, remedies=remedies))
    reply = Fetch(allow_private=True, plugins=[judge]).as_tool()(server.serve("/", ARTICLE))
    assert f"{cause}; only whoever runs this server can change that; try page 2]" in reply


def test_an_edited_reason_replaces_its_parts():
    editor = plugin("editor", edit_result=lambda result: result["metadata"].update(reason="mine"))
    metadata = Fetch(plugins=[editor]).extract_content("<p>Short.</p>")["metadata"]
    assert worded_reason(metadata, Remedy.spelt) == "mine"


def test_a_status_can_be_explained_by_the_documented_keyword(server):
    explainer = plugin("mine", explain_status=lambda reply: reply.as_error(advice="it is shut"))
    with pytest.raises(FetchError, match=r"HTTP 451 .*: it is shut"):
        chain(explainer, fetch=declines).fetch_content(server.serve("/", status=451))


@pytest.mark.parametrize(
    ("config", "arguments"),
    [({}, {}), ({"disable": ["http"]}, {}), ({"disable": ["rules"]}, {"selector": "p"})],
)
def test_an_agent_hears_of_no_setting(server, config, arguments):
    fetch_page = Fetch(allow_private=True, config=config).as_tool()
    reply = fetch_page(server.redirect("/loop", "/loop"), **arguments)
    assert reply.endswith("; only whoever runs this server can change that")
    assert not any(word in reply for word in ("[limits]", "config", "pagewell"))


@pytest.mark.parametrize("name", [name for name in vars(errors) if name.endswith("Error")])
def test_every_error_crosses_to_another_process_whole(name):
    error = getattr(errors, name)("the cause")
    error.url, error.remedies = "https://example.com/", [Remedy("try again")]
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), copy.args, vars(copy)) == (type(error), error.args, vars(error))


@pytest.mark.parametrize("kind", [FetchError, errors.LimitError])
def test_attempts_hold_only_causes_so_no_remedy_reaches_an_agent_through_them(server, kind):
    def refuses():
        raise kind("it is down", Remedy("set OTHER_KEY", "config"))

    fetcher, url = chain(fetch=refuses), server.serve("/", "<p>Short.</p>")
    assert "OTHER_KEY" not in str(fetcher.fetch_content(url)["metadata"]["attempts"])
    assert "Already tried: other (it is down)" in fetcher.as_tool()(url)
