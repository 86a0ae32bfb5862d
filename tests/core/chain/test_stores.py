import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pagewell import DeadlineError, Fetch, HttpStatusError, Page, Route, Stale, hookimpl
from tests.support.pages import ARTICLE, OPENING, SHELL, article
from tests.support.plugins import plugin, reason_of


def caching(**settings):
    return Fetch(allow_private=True, config={"plugins": {"cache": settings}})


def slowly(body=ARTICLE, status=200, seconds=0.4):
    return lambda exchange: exchange.pause(seconds) and exchange.reply(body, status)


def test_a_repeat_comes_from_the_cache_of_that_instance_alone(server, fetcher):
    url = server.serve("/", ARTICLE)
    first, second = fetcher.fetch_content(url), fetcher.fetch_content(f" {url}#part")
    assert (first["cached"], second["cached"], len(server.requests)) == (False, True, 1)
    assert (second["content"], second["url"]) == (first["content"], f" {url}#part")
    assert not caching().fetch_content(url)["cached"]


def test_editing_a_result_does_not_change_the_cache(server, fetcher):
    url = server.serve("/", ARTICLE)
    for _ in range(3):
        result = fetcher.fetch_content(url)
        assert OPENING in result["content"]
        assert result["metadata"]["title"] == "The harbour wall"
        result["content"] = result["metadata"]["title"] = "edited"


@pytest.mark.parametrize(
    "keywords",
    [
        {"format": "text"},
        {"strategy": "soup"},
        {"links": False},
        {"images": False},
        {"comments": True},
        {"selector": "article"},
        {"headers": {"Accept-Language": "fr"}},
        {"robots": True},
        {"extra": {"soup": {"depth": 1}}},
    ],
)
def test_whatever_shapes_the_result_is_in_the_key(server, fetcher, keywords):
    url = server.serve("/", ARTICLE)
    fetcher.fetch_content(url)
    assert [fetcher.fetch_content(url, **keywords)["cached"] for _ in "12"] == [False, True]


def test_the_proxy_and_credentials_are_in_the_key(server, fetcher):
    server.serve("*", ARTICLE)
    fetcher.fetch_content(server.origin)
    assert not fetcher.fetch_content(server.origin, proxy=server.origin)["cached"]
    assert not fetcher.fetch_content(server.origin.replace("//", "//me:pw@"))["cached"]


def test_failures_and_poor_results_are_not_kept(server, fetcher):
    url = server.serve("/", status=401)
    with pytest.raises(HttpStatusError):
        fetcher.fetch_content(url)
    server.serve("/", SHELL)
    assert fetcher.fetch_content(url)["quality"] == "low"
    server.serve("/", ARTICLE)
    assert fetcher.fetch_content(url)["quality"] == "high"


def test_entries_expire(server):
    fetcher, url = caching(ttl=0.05), server.serve("/", ARTICLE)
    fetcher.fetch_content(url)
    time.sleep(0.1)
    assert not fetcher.fetch_content(url)["cached"]


def test_the_least_recently_used_entry_goes(server):
    fetcher = caching(max_entries=2)
    server.serve("*", ARTICLE)
    for path in "abacab":
        fetcher.fetch_content(f"{server.origin}/{path}")
    assert server.paths == ["/a", "/b", "/c", "/b"]


def test_concurrent_calls_share_one_fetch_but_not_one_result(server, fetcher):
    url = server.route("/", slowly())
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(fetcher.fetch_content, [url] * 8))
    assert len(server.requests) == 1
    assert len({id(result["metadata"]) for result in results}) == 8


def test_concurrent_calls_share_a_failure(server, fetcher):
    url = server.route("/", slowly(status=401))

    async def together():
        calls = (fetcher.afetch_content(url) for _ in range(4))
        return await asyncio.gather(*calls, return_exceptions=True)

    assert [(e.status_code, e.url) for e in asyncio.run(together())] == [(401, url)] * 4
    assert len(server.requests) == 1


