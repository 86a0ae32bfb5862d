"""Advice to try another fetcher is given only while none has had its turn."""

import pytest

from pagewell import Extraction, Fetch, FetchError, Page, Verdict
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
