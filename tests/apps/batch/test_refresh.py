import asyncio
import hashlib
import json
import stat
from pathlib import Path

import pytest

from pagewell import ConfigError, Fetch, ListUrl, Verdict
from pagewell.batch import afetch_to_file, saved_pages
from pagewell.reading import Document
from tests.apps.batch.support import QUICK, stored_rows
from tests.support.plugins import plugin
from tests.support.sites import LOGIN, LinkedSite, page, prose, sitemap


@pytest.fixture
def site(server):
    return LinkedSite(server)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def run(fetcher, site, output):
    def run(urls, **options):
        site.sent.clear()
        run.tally = asyncio.run(afetch_to_file(fetcher, urls, output, **QUICK, **options))
        return sorted(stored_rows(output), key=lambda row: row["url"])

    return run


def test_each_row_gets_its_change_and_keeps_what_it_was_for_one_refresh(run, site, output):
    urls = [site.add(path) for path in ("/a", "/b", "/c")]
    before = run(urls)
    output.chmod(0o600)
    site.add("/b", text=prose("edited"))
    site.server.serve("/c", status=404)
    a, b, c, d = run([*urls, site.add("/d")], refresh=True)
    assert [row["change"] for row in (a, b, c, d)] == ["unchanged", "changed", "gone", "new"]
    assert run.tally.changes == {"unchanged": 1, "changed": 1, "gone": 1, "new": 1}
    assert sorted(site.sent) == ["/b", "/d"]
    assert b["metadata"]["content_hash"] == hashlib.sha256(b["content"].encode()).hexdigest()
    assert [Document(row["previous"]).content for row in (b, c)] == [
        r["content"] for r in before[1:]
    ]
    assert ("content" in c, c["status_code"]) == (False, 404)
    assert run(urls, retry_failures=True)[2] == c
    assert stat.S_IMODE(output.stat().st_mode) == 0o600
    rows = run(urls, refresh=True)
    assert [(row["change"], "previous" in row) for row in rows] == [("unchanged", False)] * 4


@pytest.mark.parametrize("status", [503, 403, 200])
def test_a_passing_failure_keeps_the_content(run, site, status):
    [before] = run([url := site.add("/a")])
    site.server.serve("/a", "<p>Back soon.</p>", status=status)
    [row] = run([url], refresh=True, max_wait=0)
    assert (row["content"], row["change"], run.tally.unchecked) == (
        before["content"],
        "unchanged",
        1,
    )
    assert row["refresh_error"]
    site.add("/a")
    assert "refresh_error" not in run([url], refresh=True)[0]


def test_a_wall_never_replaces_good_content(run, site):
    [before] = run([url := site.add("/a")])
    site.put("/a", LOGIN)
    for force in (False, False, True):
        assert run([url], refresh=True, force=force)[0]["content"] == before["content"]


def test_a_page_that_has_shrunk_waits_for_force(run, site):
    [before] = run([url := site.add("/a")])
    site.add("/a", text=["Closed in winter."])
    assert run([url], refresh=True)[0]["content"] == before["content"]
    assert "Closed in winter." in run([url], refresh=True, force=True)[0]["content"]


def test_a_doubt_about_the_same_text_does_not_freeze_a_page(site, output):
    def classify_quality(extraction):
        return Verdict("low", "unsure") if "Added" in extraction.text else None

    fetcher = Fetch(
        allow_private=True, plugins=[plugin("unsure", classify_quality=classify_quality)]
    )
    for text, refresh in ((prose(1), False), ([*prose(1), "Added today."], True)):
        urls = [site.add("/a", text=text)]
        asyncio.run(afetch_to_file(fetcher, urls, output, **QUICK, refresh=refresh))
    [row] = stored_rows(output)
    assert (row["change"], row["quality"]) == ("changed", "low")


def test_one_bad_site_is_held_back_while_the_others_go_through(run, site, start_server):
    other = LinkedSite(start_server("127.0.0.2"))
    urls = [*(site.add(f"/{n}") for n in range(5)), other.add("/a"), other.add("/b")]
    before = run(urls)
    for night in range(2):
        site.add("/0", text=prose(night))
        for path in ("/a", "/b"):
            other.server.serve(path, status=404)
        rows = run(urls, refresh=True)
        assert [row["change"] for row in rows] == ["changed", *["unchanged"] * 6]
        assert [row["content"] for row in rows[5:]] == [row["content"] for row in before[5:]]
        assert list(run.tally.held) == [other.origin.removeprefix("http://")]


def test_a_sites_only_page_may_go_but_not_every_sites_at_once(run, start_server):
    sites = [LinkedSite(start_server(f"127.0.0.{n}")) for n in range(2, 6)]
    run(urls := [site.add("/", text=prose(site.origin)) for site in sites])
    sites[0].server.serve("/", status=404)
    assert (run(urls, refresh=True)[0]["change"], run.tally.held) == ("gone", {})
    for site in sites:
        site.put("/", page("Guest network", text=prose("portal")))
    assert "changed" not in {row["change"] for row in run(urls, refresh=True)}
    assert len(run.tally.held) == 3


