import json
import os
import re
import stat
import time

import pytest

from tests.apps.reading.support import long_page, marks
from tests.support.cli import EXAMPLE, pagewell

HTML, MARKS = long_page(3000)


@pytest.fixture(autouse=True)
def held(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "pagewell" / "held"


@pytest.fixture
def url(server):
    return server.serve("/", HTML)


def read(url, *arguments):
    return pagewell("fetch", url, "--allow-private", "--selector", "article", *arguments)


def test_continuing_reads_the_whole_with_one_request(server, url):
    text, index = "", 0
    while index is not None:
        done = read(url, "--max-length", 1500, "--start-index", index)
        assert len(done.stdout) <= 1500
        text += done.stdout
        index = found[1] if (found := re.search(r"--start-index (\d+)", done.stderr)) else None
    assert marks(text) == MARKS
    assert "  - Station 2 (at " in read(url, "--outline").stdout
    assert read(url, "--section", "Station 1").stdout.startswith("## Station 1\n")
    assert read(url, "--query", "station 2").stdout.startswith("[Tides > Station 2 ")
    assert len(server.requests) == 1


def test_a_held_page_is_private_and_bound_to_its_policy_and_headers(server, url, held):
    with_password = url.replace("//", "//me:hunter2@")
    read(with_password, "--max-length", 500)
    [file] = held.iterdir()
    assert stat.S_IMODE(held.stat().st_mode) == 0o700
    assert "hunter2" not in file.read_text()

    refused = pagewell("fetch", with_password, "--selector", "article", "--start-index", 100)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "fetched anew" in read(with_password, "--start-index", 100, "-H", "X-Key: a").stderr
    assert "fetched anew" in read(url, "--start-index", 100).stderr
    assert len(server.requests) == 3


def test_a_held_page_expires(server, url, held):
    read(url, "--max-length", 500)
    [file] = held.iterdir()
    os.utime(file, (time.time() - 3600,) * 2)
    assert "fetched anew" in read(url, "--start-index", 100).stderr
    assert len(server.requests) == 2


def test_a_page_read_whole_is_not_held(url, held):
    read(url)
    read(url, "--max-length", 100_000)
    assert not held.exists()


def test_a_folder_that_others_can_read_is_not_used(url, held):
    held.mkdir(parents=True)
    held.chmod(0o777)
    done = read(url, "--max-length", 500)
    assert (done.returncode, list(held.iterdir())) == (0, [])
    assert "not private" in done.stderr


def test_json_says_where_the_part_lies():
    result = json.loads(pagewell("fetch", EXAMPLE, "--json", "--max-length", 300).stdout)
    assert result["metadata"]["part"]["next_index"] == len(result["content"])


def test_chunks_are_json_lines(url):
    chunks = [json.loads(line) for line in read(url, "--chunks").stdout.splitlines()]
    assert (chunks[-1]["headings"], chunks[-1]["url"]) == (["Tides", "Station 2"], url)
    assert marks("".join(chunk["text"] for chunk in chunks)) == MARKS


def test_a_missing_section_is_one_line():
    done = pagewell("fetch", EXAMPLE, "--section", "Zeppelins")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("pagewell: no section is headed 'Zeppelins'")


def test_a_budgeted_reading_starts_at_the_fragment(server):
    url = server.serve("/", HTML.replace("<h2>Station 1", "<h2 id=one>Station 1"))
    done = read(f"{url}#one", "--max-length", 100_000)
    assert done.stdout.startswith("## Station 1\n")
    assert "starts at '#one'" in done.stderr
    assert "'#two' was not found" in read(f"{url}#two", "--max-length", 500).stderr
    assert len(server.requests) == 1
    assert marks(read(f"{url}#one").stdout) == MARKS


def test_the_next_page_is_named_on_stderr(server):
    url = server.serve("/story", f'<link rel=next href="/story?page=2">{HTML}')
    line = f'pagewell: This page continues: fetch "{url}?page=2"'
    assert line in read(url).stderr.splitlines()
    assert line in read(url, "--max-length", 500).stderr.splitlines()
    assert line not in read(url, "--max-length", 500, "--start-index", 600).stderr


def test_a_selector_that_finds_nothing_is_said_to():
    page = ("fetch", "examples/lighthouse.html", "--selector")
    assert "The selector found no content" in pagewell(*page, "#nowhere").stderr
    assert not pagewell(*page, "table").stderr


def test_fresh_fetches_a_held_page_again(server, url):
    for flags in ((), (), ("--fresh",)):
        assert "Station 2" in read(url, "--outline", *flags).stdout
    assert len(server.requests) == 2


def test_a_no_store_page_is_not_written_to_disk(server, held):
    url = server.serve("/", HTML, headers={"Cache-Control": "no-store"})
    assert "--start-index" in read(url, "--max-length", 500).stderr
    assert list(held.glob("*")) == []
