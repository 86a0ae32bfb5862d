import base64
import socketserver
import ssl
import threading

import pytest
import trustme

from pagewell import BlockedUrlError, ConfigError, Fetch, NetworkError, TlsError
from tests.support.pages import ARTICLE, OPENING
from tests.support.server import relay

AUTHORITY = trustme.CA()


@pytest.fixture
def secure(start_server, dns):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    AUTHORITY.issue_cert("wiki.example").configure_cert(context)
    dns["wiki.example"] = dns["other.example"] = ["127.0.0.1"]
    server = start_server(tls=context)
    server.serve("/", ARTICLE)
    return server


@pytest.fixture
def trusting(tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "ca.pem")
    (tmp_path / "config.toml").write_text('[network]\nca_file = "ca.pem"')
    return Fetch(allow_private=True, config=tmp_path / "config.toml")


def test_an_unknown_authority_fails_and_is_not_retried(secure, fetcher):
    with pytest.raises(TlsError, match="ca_file"):
        fetcher.fetch_content(f"https://wiki.example:{secure.port}/")
    assert (secure.connections, secure.requests) == (1, [])


def test_a_private_authority_is_trusted_for_its_names_alone(secure, trusting):
    assert OPENING in trusting.fetch_content(f"https://wiki.example:{secure.port}/")["content"]
    with pytest.raises(TlsError, match="mismatch"):
        trusting.fetch_content(f"https://other.example:{secure.port}/")


def test_a_missing_ca_file_is_named(server):
    with pytest.raises(ConfigError, match=r"no-such\.pem"):
        Fetch(allow_private=True, config={"network": {"ca_file": "no-such.pem"}}).fetch_content(
            server.origin
        )


@pytest.mark.parametrize("source", ["argument", "HTTP_PROXY", "all_proxy", "config"])
def test_a_proxy_may_be_private_and_gets_its_credentials(server, monkeypatch, source):
    server.serve("http://news.example/a", ARTICLE)
    proxy = server.origin.replace("//", "//me:pw@")
    if source.lower().endswith("_proxy"):
        monkeypatch.setenv(source, proxy)
    fetcher = Fetch(config={"network": {"proxy": proxy}} if source == "config" else {})
    result = fetcher.fetch_content(
        "http://news.example/a", proxy=proxy if source == "argument" else None
    )
    assert OPENING in result["content"]
    sent = server.requests[0].headers["Proxy-Authorization"]
    assert sent == "Basic " + base64.b64encode(b"me:pw").decode()


def test_no_proxy_is_honoured(server, start_server, fetcher, monkeypatch):
    proxy = start_server()
    monkeypatch.setenv("HTTP_PROXY", proxy.origin)
    monkeypatch.setenv("NO_PROXY", "example.org,127.0.0.1")
    assert OPENING in fetcher.fetch_content(server.serve("/", ARTICLE))["content"]
    assert proxy.connections == 0


@pytest.mark.parametrize("host", ["127.0.0.2", "inside.example", "mixed.example", "intranet"])
def test_the_policy_holds_behind_a_proxy(server, dns, host):
    dns.update({"inside.example": ["127.0.0.2"], "mixed.example": ["127.0.0.3", "127.0.0.2"]})
    server.redirect("http://news.example/", f"http://{host}/")
    fetcher = Fetch(config={"network": {"allow_hosts": ["127.0.0.3"]}})
    with pytest.raises(BlockedUrlError):
        fetcher.fetch_content("http://news.example/", proxy=server.origin)
    assert server.paths == ["http://news.example/"]


def test_https_is_tunnelled_and_still_verified(server, secure, trusting, fetcher):
    def tunnel(exchange):
        exchange.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        relay(exchange.connection, secure.port)

    server.route("wiki.example:443", tunnel)
    assert (
        OPENING in trusting.fetch_content("https://wiki.example/", proxy=server.origin)["content"]
    )
    with pytest.raises(TlsError):
        fetcher.fetch_content("https://wiki.example/", proxy=server.origin)


def test_a_refusing_proxy_is_blamed_without_showing_its_password(server, fetcher):
    server.serve("*", status=407)
    with pytest.raises(NetworkError, match=r"proxy refused.*407") as caught:
        fetcher.fetch_content(
            "https://news.example/", proxy=server.origin.replace("//", "//me:hunter2@")
        )
    assert "hunter2" not in f"{caught.value} {caught.value.attempts}"


def test_a_socks_proxy_works(server):
    asked = []

    class Socks(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(99)
            self.request.sendall(b"\x05\x00")
            asked.append(self.request.recv(999)[5:-2])
            self.request.sendall(b"\x05\x00\x00\x01" + bytes(6))
            relay(self.request, server.port)

    server.serve("/", ARTICLE)
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as socks:
        threading.Thread(target=socks.handle_request, daemon=True).start()
        proxy = f"socks5://127.0.0.1:{socks.server_address[1]}"
        assert OPENING in Fetch().fetch_content("http://news.example/", proxy=proxy)["content"]
    assert asked == [b"news.example"]