@pytest.mark.parametrize("hasty_first", [True, False])
def test_each_sharer_keeps_its_own_deadline(server, fetcher, hasty_first):
    url = server.route("/", slowly(seconds=0.8))

    async def together():
        timeouts = [0.3, 20] if hasty_first else [20, 0.3]
        calls = (fetcher.afetch_content(url, timeout) for timeout in timeouts)
        outcomes = await asyncio.gather(*calls, return_exceptions=True)
        return outcomes if hasty_first else outcomes[::-1]

    hasty, patient = asyncio.run(together())
    assert isinstance(hasty, DeadlineError)
    assert OPENING in patient["content"]


def test_a_shared_store_keeps_configurations_apart(server):
    stored = {}
    store = plugin(
        "cache",
        lookup_result=lambda key: stored.get(key),
        store_result=lambda key, result: stored.update({key: result}),
    )
    url = server.serve("/", ARTICLE)

    def cached(**config):
        return Fetch(allow_private=True, plugins=[store], config=config).fetch_content(url)[
            "cached"
        ]

    assert [cached(), cached(), cached(disable=["learned"])] == [False, True, False]


class Store:
    name = "cache"

    def __init__(self, wrap=lambda result: result):
        self.results, self.urls, self.wrap = {}, [], wrap

    @hookimpl
    def lookup_result(self, key, url):
        self.urls.append(url)
        return self.wrap(self.results[key]) if key in self.results else None

    @hookimpl
    def store_result(self, key, result):
        self.results[key] = result


class Suffix:
    def __init__(self, suffix, version="1"):
        self._text, self._lock, self.version = suffix, threading.Lock(), version

    @hookimpl
    def edit_result(self, result):
        result["content"] += self._text() if callable(self._text) else str(self._text)


def test_a_plugin_objects_settings_and_version_are_in_the_key(server):
    store, url = Store(), server.serve("/", ARTICLE)

    def saying(word):
        return lambda: word

    for arguments in [("a",), ("b",), ("a", "2"), ({"x", "y"},), (saying("a"),), (saying("b"),)]:
        fetchers = [Fetch(allow_private=True, plugins=[store, Suffix(*arguments)]) for _ in "12"]
        assert [fetcher.fetch_content(url)["cached"] for fetcher in fetchers] == [False, True]


@pytest.mark.parametrize(
    "spoil", [lambda r: {}, lambda r: {**r, "metadata": None}, lambda r: Stale({"content": "x"})]
)
def test_a_malformed_stored_value_is_blamed_on_its_store(server, spoil):
    fetcher, url = Fetch(allow_private=True, plugins=[Store(spoil)]), server.serve("/", ARTICLE)
    fetcher.fetch_content(url)
    result = fetcher.fetch_content(url)
    assert (result["cached"], OPENING in result["content"]) == (False, True)
    assert "is missing" in reason_of(result, "cache")


def test_a_store_learns_the_url_without_its_password(server):
    store, url = Store(), server.serve("/", ARTICLE)
    Fetch(allow_private=True, plugins=[store]).fetch_content(url.replace("//", "//me:hunter2@"))
    assert store.urls == [url]
    assert "hunter2" not in str(store.results)


@pytest.mark.parametrize(
    ("validator", "condition", "values"),
    [
        ("ETag", "If-None-Match", ['W/"1"', '"2"']),
        (
            "Last-Modified",
            "If-Modified-Since",
            ["Mon, 04 May 2020 10:00:00 GMT", "Tue, 05 May 2020 10:00:00 GMT"],
        ),
    ],
)
def test_a_stale_result_is_revalidated_where_the_redirects_end(
    server, validator, condition, values
):
    def page(exchange):
        if exchange.headers[condition] == values[0]:
            exchange.reply(status=304)
        else:
            exchange.reply(article(f"Edition {len(values)}"), headers={validator: values[0]})

    url = server.redirect("/", server.route("/page", page))
    fetcher = Fetch(allow_private=True, plugins=[Store(Stale)])
    first, unchanged = fetcher.fetch_content(url), fetcher.fetch_content(url)
    values.pop(0)
    changed = fetcher.fetch_content(url)
    outcomes = [(r["cached"], r["metadata"]["title"]) for r in (first, unchanged, changed)]
    assert outcomes == [(False, "Edition 2"), (True, "Edition 2"), (False, "Edition 1")]
    assert changed["metadata"][validator.lower().replace("-", "_")] == values[0]
    assert not any(seen.headers[condition] for seen in server.requests if seen.path == "/")


