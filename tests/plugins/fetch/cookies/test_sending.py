"""Where cookies go, with Chromium as the reference, and where they never go."""

import itertools
import json
import ssl

import pytest
import trustme

from pagewell import Fetch, FetchError
from tests.plugins.fetch.cookies.support import (
    FAR,
    SECRET,
    line,
    members_only,
    sent,
    set_cookies,
    write,
)
from tests.support.browsers import app, relay
from tests.support.pages import ARTICLE, SHELL

NAMES = ["quay.test", "www.quay.test", "a.www.quay.test", "notquay.test", "wiki", "wiki.local"]
HOSTS = [*NAMES, "localhost", "127.0.0.1"]
STRATEGIES = ["http", pytest.param("cdp", marks=pytest.mark.browser)]


@pytest.fixture
def web(dns, start_server, tmp_path):
    """Makes every host lead to two servers, and gives a function that walks through redirects."""
    dns.update({name: ["127.0.0.1"] for name in NAMES})
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(*HOSTS).configure_cert(context)
    authority.cert_pem.write_to_path(ca_file := tmp_path / "ca.pem")
    servers = {"http": start_server(), "https": start_server(tls=context)}

    def walk(strategy, file, steps):
        """Each step is a URL and the cookies that it sets. Returns the cookies that each got."""
        urls, got = [], {}
        for number, (url, _) in enumerate(steps):
            scheme, _, host, path = url.split("/", 3)
            urls.append(f"{scheme}//{host}:{servers[scheme[:-1]].port}/{path}?{number}")

        def answer(exchange):
            if not (number := exchange.path.partition("?")[2]):
                return exchange.reply(status=404)
            step = int(number)
            got[steps[step][0]] = sorted(
                filter(None, (exchange.headers["Cookie"] or "").split("; "))
            )
            location = next(iter(urls[step + 1 :]), None)
            return set_cookies(exchange, *steps[step][1], location=location)

        for server in servers.values():
            server.route("*", answer)
        config = {"network": {"ca_file": ca_file}}
        fetcher = Fetch(cdp_endpoint="local", allow_private=True, cookies=file, config=config)
        fetcher.fetch_content(urls[0], strategy=strategy, timeout=60)
        return got

    return walk


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_hop_of_a_redirect_gets_the_cookies_that_chromium_sends(web, tmp_path, strategy):
    file = write(
        tmp_path,
        line("host", "1", "quay.test"),
        line("domain", "1", ".QUAY.test"),
        line("www", "1", ".www.quay.test"),
        line("path", "1", "quay.test", "/docs"),
        line("spaced", "1", "quay.test", "/a b"),
        line("secure", "1", "quay.test", secure=True, expires=FAR * 1000),
        line("expired", "1", "quay.test", expires=1000),
        line("tld", "1", ".test"),
        line("dotless", "1", "wiki"),
        line("local", "1", "localhost", secure=True),
        line("address", "1", "127.0.0.1", secure=True),
        line("other", "1", "127.0.0.2"),
    )
    expected = {
        "http://quay.test/": "domain host",
        "http://notquay.test/": "",
        "https://quay.test/": "domain host secure",
        "http://www.quay.test/docs": "domain www",
        "http://a.www.quay.test/": "domain www",
        "http://quay.test/docs": "domain host path",
        "http://quay.test/docs/a": "domain host path",
        "http://quay.test/docsearch": "domain host",
        "http://quay.test/Docs": "domain host",
        "http://quay.test/a%20b/c": "domain host spaced",
        "http://wiki/": "dotless",
        "http://wiki.local/": "",
        "http://localhost/": "local",
        "http://127.0.0.1/": "address",
    }
    got = web(strategy, file, [(url, []) for url in expected])
    assert {url: " ".join(pairs).replace("=1", "") for url, pairs in got.items()} == expected


@pytest.mark.browser
def test_replies_change_cookies_as_they_do_in_chromium(web, tmp_path):
    """Chromium starts with no file here, so it learns all that it knows from the replies."""
    steps = [
        ("https://quay.test/0", ["a=1", "b=1; Domain=quay.test", "s=1; Secure", "gone=1"]),
        ("http://quay.test/docs/1", ["s=2; Path=/", "t=1; Secure", "folder=1", "bare"]),
        ("http://notquay.test/2", ["b=; Domain=quay.test; Max-Age=0", "x=1; Domain=quay.test"]),
        ("http://www.quay.test/3", ["b=2; Domain=.quay.test", "tld=1; Domain=test", "own=1"]),
        ("http://quay.test/4", ["gone=; Expires=Thu, 01 Jan 1970 00:00:01 GMT", "a=2; Version=1"]),
        ("http://wiki/5", ["w=1", "v=1"]),
        ("http://wiki/6", ["v=; Max-Age=0"]),
        ("http://localhost/7", ["l=1; Domain=localhost", "l=2", "ls=1; Secure"]),
        ("http://127.0.0.1/8", ["i=1; Domain=127.0.0.1", "i=2", "strict=1; SameSite=Strict"]),
        *((f"http://{host}/docs/end", []) for host in HOSTS),
        ("https://quay.test/end", []),
    ]
    reference = web("cdp", None, steps)
    assert reference["https://quay.test/end"] == ["a=2", "b=2", "s=1"]
    for domain in ("quay.test", ".quay.test", "wiki", "unrelated.test"):
        assert web("http", write(tmp_path, line(domain=domain, path="/none")), steps) == reference


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_renewed_cookie_lasts_and_a_strangers_does_not(server, start_server, tmp_path, strategy):
    numbers, stranger = itertools.count(1), start_server("127.0.0.2")
    renewal = "session=v{}; Path=/; HttpOnly"
    url = server.route(
        "/", lambda x: set_cookies(x, renewal.format(next(numbers)), "old=; Max-Age=0")
    )
    other = stranger.serve("/", ARTICLE, headers={"Set-Cookie": "visits=1"})
    file = write(tmp_path, line(value="v0"), line("old", "1"))
    fetcher = Fetch(cdp_endpoint="local", allow_private=True, cookies=file)
    fingerprint = fetcher.fingerprint
    for name, address in itertools.product([strategy, strategy, "http"], [url, other]):
        fetcher.fetch_content(address, strategy=name, fresh=True)
    visits = [sent(seen) for seen in server.requests if seen.path == "/"]
    assert visits == [{"session": "v0", "old": "1"}, {"session": "v1"}, {"session": "v2"}]
    assert not any(sent(seen) for seen in stranger.requests if seen.path == "/")
    assert fetcher.fingerprint == fingerprint


