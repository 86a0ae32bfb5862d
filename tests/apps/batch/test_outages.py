"""A site that fails costs no rows that waiting would save, and no more time than `max_wait`."""

import asyncio
import json
import time

import pytest

from pagewell import ConfigError
from pagewell.batch import afetch_to_file
from tests.apps.batch.support import QUICK, Site, stored_rows
from tests.support.pages import ARTICLE


@pytest.fixture
def site(server):
    return Site(server)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def run(fetcher, output):
    return lambda urls, **options: asyncio.run(
        afetch_to_file(fetcher, urls, output, **QUICK, **options)
    )


def hang_up(exchange):
    exchange.connection.shutdown(2)


def busy(exchange):
    exchange.reply(status=503)


def outage(site, path, fail, seconds):
    """Fail for so long after the first request."""
    usual, ends = site.server.routes[path], []

    def route(exchange):
        ends.append(time.monotonic() + seconds)
        (fail if time.monotonic() < ends[0] else usual)(exchange)

    site.server.route(path, route)


@pytest.mark.parametrize("fail", [busy, hang_up])
@pytest.mark.parametrize("path", ["*", "/robots.txt"])
def test_a_short_outage_costs_no_row_and_few_requests(run, site, path, fail):
    outage(site, path, fail, 2)
    assert run(site.urls(40)).results == 40
    assert len(site.server.paths) < 40 + 25


def test_a_name_that_stops_resolving_for_a_moment_costs_no_row(fetcher, server, dns):
    def answer(exchange):
        exchange.start()  # closes the connection, so that the name is looked up again
        exchange.wfile.write(ARTICLE.encode())

    server.route("*", answer)
    dns["tide.test"] = ["127.0.0.1"]
    urls = [f"http://tide.test:{server.port}/{n}" for n in range(10)]
    rows = fetcher.fetch_many(urls, robots=False, delay=0.2, processes=0)
    seen = [next(rows)]
    addresses = dns.pop("tide.test")
    time.sleep(1)
    dns["tide.test"] = addresses
    assert ["error" in row for row in [*seen, *rows]] == [False] * 10


@pytest.mark.parametrize("broken", [[0], [5], range(3, 15)], ids=str)
def test_broken_pages_do_not_stall_or_close_their_host(fetcher, site, broken):
    failing = {site.server.serve(f"/page-{n}", status=500) for n in broken}
    rows = list(fetcher.fetch_many(site.urls(40), **QUICK))
    assert {row["url"] for row in rows if "error" in row} == failing
    assert not any(row.get("postponed") for row in rows)
    if len(failing) == 1:
        assert rows[-1]["url"] in failing
        assert len(site.pages) == 39 + 2 * 3  # two turns, of three requests each


@pytest.mark.parametrize("fail", [busy, hang_up, lambda exchange: exchange.pause(600)])
@pytest.mark.parametrize("path", ["*", "/robots.txt"])
def test_a_dead_host_is_given_up_and_a_plain_rerun_takes_it_up(run, site, output, path, fail):
    usual = site.server.routes[path]
    site.server.route(path, fail)
    assert run(site.urls(30), timeout=0.5, max_wait=1).postponed == 30
    assert len(site.server.paths) < 20
    assert sum(row["error"].startswith("not requested") for row in stored_rows(output)) > 20
    site.server.route(path, usual)
    time.sleep(5 if path == "/robots.txt" else 0)  # for which this `Fetch` remembers the failure
    assert run(site.urls(30)).results == len(stored_rows(output)) == 30


def test_a_failing_robots_txt_is_told_from_a_refusal_by_its_status(run, site, output):
    site.server.serve("/robots.txt", status=503)
    run(site.urls(1), max_wait=0)
    (row,) = stored_rows(output)
    assert (row["error_type"], row["status_code"], row["postponed"]) == ("RobotsError", 503, True)


def test_one_long_retry_after_postpones_that_page_alone(run, site, output):
    url = site.server.serve("/page-2", status=429, headers={"Retry-After": 86_400})
    assert run(site.urls(8), max_wait=1).results == 7
    assert [row["url"] for row in stored_rows(output) if row.get("postponed")] == [url]
    site.server.serve("/page-2", ARTICLE)
    assert run(site.urls(8)).results == 1


def test_a_site_that_says_so_twice_is_left_alone(run, site):
    site.server.serve("*", status=429, headers={"Retry-After": 86_400})
    assert run(site.urls(8), max_wait=0.5).postponed == 8
    assert len(site.pages) == 2


def test_an_api_whose_allowance_is_spent_is_taken_up_later(run, site):
    spent = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 3600}
    site.server.serve("/robots.txt", "")
    site.server.serve("*", status=403, headers=spent)
    assert run(site.urls(8), max_wait=0.5).postponed == 8


def test_a_crawl_delay_over_max_wait_is_not_cut_short(run, site):
    site.server.serve("/robots.txt", "User-agent: *\nCrawl-delay: 600")
    assert run(site.urls(4), max_wait=1).postponed == 3
    assert site.pages == ["/page-0"]


def test_what_version_0_1_0_never_requested_is_taken_up(run, site, output):
    robots = f"{site.server.origin}/robots.txt"
    errors = [
        "not requested: the site asks for a wait of 3600 s, which is over max_wait (120 s); try",
        f"{robots} answers HTTP 503, so the site counts as closed; try again later",
        f"cannot read {robots}: the connection was refused",
        f"{robots} forbids this URL to Pagewell",
        "HTTP 500 Internal Server Error: the site has a fault; try again later",
    ]
    rows = [
        {"url": url, "error": error, "error_type": "FetchError", "status_code": None}
        for url, error in zip(site.urls(5), errors, strict=True)
    ]
    output.write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert run(site.urls(5)).earlier_failures == 2
    assert sorted(site.pages) == ["/page-0", "/page-1", "/page-2"]


@pytest.mark.parametrize(
    "header", ["Authorization", "cookie", "X-API-Key", "Private-Token", "Subscription-Key"]
)
def test_credentials_go_to_no_second_site(fetcher, run, site, start_server, output, header):
    other = Site(start_server("127.0.0.2"))
    urls, headers = site.urls(2) + other.urls(1), {header: "hunter2"}
    with pytest.raises(ConfigError, match=f"{header} would go to both .* in the config"):
        fetcher.fetch_many(urls, headers=headers)
    with pytest.raises(ConfigError, match="would go to both"):
        run(iter(urls), headers=headers)
    assert (site.server.paths, output.exists()) == ([], False)
    with pytest.raises(ConfigError, match="would go to both"):
        list(fetcher.fetch_many(iter(urls), headers=headers, **QUICK))
    assert (len(site.pages), other.server.paths) == (2, [])
    assert run(urls, headers={"Accept-Language": "fr"}).results == 3
