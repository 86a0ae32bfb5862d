import asyncio
import contextlib
import os
import threading

import pytest

from pagewell import BlockedUrlError, Fetch, HttpStatusError
from pagewell.net import pool
from tests.support.pages import ARTICLE, OPENING


def test_instances_share_a_connection_but_no_cookies(server):
    server.serve("/b", ARTICLE, headers={"Set-Cookie": "a=1"})
    url = server.serve("/", "moved", 302, headers={"Location": "/b"})
    for _ in range(3):
        Fetch(allow_private=True).fetch_content(url)
    assert server.connections == 1
    assert [request.headers["Cookie"] for request in server.requests] == [None] * 6


def test_a_strict_instance_never_rides_a_lax_ones_connection(server, fetcher):
    fetcher.fetch_content(url := server.serve("/", ARTICLE))
    with pytest.raises(BlockedUrlError):
        Fetch().fetch_content(url)
    assert len(server.requests) == 1


def test_a_stale_connection_is_replaced_unseen(server):
    def hang_up_once(exchange):
        exchange.close_connection = True
        server.serve("/b", ARTICLE)

    fetcher = Fetch(allow_private=True, config={"plugins": {"http": {"retries": 0}}})
    fetcher.fetch_content(server.serve("/a", ARTICLE))
    assert OPENING in fetcher.fetch_content(server.route("/b", hang_up_once))["content"]
    assert (server.paths, server.connections) == (["/a", "/b", "/b"], 2)


@pytest.mark.parametrize("bound", ["IDLE_SECONDS", "MAX_IDLE"])
def test_idle_connections_close(server, fetcher, monkeypatch, bound):
    monkeypatch.setattr(pool, bound, 0)
    pool.pool_of.cache_clear()
    closed = threading.Event()

    def reply(exchange):
        exchange.reply(ARTICLE)
        exchange.rfile.read(1)
        closed.set()

    fetcher.fetch_content(server.route("/", reply))
    assert closed.wait(5)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_leaves_its_parents_connection_alone(server, fetcher):
    server.serve("*", ARTICLE)
    fetcher.fetch_content(f"{server.origin}/a")
    if not (child := os.fork()):
        try:
            fetcher.fetch_content(f"{server.origin}/b")
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    fetcher.fetch_content(f"{server.origin}/c")
    assert (server.paths, server.connections) == (["/a", "/b", "/c"], 2)


@pytest.mark.parametrize("status", [302, 304, 404])
def test_a_reply_without_a_page_does_not_cost_the_connection(server, fetcher, status):
    server.serve("/page", ARTICLE)
    body = "" if status == 304 else "Not here."
    with contextlib.suppress(HttpStatusError):
        fetcher.fetch_content(server.serve("/", body, status, headers={"Location": "/page"}))
    fetcher.fetch_content(f"{server.origin}/page")
    assert server.connections == 1


def test_many_calls_at_once_get_their_own_pages_and_leave_few_connections(server, monkeypatch):
    monkeypatch.setattr(pool, "PATIENCE_SECONDS", 60)
    together = threading.Barrier(100)

    def page(exchange):
        together.wait(30)
        exchange.reply(exchange.path, content_type="text/plain")

    async def fetch_all():
        calls = (fetcher.afetch_content(f"{server.origin}/{n}", 60) for n in range(100))
        return await asyncio.gather(*calls)

    server.route("*", page)
    for connections in (100, 200 - pool.MAX_IDLE):
        fetcher = Fetch(allow_private=True)
        assert [r["content"] for r in asyncio.run(fetch_all())] == [f"/{n}" for n in range(100)]
        assert server.connections == connections