def test_a_site_cannot_add_cookies_without_end(server, tmp_path):
    url = server.route("/", lambda x: set_cookies(x, *(f"{x.path[2:]}n{n}=1" for n in range(80))))
    fetcher = Fetch(allow_private=True, cookies=write(tmp_path))
    for number in range(5):
        fetcher.fetch_content(f"{url}?{number}")
    assert len(sent(server.requests[-1])) == 181
    assert sent(server.requests[-1])["session"] == SECRET


@pytest.mark.browser
def test_chromium_reads_a_page_behind_a_cookie(server, tmp_path, endpoint):
    members_only(server, "/data", "members' news")
    script = "fetch('/data').then(r => r.text()).then(t => show(`${t}: ${document.cookie}.`))"
    url = members_only(server, body=app(script))
    lines = f"#HttpOnly_{line()}", line("__Host-refused", "1", path="/private"), line("a", "é")
    fetcher = Fetch(cdp_endpoint=endpoint, allow_private=True, cookies=write(tmp_path, *lines))
    result = fetcher.fetch_content(url, headers={"Cookie": "own=1"})
    assert (result["strategy"], result["quality"]) == ("cdp", "high")
    assert "members' news: a=é." in result["content"]
    assert len(fetcher.cookies.new_jar().for_host(url)) == 3


@pytest.mark.browser
def test_another_site_cannot_use_the_login_in_the_browser(server, start_server, tmp_path):
    target = server.serve("/act", ARTICLE)
    body = f'<iframe src="{target}"></iframe><form method="post" action="{target}"></form>'
    script = f"""fetch('{target}', {{credentials: 'include', mode: 'no-cors'}})
        .finally(() => document.forms[0].submit())"""
    url = start_server("127.0.0.2").serve("/", app(script, body))
    fetcher = Fetch(cdp_endpoint="local", allow_private=True, cookies=write(tmp_path))
    fetcher.fetch_content(url, strategy="cdp")
    acts = [seen for seen in server.requests if seen.path == "/act"]
    assert {seen.method for seen in acts} == {"GET", "POST"}
    assert not any(map(sent, acts))


@pytest.mark.browser
def test_a_remote_browser_is_told_only_the_pages_own_cookies(
    server, start_server, tmp_path, chromium
):
    other, commands = start_server("127.0.0.2"), []
    url = server.redirect("/", other.serve("/", ARTICLE, headers={"Set-Cookie": "other=guest"}))
    file = write(tmp_path, line(), line("other", "not-for-it", "127.0.0.2"))
    with relay(chromium, lambda command: commands.append(command) or command) as address:
        fetcher = Fetch(cdp_endpoint=address, allow_private=True, cookies=file)
        fetcher.fetch_content(url, strategy="cdp")
    assert sent(server.requests[0]) == {"session": SECRET}
    assert "not-for-it" not in json.dumps(commands)
    fetcher.fetch_content(other.origin, strategy="http")
    assert sent(other.requests[-1]) == {"other": "not-for-it"}


def test_veilrender_gets_no_cookie_and_its_page_is_marked(server, veilrender, tmp_path):
    url = server.serve("/", SHELL)
    fetcher = Fetch(
        veilrender_endpoint=veilrender.endpoint, allow_private=True, cookies=write(tmp_path)
    )
    result = fetcher.fetch_content(url)
    assert (result["strategy"], result["quality"]) == ("veilrender", "low")
    assert "the page that a guest sees" in result["metadata"]["reason"]
    assert fetcher.fetch_content(url, strategy="veilrender")["quality"] == "high"
    assert not any(SECRET in f"{seen.headers}{seen.body}" for seen in veilrender.requests)


def test_jina_gets_no_cookie_and_no_private_address_unasked(jina, dns, tmp_path):
    dns["quay.example.com"] = ["93.184.216.34"]  # only looked up: no direct fetcher is enabled
    file = write(tmp_path, line(domain="quay.example.com"), line())
    fetcher = Fetch(cookies=file, config={**jina.config(anonymous=True), "disable": ["http"]})
    with pytest.raises(FetchError, match="logged in to its site"):
        fetcher.fetch_content("https://quay.example.com/")
    fetcher.fetch_content("https://quay.example.com/", strategy="jina")
    [seen] = jina.requests
    assert SECRET not in f"{seen.headers}{seen.body}"
