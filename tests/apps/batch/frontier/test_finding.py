"""A crawl finds every page in its scope, and no other."""

import asyncio
import gzip
import hashlib

import pytest

from pagewell import ConfigError, Fetch
from pagewell.batch import crawl
from tests.apps.batch.support import QUICK, stored_rows
from tests.support.pages import PARAGRAPHS, SHELL
from tests.support.sites import LinkedSite, page, prose, sitemap


@pytest.fixture
def docs(site):
    site.add("/docs/", "a", "b#top", "/blog/x", "/docs-old/", "logo.png", "mailto:a@b.test")
    site.add("/docs/a", "deep/c?utm_source=a", "./")
    site.add("/docs/b", "missing")
    site.add("/docs/deep/c", "d")
    for path in ("/docs/deep/d", "/blog/x", "/docs-old/"):
        site.add(path)
    return {"/docs/", "/docs/a", "/docs/b", "/docs/missing", "/docs/deep/c", "/docs/deep/d"}


def test_it_stays_under_the_folder_and_asks_for_each_page_once(run, site, docs):
    rows = run("/docs/")
    assert rows.keys() == docs
    assert sorted(site.sent) == sorted(docs - {"/docs/missing"})
    assert rows["/docs/missing"]["error_type"] == "NotFoundError"
    assert "urls" not in rows["/docs/"]["metadata"]
    assert (run("/docs/"), site.sent, run.tally.earlier_results) == (rows, [], 5)


@pytest.mark.parametrize(
    ("options", "paths"),
    [
        ({"depth": 0}, []),
        ({"depth": 1}, ["/docs/a", "/docs/b"]),
        ({"exclude": ["/docs/deep/", "miss*g"]}, ["/docs/a", "/docs/b"]),
        ({"include": ["/blog/*", "/docs/a"]}, ["/blog/x", "/docs/a"]),
    ],
    ids=str,
)
def test_the_scope_can_be_set_and_later_widened(run, docs, options, paths):
    assert run("/docs/", **options).keys() == {"/docs/", *paths}
    assert run("/docs/").keys() == docs | set(paths)


def test_depth_is_the_shortest_way_however_slow_that_is(run, site):
    site.add("/", "/quick", "/slow")
    site.add("/quick", "/detour")
    site.add("/detour", "/goal")
    site.server.route("/slow", lambda x: x.pause(1) and x.reply(page("Slow", ["/goal"])))
    site.add("/goal", "/last")
    site.add("/last", "/beyond")
    assert run(depth=3).keys() == {"/", "/quick", "/slow", "/detour", "/goal", "/last"}


def test_the_limit_is_said_and_can_be_raised(run, site, docs):
    assert len(run("/docs/", max_pages=3)) == 3
    assert "limit of 3 pages" in run.tally.notes[0]
    assert run("/docs/", max_pages=6).keys() == docs
    assert (run.tally.notes, len(site.sent)) == ([], 2)


@pytest.mark.parametrize("redirects", [True, False])
def test_a_folder_may_be_given_without_its_slash(run, site, redirects):
    site.add("/docs/" if redirects else "/docs", "/docs/a", "/pricing")
    if redirects:
        site.server.redirect("/docs", "/docs/")
    site.add("/docs/a")
    for _ in range(2):
        assert {path.rstrip("/") for path in run("/docs")} == {"/docs", "/docs/a"}


@pytest.mark.parametrize("start", ["/docs", "/docs/"])
def test_the_start_may_lead_to_another_folder(run, site, start):
    site.server.redirect(start, site.add("/en/latest/intro", "b", "/fr/"))
    site.add("/en/latest/b")
    for options in ({"max_pages": 1}, {}, {"refresh": True}):
        rows = run(start, **options)
    assert rows.keys() == {"/en/latest/intro", "/en/latest/b"}


def test_a_start_whose_links_all_leave_its_folder_says_so(run, site):
    site.add("/docs/intro/", "../usage/")
    run("/docs/intro/")
    assert "--include" in run.tally.notes[0]


@pytest.mark.parametrize("name", ["sid", "s", "osCsid", "session_id", "PHPSESSID"])
def test_session_ids_are_dropped(run, site, name):
    def answer(exchange):
        session = hashlib.sha256(bytes(len(site.server.requests))).hexdigest()[:32]
        links = [f"/topic?sid={n}&{name}={session}" for n in range(3)]
        exchange.reply(page(exchange.path, links))

    for path in ("/", "/topic"):
        site.server.route(path, answer)
    assert run(max_pages=9).keys() == {"/", "/topic?sid=0", "/topic?sid=1", "/topic?sid=2"}


def test_the_start_may_lead_to_another_site(fetcher, site, start_server, output):
    new = LinkedSite(start_server("127.0.0.2"))
    urls = [new.add("/en/intro", "b", "/fr/"), new.add("/en/b")]
    crawl(fetcher, site.server.redirect("/", urls[0]), output, headers={"Cookie": "a=b"}, **QUICK)
    assert [row["url"] for row in stored_rows(output)] == urls
    assert not any("Cookie" in request.headers for request in new.server.requests)


