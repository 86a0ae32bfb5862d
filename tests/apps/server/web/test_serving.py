"""The real command, used by httpx, curl and the MCP client."""

import asyncio
import contextlib
import functools
import json
import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from urllib.parse import quote

import httpx
import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from tests.support.cli import pagewell
from tests.support.pages import ARTICLE, OPENING, SHELL
from tests.support.serving import serving

JSON = {"Accept": "application/json"}
CONSENT = (
    "<h1>Before you continue</h1><p>We use cookies to give you the best experience.</p>"
    "<button>Accept all</button><button>Reject all</button>"
)
TOKEN = "the-servers-own-token"


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    path = tmp_path_factory.mktemp("serve") / "config.toml"
    path.write_text(
        'disable = ["cache", "jina"]\nnetwork.allow_hosts = ["127.0.0.1"]\n'
        "limits.max_body_bytes = 100_000\nplugins.http.backoff = 0.01"
    )
    return path


@pytest.fixture(scope="module")
def reader(config):
    with serving("--config", config) as running:
        yield running.origin
    assert "Traceback" not in running.log


@pytest.fixture(scope="module")
def narrow(config):
    """Runs one call, and lets one wait."""
    with serving("--config", config, "--concurrency", 1, "--queue", 1) as running:
        yield running.origin
    assert "Traceback" not in running.log


def get(origin, url, **keywords):
    return httpx.get(f"{origin}/{url}", timeout=60, **keywords)


def tool_call(url):
    parameters = {"name": "fetch", "arguments": {"url": url}}
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": parameters}


class Stalled:
    """A page that is sent when the test says so, and that notices a hang-up."""

    def __init__(self, server):
        self.asked, self.release, self.dropped = (threading.Event() for _ in range(3))
        self.url = server.route("/stalled", self._answer)

    def _answer(self, exchange):
        self.asked.set()
        exchange.connection.settimeout(0.02)
        while not self.release.is_set() and exchange.pause(0):
            try:
                if not exchange.connection.recv(1):
                    return self.dropped.set()
            except TimeoutError:
                continue
        exchange.connection.settimeout(None)
        return exchange.reply(ARTICLE)


@pytest.mark.skipif(not shutil.which("curl") and "CI" not in os.environ, reason="needs curl")
def test_curl(reader, server):
    url = server.serve("/p", ARTICLE)

    def curl(*arguments):
        return subprocess.run(["curl", "-qsS", *arguments], capture_output=True, text=True)

    assert curl(f"{reader}/{url}").stdout.startswith(f"# The harbour wall\n\n{OPENING}")
    assert curl(f"{reader}/{url}?id=7&format=text").stdout.startswith("The harbour wall\n")
    assert server.paths == ["/p", "/p?id=7"]
    result = json.loads(curl("-H", "Accept: application/json", f"{reader}/{url}").stdout)
    assert (result["url"], result["quality"]) == (url, "high")
    assert "pagewell-quality: high" in curl("-I", f"{reader}/{url}").stdout
    assert "404" in curl("--fail", f"{reader}/{server.origin}/none").stderr


@pytest.mark.parametrize("spell", [lambda u: u.replace("//", "/"), lambda u: quote(u, safe="")])
def test_a_url_survives_its_client(reader, server, spell):
    url = server.serve("/a%2Fb?q=x%26y", ARTICLE)
    assert OPENING in get(reader, spell(url)).text


@pytest.mark.parametrize(
    ("query", "accept", "media_type"),
    [
        ("", "*/*", "text/markdown"),
        ("", "application/json;q=0.5, text/markdown", "text/markdown"),
        ("", "application/json;q=0", "text/markdown"),
        ("", "application/json, text/plain, */*", "application/json"),
        ("", "text/html,application/xml;q=0.9,*/*;q=0.8", "text/plain"),
        ("?format=html", "text/html", "text/plain"),
        ("?format=html", "*/*", "text/plain"),
    ],
)
def test_no_reply_is_live_html(reader, server, query, accept, media_type):
    reply = get(reader, server.serve("/", ARTICLE) + query, headers={"Accept": accept})
    assert OPENING in reply.text
    assert reply.headers["content-type"].partition(";")[0] == media_type
    assert reply.headers["x-content-type-options"] == "nosniff"
    assert "sandbox" in reply.headers["content-security-policy"]


