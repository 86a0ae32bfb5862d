"""What a page can reach from inside the browser. 127.0.0.1 is allowed, and 127.0.0.2 is not."""

import json
import socket
import threading
import time

import httpx
import pytest
from websockets.sync.server import serve

from pagewell import BlockedUrlError, Fetch, Page, PluginError, hookimpl
from pagewell_plugins.fetch.cdp.proxy import FilteringProxy
from tests.support.browsers import app, relay
from tests.support.pages import ARTICLE, OPENING

pytestmark = pytest.mark.browser

BOTH = {"network": {"allow_hosts": ["127.0.0.1", "127.0.0.2"]}}

#: Each asks for `${OTHER}/NAME`. The scripts and the frame are served by `serve_requests`.
REQUESTS = {
    "fetch": "fetch(`${OTHER}/fetch`, {mode: 'no-cors'})",
    "redirect": "fetch('/bounce', {mode: 'no-cors'})",
    "script": "add('script', {src: `${OTHER}/script`})",
    "style": "add('link', {rel: 'stylesheet', href: `${OTHER}/style`})",
    "frame": "add('iframe', {src: `${OTHER}/frame`})",
    "foreign-frame": "add('iframe', {src: `http://localhost:${location.port}/inner`})",
    "events": "new EventSource(`${OTHER}/events`)",
    "worker": "new Worker('/asks.js?worker')",
    "nested-worker": "new Worker('/starts.js')",
}
#: These a remote browser is denied altogether.
UNSEEN_REQUESTS = {
    "shared-worker": "new SharedWorker('/asks.js?shared-worker')",
    "borrowed": "new (add('iframe', {}).contentWindow.SharedWorker)('/asks.js?borrowed')",
    "service-worker": "navigator.serviceWorker.register('/asks.js?service-worker')",
}
OTHER_REQUESTS = (
    "open(`${OTHER}/popup`)",
    "add('a', {href: `${OTHER}/link`, target: '_blank'}).click()",
    "open('')?.fetch(`${OTHER}/blank-popup`, {mode: 'no-cors'})",
    "add('link', {rel: 'prefetch', href: `${OTHER}/prefetch`})",
    "addEventListener('pagehide', () => fetch(`${OTHER}/last`, {keepalive: true}))",
    "setInterval(() => fetch(`${OTHER}/poll`, {mode: 'no-cors'}), 50)",
    "navigator.sendBeacon(`${OTHER}/beacon`)",
    "add('object', {data: `${OTHER}/object`})",
)


def serve_requests(server, other, statements):
    script = {"content_type": "text/javascript"}
    ask = f"fetch(`{other.origin}/${{location.search.slice(1)}}`, {{mode: 'no-cors'}})"
    server.serve("/asks.js", ask, **script)
    server.serve("/starts.js", "new Worker('/asks.js?nested-worker')", **script)
    server.serve("/inner", f"<script>fetch('{other.origin}/foreign-frame')</script>")
    server.redirect("/bounce", f"{other.origin}/redirect")
    setup = (
        f"const OTHER = '{other.origin}'; const add = (tag, properties) => "
        "document.body.appendChild(Object.assign(document.createElement(tag), properties));"
    )
    return server.serve("/", app(f"{setup} {';'.join(statements)}; setTimeout(show, 2000)"))


def hosts_of(result):
    return {host for step in result["metadata"]["attempts"] for host in step.get("hosts", ())}


@pytest.fixture
def other(start_server):
    return start_server("127.0.0.2")


@pytest.fixture
def websocket_server():
    """Echoes on 127.0.0.2, and counts its clients."""

    def greet(websocket):
        server.clients += 1
        websocket.send("High water is at noon.")

    with serve(greet, "127.0.0.2", 0) as server:
        server.clients, server.url = 0, f"ws://127.0.0.2:{server.socket.getsockname()[1]}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server


def test_no_request_reaches_a_refused_address(server, other, render_in_each):
    statements = [*REQUESTS.values(), *UNSEEN_REQUESTS.values(), *OTHER_REQUESTS]
    result = render_in_each(serve_requests(server, other, statements))
    assert OPENING in result["content"]
    time.sleep(0.5)  # for requests made as the page closed
    assert other.paths == []
    assert "127.0.0.2" not in hosts_of(result)


def test_the_same_requests_reach_an_allowed_address(server, other, endpoint, render_in_each):
    requests = REQUESTS | (UNSEEN_REQUESTS if endpoint == "local" else {})
    config = {"network": {"allow_hosts": ["127.0.0.1", "127.0.0.2", "localhost"]}}
    result = render_in_each(serve_requests(server, other, requests.values()), config)
    assert set(other.paths) == {f"/{name}" for name in requests}
    assert "127.0.0.2" in hosts_of(result)


@pytest.mark.parametrize("by_script", [False, True])
def test_a_redirect_to_a_refused_address_is_an_error(server, other, render_in_each, by_script):
    secret = other.serve("/", ARTICLE)
    url = (
        server.serve("/a", app(f"location = '{secret}'"))
        if by_script
        else server.redirect("/b", secret)
    )
    with pytest.raises(BlockedUrlError, match=r"redirects to http://127\.0\.0\.2"):
        render_in_each(url)
    assert other.paths == []


