import json

import pytest

from tests.core.reading.test_fragments import HTML
from tests.support.cli import ROOT, pagewell

RELEASED = ROOT / "tests" / "core" / "batch" / "rows-0.1.0.jsonl"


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
