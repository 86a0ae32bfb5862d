"""A crawl with a login reads the site, and does nothing else in the user's name."""

import itertools

import pytest

from pagewell import Fetch
from pagewell.batch import crawl
from tests.apps.batch.support import QUICK, stored_rows
from tests.plugins.fetch.cookies.support import SECRET, line, members_only, sent, set_cookies, write
from tests.support.cli import pagewell
from tests.support.sites import LOGIN, page, sitemap

ACTIONS = {
    "/logout": "/logout",
    "/a?action=watch": "/a?action=watch",
    "/posts/5/delete": "/posts/5/delete",
    "/bye": '<a href="/bye"><i></i> Sign out</a>',
    "/off": '<a href="/off" title="Log out"><svg></svg></a>',
    "/x?n=5": """<a href="/x?n=5" onclick="return confirm('Sure?')">×</a>""",
}


@pytest.fixture
def fetcher(tmp_path):
    return Fetch(allow_private=True, cookies=write(tmp_path))


@pytest.fixture
def portal(site):
    site.add("/", *ACTIONS.values(), "/a", '<a href="/posts/5" data-method="delete">Delete</a>')
    site.add("/a", *ACTIONS.values(), "/leave-now")
    site.add("/posts/5", "/bye")
    site.server.redirect("/leave-now", "/logout")
    for path in ACTIONS:
        site.add(path)


def acts(site):
    return [path for path in site.server.paths if path in ACTIONS]


@pytest.mark.parametrize("robots", [True, False])
def test_no_run_follows_an_action(run, site, portal, robots):
    for options in ({"max_pages": 1}, {}, {"refresh": True}, {"refresh": True, "include": ["/*"]}):
        rows = run(robots=robots, **options)
    assert acts(site) == []
    assert [path for path in sorted(rows) if "content" in rows[path]] == ["/", "/a", "/posts/5"]
    assert "may log out" in rows["/leave-now"]["error"]
    assert rows["/"]["not_followed"] == {site.origin + path: "action" for path in ACTIONS}
    assert any(note.startswith("6 links were not followed") for note in run.tally.notes)
    assert all(sent(seen) == {"session": SECRET} for seen in site.server.requests)


def test_a_run_that_was_killed_does_not_leave_an_action_to_the_next(run, site, portal):
    rows = run(max_pages=1)
    assert not {f"{site.origin}/bye", f"{site.origin}/off"} & set(rows["/"]["found"])


@pytest.mark.parametrize("way", ["header", "config", "url", "guest", "another site's cookies"])
def test_any_login_counts_and_a_guest_follows_every_link(site, portal, output, tmp_path, way):
    headers = {"Cookie": "a=b"}
    config = {"network": {"headers": {site.origin: headers}}} if way == "config" else {}
    file = write(tmp_path, line(domain="quay.test")) if "cookies" in way else None
    url = site.origin.replace("//", "//ada:secret@") if way == "url" else site.origin
    fetcher = Fetch(allow_private=True, config=config, cookies=file)
    crawl(fetcher, url, output, headers=headers if way == "header" else {}, **QUICK)
    assert set(acts(site)) == (set() if way in ("header", "config", "url") else set(ACTIONS))


def test_a_guests_rows_are_refreshed_without_acting(run, site, portal, output):
    crawl(Fetch(allow_private=True), site.origin, output, **QUICK)
    site.server.requests.clear()
    assert "content" in run(refresh=True)["/posts/5/delete"]
    assert acts(site) == []


def test_a_sitemap_or_an_include_shows_that_an_address_is_a_page(run, site):
    paths = ["/api/delete", "/api/watch", "/logout"]
    site.add("/", *paths)
    listed = sitemap(site.origin + path for path in ("/api/delete", "/logout"))
    site.server.serve("/sitemap.xml", listed, content_type="application/xml")
    for path in paths:
        site.add(path)
    assert set(run()) == {"/", "/api/delete"}
    assert set(run(include=["/", "/api/watch"])) == {"/", "/api/delete", "/api/watch"}


def test_a_session_that_changes_with_each_page_lasts_and_reaches_no_row(server, output, tmp_path):
    values = (f"{SECRET}{number}" for number in itertools.count())
    valid = [SECRET]

    def answer(exchange):
        if sent(exchange).get("session") != valid[-1]:
            return exchange.reply(LOGIN)
        path = exchange.path.removeprefix("/")
        if not path.isdigit():
            return exchange.reply(status=404)
        valid.append(next(values))
        link = f"/{min(int(path) + 1, 4)}?visit={valid[-1]}"
        return set_cookies(exchange, f"session={valid[-1]}", body=page(path, [link]))

    server.route("*", answer)
    options = ("--allow-private", "--delay", 0, "--processes", 1, "--cookies", write(tmp_path))
    done = pagewell("crawl", f"{server.origin}/0", "-o", output, "--verbose", *options)
    rows = [(row["url"], row["quality"]) for row in stored_rows(output)]
    assert rows == [(f"{server.origin}/{number}", "high") for number in range(5)]
    assert SECRET not in output.read_text() + done.stderr


def test_a_login_that_has_ended_is_reported_and_costs_no_row(run, site, output, tmp_path):
    wall = f'<meta name="robots" content="noindex">{LOGIN}'
    for path in ("/", "/a", "/b"):
        members_only(site.server, path, page(path, ["/a", "/b"]), lambda x: x.reply(wall))
    before = {path: row["content"] for path, row in run().items()}
    write(tmp_path, line(value="stale"))
    assert {path: row["content"] for path, row in run(refresh=True).items()} == before
    assert any("met a wall: 3" in note and "may have expired" in note for note in run.tally.notes)