def test_check_url_hooks_see_the_browsers_redirects(server):
    class NoDrafts:
        @hookimpl
        def check_url(self, url):
            if "draft" in url:
                raise BlockedUrlError("drafts are private")

    fetcher = Fetch(cdp_endpoint="local", allow_private=True, plugins=[NoDrafts()])
    with pytest.raises(BlockedUrlError, match="drafts are private"):
        fetcher.fetch_content(server.serve("/", app("location = '/draft'")), strategy="cdp")
    assert "/draft" not in server.paths


def socket_page(server, websocket_server):
    script = (
        f"const socket = new WebSocket('{websocket_server.url}');"
        "socket.onmessage = event => show(event.data); socket.onerror = () => show('No tide.')"
    )
    return server.serve("/", app(script))


def test_an_allowed_websocket_brings_content(server, websocket_server, render_in_each):
    assert "High water" in render_in_each(socket_page(server, websocket_server), BOTH)["content"]


def test_the_local_browser_opens_no_refused_websocket(server, websocket_server, render):
    assert "No tide." in render(socket_page(server, websocket_server))["content"]
    assert websocket_server.clients == 0


def test_a_remote_page_that_opened_one_is_withheld(server, websocket_server, chromium, render_at):
    with pytest.raises(BlockedUrlError, match="WebSocket"):
        render_at(chromium.endpoint, socket_page(server, websocket_server))


def test_webrtc_and_quic_send_nothing(server, other, render_in_each):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        turn = f"turn:127.0.0.2:{other.port}?transport=tcp"
        servers = [{"urls": f"stun:{address}"}, {"urls": turn, "username": "a", "credential": "b"}]
        script = f"""setTimeout(show, 1500);
            if (window.WebTransport) new WebTransport('https://{address}/');
            const peer = new RTCPeerConnection({{iceServers: {json.dumps(servers)}}});
            peer.createDataChannel('tide'); peer.setLocalDescription()"""
        assert OPENING in render_in_each(server.serve("/", app(script)))["content"]
        with pytest.raises(BlockingIOError):
            listener.recv(1, socket.MSG_DONTWAIT)
    assert other.connections == 0


def test_a_name_that_changes_its_address_gets_nowhere(server, start_server, dns, render):
    other = start_server("127.0.0.2", port=server.port)
    dns["quay.test"] = lambda: ["127.0.0.2" if "/" in server.paths else "127.0.0.1"]
    server.serve("/", app("fetch('/data').then(() => show('Reached.'), () => show('Refused.'))"))
    assert "Refused." in render(f"http://quay.test:{server.port}/")["content"]
    assert other.connections == 0


def test_the_local_browser_asks_for_no_host_of_its_own_accord(server, dns, render):
    """The proxy given here would be sent whatever else the page's context asked for."""
    form = '<form><input name="email"><input name="name"><input type="password"></form>'
    server.serve("*", app("setTimeout(show, 2500)", f'<div id="root"></div>{form}'))
    render("http://quay.example.org/", proxy=server.origin)
    assert {path.split("/")[2] if "//" in path else path for path in server.paths} == {
        "quay.example.org"
    }


def test_the_filtering_proxy_serves_no_one_else(server):
    class Neighbour:
        @hookimpl
        async def fetch(self, request):
            async with FilteringProxy(request).serving() as url:
                proxy = f"http://{url.rpartition('@')[2]}"
                async with httpx.AsyncClient(proxy=proxy) as client:
                    status = (await client.get(request.url)).status_code
            return Page(request.url, str(status), "text/plain")

    fetcher = Fetch(plugins=[Neighbour()], allow_private=True)
    assert fetcher.fetch_content(server.serve("/", ARTICLE))["content"].strip() == "407"
    assert server.requests == []


def pausing_only(patterns):
    """Makes Chromium a browser that accepts `Fetch.enable`, and then pauses less than it should."""

    def edit(command):
        if command["method"] == "Fetch.enable":
            command["params"] = {"patterns": patterns}
        return command

    return edit


def test_a_browser_that_intercepts_nothing_is_never_told_the_url(server, chromium, render_at):
    with (
        relay(chromium, pausing_only([])) as endpoint,
        pytest.raises(PluginError, match="intercept"),
    ):
        render_at(endpoint, server.serve("/", ARTICLE, 404))
    assert server.connections == 0


def test_a_browser_that_hides_the_status_gives_no_content(server, chromium, render_at):
    with (
        relay(chromium, pausing_only([{"requestStage": "Request"}])) as endpoint,
        pytest.raises(PluginError, match="intercept"),
    ):
        render_at(endpoint, server.serve("/", ARTICLE, 404))


@pytest.mark.parametrize("kind", ["text/html", "text/plain"])
def test_a_redirect_that_was_followed_unasked_is_withheld(server, other, chromium, render_at, kind):
    patterns = [
        {"urlPattern": "*.invalid/*"},
        {"urlPattern": f"{server.origin}/*"},
        {"requestStage": "Response", "resourceType": "Document"},
    ]
    url = server.redirect("/", other.serve("/", ARTICLE, content_type=kind))
    with relay(chromium, pausing_only(patterns)) as endpoint, pytest.raises(BlockedUrlError):
        render_at(endpoint, url)
