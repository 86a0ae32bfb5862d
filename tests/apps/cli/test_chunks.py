import json
from collections import Counter
from urllib.parse import urlsplit

import pytest

from tests.apps.reading.test_fragments import HTML
from tests.support.cli import ROOT, pagewell

RELEASED = ROOT / "tests" / "apps" / "batch" / "rows-0.1.0.jsonl"


def chunks(*arguments, **keywords):
    done = pagewell("chunks", *arguments, **keywords)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_row_gives_the_chunks_that_fetch_gives(server):
    url = server.serve("/manual", HTML)
    options = ("--allow-private", "--selector", "main")
    rows = pagewell("batch", "-", "-o", "-", *options, stdin=f"{url}\n{url}/missing").stdout
    fetched = pagewell("fetch", url, "--chunks", *options).stdout.splitlines()
    assert len(fetched) == 8
    assert chunks("-", stdin=rows * 2) == [json.loads(line) for line in fetched]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rows_of_the_first_release_are_cut_whole(tmp_path, encoding):
    text = RELEASED.read_text("utf-8")
    (path := tmp_path / "rows.jsonl").write_text(f"{text}\n", encoding, newline="\r\n")
    contents = [json.loads(line).get("content", "") for line in text.split("\n") if line]
    assert "".join(chunk["text"] for chunk in chunks(path)) == "".join(contents)


def test_a_torn_end_is_left_out_and_another_file_is_refused(tmp_path):
    (path := tmp_path / "rows.jsonl").write_bytes(RELEASED.read_bytes() + b'{"url": "https://exa')
    assert chunks(path) == chunks(RELEASED)
    path.write_text("https://example.com/\n")
    done = pagewell("chunks", path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "line 1: not a row" in done.stderr


def test_the_changes_bring_an_index_up_to_date(server, tmp_path):
    urls = [server.serve(f"/{name}", HTML) for name in ("same", "edited", "gone", "renamed")]
    rows = tmp_path / "rows.jsonl"

    def batch(*flags):
        options = ("--allow-private", "--selector", "main", "--delay", 0, "--processes", 1)
        pagewell("batch", "-", "-o", rows, *options, *flags, stdin="\n".join(urls))

    batch()
    (indexed := tmp_path / "chunks.jsonl").write_text(pagewell("chunks", rows).stdout, "utf-8")
    index = {chunk["id"]: chunk for chunk in chunks(rows, "--changed")}
    server.serve("/edited", HTML.replace("Bolt it on.", "Glue it on."))
    server.serve("/renamed", HTML.replace("setting-up", "install").replace("Tea is", "Ale is"))
    del server.routes["/gone"]
    urls.append(server.serve("/new", HTML))
    batch("--refresh")

    changes = chunks(rows, "--changed")
    counts = Counter((line["action"], urlsplit(line["url"]).path) for line in changes)
    assert counts == {
        ("embed", "/edited"): 1,
        ("embed", "/renamed"): 2,
        ("embed", "/new"): 8,
        ("delete", "/edited"): 1,
        ("delete", "/renamed"): 1,
        ("delete", "/gone"): 8,
    }
    for line in changes:
        if line["action"] == "delete":
            del index[line["id"]]
        else:
            index[line["id"]] = line
    assert {(id, chunk["text"], chunk["url"]) for id, chunk in index.items()} == {
        (chunk["id"], chunk["text"], chunk["url"]) for chunk in chunks(rows)
    }
    batch("--refresh")
    assert chunks(rows, "--changed") == []
    assert sorted(chunks(rows, "--since", indexed), key=str) == sorted(changes, key=str)
    indexed.write_text(f"{json.dumps(changes[0])}\n")
    assert "line 1: not a chunk" in pagewell("chunks", rows, "--since", indexed).stderr


def test_pages_of_low_quality_are_counted_and_can_be_left_out(server):
    url = server.serve("/", "<title>Tides</title><p>Soon.</p>")
    rows = pagewell("batch", "-", "-o", "-", "--allow-private", stdin=url).stdout
    done = pagewell("chunks", "-", stdin=rows)
    assert "Soon." in done.stdout
    assert "1 of low quality" in done.stderr
    assert chunks("-", "--skip-low", stdin=rows) == []


def row_with(content, **fields):
    metadata = {"anchors": {"tides": 4}, "title": "Harbour"}
    return {"url": "https://a.example/", "content": content, "metadata": metadata, **fields}


def test_chunks_without_links_and_images_keep_their_anchors_and_follow_changes(tmp_path):
    text = "# Harbour\n\nSee ![a map](/map.png)[the tides](/{}).\n\n## Tides\n\nThey {}.\n"
    flags, old = ("--no-links", "--no-images"), row_with(text.format("old", "rise"))
    before = chunks("-", *flags, stdin=json.dumps(old))
    assert [(chunk["text"].strip(), chunk["url"]) for chunk in before] == [
        ("# Harbour\n\nSee the tides.", "https://a.example/"),
        ("## Tides\n\nThey rise.", "https://a.example/#tides"),
    ]
    (since := tmp_path / "since").write_text("".join(f"{json.dumps(c)}\n" for c in before))
    new = json.dumps(row_with(text.format("new", "fall"), change="changed", previous=old))
    for mode in (["--changed"], ["--since", since]):
        embed, delete = chunks("-", *flags, *mode, stdin=new)
        assert ("They fall." in embed["text"], delete["id"]) == (True, before[1]["id"])


def test_a_chunk_whose_anchor_changed_is_embedded_again():
    old = row_with("# Harbour\n\nBoats.\n\n## Tides\n\nThey rise.\n")
    new = {**old, "metadata": {"anchors": {"ebb": 4}, "title": "Harbour"}}
    row = json.dumps({**new, "change": "changed", "previous": old})
    [line] = chunks("-", "--changed", stdin=row)
    assert (line["action"], line["url"]) == ("embed", "https://a.example/#ebb")


@pytest.mark.parametrize("edit", [("setting-up", "install"), ("<title>", "<title>New ")])
def test_a_refresh_notices_a_new_anchor_or_title_on_the_same_text(server, tmp_path, edit):
    rows = tmp_path / "rows.jsonl"
    html = '<title>Pumps</title><main><p>Intro.</p><h2 id="setting-up">Set-up</h2><p>Bolt it on.'
    options = ("-o", rows, "--allow-private", "--selector", "main", "--processes", 0)
    pagewell("batch", "-", *options, stdin=server.serve("/", html))
    before = chunks(rows)
    pagewell("batch", "-", *options, "--refresh", stdin=server.serve("/", html.replace(*edit)))
    changed = [{"action": "embed", **chunk} for chunk in chunks(rows) if chunk not in before]
    assert chunks(rows, "--changed") == changed != []
