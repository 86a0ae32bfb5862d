"""A nightly refresh keeps an index true, and a bad night takes nothing out of it."""

import contextlib
import json
import random
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from pagewell.batch import crawl
from pagewell.cli.chunks import chunks
from tests.apps.batch.support import QUICK
from tests.support.cli import pagewell
from tests.support.sites import LOGIN, LinkedSite, page, prose

PATHS = ["/docs/", *(f"/docs/{name}" for name in "abcdefgh")]
NOTICE = prose("We are doing some work")
OUTAGES = {
    "404": lambda x: x.reply(status=404),
    "403": lambda x: x.reply(status=403),
    "login": lambda x: x.reply(LOGIN),
    "notice": lambda x: x.reply(page("Notice", text=NOTICE)),
    "stamped": lambda x: x.reply(page("Notice", text=[*NOTICE, f"{x.path} at {time.time()}"])),
    "headed": lambda x: x.reply(page(f"Sign in to read {x.path[6:]}", text=NOTICE)),
    "to notice": lambda x: x.reply(status=302, headers={"Location": "/docs/notice"}),
    "to login": lambda x: x.reply(status=302, headers={"Location": "/docs/login"}),
}


def build(site, paths=PATHS, edition=""):
    for path in paths:
        site.add(path, *paths, text=prose(path + edition))


def break_site(site, outage, paths):
    site.put("/docs/login", LOGIN)
    site.add("/docs/notice", text=NOTICE)
    for path in paths:
        site.server.route(path, OUTAGES[outage])


def chunks_of(output, *flags):
    done = CliRunner().invoke(chunks, [str(output), *flags], catch_exceptions=False)
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def stop_at(count):
    def on_progress(tally):
        if tally.finished >= count:
            raise InterruptedError

    return on_progress


@pytest.mark.parametrize("size", [2, 9])
@pytest.mark.parametrize("outage", OUTAGES)
def test_bad_nights_in_a_row_change_nothing(run, site, output, outage, size):
    build(site, PATHS[:size])
    run("/docs/")
    before = output.read_bytes()
    break_site(site, outage, PATHS)
    for _ in range(2):
        run("/docs/", refresh=True)
        assert run.tally.held
        assert (output.read_bytes(), list(output.parent.iterdir())) == (before, [output])


@pytest.mark.parametrize("outage", ["404", "to notice", "stamped", "login"])
@pytest.mark.parametrize("span", [(6, 99), (3, 5)], ids=["to the end", "for a moment"])
def test_an_outage_that_starts_halfway_takes_nothing_away(run, site, outage, span):
    def on_progress(tally):
        if span[0] <= tally.finished < span[1]:
            break_site(site, outage, PATHS)
        else:
            build(site)

    build(site)
    before = run("/docs/")
    rows = run("/docs/", refresh=True, on_progress=on_progress, per_host=1, concurrency=1)
    assert run.tally.held or run.tally.unchecked
    assert {path: row.get("content") for path, row in rows.items()} == {
        path: row["content"] for path, row in before.items()
    }


def test_a_few_deletions_a_redesign_and_a_move_go_through(run, site):
    build(site)
    run("/docs/")
    build(site, edition="redesigned")
    break_site(site, "404", PATHS[-3:])
    run("/docs/", refresh=True)
    assert (run.tally.changes, run.tally.held) == ({"changed": 6, "gone": 3}, {})
    for path in PATHS[1:-3]:
        moved = site.add(f"{path}.html", title=f"Page {path}", text=prose(f"{path}redesigned"))
        site.server.redirect(path, moved)
    run("/docs/", refresh=True)
    assert (run.tally.changes["gone"], run.tally.changes["new"], run.tally.held) == (5, 5, {})


@pytest.mark.parametrize("start", ["/docs/", "/go"])
def test_a_refresh_never_goes_to_a_login_host(run, site, start_server, start):
    login = LinkedSite(start_server("127.0.0.2"))
    build(site)
    site.server.redirect("/go", "/docs/")
    before = run(start)
    site.server.redirect(start, login.add("/", "/help"))
    for _ in range(2):
        assert run(start, refresh=True).keys() == before.keys()
        assert "outside" in run.tally.unread[site.origin + start]
    assert login.server.paths == []


def test_the_command_holds_back_forces_and_prunes(site, output, tmp_path):
    def command(*flags):
        options = ["--allow-private", "--delay", "0", "--processes", "0", "--markdown-dir", folder]
        done = pagewell("crawl", f"{site.origin}/docs/", "-o", output, *options, *flags)
        deleted = {line["url"] for line in chunks_of(output, "--changed") if "text" not in line}
        return done, (done.returncode, len(list(folder.rglob("*.md"))), len(deleted))

    folder = tmp_path / "pages"
    build(site)
    assert command()[1] == (0, 9, 0)
    assert command("--refresh", "--prune", "--exclude", "/docs/h")[1] == (0, 8, 1)
    break_site(site, "404", PATHS[1:])
    done, counts = command("--refresh")
    assert counts[:2] == (1, 8)
    assert "of 8 checked, 7 vanished. --force accepts this" in done.stderr
    assert command("--refresh", "--force")[1] == (0, 1, 7)


