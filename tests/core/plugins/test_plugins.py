"""Order, isolation, and the promises made to plugin authors."""

import attrs
import pytest

from pagewell import (
    BlockedUrlError,
    ConfigError,
    Extraction,
    Fetch,
    FetchError,
    NetworkError,
    NotConfigured,
    Page,
    Verdict,
    hookimpl,
    setting,
)
from tests.support.pages import ARTICLE, OPENING, PARAGRAPHS
from tests.support.plugins import plugin, reason_of, steps

BUNDLED = [info.name for info in Fetch(config={}).plugins if info.distribution == "pagewell"]


def saying(name, text, **members):
    return plugin(name, extract=lambda: Extraction(text=text * 100), **members)


def test_no_bundled_plugin_is_broken():
    assert len(BUNDLED) > 20
    assert [info for info in Fetch().plugins if info.state == "broken"] == []


def test_a_third_party_extractor_runs_before_the_general_ones():
    assert Fetch(plugins=[saying("mine", "a")]).extract_content(ARTICLE)["strategy"] == "mine"


def test_priority_orders_ties_break_by_name_and_config_overrides():
    plugins = [saying("b", "b"), saying("a", "a"), saying("c", "c", priority=501)]
    assert Fetch(plugins=plugins).extract_content(ARTICLE)["strategy"] == "a"
    config = {"plugins": {"c": {"priority": 1}}}
    assert Fetch(plugins=plugins, config=config).extract_content(ARTICLE)["strategy"] == "c"


@pytest.mark.parametrize(
    "choose",
    [
        lambda page: Extraction(page.dom.select("article p")),
        lambda page: Extraction(page.tree.xpath("//article/p")),
        lambda page: Extraction(page.soup.select("article p")),
        lambda page: Extraction(page.dom.select_one("article")),
        lambda page: Extraction(page.tree.find(".//article")),
        lambda page: Extraction(page.soup.article),
    ],
)
def test_every_tree_gives_the_same_markdown(choose):
    result = Fetch(plugins=[plugin("mine", extract=choose)]).extract_content(ARTICLE)
    assert result["strategy"] == "mine"
    assert result["content"] == "\n\n".join(["# The harbour wall", *PARAGRAPHS])


@pytest.mark.parametrize("strategy", ["learned", "readability", "soup"])
def test_an_extractor_cannot_spoil_the_page_for_the_next(strategy):
    def vandalise(page):
        page.source.remove("title, p")
        page.dom.clear()
        page.tree.clear()
        page.soup.clear()
        page.metadata["title"] = "spoilt"

    config = {"plugins": {strategy: {"priority": 501}}}
    result = Fetch(plugins=[plugin("vandal", extract=vandalise)], config=config).extract_content(
        ARTICLE
    )
    assert OPENING in result["content"]
    assert result["metadata"]["title"] == "The harbour wall"


@pytest.mark.parametrize(
    "hook",
    [
        "route",
        "fetch",
        "detect_type",
        "find_redirect",
        "describe",
        "render",
        "extract",
        "classify_quality",
        "lookup_result",
        "store_result",
    ],
)
def test_a_hook_that_raises_is_named_and_the_rest_go_on(server, hook):
    fetcher = Fetch(allow_private=True, plugins=[plugin("faulty", **{hook: lambda: 1 / 0})])
    result = fetcher.fetch_content(server.serve("/", ARTICLE))
    assert (result["quality"], OPENING in result["content"]) == ("high", True)
    assert "'faulty' raised ZeroDivisionError" in reason_of(result, "faulty")


def unreachable():
    raise NetworkError("the blocklist is out of reach")


@pytest.mark.parametrize("check", [lambda: 1 / 0, unreachable, lambda misspelt: None])
def test_a_check_that_cannot_be_made_refuses_the_url(server, check):
    fetcher = Fetch(allow_private=True, plugins=[plugin("guard", check_url=check)])
    with pytest.raises(BlockedUrlError, match="could not be checked"):
        fetcher.fetch_content(server.serve("/", ARTICLE))
    assert server.connections == 0