def test_low_quality_and_redirects_are_told_in_headers(reader, server):
    shell = server.serve("/caf%C3%A9", SHELL)
    reply = get(reader, server.redirect("/", shell))
    assert (reply.status_code, reply.headers["pagewell-quality"]) == (200, "low")
    assert "JavaScript" in reply.headers["pagewell-reason"]
    assert reply.headers["pagewell-final-url"] == shell


@pytest.mark.parametrize(
    ("page", "query", "status", "kind"),
    [
        ({"status": 404}, "", 404, "NotFoundError"),
        ({"status": 410}, "", 410, "NotFoundError"),
        ({"status": 401}, "", 502, "HttpStatusError"),
        ({"body": b"x", "content_type": "image/png"}, "", 415, "UnsupportedContentError"),
        ({"body": "x" * 200_000}, "", 413, "LimitError"),
        ({}, "", 422, "NoContentError"),
        ({}, "?strategy=cdp", 400, "ConfigError"),
        ({"body": ARTICLE}, "?selector=%3C", 400, "ConfigError"),
    ],
)
def test_failures_have_fitting_statuses(reader, server, page, query, status, kind):
    url = server.serve("/", **page) + query
    as_text, as_json = get(reader, url), get(reader, url, headers=JSON)
    assert (as_text.status_code, as_json.status_code) == (status, status)
    assert as_json.json() == {
        "error": as_text.text.strip(),
        "error_type": kind,
        "status_code": page.get("status"),
    }
    assert ("percent-encode" in as_text.text) == (status == 400)


def test_a_value_that_is_not_ours_goes_to_the_site(reader, server):
    assert OPENING in get(reader, server.serve("/?format=rss", ARTICLE)).text
    assert server.paths == ["/?format=rss"]


@pytest.mark.parametrize("user", ["ann:hunter2", "hunter2"])
@pytest.mark.parametrize("status", [200, 404])
def test_no_reply_has_the_urls_secrets(reader, server, user, status):
    url = server.serve("/?access_token=hunter2", ARTICLE, status=status)
    reply = httpx.get(f"{reader}/{url.replace('//', f'//{user}@')}", headers=JSON)
    assert reply.status_code == status
    assert "hunter2" not in f"{reply.text}{reply.headers}"


def test_other_requests(reader, server):
    assert get(reader, f"{Stalled(server).url}?timeout=0.2").status_code == 504
    assert get(reader, "file:///notes.txt").status_code == 400
    assert get(reader, "favicon.ico").status_code == 404
    assert "/mcp" in get(reader, "").text
    assert httpx.post(f"{reader}/{server.origin}").status_code == 405
    assert httpx.post(f"{reader}/mcp", content=bytes(300_000)).status_code == 413


def test_no_request_loosens_the_address_policy(reader, server, start_server):
    private = start_server("127.0.0.2")
    url = private.serve("/", ARTICLE)
    loosening = f"?allow_private=true&proxy={server.origin}"
    for target in (url, url + loosening, server.redirect("/", url)):
        assert get(reader, target).status_code == 403
    assert (private.requests, server.paths) == ([], ["/"])


@pytest.mark.parametrize("headers", [{"Host": "a.example"}, {"Sec-Fetch-Site": "cross-site"}])
def test_web_pages_are_refused_at_both_doors(reader, server, headers):
    url = server.serve("/", ARTICLE)
    assert get(reader, url, headers=headers).status_code == 403
    assert httpx.post(f"{reader}/mcp", json=tool_call(url), headers=headers).status_code == 403
    assert not server.requests


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_mcp_client(reader, server, start_server, mode):
    async def converse():
        async with Client(f"{reader}/mcp", mode=mode) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["fetch"]
            result = await client.call_tool("fetch", {"url": server.serve("/", ARTICLE)})
            assert OPENING in result.content[0].text
            refused = await client.call_tool("fetch", {"url": private.serve("/", ARTICLE)})
            assert refused.is_error

    private = start_server("127.0.0.2")
    asyncio.run(converse())
    assert not private.requests


