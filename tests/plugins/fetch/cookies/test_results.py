"""What results, stores and errors say when cookies are in use."""

import json
import logging

import pytest

from pagewell import Fetch, FetchError, hookimpl
from tests.plugins.fetch.cookies.support import SECRET, line, members_only, set_cookies, write
from tests.support.cli import pagewell
from tests.support.pages import ARTICLE, OPENING, SHELL
from tests.support.sites import LOGIN, LinkedSite, page, prose


def why(fetcher, url, **options):
    try:
        return fetcher.fetch_content(url, **options)["metadata"]["reason"]
    except FetchError as error:
        return str(error)


def redirect_to(location):
    return lambda exchange: exchange.reply(status=302, headers={"Location": location})


WALLS = {
    "page": lambda exchange: exchange.reply(LOGIN),
    "401": lambda exchange: exchange.reply(status=401),
    "403": lambda exchange: exchange.reply(status=403),
    "redirect": redirect_to("/gate"),
    "redirect to a shell": redirect_to("/sso/start"),
    "redirect that robots.txt forbids": redirect_to("/users/sign_in"),
}


@pytest.mark.parametrize("wall", WALLS)
@pytest.mark.parametrize(
    ("cookie", "said"),
    [
        (line(value="stale"), "Cookies were sent, but they may have expired; log in and export"),
        (line(expires=1000), "The cookies for this site have all expired; log in and export"),
        (line(domain="quay.test"), "None of the cookies is for this address"),
    ],
)
def test_a_wall_says_what_became_of_the_cookies(server, tmp_path, wall, cookie, said):
    server.serve("/gate", LOGIN, headers={"Set-Cookie": "session=; Max-Age=0"})
    server.serve("/sso/start", SHELL)
    server.serve("/robots.txt", "User-agent: *\nDisallow: /users/", content_type="text/plain")
    fetcher = Fetch(allow_private=True, cookies=write(tmp_path, cookie))
    assert why(fetcher, members_only(server, refuse=WALLS[wall]), robots=True).count(said) == 1


def test_other_faults_do_not_blame_the_cookies(server, tmp_path):
    fetcher = Fetch(allow_private=True, cookies=write(tmp_path))
    challenge = server.serve("/bot", status=403, headers={"cf-mitigated": "challenge"})
    limited = server.serve("/api", "API rate limit exceeded", 403, "text/plain")
    for url in (server.serve("/docs/login", SHELL), f"{server.origin}/missing", challenge, limited):
        assert "ookies" not in why(fetcher, url)


@pytest.mark.browser
def test_a_wall_in_the_browser_says_so_too(server, tmp_path):
    file = write(tmp_path, line(value="stale"))
    fetcher = Fetch(cdp_endpoint="local", allow_private=True, cookies=file)
    assert "may have expired" in why(fetcher, members_only(server), strategy="cdp")


def test_each_front_end_words_the_remedy_for_its_reader(server, fetcher, tmp_path):
    url = members_only(server)
    assert "logged in (cookies=FILE, or --cookies)" in why(fetcher, url)
    assert "logged in (--cookies FILE)" in pagewell("fetch", url, "--allow-private").stderr
    assert "cookie" not in fetcher.as_tool()(url).lower()
    stale = Fetch(allow_private=True, cookies=write(tmp_path, line(value="stale"))).as_tool()(url)
    assert "may have expired; only whoever runs this server can change that]" in stale


def test_a_shared_store_keeps_logins_apart(server, tmp_path):
    kept = {}

    class Store:
        @hookimpl
        def lookup_result(self, key):
            return kept.get(key)

        @hookimpl
        def store_result(self, key, result):
            kept[key] = result

    def read(*lines):
        file = write(tmp_path, *lines) if lines else None
        return Fetch(allow_private=True, cookies=file, plugins=[Store]).fetch_content(url)

    url = members_only(server)
    assert [read(line())["cached"], read(line())["cached"]] == [False, True]
    assert OPENING not in read()["content"] + read(line(value="another"))["content"]
    assert SECRET not in str(kept)


def test_a_page_that_is_read_in_parts_is_not_continued_with_another_login(server, tmp_path):
    url, home = members_only(server), {"XDG_CACHE_HOME": str(tmp_path), "HOME": str(tmp_path)}
    part = (url, "--allow-private", "--max-length", 300, "--start-index", 1)
    for _ in range(2):
        pagewell("fetch", *part, "--cookies", write(tmp_path), **home)
    assert len(server.requests) == 1
    assert "login wall" in pagewell("fetch", *part, **home).stderr
    other = write(tmp_path, line(value="another"))
    assert "login wall" in pagewell("fetch", *part, "--cookies", other, **home).stderr