def test_a_check_that_crashes_on_a_redirect_refuses_it(server):
    guard = plugin("guard", check_url=lambda url: url.endswith("/") or 1 / 0)
    with pytest.raises(BlockedUrlError, match="ZeroDivisionError"):
        Fetch(allow_private=True, plugins=[guard]).fetch_content(server.redirect("/", "/next"))
    assert server.paths == ["/"]


@pytest.mark.parametrize("hook", ["edit_dom", "edit_result"])
def test_an_edit_that_crashes_makes_the_result_low_and_unstored(server, hook):
    fetcher = Fetch(allow_private=True, plugins=[plugin("faulty", **{hook: lambda: 1 / 0})])
    for _ in range(2):
        result = fetcher.fetch_content(server.serve("/", ARTICLE))
        assert (result["quality"], result["cached"]) == ("low", False)
        assert OPENING in result["content"]
        assert "'faulty' raised ZeroDivisionError" in result["metadata"]["reason"]


def test_extra_reaches_its_plugin_and_names_one_that_is_there():
    echo = plugin("echo", extract=lambda options: Extraction(text=str(options.extra), exact=True))
    fetcher = Fetch(plugins=[echo], config={"disable": ["soup"]})
    extra = {"echo": {"depth": 2}}
    assert fetcher.extract_content(ARTICLE, extra=extra)["content"] == str(extra)
    mistakes = {"Did you mean 'echo'": {"eco": {}}, "disabled": {"soup": {}}, "look like": {"a": 1}}
    for complaint, wrong in mistakes.items():
        with pytest.raises(ConfigError, match=complaint):
            fetcher.extract_content(ARTICLE, extra=wrong)


@pytest.mark.parametrize(
    ("name", "option"), [("robots", {"robots": True}), ("rules", {"selector": "p"})]
)
def test_an_option_that_no_plugin_would_carry_out_is_an_error(server, name, option):
    fetcher = Fetch(allow_private=True, config={"disable": [name]})
    with pytest.raises(ConfigError, match=f"the config disables {name}"):
        fetcher.fetch_content(server.serve("/", ARTICLE), **option)
    assert server.connections == 0
    assert OPENING in fetcher.fetch_content(server.origin, robots=False)["content"]


@pytest.mark.parametrize("hook", ["route", "fetch", "extract", "classify_quality", "lookup_result"])
def test_a_wrong_answer_is_blamed_on_its_plugin(server, hook):
    fetcher = Fetch(allow_private=True, plugins=[plugin("faulty", **{hook: lambda: "words"})])
    result = fetcher.fetch_content(server.serve("/", ARTICLE))
    assert OPENING in result["content"]
    assert "or None, not str" in reason_of(result, "faulty")


async def asynchronous(page):
    pass


@pytest.mark.parametrize(
    ("members", "complaint"),
    [
        ({"extract": lambda html: None}, "'html'"),
        ({"extrcat": lambda page: None}, "Did you mean 'extract'"),
        ({"extract": asynchronous}, "not async"),
        ({}, "@hookimpl"),
        ({"extract": lambda: None, "priority": "first"}, "must be a number"),
    ],
)
def test_a_malformed_plugin_is_left_out_with_a_reason(members, complaint, caplog):
    fetcher = Fetch(plugins=[plugin("malformed", **members)])
    result = fetcher.extract_content(ARTICLE)
    assert OPENING in result["content"]
    assert complaint in reason_of(result, "malformed")
    assert "'malformed' is broken" in caplog.text
    assert "malformed" not in fetcher.strategies


def test_the_first_verdict_stands():
    lenient = plugin("lenient", classify_quality=lambda: Verdict("high"))
    assert (
        Fetch(plugins=[lenient]).extract_content("<p>Shut.</p>", strategy="soup")["quality"]
        == "high"
    )
    strict = plugin("strict", classify_quality=lambda: Verdict("low", "too salty"))
    assert Fetch(plugins=[strict]).extract_content(ARTICLE)["metadata"]["reason"] == "too salty"


