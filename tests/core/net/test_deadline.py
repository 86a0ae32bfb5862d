"""`timeout` is one deadline for the whole call, wherever the time goes."""

import asyncio
import socket
import threading
import time

import pytest

from pagewell import DeadlineError, Fetch, Page
from pagewell.net import pool
from tests.support.pages import ARTICLE, OPENING
from tests.support.plugins import plugin, steps

TIMEOUT = 0.5
MARGIN = 0.5


def assert_times_out(fetcher, url):
    started = time.monotonic()
    with pytest.raises(DeadlineError, match="timed out"):
        fetcher.fetch_content(url, TIMEOUT)
    assert TIMEOUT * 0.9 <= time.monotonic() - started < TIMEOUT + MARGIN


def drip(opening):
    def route(exchange):
        exchange.wfile.write(opening)
        while exchange.pause(0.05):
            exchange.wfile.write(b"x")

    return route


@pytest.fixture(autouse=True)
def _warm(server, fetcher):
    fetcher.fetch_content(server.serve("/warm", ARTICLE))


@pytest.fixture
def mute_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(10)
        yield listener


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nSlow: ", b"HTTP/1.1 200 OK\r\n\r\n<p>"])
def test_dripped_headers_and_bodies(server, fetcher, opening):
    assert_times_out(fetcher, server.route("/", drip(opening)))


def test_a_slow_look_up(fetcher, dns):
    dns["slow.example"] = lambda: time.sleep(3) or []
    assert_times_out(fetcher, "http://slow.example/")


def test_a_handshake_that_never_comes(fetcher, mute_port):
    assert_times_out(fetcher, f"https://127.0.0.1:{mute_port.getsockname()[1]}/")


def test_slow_redirects(server, fetcher):
    assert_times_out(
        fetcher,
        server.route(
            "/", lambda x: x.pause(0.2) and x.reply(status=302, headers={"Location": "/"})
        ),
    )


@pytest.mark.parametrize("hook", ["check_url", "extract", "classify_quality", "edit_result"])
def test_a_plugin_that_blocks(server, hook):
    stuck = plugin("stuck", **{hook: lambda: time.sleep(2)})
    assert_times_out(Fetch(allow_private=True, plugins=[stuck]), server.serve("/", ARTICLE))


def test_a_slow_stage_leaves_time_for_the_next(server):
    spare = plugin("spare", priority=700, fetch=lambda request: Page(request.url, ARTICLE))
    url = server.route("/", lambda exchange: exchange.pause(30))
    result = Fetch(allow_private=True, plugins=[spare]).fetch_content(url, 2)
    assert OPENING in result["content"]
    assert steps(result, "fetch") == [("spare", "ok"), ("http", "failed")]


@pytest.mark.parametrize("later", [lambda: None, lambda: 1 / 0], ids=["declines", "fails"])
def test_a_later_fetcher_that_has_nothing_takes_no_time_from_a_slow_one(server, later, monkeypatch):
    monkeypatch.setattr(pool, "PATIENCE_SECONDS", 30)
    allowed = []
    spy = plugin("spy", priority=1, fetch=lambda request: allowed.append(request.remaining))
    fetcher = Fetch(allow_private=True, plugins=[spy, plugin("later", priority=700, fetch=later)])
    url = server.route("/", lambda exchange: exchange.pause(2.6) and exchange.reply(ARTICLE))
    assert OPENING in fetcher.fetch_content(url, 4)["content"]
    assert allowed[0] > 3
    assert server.paths.count("/") == 1


def test_a_poor_result_survives_a_later_stage_running_out_of_time(server):
    stuck = plugin("stuck", priority=700, fetch=lambda: time.sleep(3))
    fetcher = Fetch(allow_private=True, plugins=[stuck])
    assert fetcher.fetch_content(server.serve("/", "<p>Back soon.</p>"), 1.5)["quality"] == "low"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_cancelling_frees_the_connection(fetcher, mute_port, scheme):
    connected, closed = threading.Event(), threading.Event()

    def listen():
        with mute_port.accept()[0] as connection:
            while connection.recv(65536):
                connected.set()
        closed.set()

    async def cancel_midway():
        call = asyncio.create_task(
            fetcher.afetch_content(f"{scheme}://127.0.0.1:{mute_port.getsockname()[1]}/")
        )
        await asyncio.to_thread(connected.wait, 10)
        call.cancel()
        await asyncio.wait([call])

    threading.Thread(target=listen, daemon=True).start()
    asyncio.run(cancel_midway())
    assert closed.wait(5)
