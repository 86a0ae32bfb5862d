"""One page has one row, and keeps it through refreshes and interruptions."""

import asyncio
import subprocess
import sys

import pytest

from pagewell import ConfigError
from pagewell.batch import afetch_to_file
from tests.apps.batch.support import QUICK, stored_rows, wait_until
from tests.support.sites import prose


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def aliases(site, row):
    return [alias["url"].removeprefix(site.origin) for alias in row.get("aliases", ())]


def changes(rows):
    return {path: row["change"] for path, row in rows.items() if row["change"] != "unchanged"}


@pytest.fixture
def repeats(site):
    site.add("/", "/old", "/print/a", "/index.html")
    site.add("/index.html", "/only-here", title="Page /")
    site.server.redirect("/old", "/b")
    text = prose("a")
    site.add("/print/a", title="A", text=[*text, "Printed today."], head=canonical("/a"))
    site.add("/a", title="A", text=text)
    site.add("/b")
    site.add("/only-here")


def test_redirects_canonical_urls_and_equal_content_make_one_row(run, site, repeats):
    expected = {"/": ["/index.html"], "/a": ["/print/a"], "/b": ["/old"], "/only-here": []}
    for options in ({}, {}, {"refresh": True}, {"refresh": True}):
        is_first = not site.sent and not hasattr(run, "tally")
        assert {path: aliases(site, row) for path, row in run(**options).items()} == expected
        assert len(site.sent) == (6 if is_first else 0)


@pytest.mark.parametrize("target", ["/", "/a", "https://other.example/", "/missing"])
def test_a_canonical_url_is_not_believed_of_other_content(run, site, target):
    for path in ("/", "/a", "/b"):
        site.add(path, "/a", "/b", title="One title", text=prose(path), head=canonical(target))
    assert {path for path, row in run().items() if "content" in row} == {"/", "/a", "/b"}


def test_pages_that_name_each_other_as_canonical_make_one_row(run, site):
    site.add("/", "/a", "/b")
    for path, other in (("/a", "/b"), ("/b", "/a")):
        site.add(path, title="A", text=[*prose("a"), path], head=canonical(other))
    assert len(run()) == 2


def test_a_redirect_out_of_scope_brings_no_content(run, site):
    site.add("/docs/", "out")
    site.server.redirect("/docs/out", site.add("/shop"))
    assert "outside" in run("/docs/")["/docs/out"]["error"]
    assert "/shop" not in site.server.paths


def test_variants_that_differ_in_price_keep_their_rows(run, site):
    site.add("/", "/boat", "/boat-large")
    for path, price in (("/boat", 120), ("/boat-large", 180)):
        site.add(path, title="Boat", text=[*prose(0), f"Price: {price}"], head=canonical("/boat"))
    assert run().keys() == {"/", "/boat", "/boat-large"}


@pytest.mark.parametrize("validators", [True, False])
def test_a_refresh_finds_what_is_new_changed_and_gone(run, site, validators):
    site.validators = validators
    site.add("/", "/a", "/gone")
    site.add("/a", "/b")
    site.add("/b")
    site.add("/gone")
    before = run()
    site.add("/b", "/new", text=prose("edited"))
    site.add("/new")
    site.server.serve("/gone", status=410)
    rows = run(refresh=True)
    assert changes(rows) == {"/b": "changed", "/new": "new", "/gone": "gone"}
    assert set(site.sent) == ({"/b", "/new"} if validators else {"/", "/a", "/b", "/new"})
    for path in ("/b", "/gone"):
        assert rows[path]["previous"]["content"] == before[path]["content"]
    assert rows["/a"]["content"] == before["/a"]["content"]
    assert changes(run(refresh=True)) == {}


def test_a_page_that_moves_keeps_its_content(run, site):
    site.add("/", "/a", "/b")
    site.add("/a")
    site.add("/b")
    before = run()
    site.add("/", "/a2", "/b")
    site.server.serve("/a", status=404)
    site.server.redirect("/b", "/b2")
    for path in ("/a", "/b"):
        site.add(f"{path}2", title=f"Page {path}")
    rows = run(refresh=True)
    assert changes(rows) == {"/a": "gone", "/b": "gone", "/a2": "new", "/b2": "new"}
    assert rows["/a2"]["content"] == before["/a"]["content"]
    rows = run(refresh=True)
    assert ("/b" in rows, aliases(site, rows["/b2"])) == (False, ["/b"])


def test_a_redirect_to_a_login_takes_no_content_away(run, site):
    site.add("/", "/a")
    site.add("/a")
    before = run()
    site.server.redirect("/a", site.put("/login", "<p>Please sign in.</p>"))
    row = run(refresh=True)["/a"]
    assert (row["content"], row["change"]) == (before["/a"]["content"], "unchanged")
    assert "redirects" in row["refresh_error"]


