"""A plugin declares hooks of its own, which others implement."""

import pickle

import pytest

from pagewell import ConfigError, Extraction, Fetch, ask_plugins, hookimpl, hookspec
from tests.support.pages import ARTICLE
from tests.support.plugins import plugin, reason_of


class RecipeHooks:
    @hookspec
    def convert_unit(self, amount, unit):
        """Return the amount in grams."""


class Recipes:
    @hookimpl
    def add_hookspecs(self):
        return RecipeHooks

    @hookimpl
    def extract(self, page):
        grams = ask_plugins(page, "convert_unit", amount=2, unit="oz")
        return Extraction(text=f"{grams} g", exact=True)


class Ounces:
    @hookimpl
    def convert_unit(self, amount, unit):
        return amount * 28 if unit == "oz" else None


def state_of(fetcher, name):
    return next((info.state, info.reason) for info in fetcher.plugins if info.name == name)


@pytest.mark.parametrize("plugins", [[Recipes, Ounces], [Ounces, Recipes]])
def test_in_any_order_of_loading_and_in_another_process(plugins):
    for fetcher in (Fetch(plugins=plugins), pickle.loads(pickle.dumps(Fetch(plugins=plugins)))):
        assert fetcher.extract_content(ARTICLE)["content"] == "56 g"
        assert ask_plugins(fetcher, "convert_unit", amount=1, unit="oz") == 28
        assert ask_plugins(fetcher, "convert_unit", amount=1, unit="cup") is None


def test_priority_decides_and_a_failure_is_recorded_or_raised():
    fetcher = Fetch(
        plugins=[Recipes, Ounces, plugin("bad", priority=1, convert_unit=lambda: 1 / 0)]
    )
    result = fetcher.extract_content(ARTICLE)
    assert result["content"] == "56 g"
    assert "ZeroDivisionError" in reason_of(result, "bad")
    with pytest.raises(ZeroDivisionError):
        ask_plugins(fetcher, "convert_unit", amount=1, unit="oz")


def test_a_hook_belongs_to_the_fetch_that_has_its_plugin():
    Fetch(plugins=[Recipes])
    assert "there is no hook 'convert_unit'" in state_of(Fetch(plugins=[Ounces]), "ounces")[1]
    with pytest.raises(ConfigError, match="there is no hook 'convert_unit'"):
        ask_plugins(Fetch(), "convert_unit")


def test_an_implementation_is_checked_against_the_declaration():
    fetcher = Fetch(plugins=[Recipes, plugin("cups", convert_unit=lambda volume: 1)])
    state, reason = state_of(fetcher, "cups")
    assert (state, "volume" in reason) == ("broken", True)


def test_a_clashing_or_empty_declaration_breaks_only_its_plugin():
    class Clash:
        @hookspec
        def extract(self, tree): ...

    for namespace in (Clash, object):
        fetcher = Fetch(plugins=[plugin("other", add_hookspecs=lambda given=namespace: given)])
        assert state_of(fetcher, "other")[0] == "broken"
        assert fetcher.extract_content(ARTICLE)["strategy"] == "learned"


def test_the_batch_declares_its_own(server):
    url = server.serve("/", f'<a href="/next">Next</a>{ARTICLE}')
    listed = Fetch(allow_private=True).fetch_content(url, list_urls=True)["metadata"]
    assert f"{url}next" in listed["urls"]

    without = Fetch(allow_private=True, config={"disable": ["batch_hooks"]})
    assert state_of(without, "feed")[0] == "active"
    with pytest.raises(ConfigError, match="there is no hook 'plan_crawl'"):
        ask_plugins(without, "plan_crawl")
    with pytest.raises(ConfigError, match="list_urls"):
        without.fetch_content(url, list_urls=True)
