"""A kept connection gives no stale reply and no long silence, by any route."""

import contextlib
import ssl
import threading

import pytest
import trustme

from pagewell import Fetch, FetchError
from pagewell.net import pool
from tests.support.server import relay

AUTHORITY = trustme.CA()
PATIENCE = 0.2


def raw(body, status="200 OK", headers=""):
    head = f"HTTP/1.1 {status}\r\nContent-Type: text/plain\r\n{headers}"
    return f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode()


STRAY = raw("Stray")
REPLIES = {
    "length": raw("First"),
    "long": raw("First " * 40_000),
    "one read long": raw("x" * (65_536 - len(raw("x" * 60_000)) + 60_000)),
    "chunked": b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nTransfer-Encoding: chunked\r\n\r\n"
    b"5\r\nFirst\r\n0\r\nTrailer: 1\r\n\r\n",
    "204": b"HTTP/1.1 204 No Content\r\n\r\n",
    "304": b"HTTP/1.1 304 Not Modified\r\nContent-Length: 70\r\n\r\n",
    "410": raw("Gone", "410 Gone"),
    "redirect": raw("", "302 Found", "Location: /moved\r\n"),
}


@pytest.fixture(params=["plain", "tls", "proxy", "tunnel", "tls tunnel"])
def site(request, start_server, tmp_path, monkeypatch):
    """A server that answers with the path. `read(path)` fetches from it, and never retries."""
    monkeypatch.setattr(pool, "PATIENCE_SECONDS", 30)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    AUTHORITY.issue_cert("127.0.0.1").configure_cert(context)
    AUTHORITY.cert_pem.write_to_path(tmp_path / "ca.pem")
    site = start_server(tls=None if request.param in ("plain", "proxy") else context)
    site.route("*", echo)
    proxy = site.origin if request.param == "proxy" else None
    if "tunnel" in request.param:

        def tunnel(exchange):
            exchange.wfile.write(b"HTTP/1.1 200 OK\r\n\r\nstray")
            relay(exchange.connection, site.port)
            exchange.close_connection = True

        middle = start_server(tls=context if "tls" in request.param else None)
        middle.route("*", tunnel)
        proxy = middle.origin
    plugins = {"http": {"retries": 0}}
    network = {"ca_file": str(tmp_path / "ca.pem")}
    fetcher = Fetch(allow_private=True, config={"network": network, "plugins": plugins})
    site.read = lambda path: fetcher.fetch_content(site.origin + path, 10, proxy=proxy)["content"]
    site.on = lambda path, function: [site.route(p, function) for p in (path, site.origin + path)]
    return site


def echo(exchange):
    exchange.wfile.write(raw(exchange.path.rpartition("/")[2]))


def test_a_clean_connection_is_used_again(site):
    for name in ("length", "long", "one read long", "chunked"):
        site.on(f"/{len(name)}", lambda exchange, name=name: exchange.wfile.write(REPLIES[name]))
        site.read(f"/{len(name)}")
    assert (site.read("/next"), site.connections) == ("next", 1)


@pytest.mark.parametrize("reply", REPLIES)
def test_a_second_reply_is_not_the_next_page(site, reply):
    site.on("/first", lambda exchange: exchange.wfile.write(REPLIES[reply] + STRAY))
    with contextlib.suppress(*[FetchError] * reply.isdigit()):
        assert "Stray" not in site.read("/first")
    assert (site.read("/next"), site.connections) == ("next", 2)


@pytest.mark.parametrize("extra", [b"\n", STRAY[:-3]], ids=["a byte", "part of a reply"])
def test_any_left_over_bytes_end_the_connection(site, extra):
    site.on("/first", lambda exchange: exchange.wfile.write(raw("First") + extra))
    assert [site.read("/first"), site.read("/next")] == ["First", "next"]
    assert (len(site.requests), site.connections) == (2, 2)


@pytest.mark.parametrize("is_late", [False, True], ids=["at once", "while idle"])
def test_a_second_reply_that_is_sent_apart_is_not_the_next_page(site, is_late):
    read, sent = threading.Event(), threading.Event()

    def reply_twice(exchange):
        exchange.wfile.write(raw("First"))
        read.wait(5 * is_late)
        exchange.wfile.write(STRAY)
        exchange.pause(0.05)  # for a tunnel to pass it on
        sent.set()

    site.on("/first", reply_twice)
    assert site.read("/first") == "First"
    read.set()
    assert sent.wait(5)
    assert site.read("/next") == "next"


def test_a_silent_connection_is_passed_by_and_closed(site, monkeypatch):
    closed = threading.Event()

    def swallow(exchange):
        site.on("/next", echo)
        with contextlib.suppress(OSError):
            exchange.rfile.read(1)
        closed.set()

    site.read("/first")
    monkeypatch.setattr(pool, "PATIENCE_SECONDS", PATIENCE)
    site.on("/next", swallow)
    assert (site.read("/next"), site.connections) == ("next", 2)
    assert closed.wait(5)


def test_a_slow_site_is_waited_for_and_asked_twice_only_once(site, monkeypatch):
    def slowly(exchange):
        site.on("/slow0", lambda again: again.pause(30))
        exchange.pause(2 * PATIENCE)
        echo(exchange)

    site.read("/first")
    monkeypatch.setattr(pool, "PATIENCE_SECONDS", PATIENCE)
    for number in range(2):
        site.on(f"/slow{number}", slowly)
        assert site.read(f"/slow{number}") == f"slow{number}"
        site.read(f"/quick{number}")
    assert sum(path.endswith("/slow1") for path in site.paths) == 1


def test_a_slow_answer_outlasts_the_failure_of_the_second_try(site, monkeypatch):
    refused = threading.Event()

    def hang_up(exchange):
        exchange.close_connection = True
        refused.set()

    def slowly(exchange):
        site.on("/slow", hang_up)
        refused.wait(5)
        exchange.pause(0.1)
        echo(exchange)

    site.read("/first")
    monkeypatch.setattr(pool, "PATIENCE_SECONDS", PATIENCE)
    site.on("/slow", slowly)
    assert (site.read("/slow"), site.connections) == ("slow", 2)
