"""A crawl honours `noindex` and `nofollow`, so a wiki gives its real pages alone."""

import re

import pytest

from tests.support.sites import page, prose

NAMES = [f"Topic{n}" for n in range(15)]


def meta(content, name="robots"):
    return f'<meta name="{name}" content="{content}">'


def nofollow(url):
    return f'<a rel="external NoFollow" href="{url}">Go</a>'


@pytest.mark.parametrize(
    ("head", "header", "paths"),
    [
        (meta("NOINDEX, follow"), "", {"/b"}),
        (meta("index,nofollow"), "", {"/a"}),
        (meta("none", "ROBOTS"), "", set()),
        (meta("noindex", "googlebot"), "", {"/a", "/b"}),
        (meta("max-image-preview: none"), "", {"/a", "/b"}),
        ("", "max-snippet: 20, noindex", {"/b"}),
        ("", "otherbot: noindex, nofollow", {"/a", "/b"}),
        ("", "otherbot: noindex, Pagewell: nofollow", {"/a"}),
    ],
)
def test_a_pages_wishes_are_honoured_unless_robots_are_off(run, site, head, header, paths):
    site.add("/", "/a")
    site.server.serve("/a", page("A", ["/b"], head=head), headers={"X-Robots-Tag": header})
    site.add("/b")
    assert run().keys() == run().keys() == run(refresh=True).keys() == {"/", *paths}
    assert run(robots=False).keys() == {"/", "/a", "/b"}


def test_a_nofollow_link_is_followed_only_from_another_page(run, site):
    site.add("/", nofollow("/never"), nofollow("/later"), nofollow("/a"), "/a")
    site.add("/a", "/later")
    site.add("/later")
    for options in ({"max_pages": 1}, {}, {"refresh": True}):
        rows = run(**options)
    assert (rows.keys(), "/never" in site.server.paths) == ({"/", "/a", "/later"}, False)
    assert rows["/"]["not_followed"] == {f"{site.origin}/never": "nofollow"}


def test_a_start_that_is_noindex_lifts_the_rule(run, site):
    for path, link in (("/", "/a"), ("/a", "/b?page=2"), ("/b", "/")):
        site.add(path, link, head=meta("noindex,nofollow"))
    run(max_pages=1)
    assert run().keys() == {"/", "/a", "/b?page=2"}


def test_a_mediawiki_gives_its_pages_and_few_of_their_views_are_asked_for(run, site):
    views = ["action=edit", "action=history", "action=info", "oldid=7", "action=edit&section=1"]

    def wiki(path):
        if (name := path.removeprefix("/index.php/")) in NAMES:
            links = [f"/index.php?title={name}&{view}" for view in views]
            return page(name, [*links, f"Special:WhatLinksHere/{name}", *NAMES])
        diffs = [f"{path}&diff={n}" for n in range(3)]
        return "index.php" in path and page(path, diffs, head=meta("noindex,nofollow"))

    site.generate(wiki)
    site.server.redirect("/", "/index.php/Topic0")
    assert run().keys() == {f"/index.php/{name}" for name in NAMES}
    assert len(site.server.requests) < 65


@pytest.mark.parametrize("robots", ["index,follow", "noindex,nofollow"], ids=["aged", "fresh"])
def test_a_dokuwiki_gives_its_pages(run, site, robots):
    def wiki(path):
        if found := re.fullmatch(r"/doku\.php\?id=(\w+)", path):
            links = [nofollow(f"{path}&do={action}") for action in ("edit", "revisions")]
            links += [f"{path}&do=index", *(f"?id={name}" for name in NAMES)]
            return page(found[1], links, head=meta(robots))
        return "doku" in path and page(path, head=meta("noindex,nofollow"))

    site.generate(wiki)
    assert run("/doku.php?id=Topic0").keys() == {f"/doku.php?id={name}" for name in NAMES}


def test_noindex_archives_that_lead_to_posts_are_followed_also_on_resuming(run, site):
    site.add("/", "/page/0")
    for n in range(30):
        site.add(f"/page/{n}", f"/page/{min(n + 1, 29)}", f"/posts/{n}", head=meta("noindex"))
        site.add(f"/posts/{n}")
    run(max_pages=20)
    assert run().keys() == {"/", *(f"/posts/{n}" for n in range(30))}


def test_a_site_that_turns_noindex_is_not_pruned_away(run, site):
    site.add("/", *NAMES)
    for head, options in (("", {}), (meta("noindex"), {"refresh": True, "prune": True})):
        for name in NAMES:
            site.add(f"/{name}", head=head)
        assert all("content" in row for row in run(**options).values())
    assert run.tally.held


def test_the_links_of_a_pruned_page_go_with_it(run, site):
    site.add("/", "/history", "/a")
    site.add("/history", "/feed", head=meta("noindex,nofollow"))
    site.add("/a", "/b")
    for path in ("/b", "/feed"):
        site.add(path)
    run(robots=False, max_pages=3)
    rows = run(refresh=True, prune=True)
    assert {path for path in rows if "content" in rows[path]} == {"/", "/a", "/b"}


def test_a_page_that_turns_noindex_keeps_its_row_until_it_is_pruned(run, site):
    site.add("/", "/a")
    site.add("/a")
    run()
    site.add("/a", text=prose("edited"), head=meta("noindex"))
    assert run(refresh=True)["/a"]["change"] == "changed"
    assert "--prune" in run.tally.notes[0]
    assert run(refresh=True, prune=True)["/a"]["change"] == "gone"
    assert run(refresh=True).keys() == {"/"}
