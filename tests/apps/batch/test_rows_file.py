import asyncio
import json
import stat
from pathlib import Path

import pytest

from pagewell import ConfigError
from pagewell.batch import afetch_to_file
from pagewell.reading import Document
from tests.apps.batch.support import QUICK, Site, stored_rows
from tests.support.pages import ARTICLE, PARAGRAPHS


@pytest.fixture
def site(server):
    return Site(server)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def run(fetcher, output):
    def run(urls, path=output, **options):
        return asyncio.run(afetch_to_file(fetcher, urls, path, **QUICK, **options))

    return run


def test_spellings_of_one_url_get_one_row(run, site, output):
    [url] = site.urls(1)
    spellings = [url, url.replace("http", "HTTP"), url + "#top", url.replace("/page", "/x/../page")]
    others = [url.upper(), url + "?a", url + "#/route"]
    assert run(spellings + others).total == 4
    assert {row["url"] for row in stored_rows(output)} == {url, *others}
    assert run(spellings[1:]).earlier_results == 1


def test_a_longer_list_adds_only_what_is_new(run, site, output):
    run(site.urls(2))
    before = output.read_bytes()
    tally = run(site.urls(3))
    assert (tally.earlier_results, tally.results, len(stored_rows(output))) == (2, 1, 3)
    assert output.read_bytes().startswith(before)


@pytest.mark.parametrize("earlier", [0, 1])
def test_a_line_torn_at_any_byte_is_made_again(run, output, earlier):
    urls = ["first", 'naïve "text" \\'][1 - earlier :]
    run(urls)
    whole = output.read_bytes()
    for length in range(whole.rfind(b"\n", 0, -1) + 1, len(whole)):
        output.write_bytes(whole[:length])
        run(urls)
        assert output.read_bytes() == whole


@pytest.mark.parametrize(
    "text",
    [
        "https://example.com/\n",
        "notes without a line end",
        '{"url": "https://example.com/", "title": "mine"}',
        '{"url": "https://example.com/", "error": "mine"}\n',
        '{"url": "https://example.com/", "title": "cut o',
        '{\n  "url": "https://example.com/"\n}\n',
        "\0\0\0",
        "[" * 100_000,
    ],
    ids=lambda text: text[:50].replace("\0", "0"),
)
def test_a_foreign_file_is_left_untouched(run, site, output, text):
    output.write_text(text)
    with pytest.raises(ConfigError, match="line 1 is not a row"):
        run(site.urls(1), retry_failures=True)
    assert (output.read_text(), site.pages) == (text, [])


def test_harmless_edits_are_accepted_and_harmful_ones_named(run, site, output):
    run(site.urls(3))
    first, _, last = stored_rows(output)
    edited = (
        f"\ufeff{json.dumps({**first, 'seen': True})}\r\n\r\n{json.dumps(last, sort_keys=True)}"
    )
    output.write_bytes(edited.encode())
    assert run(site.urls(3)).results == 1
    assert sorted(row["url"] for row in stored_rows(output)) == site.urls(3)

    output.write_bytes(damaged := output.read_bytes() + b"my note")
    with pytest.raises(ConfigError, match=r"line 5 .* mend or delete"):
        run(site.urls(4))
    assert output.read_bytes() == damaged


def test_options_that_shape_the_content_cannot_be_mixed(run, site):
    run(site.urls(1))
    with pytest.raises(ConfigError, match='format = "markdown", not "text"'):
        run(site.urls(2), format="text")
    assert run(site.urls(2), timeout=20, strategy="readability").results == 1


def test_failures_are_retried_only_on_request_and_only_those_listed(run, site, output, tmp_path):
    urls = [*site.urls(1), site.server.origin + "/missing"]
    run([*urls, "from another list"])
    site.server.serve("/missing", ARTICLE)
    assert run(urls).earlier_failures == 1

    output.chmod(0o640)
    (link := tmp_path / "link.jsonl").symlink_to(output)
    tally = run(urls, link, retry_failures=True)
    assert (tally.earlier_results, tally.results) == (1, 1)
    assert [row["url"] for row in stored_rows(output) if "error" in row] == ["from another list"]
    assert len(stored_rows(output)) == 3
    assert link.is_symlink()
    assert stat.S_IMODE(output.stat().st_mode) == 0o640
    assert sorted(tmp_path.iterdir()) == [link, output]


@pytest.mark.parametrize("credentials", ["me:hunter2", "hunter2", "me:hun@ter2", "me:hunter2 x"])
def test_a_password_is_sent_but_not_stored(run, site, output, credentials):
    plain = [*site.urls(1), site.server.origin + "/missing", "ftp://files.test/"]
    urls = [url.replace("//", f"//{credentials}@") for url in plain]
    run(urls)
    assert "ter2" not in output.read_text()
    assert site.server.requests[-1].headers["Authorization"]
    tally = run(urls)
    assert (tally.earlier_results, tally.earlier_failures) == (1, 2)


@pytest.mark.parametrize("password", ["", ":secret"])
def test_urls_that_differ_only_in_their_user_get_a_row_each(run, site, output, password):
    [url] = site.urls(1)
    alice, bob, carol = (url.replace("//", f"//{u}{password}@") for u in ("alice", "bob", "carol"))
    assert run([bob, carol, bob + "#top"]).results == 2
    tally = run([alice, bob, carol, url])
    assert (tally.earlier_results, tally.results) == (2, 2)
    assert len({request.headers.get("Authorization") for request in site.server.requests}) == 4
    assert ("alice" in output.read_text()) == bool(password)


def test_a_row_is_one_line_to_every_reader(run, server, output):
    text = "\u2028".join(PARAGRAPHS)
    run([server.serve("/", text, content_type="text/plain; charset=utf-8"), "lone \ud800"])
    assert {row.get("content", row["url"]).strip() for row in stored_rows(output)} == {
        text,
        "lone \ud800",
    }


def test_a_file_written_by_version_0_1_0_opens_whole_and_resumes(run, site, output):
    output.write_bytes(stored := Path(__file__).with_name("rows-0.1.0.jsonl").read_bytes())
    rows = stored_rows(output)
    listed = [r["url"].replace(":***@", ":hunter2@").replace("***@", "alice@") for r in rows]
    tally = run([*listed, *site.urls(1)])
    assert (tally.total, tally.earlier_results, tally.earlier_failures) == (6, 3, 2)
    assert (tally.results, site.pages) == (1, ["/page-0"])
    assert output.read_bytes().startswith(stored)
    assert Document(rows[1]).outline()[0].title == "Marées /tables"
    with pytest.raises(ConfigError, match="links = true, not false"):
        run(listed, links=False)
