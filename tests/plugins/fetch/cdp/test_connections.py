"""Headers, cookies, proxies and certificates in the browser."""

import base64
import contextlib
import socket
import socketserver
import ssl
import threading

import pytest
import trustme

from pagewell import FetchError, TlsError
from tests.support.browsers import app
from tests.support.pages import ARTICLE, OPENING

pytestmark = pytest.mark.browser


def test_headers_and_credentials_stay_with_their_origin(server, start_server, render_in_each):
    neighbour = start_server()
    neighbour.serve("/frame", f"<script>fetch('{server.origin}/borrowed')</script>")
    server.redirect("/bounce", f"{neighbour.origin}/bounced")
    script = f"""Promise.allSettled(['/own', '/bounce', '{neighbour.origin}/direct'].map(
        url => fetch(url))).then(() => show())"""
    body = f'<div id="root"></div><iframe src="{neighbour.origin}/frame"></iframe>'
    server.serve("/page", app(script, body), headers={"Set-Cookie": "site=1"})
    url = server.redirect("/", "/page").replace("//", "//ada:p%40ss@")

    result = render_in_each(url, headers={"X-Api-Key": "sesame", "Cookie": "caller=sesame"})

    login = f"Basic {base64.b64encode(b'ada:p@ss').decode()}"
    home = {request.path: request.headers for request in server.requests}
    for path in ("/", "/page", "/own"):
        assert (home[path]["X-Api-Key"], home[path]["Authorization"]) == ("sesame", login)
        assert "caller=sesame" in home[path]["Cookie"]
    assert "site=1" in home["/own"]["Cookie"]
    assert set(neighbour.paths) == {"/frame", "/bounced", "/direct"}
    for headers in (home["/borrowed"], *(request.headers for request in neighbour.requests)):
        assert "sesame" not in str(headers)
        assert "authorization" not in str(headers).lower()
    assert result["metadata"]["final_url"] == f"{server.origin}/page"


def test_each_render_has_its_own_cookies_and_an_ordinary_user_agent(server, render_in_each):
    url = server.serve("/", ARTICLE, headers={"Set-Cookie": "seen=1; Max-Age=600"})
    render_in_each(url)
    render_in_each(url)
    visits = [request.headers for request in server.requests if request.path == "/"]
    assert [headers["Cookie"] for headers in visits] == [None, None]
    assert "Headless" not in visits[0]["User-Agent"]


def test_the_callers_proxy_is_used_with_its_credentials(server, render_in_each):
    def proxy(exchange):
        if (
            exchange.headers["Proxy-Authorization"]
            == f"Basic {base64.b64encode(b'ada:p@ss').decode()}"
        ):
            return exchange.reply(ARTICLE)
        return exchange.reply("", 407, headers={"Proxy-Authenticate": 'Basic realm="quay"'})

    server.route("*", proxy)
    result = render_in_each(
        "http://quay.test/a?b", proxy=server.origin.replace("//", "//ada:p%40ss@")
    )
    assert OPENING in result["content"]
    assert "http://quay.test/a?b" in server.paths
    with pytest.raises(FetchError, match="407"):
        render_in_each("http://quay.test/", proxy=server.origin.replace("//", "//ada:wrong@"))


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    authority = trustme.CA()
    authority.file = str(tmp_path_factory.mktemp("authority") / "ca.pem")
    authority.cert_pem.write_to_path(authority.file)
    return authority


@pytest.fixture
def secure_site(authority, start_server):
    def start(name="127.0.0.1"):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(context)
        site = start_server(tls=context)
        site.serve("/", ARTICLE)
        return site

    return start


def test_an_unknown_authority_is_refused(secure_site, render_in_each):
    with pytest.raises(TlsError, match="ca_file"):
        render_in_each(secure_site().origin)


def test_a_private_authority_is_trusted_for_the_names_it_signed(secure_site, authority, render):
    config = {"network": {"ca_file": authority.file}}
    assert OPENING in render(secure_site().origin, config)["content"]
    with pytest.raises(TlsError):
        render(secure_site("elsewhere.test").origin, config)


def test_a_remote_browser_that_ignores_certificates_is_overruled(
    secure_site, start_chromium, render_at
):
    careless = start_chromium("--ignore-certificate-errors")
    with pytest.raises(TlsError):
        render_at(careless.endpoint, secure_site().origin)


def relay(client, port):
    def copy(source, sink):
        with contextlib.suppress(OSError):
            while chunk := source.recv(65536):
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_WR)

    with socket.create_connection(("127.0.0.1", port)) as site:
        threading.Thread(target=copy, args=(client, site), daemon=True).start()
        copy(site, client)


def test_https_is_tunnelled_through_the_callers_proxy(server, secure_site, authority, render):
    def tunnel(exchange):
        exchange.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        exchange.close_connection = True
        relay(exchange.connection, site.port)

    site = secure_site("quay.test")
    server.route("quay.test:443", tunnel)
    config = {"network": {"ca_file": authority.file}}
    assert OPENING in render("https://quay.test/", config, proxy=server.origin)["content"]


@pytest.mark.parametrize(
    ("user", "login"),
    [("ada:pass", b"\3ada\4pass"), ("ada:p%C3%A4", b"\3ada\3p\xc3\xa4"), ("token", b"\5token\0")],
)
def test_a_socks_proxy_is_used_with_its_credentials(server, render, user, login):
    heard = []

    class Socks(socketserver.BaseRequestHandler):
        def handle(self):
            for answer in (b"\5\2", b"\1\0", b"\5\0\0\1\0\0\0\0\0\0"):
                heard.append(self.request.recv(1024))
                self.request.sendall(answer)
            relay(self.request, server.port)

    server.serve("/", ARTICLE)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks) as socks:
        threading.Thread(target=socks.serve_forever, args=(0.01,), daemon=True).start()
        proxy = f"socks5://{user}@127.0.0.1:{socks.server_address[1]}"
        result = render("http://quay.test/", proxy=proxy)
        socks.shutdown()
    assert OPENING in result["content"]
    assert heard[:3] == [b"\5\1\2", b"\1" + login, b"\5\1\0\3\x09quay.test\0\x50"]


def test_a_remote_browser_reads_a_site_that_it_trusts(
    secure_site, authority, start_chromium, render_at
):
    site = secure_site()
    site.serve("/", app("fetch('/data').then(() => show('<img src=/wall.png>'))"))
    browser = start_chromium(ca_file=authority.file)
    assert OPENING in render_at(browser.endpoint, site.origin)["content"]


def test_a_site_without_https_is_read_over_http(server, render_in_each):
    """Left to itself, Chromium tries https first for a public name, and then shows a warning."""
    server.serve(
        "http://quay.example.org/", "<script>location = 'http://pier.example.org/'</script>"
    )
    server.serve("http://pier.example.org/", ARTICLE)
    result = render_in_each("http://quay.example.org/", proxy=server.origin)
    assert result["metadata"]["final_url"] == "http://pier.example.org/"
    assert OPENING in result["content"]