def test_urls_with_tokens_resume_and_the_starts_token_is_not_stored(run, site, output):
    site.add("/", "/a?token=hunter2", "/copy?token=hunter2", "/b?key=install")
    for path in ("/a", "/copy"):
        site.add(path, title="A")
    site.add("/b")
    assert len(run("/?token=hunter2", max_pages=1)) == 1
    for options, sent in (({}, 3), ({}, 0), ({"refresh": True}, 0)):
        assert (len(run("/?token=hunter2", **options)), len(site.sent)) == (3, sent)
        assert "hunter2" not in output.read_text()
    assert run.tally.results == 3
    assert {"/a?token=hunter2", "/b?key=install"} <= set(site.server.paths)
    assert not any("***" in path for path in site.server.paths)


@pytest.mark.parametrize(
    ("start", "headers"),
    [
        ("/?token=open/sesame1", {}),
        ("/", {"Authorization": "Bearer open/sesame1"}),
        ("/", {"Cookie": "theme=darkmode; session=open/sesame1"}),
    ],
)
def test_the_operators_token_is_not_stored_however_the_site_repeats_it(
    run, site, output, start, headers
):
    links = ["/a?t=open%2Fsesame1", "/b?access_token=open/sesame1&theme=darkmode"]
    site.add("/", *links, text=[f'{text} See <a href="{links[1]}">B</a>.' for text in prose(0)])
    site.add("/a")
    site.add("/b")
    for options in ({"max_pages": 1}, {}, {"refresh": True}):
        rows = run(start, headers=headers, **options)
        assert "sesame" not in output.read_text()
    assert (len(rows), run.tally.changes) == (3, {"unchanged": 3})
    assert "theme=darkmode" in next(iter(rows.values()))["content"]
    assert site.server.paths.count(links[0]) == 2
    assert not any("***" in path for path in site.server.paths)


def test_a_refresh_may_bring_a_new_token(run, site):
    site.add("/a")
    for token, refresh in (("first", False), ("second", True)):
        site.add("/", f"/a?token={token}")
        rows = run(f"/?token={token}", refresh=refresh)
    assert (len(rows), run.tally.changes) == (2, {"unchanged": 2})
    assert site.server.paths.count("/a?token=first") == 1


def test_a_link_cannot_take_the_token_to_another_site(run, site, start_server):
    other = start_server("127.0.0.2")
    site.add("/", f"{other.origin}/a?token=***", f"{other.origin}/b")
    run("/?token=hunter2", include=["/", other.origin])
    assert other.paths == ["/robots.txt", "/b"]


@pytest.mark.parametrize("redirects", [True, False])
def test_a_refresh_keeps_its_scope_while_the_start_is_down(run, site, redirects):
    site.add("/docs/" if redirects else "/docs", "/docs/a", "/shop")
    if redirects:
        site.server.redirect("/docs", "/docs/")
    site.add("/docs/a")
    site.add("/shop")
    before = run("/docs")
    site.server.serve("/docs", status=503)
    for _ in range(2):
        assert run("/docs", refresh=True, max_wait=0).keys() == before.keys()
        assert list(run.tally.unread) == [f"{site.origin}/docs"]


def test_an_alias_that_comes_to_differ_gets_a_row(run, site, repeats):
    run()
    site.add("/index.html")
    rows = run(refresh=True)
    assert (changes(rows), aliases(site, rows["/"])) == ({"/index.html": "new"}, [])


def test_a_batchs_file_can_be_refreshed_as_a_crawl(fetcher, run, site, output):
    asyncio.run(afetch_to_file(fetcher, [site.add("/", "/a")], output, **QUICK))
    site.add("/a")
    with pytest.raises(ConfigError, match="pass --refresh"):
        run()
    assert changes(run(refresh=True)) == {"/a": "new"}


def test_after_kill_9_a_crawl_goes_on_and_a_refresh_starts_afresh(run, site, output):
    def kill_at(file, lines, *flags):
        command = ["crawl", site.origin, "-o", output, "--allow-private", "--delay", "0", *flags]
        with subprocess.Popen([sys.executable, "-m", "pagewell", *command]) as process:
            wait_until(lambda: file.exists() and file.read_bytes().count(b"\n") >= lines)
            process.kill()
        return file.read_bytes().count(b"\n")

    def build(edition):
        for n in range(40):
            links = [f"/{child}" for child in (2 * n + 1, 2 * n + 2) if child < 40]
            site.add(f"/{n or ''}", *links, text=prose(f"{edition} {n}"))

    build("first")
    site.latency = 0.1
    done = kill_at(output, 10)
    assert (len(run()), len(site.sent)) == (40, pytest.approx(40 - done, abs=2))

    build("second")
    before = output.read_bytes()
    kill_at(output.with_name("site.jsonl.refreshing"), 10, "--refresh")
    assert output.read_bytes() == before
    run(refresh=True)
    assert [row["change"] for row in stored_rows(output)] == ["changed"] * 40
    assert (run.tally.changes, len(set(site.sent))) == ({"changed": 40}, 40)
    assert list(output.parent.iterdir()) == [output]