def test_a_token_is_needed_and_goes_no_further(config, server, tmp_path):
    (file := tmp_path / "token").write_text(f"{TOKEN}\r\n", encoding="utf-16")
    url = server.serve("/", ARTICLE)
    own = {"Authorization": f"Bearer {TOKEN}", "Cookie": f"a={TOKEN}", "X-Api-Key": TOKEN}

    async def call(origin):
        async with (
            httpx2.AsyncClient(headers=own, timeout=60) as http,
            Client(streamable_http_client(f"{origin}/mcp", http_client=http)) as client,
        ):
            return (await client.call_tool("fetch", {"url": url})).content[0].text

    with serving("--config", config, "--token-file", file, "-v") as running:
        assert get(running.origin, url).status_code == 401
        assert httpx.post(f"{running.origin}/mcp", json=tool_call(url)).status_code == 401
        assert OPENING in get(running.origin, url, headers=own).text
        assert OPENING in asyncio.run(call(running.origin))
    assert [TOKEN in str(request.headers) for request in server.requests] == [False, False]
    assert running.log
    assert TOKEN not in running.log


def test_the_operators_token_and_timeout_hold(config, server):
    with serving("--config", config, "--timeout", 0.5, PAGEWELL_SERVE_TOKEN=TOKEN) as running:
        url = f"{Stalled(server).url}?timeout=600"
        assert get(running.origin, url).status_code == 401
        reply = get(running.origin, url, headers={"Authorization": f"Bearer {TOKEN}"})
        assert reply.status_code == 504


def test_a_bad_start_is_explained(server):
    empty = pagewell("serve", "--port", server.port, PAGEWELL_SERVE_TOKEN=" ")
    assert (empty.returncode, "must hold a token" in empty.stderr) == (2, True)
    taken = pagewell("serve", "--port", server.port)
    assert (taken.returncode, "cannot listen on 127.0.0.1" in taken.stderr) == (2, True)


def test_overload_gets_a_503_at_both_doors(narrow, server):
    async def connect():
        async with Client(f"{narrow}/mcp") as client:
            await client.list_tools()

    page = Stalled(server)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(get, narrow, page.url)
        assert page.asked.wait(30)
        others = [pool.submit(get, narrow, page.url) for _ in range(2)]
        refused = next(as_completed(others)).result()
        by_mcp = httpx.post(f"{narrow}/mcp", json=tool_call(page.url))
        for reply in (refused, by_mcp):
            assert (reply.status_code, reply.headers["retry-after"]) == (503, "2")
        assert len(server.requests) == 1
        with pytest.RaisesGroup(pytest.RaisesExc(MCPError, match="busy"), flatten_subgroups=True):
            asyncio.run(connect())
        page.release.set()
        assert sorted(call.result().status_code for call in (first, *others)) == [200, 200, 503]