def test_pages_of_one_template_may_come_to_differ_only_in_figures(run, site):
    for states in (["failed", "waiting", "running"], ["passed"] * 3):
        texts = [[*prose("builds"), f"Build {n} {state}"] for n, state in enumerate(states)]
        urls = [site.add(f"/{n}", text=text) for n, text in enumerate(texts)]
        run(urls, refresh=True)
    assert run.tally.changes == {"changed": 3}


def test_prune_drops_the_rows_that_left_the_list(run, site):
    urls = [site.add(f"/{n}") for n in range(4)]
    before = run(urls)
    rows = run(urls[:1], refresh=True, prune=True)
    assert [row["change"] for row in rows] == ["unchanged", "gone", "gone", "gone"]
    assert rows[1]["previous"]["content"] == before[1]["content"]
    assert ["content" in row for row in run(urls[:2])] == [True, True, False, False]
    assert len(run(urls[:2], refresh=True)) == 2


def test_a_sitemap_that_shrinks_or_fails_prunes_nothing(run, site):
    urls = [site.add(f"/{n}") for n in range(4)]
    run([listing := ListUrl(site.server.serve("/sitemap.xml", sitemap(urls)))])
    site.server.serve("/sitemap.xml", sitemap(urls[:1]))
    assert all("content" in row for row in run([listing], refresh=True, prune=True))
    assert run.tally.held
    site.server.serve("/sitemap.xml", status=404)
    assert all("content" in row for row in run([listing, urls[0]], refresh=True, prune=True))
    assert "nothing was pruned" in run.tally.notes[0]


@pytest.mark.parametrize("option", ["force", "prune"])
def test_force_and_prune_need_a_refresh(run, option):
    with pytest.raises(ConfigError, match="of a refresh"):
        run([], **{option: True})


def test_rows_that_left_the_list_are_checked_only_on_its_sites(run, site, start_server):
    other = LinkedSite(start_server("127.0.0.2"))
    kept, *_ = urls = [site.add("/a"), site.add("/b"), other.add("/c")]
    run(urls)
    site.server.serve("/b", status=404)
    other.server.requests.clear()
    assert [row["change"] for row in run([kept], refresh=True)] == [
        "unchanged",
        "gone",
        "unchanged",
    ]
    assert other.server.paths == []


def test_a_folder_can_be_refreshed(run, tmp_path):
    (folder := tmp_path / "pages").mkdir()
    for name in "abc":
        (folder / f"{name}.html").write_text(page(name))
    run(saved_pages(folder))
    (folder / "b.html").write_text(page("edited"))
    (folder / "c.html").unlink()
    rows = run(saved_pages(folder), refresh=True)
    assert [row["change"] for row in rows] == ["unchanged", "changed", "gone"]


@pytest.mark.parametrize("user", ["me:hunter2", "hunter2"])
def test_a_url_with_credentials_keeps_its_one_row(run, site, output, user):
    [before] = run([url := site.add("/a").replace("//", f"//{user}@")])
    for _ in range(2):
        [row] = run([url], refresh=True)
        assert (row["change"], site.sent) == ("unchanged", [])
        assert row.get("user_digest") == before.get("user_digest")
    assert "hunter2" not in output.read_text()


def test_an_interrupted_refresh_changes_nothing(run, site, output):
    def interrupt(tally):
        if tally.finished == 2:
            raise InterruptedError

    urls = [site.add(f"/{n}") for n in range(5)]
    run(urls)
    before = output.read_bytes()
    for n in range(5):
        site.add(f"/{n}", text=prose(n))
    with pytest.raises(InterruptedError):
        run(urls, refresh=True, on_progress=interrupt)
    assert output.read_bytes() == before
    assert [row["change"] for row in run(urls, refresh=True)] == ["changed"] * 5
    assert (run.tally.results, run.tally.changes["changed"]) == (5, 5)


def test_a_file_written_by_version_0_1_0_can_be_refreshed(run, site, output):
    stored = stored_rows(Path(__file__).with_name("rows-0.1.0.jsonl"))
    old = next(row for row in stored if "content" in row)
    urls = [site.server.serve("/a", old["content"], content_type="text/plain"), site.add("/b")]
    metadata = {**old["metadata"], "title": None, "final_url": urls[0]}
    ours = [{**old, "url": url, "metadata": metadata, "mine": 1} for url in urls]
    output.write_text("".join(json.dumps(row) + "\n" for row in [*stored, *ours]))
    rows = {row["url"]: row for row in run(urls, refresh=True)}
    assert (rows[urls[0]]["change"], rows[urls[0]]["mine"]) == ("unchanged", 1)
    assert rows[urls[1]]["previous"]["content"] == old["content"]
    for row in stored:
        assert rows[row["url"]].get("content") == row.get("content")


def test_a_pipe_cannot_be_refreshed(fetcher):
    with pytest.raises(ConfigError, match="needs the file"):
        asyncio.run(afetch_to_file(fetcher, [], "-", refresh=True))


def test_a_listed_token_is_not_stored_where_the_page_repeats_it(run, site, output):
    link = '<a href="/next?page=2&token=hunter2">Next</a>'
    url = site.add("/a", text=[f"{text} {link}" for text in prose("a")]) + "?token=hunter2"
    site.validators = False
    for refresh in (False, True):
        (row,) = run([url], refresh=refresh)
        assert "/next?page=2&token=***" in row["content"]
        assert "hunter2" not in output.read_text()
    assert row["change"] == "unchanged"