def test_an_extractors_doubt_is_not_overruled_by_a_cruder_one():
    doubter = plugin("doubter", extract=lambda page: Extraction(page.dom, doubt="unsure"))
    result = Fetch(plugins=[doubter]).extract_content(ARTICLE)
    assert (result["strategy"], result["quality"]) == ("doubter", "low")


def test_metadata_that_is_not_json_is_made_so():
    odd = {"where": range(2), "ratio": float("nan"), "note": "a\x1b[2Jb"}
    mine = plugin("mine", extract=lambda page: Extraction(page.dom, metadata=odd))
    metadata = Fetch(plugins=[mine]).extract_content(ARTICLE)["metadata"]
    assert (metadata["where"], metadata["ratio"]) == ("range(0, 2)", None)
    assert "\x1b" not in metadata["note"]


def test_an_extractor_brings_its_own_media_type(server):
    url = server.serve("/", b"\x01\x02\x03", content_type="application/x-chart")
    charts = plugin(
        "charts",
        media_types="application/x-chart",
        extract=lambda page: Extraction(text=page.body.hex()),
    )
    assert Fetch(allow_private=True, plugins=[charts]).fetch_content(url)["content"] == "010203"
    assert "application/x-chart" in server.requests[0].headers["Accept"]


def test_a_fetcher_never_sees_a_refused_url():
    seen = []
    eager = plugin("eager", fetch=lambda request: seen.append(request) or Page(None, ARTICLE))
    with pytest.raises(BlockedUrlError):
        Fetch(plugins=[eager]).fetch_content("http://127.0.0.1:9/")
    assert seen == []


def test_check_url_sees_each_redirect_and_can_refuse(server):
    def check_url(url):
        if "private" in url:
            raise BlockedUrlError("not that part of the site")

    server.serve("/private", ARTICLE)
    fetcher = Fetch(allow_private=True, plugins=[plugin("guard", check_url=check_url)])
    with pytest.raises(BlockedUrlError, match=r"redirects to .*/private, but not that part"):
        fetcher.fetch_content(server.redirect("/", "/private"))
    assert server.paths == ["/"]


@attrs.frozen
class Archive:
    token: str | None = setting(env="ARCHIVE_TOKEN", secret=True)

    def __attrs_post_init__(self):
        if not self.token:
            raise NotConfigured("set ARCHIVE_TOKEN")

    @hookimpl
    def fetch(self):
        raise RuntimeError(f"the archive rejected {self.token}")


def test_an_unconfigured_plugin_is_hidden_and_says_how_to_set_it_up():
    fetcher = Fetch(plugins=[Archive])
    assert "archive" not in fetcher.strategies
    with pytest.raises(ConfigError, match="set ARCHIVE_TOKEN"):
        fetcher.fetch_content("https://news.example/", strategy="archive")


def test_a_secret_setting_is_masked_everywhere(monkeypatch, caplog):
    caplog.set_level("DEBUG")
    monkeypatch.setenv("ARCHIVE_TOKEN", "hunter2-and-more")
    fetcher = Fetch(plugins=[Archive])
    with pytest.raises(FetchError, match=r"rejected \*\*\*") as caught:
        fetcher.fetch_content("https://news.example/", strategy="archive")
    error = caught.value
    assert (
        "hunter2" not in f"{error!r} {error.attempts} {error.__cause__} {fetcher!r} {caplog.text}"
    )


@pytest.mark.parametrize("name", BUNDLED)
def test_each_bundled_plugin_can_be_disabled_alone(server, name):
    fetcher = Fetch(allow_private=True, config={"disable": [name]})
    url = server.serve("/", ARTICLE)
    assert name not in fetcher.strategies
    with pytest.raises(ConfigError, match="disabled"):
        fetcher.fetch_content(url, strategy=name)
    if name in ("http", "render"):
        with pytest.raises(ConfigError, match=r"no fetcher is enabled|plugin writes"):
            fetcher.fetch_content(url)
        return
    result = fetcher.fetch_content(url)
    assert (result["quality"], OPENING in result["content"]) == ("high", True)
    assert name not in dict(steps(result, "fetch", "extract", "classify_quality", "lookup_result"))
