"""How a request is read, who may make one, and how long it waits."""

import asyncio
from urllib.parse import quote

import pytest
from starlette.exceptions import HTTPException

from pagewell import ConfigError, Fetch, hookimpl, normalize_url
from pagewell.server.web.access import check_request
from pagewell.server.web.command import check_binding
from pagewell.server.web.load import Load
from pagewell.server.web.target import read_target

PAGE = "https://a.example/p"
ODD = f"{PAGE}%2Fq?format=json&x=a%26b+c"
SITES = "format=rss&strategy=mobile&comments=all&links=&timeout=0&timeout=nan&selector="


class Rst:
    formats = ("rst",)

    @hookimpl
    def render(self, render_as):
        return render_as("text")


@pytest.mark.parametrize(
    ("target", "url", "options"),
    [
        (f"/{PAGE}?id=7&format=text", f"{PAGE}?id=7", {"format": "text"}),
        (f"/{PAGE}?links=no&id=7&images=0", f"{PAGE}?id=7", {"links": False, "images": False}),
        (f"/{PAGE}?format=rss&format=text", f"{PAGE}?format=rss", {"format": "text"}),
        (f"/{PAGE}?selector=%23a+%3E+p&timeout=2", PAGE, {"selector": "#a > p", "timeout": 2}),
        (f"/{PAGE}%2Fq?a=%20+&&links&a=1", f"{PAGE}%2Fq?a=%20+&&links&a=1", {}),
        (f"/{PAGE}?proxy=x&robots=0&headers=y", f"{PAGE}?proxy=x&robots=0&headers=y", {}),
        (f"/{PAGE}?{SITES}", f"{PAGE}?{SITES}", {}),
        (f"/{PAGE}?format=html&format=rss", f"{PAGE}?format=rss", {"format": "html"}),
        (f"/{PAGE}?format=rst&strategy=Soup", PAGE, {"format": "rst", "strategy": "soup"}),
        ("/https:/a.example/p", PAGE, {}),
        (f"//{PAGE}", PAGE, {}),
        (f"/{quote(ODD, safe='')}?format=text", ODD, {"format": "text"}),
        (f"/{quote(ODD)}", ODD, {}),
        (f"/{quote(ODD, safe=':')}", ODD, {}),
        (f"/{quote(PAGE + '?a=1#top')}?b=2", f"{PAGE}?a=1&b=2#top", {}),
    ],
)
def test_the_sites_query_is_told_from_the_options(target, url, options):
    path, _, query = target.partition("?")
    found, given = read_target(path, query, Fetch(plugins=[Rst()]))
    assert (normalize_url(found), given) == (url, options)


@pytest.mark.parametrize("path", ["/favicon.ico", "/robots.txt", "/.well-known/x"])
def test_what_browsers_ask_for_is_no_host(path):
    assert read_target(path, "", Fetch()) is None


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "[::1]", "localhost"])
def test_loopback_needs_no_token(host):
    assert check_binding(host, None) is None


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "0", "192.0.2.1", "localhost.example"])
def test_any_other_address_needs_one(host):
    check_binding(host, "token")
    with pytest.raises(ConfigError, match="PAGEWELL_SERVE_TOKEN"):
        check_binding(host, None)


@pytest.mark.parametrize(
    ("headers", "token", "status"),
    [
        ({}, None, 200),
        ({"host": "[::1]:80"}, None, 200),
        ({"host": "[::1]"}, None, 200),
        ({"host": "LOCALHOST"}, None, 200),
        ({"origin": "http://localhost:80", "sec-fetch-site": "same-origin"}, None, 200),
        ({"sec-fetch-site": "none"}, None, 200),
        ({"host": "site.example:80"}, None, 403),
        ({"host": "127.0.0.1.site.example"}, None, 403),
        ({"host": "0.0.0.0:80"}, None, 403),
        ({"host": ""}, None, 403),
        ({"origin": "https://site.example"}, None, 403),
        ({"origin": "http://localhost:3000"}, None, 403),
        ({"origin": "null"}, None, 403),
        ({"origin": "http://["}, None, 403),
        ({"sec-fetch-site": "cross-site"}, None, 403),
        ({"sec-fetch-site": "same-site"}, None, 403),
        ({"referer": "https://site.example/"}, None, 403),
        ({}, "t0ken", 401),
        ({"authorization": "Bearer t0ke"}, "t0ken", 401),
        ({"authorization": "Bearer töken"}, "t0ken", 401),
        ({"authorization": "Basic t0ken"}, "t0ken", 401),
        ({"authorization": "bearer t0ken", "host": "reader.example"}, "t0ken", 200),
        ({"authorization": "Bearer t0ken", "origin": "https://site.example"}, "t0ken", 403),
    ],
)
def test_who_may_ask(headers, token, status):
    try:
        check_request({"host": "localhost:80", **headers}, token)
    except HTTPException as error:
        assert error.status_code == status
    else:
        assert status == 200


def test_a_call_that_waits_too_long_gets_a_503_and_frees_its_place():
    async def scenario():
        load, release, served = Load(1, 1, timeout=0.05), asyncio.Event(), []

        async def app(scope, receive, send):
            await release.wait()
            served.append((await receive())["body"])

        def call(body):
            (messages := asyncio.Queue()).put_nowait({"type": "http.request", "body": body})
            return asyncio.ensure_future(load.run(app, {"type": "http"}, messages.get, None))

        first = call(b"first")
        for _ in range(2):
            with pytest.raises(HTTPException, match="503: the server is busy"):
                await call(b"late")
        release.set()
        await first
        await call(b"next")
        return served

    assert asyncio.run(scenario()) == [b"first", b"next"]