def test_a_pruned_pages_file_goes_although_its_refresh_was_killed_before_that(run, site, output):
    folder = output.with_name("pages")
    command = ["crawl", f"{site.origin}/docs/", "-o", output, "--markdown-dir", folder]
    command += ["--allow-private", "--delay", "0", "--processes", "0"]
    build(site)
    pagewell(*command)
    run("/docs/", refresh=True, prune=True, exclude=["/docs/h"])
    pagewell(*command, "--refresh", "--exclude", "/docs/h")
    assert {path.stem for path in folder.rglob("*.md")} == {"index", *"abcdefg"}


def test_pages_that_a_killed_refresh_had_checked_are_checked_again(run, site, output):
    build(site)
    run("/docs/")
    with pytest.raises(InterruptedError):
        run("/docs/", refresh=True, on_progress=stop_at(5))
    build(site, edition="later")
    run("/docs/", refresh=True)
    assert run.tally.changes == {"changed": 9}


@pytest.mark.parametrize("outage", OUTAGES)
def test_the_draft_of_a_bad_hour_does_no_harm(run, site, outage):
    build(site)
    run("/docs/")
    break_site(site, outage, PATHS)
    with pytest.raises(InterruptedError):
        run("/docs/", refresh=True, on_progress=stop_at(4))
    build(site, edition="later")
    rows = run("/docs/", refresh=True)
    assert {path: row["change"] for path, row in rows.items()} == dict.fromkeys(PATHS, "changed")


def apply_changes(index, output):
    for line in chunks_of(output, "--changed"):
        if line["action"] == "embed":
            index[line["id"]] = line["text"]
        else:
            index.pop(line["id"], None)


@pytest.mark.parametrize("seed", range(4))
def test_an_index_kept_by_changes_equals_a_fresh_one(fetcher, run, site, output, tmp_path, seed):
    def publish():
        for path, text in texts.items():
            site.add(path, *(texts if path == "/docs/" else ()), text=text)

    def edit():
        for _ in range(3):
            path = chance.choice([*texts, f"/docs/{chance.randrange(10**6)}"])
            texts[path] = [*texts.get(path, [])[:1], *prose(chance.random())]
        del texts[path := chance.choice(list(texts)[1:])]
        site.server.serve(path, status=404)

    def bad_night(outage, onset, kill):
        def on_progress(tally):
            if tally.finished >= onset:
                break_site(site, outage, texts)
            stop_at(kill)(tally)

        with contextlib.suppress(InterruptedError):
            run("/docs/", refresh=True, on_progress=on_progress)

    chance, index = random.Random(seed), {}
    texts = {path: prose(path) for path in PATHS * 2}
    site.validators = seed % 2
    publish()
    run("/docs/")
    apply_changes(index, output)
    for week in range(4):
        for _ in range(chance.randrange(3)):
            before, onset = dict(index), chance.choice([0, 0, 2, 5])
            bad_night(chance.choice(list(OUTAGES)), onset, kill=chance.choice([3, 7, 99, 99]))
            apply_changes(index, output)
            assert index == before
            publish()
        with contextlib.suppress(InterruptedError):
            run("/docs/", refresh=True, on_progress=stop_at(chance.randrange(1, 6)))
        edit()
        publish()
        run("/docs/", refresh=True)
        apply_changes(index, output)
        fresh = tmp_path / f"{week}.jsonl"
        crawl(fetcher, f"{site.origin}/docs/", fresh, fresh=True, **QUICK)
        assert index == {chunk["id"]: chunk["text"] for chunk in chunks_of(fresh)}


def stored_site(site, edition):
    """The site of `crawl-0.2.0.jsonl`, which was crawled as edition 1 and refreshed as 2."""
    site.add("/", "/a", "/b", "/copy", "/gone", "/old", "/%7Eann/", "/missing")
    site.add("/a", text=prose(f"a {edition}"))
    for path in ("/b", "/copy"):
        site.add(path, title="B")
    site.add("/%7Eann/")
    site.server.redirect("/old", "/b")
    site.add("/gone") if edition == 1 else site.server.serve("/gone", status=410)


def test_rows_of_the_release_resume_refresh_and_keep_their_chunk_ids(run, site, output):
    def ids(*flags):
        return sorted(chunk["id"] for chunk in chunks_of(output, *flags))

    stored = Path(__file__).with_name("crawl-0.2.0.jsonl")
    known = json.loads(stored.with_suffix(".ids.json").read_text())
    output.write_bytes(stored.read_bytes())
    assert (ids(), ids("--changed")) == (known["all"], known["changed"])

    output.write_text(stored.read_text().replace(known["origin"], site.origin))
    before = ids()
    stored_site(site, edition=2)
    rows = run()
    assert (site.sent, ids()) == ([], before)
    assert run(refresh=True).keys() == rows.keys()
    assert (run.tally.changes, ids(), ids("--changed")) == ({"unchanged": len(rows)}, before, [])