def test_a_guests_result_is_not_revalidated_with_a_login(server, fetcher, tmp_path):
    url = LinkedSite(server).add("/")
    member = Fetch(allow_private=True, cookies=write(tmp_path))
    first = member.fetch_content(url, earlier=fetcher.fetch_content(url))
    assert not first["cached"]
    assert not fetcher.fetch_content(url, earlier=first)["cached"]
    renewed = Fetch(allow_private=True, cookies=write(tmp_path, line(value="exported-again")))
    assert renewed.fetch_content(url, earlier=first)["cached"]


def test_a_site_that_repeats_a_cookie_does_not_pass_it_on(server, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    renewed, record = "n3w+v4lu3/0f+1t==", "0b9c7a52-31de-4f6a-9c1e-77aa01d2e3f4"
    said = f"Ada, in darkmode, has {record} since 2026-01-05, and sent {SECRET} for {renewed}."
    body = page("Echo", text=[*prose(1), said, '<a href="/?x=n3w%2Bv4lu3%2F0f%2B1t%3D%3D">On</a>'])
    server.route("/echo", lambda exchange: set_cookies(exchange, f"session={renewed}", body=body))
    others = line("theme", "darkmode"), f"#HttpOnly_{line('workspace', record)}"
    others += line("last_session", "2026-01-05"), line("login", "in darkmode")
    fetcher = Fetch(allow_private=True, cookies=write(tmp_path, line(), *others))
    error = why(fetcher, server.redirect("/away", f"ftp://quay.test/{SECRET}"))
    result = fetcher.fetch_content(server.redirect("/", f"/echo?x={SECRET}"), format="text")
    assert f"in darkmode, has {record} since 2026-01-05," in result["content"]
    assert "sent ***cookie for ***cookie." in result["content"]
    linked = fetcher.fetch_content(f"{server.origin}/echo")
    shown = f"{error} {result} {linked} {caplog.text} {vars(fetcher)} {fetcher.cookies.new_jar()}"
    assert "ftp://quay.test/***cookie" in shown
    assert SECRET not in shown
    assert "v4lu3" not in shown


def test_explain_shows_no_cookie(server, tmp_path):
    body = ARTICLE.replace("</body>", f"<footer>Session {SECRET}</footer></body>")
    url, report = members_only(server, body=body), tmp_path / "report.html"
    done = pagewell(
        "explain", url, "--allow-private", "--cookies", write(tmp_path), "--html", report
    )
    assert OPENING in report.read_text("utf-8")
    assert SECRET not in done.stdout + done.stderr + report.read_text("utf-8")


@pytest.mark.parametrize(
    "echo", ["k7f2&#x2B;m9/q4&#61;", "k7f2&plus;m9%2fq4%3d", "k7f2+m9\\/q4\\u003D"]
)
def test_a_secret_is_masked_however_it_is_escaped(server, tmp_path, echo):
    fetcher = Fetch(allow_private=True, cookies=write(tmp_path, line(value="k7f2+m9/q4=")))
    url = server.serve("/", page("Echo", text=[*prose(1), f"The key is {echo} today."]))
    assert "The key is ***cookie today." in fetcher.fetch_content(url, format="text")["content"]


def test_a_secret_is_masked_in_a_pages_headers_and_parts(server, tmp_path):
    fetcher = Fetch(allow_private=True, cookies=write(tmp_path))
    info = {"title": "Quay", "version": "1", "description": f"Your key is {SECRET}."}
    spec = json.dumps({"openapi": "3.0.0", "info": info, "paths": {"/berths": {"get": {}}}})
    server.serve("/spec.json", spec, content_type="application/json")
    viewer = server.serve("/docs", '<redoc spec-url="/spec.json"></redoc>')
    for url in (viewer, server.serve("/", ARTICLE, headers={"ETag": f'"{SECRET}"'})):
        shown = str(fetcher.fetch_content(url, format="text"))
        assert "***cookie" in shown
        assert SECRET not in shown
    server.serve("/spec.json", status=401)
    assert "may have expired" in why(fetcher, f"{viewer}?again")


@pytest.mark.browser
def test_a_wall_in_a_frame_says_so_too(server, tmp_path):
    server.serve("/inner", "Log in", 401)
    url = server.serve("/", "<title>Plans</title><iframe src='/inner'></iframe>")
    fetcher = Fetch(allow_private=True, cdp_endpoint="local", cookies=write(tmp_path))
    assert "may have expired" in why(fetcher, url)
