"""The five plugins in examples/plugins."""

import json
import os
import runpy
import subprocess
import sys
import tomllib
import types

import pytest
import yaml

from pagewell import Fetch
from tests.support.cli import EXAMPLE, ROOT, pagewell
from tests.support.pages import ARTICLE, OPENING, article

FOLDER = ROOT / "examples" / "plugins"


def example(name):
    module = types.ModuleType(name)
    vars(module).update(runpy.run_path(FOLDER / f"{name}.py", run_name=name))
    return module


@pytest.fixture
def installed(tmp_path):
    """The variables under which a command finds the examples by their entry points."""
    groups = tomllib.loads((FOLDER / "pyproject.toml").read_text())["project"]["entry-points"]
    (info := tmp_path / "pagewell_examples-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: pagewell-examples\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in points.items())
            for group, points in groups.items()
        )
    )
    return {"PYTHONPATH": f"{FOLDER}{os.pathsep}{tmp_path}", "DISK_STORE_FOLDER": f"{tmp_path}/s"}


def test_raw_files_reads_the_raw_file_or_else_the_page(server, start_server):
    raw = start_server()
    raw.serve("/ada/tides/main/tide.py", "def tide():\n    return 4\n", 200, "text/plain")
    server.serve("*", ARTICLE)
    rewriter = example("raw_files").RawFiles(server.origin, raw.origin)
    fetcher = Fetch(allow_private=True, plugins=[rewriter])
    result = fetcher.fetch_content(f"{server.origin}/ada/tides/blob/main/tide.py#L2")
    assert (result["content"], server.requests) == ("def tide():\n    return 4\n", [])
    assert OPENING in fetcher.fetch_content(f"{server.origin}/ada/own/blob/main/a.py")["content"]


def test_mask_emails_masks_with_the_calls_own_mask():
    html = article(extra="<p>Write to the_master@harbour.example about moorings and fees.</p>")
    fetcher = Fetch(plugins=[example("mask_emails")])
    assert "Write to (address) about" in fetcher.extract_content(html)["content"]
    result = fetcher.extract_content(html, extra={"mask_emails": {"mask": "us"}})
    assert ("Write to us about" in result["content"], result["metadata"]["masked_emails"]) == (
        True,
        1,
    )


def test_disk_store_revalidates_across_processes(server, installed):
    def page(exchange):
        unchanged = exchange.headers["If-None-Match"] == '"1"'
        exchange.reply(
            "" if unchanged else ARTICLE, 304 if unchanged else 200, headers={"ETag": '"1"'}
        )

    command = ("fetch", server.route("/", page), "--allow-private", "--json")
    first, second = (json.loads(pagewell(*command, **installed).stdout) for _ in "12")
    assert (first["cached"], second["cached"]) == (False, True)
    assert second["content"] == first["content"]
    assert [seen.headers["If-None-Match"] for seen in server.requests] == [None, '"1"']


def test_front_matter_is_a_format_of_the_command_line(installed):
    options = ("--format", "front-matter", "--url", "a.example", "--extra", "mask_emails.mask=x")
    _, head, body = pagewell("fetch", EXAMPLE, *options, **installed).stdout.split("---\n", 2)
    assert yaml.safe_load(head)["source"] == "https://a.example/"
    assert body.startswith("\n# How to read a lighthouse")


def test_word_count_is_a_command_that_the_library_never_imports(installed, tmp_path):
    words = len(Fetch().extract_content(EXAMPLE.read_bytes(), format="text")["content"].split())
    assert pagewell("words", EXAMPLE, **installed).stdout == f"{words}\n"
    assert "words" in pagewell("--help", **installed).stdout

    (config := tmp_path / "config.toml").write_text('disable = ["word_count"]')
    assert "No such command" in pagewell("words", EXAMPLE, "--config", config, **installed).stderr

    script = (
        "import sys, pagewell; names = [p.name for p in pagewell.Fetch().plugins]; "
        "assert 'word_count' in names; assert not {'word_count', 'click'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], env={**os.environ, **installed}, check=True)
