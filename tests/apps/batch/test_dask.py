"""A real Dask cluster: a scheduler and two worker processes, on loopback."""

import os
import signal
import socket

import pytest
from distributed import Client, LocalCluster

from pagewell import ConfigError, Fetch, NetworkError
from pagewell.batch import crawl, fetch_many, saved_pages
from tests.apps.batch.support import QUICK, Site, comparable, stored_rows
from tests.plugins.fetch.cookies.support import members_only, write
from tests.support.cli import EXAMPLE, pagewell
from tests.support.sites import LinkedSite, page, sitemap


def start_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address="127.0.0.1:0",
    )


@pytest.fixture(scope="module")
def cluster():
    with start_cluster(2) as cluster:
        yield cluster


@pytest.fixture
def sites(start_server):
    return [Site(start_server(f"127.0.0.{n}"), latency=0.05) for n in range(2, 8)]


def urls_of(sites, count):
    failing = [sites[0].server.origin + "/missing", "not a url"]
    return [url for site in sites for url in site.urls(count)] + failing


def test_the_command_gives_the_rows_of_a_local_run_and_stays_polite(cluster, sites, tmp_path):
    urls = "\n".join(urls_of(sites, 3))
    local, remote = tmp_path / "local.jsonl", tmp_path / "remote.jsonl"
    arguments = ("batch", "-", "--allow-private", "--per-host", 1, "--delay", 0.5, "-o")
    done = pagewell(*arguments, remote, "--scheduler", cluster.scheduler_address, stdin=urls)
    assert done.returncode == 0, done.stderr
    for site in sites:
        assert site.peak == 1
        assert site.shortest_gap > 0.3
        # Each worker would read it for itself, had the host's URLs been split.
        assert site.server.paths.count("/robots.txt") == 1
    pagewell(*arguments, local, stdin=urls)
    [agent] = {seen.headers["User-Agent"] for site in sites for seen in site.server.requests}
    assert "Pagewell" in agent
    assert len(stored_rows(remote)) == 20
    assert comparable(stored_rows(remote)) == comparable(stored_rows(local))


def test_saved_pages_need_no_shared_disk(cluster):
    pages = list(saved_pages(EXAMPLE.parent))
    remote = fetch_many(Fetch(), pages, scheduler=cluster.scheduler_address, processes=0)
    assert comparable(remote) == comparable(fetch_many(Fetch(), pages, processes=0)) != []


def test_the_address_policy_travels_with_the_batch(cluster, server):
    [row] = Fetch().fetch_many([server.origin], scheduler=cluster.scheduler_address, processes=0)
    assert (row["error_type"], server.connections) == ("BlockedUrlError", 0)


def test_killing_a_worker_changes_no_row(cluster, sites, fetcher):
    urls = urls_of(sites, 6)
    for site in sites:
        site.latency = 0.4
    remote = []
    with Client(cluster, set_as_default=False) as client:
        pids = client.run(os.getpid)
        for row in fetcher.fetch_many(urls, scheduler=cluster.scheduler_address, delay=0):
            remote.append(row)
            if len(remote) == 8:
                tasks = client.processing()
                busiest = max(tasks, key=lambda worker: len(tasks[worker]))
                assert tasks[busiest]
                os.kill(pids[busiest], signal.SIGKILL)
    assert comparable(remote) == comparable(fetcher.fetch_many(urls, **QUICK))


def test_losing_the_scheduler_ends_the_batch_without_false_failures(server, fetcher):
    with start_cluster(1) as doomed:
        urls = Site(server, latency=0.2).urls(500)
        rows = fetcher.fetch_many(urls, scheduler=doomed.scheduler_address, **QUICK)
        seen = [next(rows)]
    with pytest.raises(NetworkError, match="lost the Dask scheduler"):
        seen.extend(rows)
    assert not any("error" in row for row in seen)


def test_a_scheduler_that_is_not_there_is_named(fetcher, server, monkeypatch):
    monkeypatch.setattr("pagewell.batch.dask.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(NetworkError, match=f"cannot reach the Dask scheduler at {address}"):
            list(fetcher.fetch_many([server.origin], scheduler=address))


def test_without_the_plugin_a_scheduler_is_refused(server):
    with pytest.raises(ConfigError, match="no enabled plugin takes the option 'scheduler'"):
        list(Fetch(config={"disable": ["dask"]}).fetch_many([], scheduler=server.origin))


def test_a_site_is_crawled_and_refreshed_on_the_cluster(cluster, server, fetcher, tmp_path):
    site, output = LinkedSite(server), tmp_path / "site.jsonl"
    urls = [site.add("/", "/a"), site.add("/a"), site.add("/mapped")]
    server.serve("/sitemap.xml", sitemap(urls))
    crawl(fetcher, urls[0], output, scheduler=cluster.scheduler_address, delay=0)
    assert [row["url"] for row in stored_rows(output)] == urls
    site.add("/a", title="Edited")
    site.sent.clear()
    tally = crawl(fetcher, urls[0], output, scheduler=cluster.scheduler_address, refresh=True)
    assert (tally.changes, site.sent) == ({"unchanged": 2, "changed": 1}, ["/a"])


def test_workers_check_the_scope_before_a_redirect(cluster, fetcher, server, tmp_path):
    start = LinkedSite(server).add("/docs/", "out")
    server.redirect("/docs/out", "/shop")
    crawl(fetcher, start, output := tmp_path / "out", scheduler=cluster.scheduler_address, **QUICK)
    assert "outside" in stored_rows(output)[1]["error"]
    assert "/shop" not in server.paths


def test_workers_are_logged_in_without_the_cookie_file(cluster, server, tmp_path):
    for path in ("/", "/a"):
        members_only(server, path, page(path, ["/a", "/logout", "/away"]))
    server.redirect("/away", "/logout")
    fetcher = Fetch(allow_private=True, cookies=(file := write(tmp_path)))
    file.unlink()
    output = tmp_path / "rows.jsonl"
    crawl(fetcher, server.origin, output, scheduler=cluster.scheduler_address, **QUICK)
    assert [row["quality"] for row in stored_rows(output) if "content" in row] == ["high"] * 2
    assert "/logout" not in server.paths