def test_a_rendered_page_has_no_validators_and_serves_only_its_own_fragment(server):
    def render(request):
        return Page(request.url, article(request.url[-3:]), headers={"ETag": '"shell"'})

    fetcher = Fetch(allow_private=True, plugins=[plugin("renderer", fetch=render)])
    results = [fetcher.fetch_content(f"{server.origin}/#{name}") for name in ("one", "one", "two")]
    assert [(r["metadata"]["title"], r["cached"]) for r in results] == [
        ("one", False),
        ("one", True),
        ("two", False),
    ]
    assert results[0]["metadata"]["etag"] is None


def test_a_route_that_reads_the_fragment_is_in_the_key(server):
    router = plugin("router", route=lambda url: Route(url=url.replace("#", "")))
    fetcher = Fetch(allow_private=True, plugins=[router])
    for name in ("one", "two"):
        server.serve(f"/{name}", article(name))
        assert fetcher.fetch_content(f"{server.origin}/#{name}")["metadata"]["title"] == name


def counting(headers=None):
    """A page that says how many times it has been served."""

    def reply(exchange):
        visit = f"<p>This is visit {len(exchange.server.requests)} to the wall.</p></article>"
        exchange.reply(ARTICLE.replace("</article>", visit), headers=headers)

    return reply


@pytest.mark.parametrize(
    ("header", "is_kept"),
    [
        ("no-store", False),
        ("private,No-Store, max-age=0", False),
        ("max-age=0, x-no-store", True),
    ],
)
def test_no_store_is_honoured_by_every_store(server, header, is_kept):
    offered = []
    store = plugin("disk", store_result=lambda result: offered.append(result))
    fetcher = Fetch(allow_private=True, plugins=[store])
    url = server.route("/", counting({"Cache-Control": header}))
    fetcher.fetch_content(url)
    again = fetcher.fetch_content(url)
    assert f"visit {1 if is_kept else 2} " in again["content"]
    assert (again["cached"], bool(offered)) == (is_kept, is_kept)


def test_no_store_holds_for_a_later_fetchers_page(server):
    service = plugin("service", priority=700, fetch=lambda request: Page(request.url, ARTICLE))
    fetcher = Fetch(allow_private=True, plugins=[service])
    url = server.serve("/", SHELL, headers={"Cache-Control": "no-store"})
    assert [fetcher.fetch_content(url)["cached"] for _ in range(2)] == [False, False]


def test_fresh_fetches_again_and_later_calls_get_that_result(server, fetcher):
    url = server.route("/", counting())
    results = [fetcher.fetch_content(url, fresh=fresh) for fresh in (False, True, False)]
    assert [result["cached"] for result in results] == [False, False, True]
    assert ["visit 2 " in result["content"] for result in results] == [False, True, True]


def test_fresh_does_not_join_a_fetch_that_began_earlier(server, fetcher):
    url = server.route("/", slowly())
    with ThreadPoolExecutor() as pool:
        pool.submit(fetcher.fetch_content, url)
        while not server.requests:
            time.sleep(0.01)
        assert not fetcher.fetch_content(url, fresh=True)["cached"]
    assert len(server.requests) == 2


def test_a_tool_gets_past_the_cache_and_the_held_copy(server, fetcher):
    fetch_page, url = fetcher.as_tool(), server.route("/", counting())
    replies = [fetch_page(url, query="visit", fresh=fresh) for fresh in (False, False, True, False)]
    assert ["visit 2 " in reply for reply in replies] == [False, False, True, True]


def test_a_no_store_page_is_held_only_to_continue_in(server, fetcher):
    fetch_page = fetcher.as_tool()
    url = server.route("/", counting({"Cache-Control": "no-store"}))
    fetch_page(url)
    assert "visit 1 " in fetch_page(url, start_index=20)
    assert "visit 2 " in fetch_page(url, query="visit")
