"""`earlier=` asks whether a page has changed only if its result would be made the same way."""

import dataclasses
import json

import attrs
import pytest

from pagewell import Fetch, hookimpl, setting
from tests.support.cli import pagewell
from tests.support.sites import LinkedSite

PLUGIN_FILE = """
from pagewell import hookimpl

@hookimpl
def edit_result(result):
    result["content"] += "{}"
"""


@dataclasses.dataclass
class Signer:
    mark: str = "!"
    api_key: str = "first-key"
    service: str = "https://ada:first@sign.example/?token=first"

    @hookimpl
    def edit_result(self, result):
        result["content"] += self.mark


@attrs.frozen
class Translator:
    phrase: str = setting("open sesame", secret=True)
    language: str = "en"

    @hookimpl
    def describe(self):
        return {"translated": self.language}


@pytest.fixture
def site(server):
    site = LinkedSite(server)
    site.url = site.add("/")
    return site


def fetch(site, config=None, plugins=None, **keywords):
    config = {"network": {"allow_private": True}, **(config or {})}
    fetcher = Fetch(config=config, plugins=plugins or [Signer(), Translator])
    return fetcher.fetch_content(site.url, **keywords)


@pytest.mark.parametrize(
    "change",
    [
        {"format": "text"},
        {"links": False},
        {"selector": "main"},
        {"strategy": "soup"},
        {"list_urls": True},
        {"extra": {"signer": {"twice": True}}},
        {"headers": {"Accept-Language": "de"}},
        {"config": {"disable": ["learned"]}},
        {"config": {"limits": {"max_depth": 50}}},
        {"config": {"plugins": {"soup": {"priority": 1}}}},
        {"config": {"plugins": {"translator": {"language": "de"}}}},
        {"plugins": [Signer("?"), Translator]},
        {"plugins": [Signer()]},
        {"plugins": [Signer(), type("Translator", (Translator,), {"version": 2})]},
    ],
    ids=str,
)
def test_a_result_that_would_be_made_otherwise_is_downloaded_again_once(site, change):
    second = fetch(site, earlier=fetch(site), **change)
    third = fetch(site, earlier=second, **change)
    assert (second["cached"], third["cached"], site.sent) == (False, True, ["/", "/"])


@pytest.mark.parametrize(
    "change",
    [
        {"timeout": 7},
        {"robots": True},
        {"headers": {"Cookie": "session=renewed", "Authorization": "Bearer renewed"}},
        {"config": {"network": {"allow_hosts": ["127.0.0.1"]}}},
        {"config": {"limits": {"max_body_bytes": 1_000_000}}},
        {"config": {"disable": ["cache"]}},
        {"config": {"plugins": {"cache": {"ttl": 1}, "http": {"retries": 0}}}},
        {"plugins": [Signer(api_key="other-key"), Translator]},
        {"plugins": [Signer(service="https://ada:other@sign.example/?token=other"), Translator]},
    ],
    ids=str,
)
def test_what_shapes_no_result_and_every_secret_stay_out_of_the_recipe(site, change):
    assert fetch(site, earlier=fetch(site), **change)["cached"]


def test_a_declared_secret_stays_out_of_the_recipe(site):
    configs = [{"plugins": {"translator": {"phrase": phrase}}} for phrase in ("ali baba", "cassim")]
    assert fetch(site, configs[0], earlier=fetch(site, configs[1]))["cached"]


def test_a_services_key_and_a_proxy_stay_out_of_the_recipe(site, server):
    keys = ("first-key", "second-key,third-key")
    configs = [{"plugins": {"jina": {"endpoint": site.origin, "api_keys": key}}} for key in keys]
    server.routes["*"] = server.routes["/"]  # a proxy is asked for the whole URL
    assert fetch(site, configs[0], earlier=fetch(site, configs[1]), proxy=site.origin)["cached"]


def test_a_result_without_a_recipe_is_downloaded_again(site):
    del (old := fetch(site))["metadata"]["recipe"]
    assert not fetch(site, earlier=old)["cached"]


def test_a_batchs_row_serves_a_single_fetch(site, fetcher):
    [row] = fetcher.fetch_many([site.url], processes=0)
    assert fetcher.fetch_content(site.url, earlier=row)["cached"]


def test_a_refresh_follows_a_plugin_file_from_run_to_run(site, tmp_path):
    rows, file = tmp_path / "rows.jsonl", tmp_path / "mark.py"
    command = ("batch", "-", "-o", rows, "--allow-private", "--processes", 0, "--plugin", file)
    for seed, (mark, *flags) in enumerate([("!",), ("!", "--refresh"), ("?", "--refresh")]):
        file.write_text(PLUGIN_FILE.format(mark))
        pagewell(*command, *flags, stdin=site.url, PYTHONHASHSEED=str(seed))
        assert json.loads(rows.read_text())["content"].endswith(mark)
    assert site.sent == ["/", "/"]
