import time

import pytest

from pagewell import Fetch
from tests.apps.batch.support import QUICK, Site
from tests.support.pages import ARTICLE


def refuse_once(site, path, retry_after, status=429):
    """Return a list that gets the time of the refusal."""
    refused = []

    def route(exchange):
        if refused:
            return exchange.reply(ARTICLE)
        refused.append(time.monotonic())
        return exchange.reply(status=status, headers={"Retry-After": retry_after})

    site.server.route(path, route)
    return refused


def test_by_default_a_host_gets_two_at_once_and_robots_txt_is_obeyed(fetcher, server):
    site = Site(server, latency=0.7)
    server.serve("/robots.txt", "User-agent: *\nDisallow: /page-0", content_type="text/plain")
    rows = list(fetcher.fetch_many(site.urls(6), processes=0))
    assert [(r["url"], r["error_type"]) for r in rows if "error" in r] == [
        (site.urls(1)[0], "RobotsError")
    ]
    assert site.peak == 2
    assert server.paths.count("/robots.txt") == 1
    assert "/page-0" not in server.paths


def test_a_hosts_pages_are_spaced_however_it_is_spelled(fetcher, server, dns):
    dns["tide.test"] = dns["www.tide.test"] = ["127.0.0.1"]
    site = Site(server)
    hosts = ("tide.test", "WWW.tide.test", "TIDE.test")
    urls = [f"http://{host}:{server.port}/{n}" for n, host in enumerate(hosts)]
    assert not any("error" in row for row in fetcher.fetch_many(urls, delay=0.5, processes=0))
    assert site.shortest_gap > 0.3


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_holds_back_that_hosts_other_urls_only(fetcher, start_server, status):
    busy, other = Site(start_server("127.0.0.2")), Site(start_server("127.0.0.3"))
    refused = refuse_once(busy, "/page-1", retry_after=2, status=status)
    urls = busy.urls(4) + other.urls(4)
    rows = list(fetcher.fetch_many(urls, per_host=4, delay=0.4, processes=0))
    assert not any("error" in row for row in rows)
    during = [[t for t in site.starts if 0 < t - refused[0] < 2] for site in (busy, other)]
    assert not during[0]
    assert during[1]


def test_a_wait_that_the_fetch_did_not_sit_out_is_taken_by_the_batch(server):
    site = Site(server)
    refused = refuse_once(site, "/page-0", retry_after=1)
    fetcher = Fetch(allow_private=True, config={"plugins": {"http": {"retries": 0}}})
    assert not any("error" in row for row in fetcher.fetch_many(site.urls(2), **QUICK))
    assert site.starts[0] - refused[0] >= 1


def test_crawl_delay_is_kept(fetcher, server):
    site = Site(server)
    server.serve("/robots.txt", "User-agent: *\nCrawl-delay: 0.5", content_type="text/plain")
    list(fetcher.fetch_many(site.urls(4), **QUICK))
    assert site.shortest_gap > 0.3


def test_forbidden_urls_use_up_no_spacing(fetcher, server):
    site = Site(server)
    server.serve("/robots.txt", "User-agent: *\nDisallow: /", content_type="text/plain")
    started = time.monotonic()
    rows = list(fetcher.fetch_many(site.urls(60), delay=0.5, processes=0))
    assert [row["error_type"] for row in rows] == ["RobotsError"] * 60
    assert time.monotonic() - started < 59 * 0.5


def test_robots_txt_can_be_ignored(fetcher, server):
    list(fetcher.fetch_many(Site(server).urls(1), robots=False, **QUICK))
    assert server.paths == ["/page-0"]