def test_a_client_that_hangs_up_cancels_its_fetch(narrow, server):
    page = Stalled(server)
    with socket.create_connection(("127.0.0.1", httpx.URL(narrow).port)) as client:
        client.sendall(f"GET /{page.url} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert page.asked.wait(30)
    assert page.dropped.wait(15)
    assert get(narrow, server.serve("/", ARTICLE)).status_code == 200


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_mcp_client_that_leaves_cancels_its_fetch(reader, server, mode):
    page = Stalled(server)

    async def leave():
        async with Client(f"{reader}/mcp", mode=mode) as client:
            call = asyncio.ensure_future(client.call_tool("fetch", {"url": page.url}))
            assert await asyncio.to_thread(page.asked.wait, 30)
            call.cancel()

    asyncio.run(leave())
    assert page.dropped.wait(15)


def test_a_client_is_given_only_remedies_that_it_has(reader, server):
    login = get(reader, server.serve("/login", status=401)).text
    assert login.endswith("needs a login; only whoever runs this server can change that\n")
    shell = get(reader, server.serve("/shell", SHELL), headers=JSON)
    assert shell.json()["metadata"]["reason"] == shell.headers["pagewell-reason"]
    assert shell.headers["pagewell-reason"].endswith("look for another address that has it")
    assert "--browser" not in shell.text
    consent = get(reader, server.serve("/consent", CONSENT), headers=JSON).json()["metadata"]
    assert consent["remedies"] == [
        {"advice": "only whoever runs this server can change that", "needs": "cookies"}
    ]
    loop = get(reader, server.redirect("/loop", "/loop")).text
    assert loop.endswith("stopped after 20; only whoever runs this server can change that\n")


@pytest.fixture
def impatient(tmp_path):
    """A connection to a server that drops a silent one after 2 s."""
    (file := tmp_path / "impatient.py").write_text(
        "import pagewell.server.web.running as running, pagewell\nrunning._SILENT_SECONDS = 2\n"
        "@pagewell.hookimpl\ndef describe(): pass"
    )
    with (
        serving("--allow-private", "--plugin", file) as running,
        socket.create_connection(("127.0.0.1", httpx.URL(running.origin).port), 60) as connection,
    ):
        yield connection


def request_for(url, connection="close"):
    return f"GET /{url} HTTP/1.1\r\nHost: localhost\r\nConnection: {connection}\r\n\r\n".encode()


def test_a_slow_call_survives_the_end_of_the_one_before_it_on_its_connection(impatient, server):
    slow = server.route("/slow", lambda exchange: exchange.pause(3) and exchange.reply(ARTICLE))
    impatient.sendall(request_for(server.serve("/", ARTICLE), "keep-alive") + request_for(slow))
    assert impatient.makefile("rb").read().count(b"HTTP/1.1 200") == 2


def test_a_slow_reader_gets_the_whole_of_a_long_reply(impatient, server):
    text = ("word " * 200 + "\n") * 8000 + "The end."
    impatient.sendall(request_for(server.serve("/", text, content_type="text/plain")))
    for _ in range(50):
        impatient.recv(25_000)
        time.sleep(0.1)
    assert b"The end." in impatient.makefile("rb").read()


@pytest.mark.skipif(sys.platform != "linux", reason="it lowers another process's limits")
def test_silent_connections_are_dropped_and_never_fill_the_server(config, server):
    own = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(own[0], 2048), own[1]))
    with (
        serving("--config", config, most_files=1024, PAGEWELL_SERVE_TOKEN=TOKEN) as running,
        contextlib.ExitStack() as stack,
    ):
        address = "127.0.0.1", httpx.URL(running.origin).port
        idle = [stack.enter_context(socket.create_connection(address, 60)) for _ in range(1030)]
        idle[-1].sendall(b"GET / HTTP/1.1\r\nHost: loc")
        headers = {"Authorization": f"Bearer {TOKEN}"}
        assert OPENING in get(running.origin, server.serve("/", ARTICLE), headers=headers).text
        assert [connection.recv(1) for connection in idle] == [b""] * 1030
    assert running.log == ""


def test_on_sigterm_a_call_that_cannot_finish_gets_a_503(config, server, start_server):
    stuck, brief = Stalled(server), Stalled(start_server())
    accept = {"Accept": "application/json, text/event-stream"}
    with serving("--config", config) as running, ThreadPoolExecutor() as pool:
        post = functools.partial(httpx.post, f"{running.origin}/mcp", headers=accept, timeout=60)
        calls = [
            pool.submit(get, running.origin, brief.url),
            pool.submit(get, running.origin, stuck.url),
            pool.submit(post, json=tool_call(f"{stuck.url}?again")),
        ]
        while len(server.requests) < 2 or not brief.asked.is_set():
            time.sleep(0.01)
        os.kill(running.pid, signal.SIGTERM)
        time.sleep(0.3)
        brief.release.set()
        assert [call.result().status_code for call in calls] == [200, 503, 503]
        assert all("shutting down" in call.result().text for call in calls[1:])
    assert "Traceback" not in running.log


def test_a_page_that_hangs_its_worker_is_killed_at_the_deadline(config, server, tmp_path):
    (file := tmp_path / "hang.py").write_text(
        "import re, pagewell\n@pagewell.hookimpl\n"
        "def extract(page):\n    re.fullmatch('(a*)*b', 'a' * 100 * page.url.count('hang'))"
    )
    with serving("--config", config, "--plugin", file, "--processes", 1) as running:
        stuck = get(running.origin, server.serve("/hang", ARTICLE) + "?timeout=2")
        assert stuck.status_code == 504
        assert OPENING in get(running.origin, server.serve("/next", ARTICLE)).text
