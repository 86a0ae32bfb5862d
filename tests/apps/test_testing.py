"""`pagewell.testing` must fail where a plugin is wrong, although the chain would carry on."""

import pytest

from pagewell import Extraction, NotFoundError, Verdict
from pagewell.testing import assert_content, run_classifier, run_extractor, run_fetcher
from tests.support.pages import ARTICLE
from tests.support.plugins import plugin

RUNNERS = {
    "extract": lambda subject: run_extractor(subject, ARTICLE),
    "classify_quality": lambda subject: run_classifier(subject, ARTICLE),
    "fetch": lambda subject: run_fetcher(subject, "https://a.example/"),
}


@pytest.mark.parametrize("hook", RUNNERS)
def test_declining_is_none_and_crashing_or_malformed_plugins_fail_the_test(hook):
    run = RUNNERS[hook]
    assert run(plugin("mine", **{hook: lambda: None})) is None
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        run(plugin("mine", **{hook: lambda: 1 / 0}))
    with pytest.raises(AssertionError, match="broken"):
        run(plugin("mine", **{hook: lambda wrong: None}))
    with pytest.raises(AssertionError, match=f"no {hook} hook"):
        run(plugin("mine", edit_dom=lambda: None))


def test_a_classifiers_verdict_comes_back_whole():
    verdict = Verdict("low", "a wall", page_at_fault=True)
    assert run_classifier(plugin("mine", classify_quality=lambda: verdict), ARTICLE) == verdict


def test_a_fetcher_cannot_reach_even_a_live_server(server):
    async def fetch(request):
        return await request.download()

    with pytest.raises(NotFoundError):
        run_fetcher(plugin("mine", fetch=fetch), server.serve("/", ARTICLE))
    assert server.connections == 0


def test_expected_files_are_written_on_request_and_compared_otherwise(tmp_path, monkeypatch):
    def result(text):
        return run_extractor(plugin("mine", extract=lambda: Extraction(text=text)), ARTICLE)

    expected = tmp_path / "page.md"
    with pytest.raises(AssertionError, match="PAGEWELL_UPDATE"):
        assert_content(result("one"), expected)
    monkeypatch.setenv("PAGEWELL_UPDATE", "1")
    assert_content(result("one"), expected)
    monkeypatch.delenv("PAGEWELL_UPDATE")
    assert_content(result("one"), expected)
    with pytest.raises(AssertionError, match="-one\n\\+two"):
        assert_content(result("two"), expected)
