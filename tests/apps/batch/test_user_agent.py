"""A site sees one name in all the requests of a batch, and of one fetch."""

import asyncio

import pytest

from pagewell import ConfigError, Fetch, ListUrl
from pagewell.batch import afetch_to_file, crawl
from tests.apps.batch.support import QUICK, stored_rows
from tests.support.browsers import app
from tests.support.pages import ARTICLE
from tests.support.sites import LinkedSite, sitemap


def agents(*servers):
    return {seen.headers["User-Agent"] for server in servers for seen in server.requests}


@pytest.mark.parametrize("robots", [True, False])
@pytest.mark.parametrize("own", [None, "config", "header"])
def test_a_batch_keeps_one_name(server, start_server, tmp_path, own, robots):
    other, statuses = start_server("127.0.0.2"), iter([500, 200])
    urls = [
        server.redirect("/away", other.serve("/there", ARTICLE)),
        server.route("/shaky", lambda exchange: exchange.reply(ARTICLE, next(statuses))),
    ]
    http = {"backoff": 0.01, "user_agent": "Tides/1" if own == "config" else None}
    fetcher = Fetch(allow_private=True, config={"plugins": {"http": http}})
    options = {"headers": {"User-Agent": "Tides/1"} if own == "header" else {}, "robots": robots}
    source = [ListUrl(server.serve("/map", sitemap(urls)))]
    asyncio.run(afetch_to_file(fetcher, source, tmp_path / "out", **options, **QUICK))
    assert [row["quality"] for row in stored_rows(tmp_path / "out")] == ["high", "high"]
    assert ("/robots.txt" in other.paths) == robots
    [agent] = agents(server, other)
    assert agent == "Tides/1" if own else agent.endswith("Safari/537.36 Pagewell")


def test_a_sites_own_name_wins(server):
    network = {"allow_private": True, "headers": {server.origin: {"User-Agent": "Tides/1"}}}
    list(Fetch(config={"network": network}).fetch_many([server.serve("/", ARTICLE)], **QUICK))
    assert agents(server) == {"Tides/1"}


def test_crawls_keep_the_name_and_obey_its_rules(server, fetcher, tmp_path):
    site = LinkedSite(server)
    site.add("/", "/a", "/b")
    site.add("/a")
    server.serve("/robots.txt", "User-agent: Pagewell\nDisallow: /b\nUser-agent: *\nDisallow: /a")
    for name in ("first", "second"):
        crawl(fetcher, site.origin, tmp_path / name, **QUICK)
    assert ("/a" in server.paths, "/b" in server.paths, len(agents(server))) == (True, False, 1)


@pytest.mark.parametrize("extra", ["x", {"http": 1}])
def test_a_wrong_extra_is_still_named(server, fetcher, extra):
    with pytest.raises(ConfigError, match="extra must look like"):
        list(fetcher.fetch_many([server.origin], extra=extra, **QUICK))


@pytest.mark.parametrize("in_config", [True, False])
def test_a_single_fetch_asks_for_robots_txt_under_the_pages_name(server, in_config):
    fetcher = Fetch(allow_private=True, config={"plugins": {"robots": {"obey": in_config}}})
    for path in ("/a", "/b", "/c"):
        fetcher.fetch_content(server.serve(path, ARTICLE), robots=None if in_config else True)
    assert server.paths == ["/robots.txt", "/a", "/b", "/c"]
    assert server.requests[0].headers["User-Agent"] == server.requests[1].headers["User-Agent"]


@pytest.mark.browser
@pytest.mark.parametrize("disabled", [[], ["http"]])
def test_the_browser_keeps_the_name(server, disabled):
    server.serve("/w.js", "fetch('/data').then(() => postMessage(1))", 200, "text/javascript")
    url = server.serve("/", app("new Worker('/w.js').onmessage = () => show()"))
    config = {"disable": disabled, "network": {"allow_hosts": ["127.0.0.1"]}}
    [row] = Fetch(cdp_endpoint="local", config=config).fetch_many([url], **QUICK)
    [agent] = agents(server)
    assert (row["strategy"], "/data" in server.paths, "Pagewell" in agent) == ("cdp", True, True)