def test_credentials_reach_all_of_the_site_and_no_other(fetcher, site, start_server, output):
    other = LinkedSite(start_server("127.0.0.2"))
    start = site.add("/", "/a", other.add("/b")).replace("//", "//me:hunter2@")
    site.add("/a")
    options = {"include": ["/", other.origin], "headers": {"X-Api-Key": "k"}}
    assert crawl(fetcher, start, output, **options, **QUICK).results == 3
    for name in ("Authorization", "X-Api-Key"):
        assert all(name in request.headers for request in site.server.requests)
        assert not any(name in request.headers for request in other.server.requests)
    assert "hunter2" not in output.read_text()


def test_lists_give_the_pages_that_nothing_links_to(run, site):
    serve, origin = site.server.serve, site.origin
    site.add("/", "/linked.html", head='<link rel=alternate type="application/rss+xml" href=/news>')
    serve("/robots.txt", f"User-agent: *\nDisallow: /secret\nSitemap: {origin}/maps")
    serve("/maps", sitemap([f"{origin}/1.gz", f"{origin}/maps"], "sitemapindex", "sitemap"))
    packed = gzip.compress(sitemap([f"{origin}/mapped", f"{origin}/secret"]).encode())
    serve("/1.gz", packed, content_type="application/gzip")
    serve("/news", f"<rss><channel><item><link>{origin}/fed</link></item></channel></rss>")
    serve("/llms.txt", "# Site\n\n- [A](/told): a page\n- [Copy](/linked.md)")
    serve("/sitemap.xml", page("Not found", ["nonsense"]))
    for path in ("/linked.html", "/mapped", "/fed", "/told"):
        site.add(path)
    rows = run()
    assert rows.pop("/secret")["error_type"] == "RobotsError"
    assert rows.keys() == {"/", "/linked.html", "/mapped", "/fed", "/told"}
    assert run.tally.unread == {}


def test_a_sitemap_that_cannot_be_read_is_named(run, site):
    site.add("/")
    url = site.server.serve("/sitemap.xml", sitemap(["/a"])[:-5])
    run()
    assert "not valid XML" in run.tally.unread[url]


def test_a_crawl_can_start_from_a_sitemap(run, site):
    site.server.serve("/docs/sitemap.xml", sitemap([site.add("/docs/a", "b"), site.add("/c")]))
    site.add("/docs/b")
    assert run("/docs/sitemap.xml").keys() == {"/docs/a", "/docs/b"}


def test_menus_are_found_where_the_server_offers_markdown(run, site):
    def negotiate(exchange):
        if "markdown" in exchange.headers["Accept"]:
            return exchange.reply("\n\n".join(PARAGRAPHS), content_type="text/markdown")
        return exchange.reply(page("Home", ["/a.md"]))

    site.server.route("/", negotiate)
    site.server.serve("/a.md", f"{PARAGRAPHS[0]} [B](b)", content_type="text/markdown")
    site.add("/b")
    assert run().keys() == {"/", "/a.md", "/b"}


def test_a_page_with_nothing_but_links_is_followed(run, site):
    site.put("/", '<frameset><frame src="menu"></frameset>')
    site.put("/menu", '<base href="/x/"><noscript><a href="a"></a></noscript>')
    site.add("/x/a")
    rows = run()
    assert [rows[path]["quality"] for path in ("/", "/menu", "/x/a")] == ["low", "low", "high"]


@pytest.mark.browser
def test_routes_are_found_in_a_rendered_menu(site, output):
    texts = {route: "".join(f"<p>{p}</p>" for p in prose(route)) for route in ("/", "/a", "/b")}
    menu = "".join(f"<a href='#{route}?id=top'>Go</a>" for route in texts)
    script = f"""
        const route = location.hash.slice(1).split("?")[0] || "/";
        root.innerHTML = `<nav>{menu}</nav><article>${{({texts})[route]}}</article>`"""
    url = site.put("/", f'<body><div id="root">Loading...</div><script>{script}</script>')
    fetcher = Fetch(allow_private=True, cdp_endpoint="local")
    crawl(fetcher, url, output, **QUICK)
    rows = {row["url"].partition("#")[2] or "/": row["content"] for row in stored_rows(output)}
    assert rows == {route: "\n\n".join(prose(route)) for route in texts}


def test_a_start_that_leads_nowhere_says_why_and_is_tried_again(run, site):
    site.put("/", SHELL)
    run()
    assert "--browser" in run.tally.notes[0]
    site.add("/", "/a")
    site.add("/a")
    assert run().keys() == {"/", "/a"}


@pytest.mark.parametrize("start", ["/~j%C3%B6/", "/%7Ej%c3%b6/"])
def test_paths_are_compared_with_their_escapes_normalised(run, site, start):
    home = "/~j%C3%B6/"
    site.add(home, "/%7ej%c3%b6/a", "/~jö/a", "/~j%C3%B6/%62", "/~jö/%7Eold", "/~jö%2Fc")
    site.add(f"{home}a")
    site.add(f"{home}b")
    assert run(start, exclude=["/%7ejö/~old"]).keys() == {home, f"{home}a", f"{home}b"}
    assert len(site.sent) == 3


def test_it_works_inside_a_running_loop(run, site):
    async def main():
        return run()

    site.add("/")
    assert asyncio.run(main()).keys() == {"/"}


@pytest.mark.parametrize("options", [{"depth": -1}, {"max_pages": 0}, {"include": [""]}, {"x": 1}])
def test_a_wrong_option_is_refused_before_anything_is_made(run, site, output, options):
    with pytest.raises(ConfigError, match=next(iter(options))):
        run(**options)
    assert (site.server.paths, output.exists()) == ([], False)
