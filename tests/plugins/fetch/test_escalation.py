"""The bundled fetchers together. One loopback server is the proxy, and so stands for the site."""

import socket

import pytest

from pagewell import Fetch
from tests.support.pages import ARTICLE, OPENING, SHELL

URL = "http://quay.example.org/"


@pytest.fixture(autouse=True)
def _public_name(dns):
    dns["quay.example.org"] = ["93.184.215.14"]  # looked up, and never connected to


def fetchers_tried(result):
    steps = result["metadata"]["attempts"]
    return [(step["plugin"], step["outcome"]) for step in steps if step["hook"] == "fetch"]


@pytest.mark.browser
def test_every_stage_is_tried_in_order_down_to_the_best_poor_result(server, veilrender, jina):
    def fetch():
        config = {**jina.config(), "disable": ["cache"]}
        fetcher = Fetch("a", "local", veilrender.endpoint, config=config)
        return fetcher.fetch_content(URL, timeout=60, proxy=server.origin)

    shell = SHELL.replace('<script src="/app.js"></script>', "")
    server.serve(URL, shell)
    veilrender.html = shell
    result = fetch()
    assert (result["strategy"], result["quality"]) == ("jina", "high")
    assert OPENING in result["content"]
    assert fetchers_tried(result) == [
        (name, "ok") for name in ("http", "veilrender", "cdp", "jina")
    ]

    veilrender.token = "unknown to us"
    jina.engines = {"browser": 422, "cf-browser-rendering": 503}
    result = fetch()
    assert result["quality"] == "low"
    assert "JavaScript" in result["metadata"]["reason"]
    assert [outcome for _, outcome in fetchers_tried(result)] == ["ok", "failed", "ok", "failed"]
    assert jina.header("X-Engine") == ["browser", "browser", "cf-browser-rendering"]


def test_a_stalled_service_leaves_time_for_the_next(server, veilrender, jina):
    server.serve(URL, SHELL)
    veilrender.server.route("/render", lambda exchange: exchange.pause(30))
    fetcher = Fetch("a", None, veilrender.endpoint, config=jina.config())
    result = fetcher.fetch_content(URL, timeout=4, proxy=server.origin)
    assert fetchers_tried(result) == [("http", "ok"), ("jina", "ok"), ("veilrender", "failed")]


@pytest.mark.browser
def test_a_browser_that_starts_late_leaves_time_to_extract(server, veilrender, render):
    def drip(exchange):
        exchange.start()
        exchange.wfile.write(ARTICLE.partition("</article>")[0].encode())
        exchange.pause(30)

    render(server.serve("/warm", ARTICLE))
    veilrender.latency = 30
    config = {"disable": ["http"]}
    fetcher = Fetch(None, "local", veilrender.endpoint, config=config, allow_private=True)
    result = fetcher.fetch_content(server.route("/", drip), timeout=12)
    assert (result["strategy"], result["quality"]) == ("cdp", "low")
    assert OPENING in result["content"]


def test_by_default_only_the_site_is_contacted(server, jina, dns, monkeypatch):
    contacted, connect = set(), socket.socket.connect

    def record(self, address):
        contacted.add(address[:2])
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", record)
    server.serve(URL, SHELL)

    # The host counts as public, so nothing but the default keeps it from Jina Reader.
    result = Fetch(config=jina.config()).fetch_content(URL, proxy=server.origin)

    assert contacted == {(server.host, server.port)}
    assert server.paths == [URL]
    assert fetchers_tried(result) == [("http", "ok")]
    assert result["quality"] == "low"
    assert "--browser" in result["metadata"]["reason"]
