import asyncio
import itertools
import json
import sqlite3
import threading
import time

import pytest

from pagewell import ConfigError
from tests.apps.batch.support import QUICK, Site, comparable
from tests.support.pages import OPENING


@pytest.fixture
def site(server):
    return Site(server)


def test_every_item_gets_a_row_and_no_failure_ends_the_batch(fetcher, site):
    missing = site.server.origin + "/missing"
    urls = [missing, "not a url", None, "http://unknown.test/", *site.urls(3)]
    rows = {row["url"]: row for row in json.loads(json.dumps([*fetcher.fetch_many(urls, **QUICK)]))}
    assert rows[missing] == {
        "url": missing,
        "error": "HTTP 404 Not Found; check the URL",
        "error_type": "NotFoundError",
        "status_code": 404,
    }
    assert rows["not a url"]["error_type"] == rows["None"]["error_type"] == "InvalidUrlError"
    assert rows["http://unknown.test/"]["error_type"] == "UnknownHostError"
    assert all(OPENING in rows[url]["content"] for url in site.urls(3))


def test_sync_and_async_give_the_same_rows(fetcher, site):
    async def source():
        for url in site.urls(4):
            yield url

    async def main():
        from_async = [row async for row in fetcher.afetch_many(source(), **QUICK)]
        from_list = [row async for row in fetcher.afetch_many(site.urls(4), **QUICK)]
        return from_async, from_list, list(fetcher.fetch_many(iter(site.urls(4)), **QUICK))

    for rows in asyncio.run(main()):
        assert [row["content"].split("\n")[0] for row in comparable(rows)] == [
            f"# /page-{n}" for n in range(4)
        ]


def test_an_endless_source_is_read_lazily_and_a_slow_consumer_slows_the_batch(fetcher, site):
    counter = itertools.count()
    urls = (f"{site.server.origin}/{n}" for n in counter)
    rows = fetcher.fetch_many(urls, concurrency=4, **QUICK)
    next(rows)
    time.sleep(1)
    assert len(site.pages) < 30
    rows.close()
    assert next(counter) < 5000
    assert "pagewell-batch" not in [thread.name for thread in threading.enumerate()]


def test_the_source_is_read_in_the_callers_thread(fetcher, site):
    database = sqlite3.connect(":memory:")
    cursor = database.execute("SELECT value FROM json_each(?)", [json.dumps(site.urls(5))])
    assert len(list(fetcher.fetch_many((url for (url,) in cursor), **QUICK))) == 5
    database.close()


def test_a_failing_source_raises_after_the_rows_it_gave(fetcher, site):
    def source():
        yield from site.urls(3)
        raise KeyError("the source broke")

    rows = []
    with pytest.raises(KeyError, match="the source broke"):
        rows.extend(fetcher.fetch_many(source(), **QUICK))
    assert len(rows) == 3


@pytest.mark.parametrize("given", [list, iter])
def test_a_slow_host_at_the_head_does_not_hold_up_the_rest(fetcher, start_server, given):
    slow, quick = Site(start_server("127.0.0.2"), latency=600), Site(start_server("127.0.0.3"))
    rows = fetcher.fetch_many(given(slow.urls(500) + quick.urls(5)), concurrency=8, **QUICK)
    assert {row["url"] for row in itertools.islice(rows, 5)} == set(quick.urls(5))
    rows.close()


def test_nothing_gives_nothing(fetcher):
    assert (
        list(fetcher.fetch_many([], **QUICK)) == list(fetcher.fetch_many(iter([]), **QUICK)) == []
    )


@pytest.mark.parametrize(
    "options",
    [{"per_host": 0}, {"delay": -1}, {"concurency": 3}, {"strategy": "nope"}, {"format": "pdf"}],
    ids=str,
)
def test_a_wrong_option_is_raised_rather_than_made_every_row(fetcher, site, options):
    with pytest.raises(ConfigError, match=next(iter(options))):
        list(fetcher.fetch_many(site.urls(2), **{**QUICK, **options}))
    assert not site.pages


def test_one_url_is_not_taken_for_a_list_of_letters(fetcher):
    with pytest.raises(ConfigError, match="not str"):
        fetcher.fetch_many("https://example.com/")
