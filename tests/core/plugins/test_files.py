"""A plugin in a file reaches every front end, without being packaged."""

import json
import os

import httpx
import pytest

from pagewell import ConfigError, Fetch, NoContentError
from pagewell.toolkit.processes import ProcessPool
from tests.apps.server.test_mcp import converse, fetch
from tests.support.cli import pagewell
from tests.support.pages import ARTICLE
from tests.support.serving import serving

SHOUT = """
import os

import attrs

from pagewell import Extraction, hookimpl


@attrs.frozen
class Shout:
    mark: str = "!"

    @hookimpl
    def extract(self, page):
        text = page.headline.upper() + self.mark
        return Extraction(text=text, exact=True, metadata={"pid": os.getpid()})
"""
ONCE = f"""{SHOUT}
    def __attrs_post_init__(self):
        if os.environ.setdefault("INDEX_OWNER", str(os.getpid())) != str(os.getpid()):
            raise OSError("the index is locked")
"""
IN_A_CHILD = """
from __future__ import annotations

import dataclasses
import functools
import os

from pagewell import Extraction, NoContentError, hookimpl
from pagewell.toolkit.processes import read_in_child


@dataclasses.dataclass
class Sheet:
    text: str
    pid: int


class WrongCell(NoContentError):
    def __init__(self, line, column):
        super().__init__(f"wrong at {line}:{column}")
        self.column = column


def parse(body):
    if b";" in body:
        raise WrongCell(1, 2)
    return Sheet(body.decode().upper(), os.getpid())


class Csv:
    media_types = ("text/csv",)

    @hookimpl
    def extract(self, page):
        sheet = read_in_child(functools.partial(parse, page.body), page.limits)
        return Extraction(text=sheet.text, exact=True, metadata={"pid": sheet.pid})
"""
OWN_HOOK = """
import sys

from pagewell import ask_plugins, hookimpl, hookspec


@hookspec
def tint(page):
    pass


@hookimpl
def add_hookspecs():
    return sys.modules[__name__]


@hookimpl
def describe(page):
    return {"tint": ask_plugins(page, "tint", page=page)}


class Red:
    @hookimpl
    def tint(self):
        return "red"
"""
AS_MODULE = """
import click

from pagewell import hookimpl


@hookimpl
def register_commands(cli):
    @cli.command()
    @click.option("--plugin")
    def ahoy(plugin):
        click.echo("Ahoy")
"""


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "my plugins" / "json.py").parent.mkdir()
    path.write_text(SHOUT)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_config_names_a_file_beside_itself_and_configures_its_classes(file, encoding):
    file.write_text(SHOUT, encoding, newline="\r\n")
    config = file.with_name("pagewell.toml")
    config.write_text('plugin_files = ["json.py"]\n[plugins.shout]\nmark = "?"')
    assert Fetch(config=config).extract_content(ARTICLE)["content"] == "THE HARBOUR WALL?"
    assert json.dumps(1) == "1"  # the file has not taken the place of a module


def test_an_edited_file_is_run_again_and_changes_the_fingerprint(file):
    before = Fetch(plugins=[file])
    assert Fetch(plugins=[str(file)]).fingerprint == before.fingerprint
    file.write_text(SHOUT.replace("upper", "lower"))
    after = Fetch(plugins=[file])
    assert after.extract_content(ARTICLE)["content"] == "the harbour wall!"
    assert after.fingerprint != before.fingerprint


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "cannot read the plugin file .*json.py: No such file"),
        ("def f(:", "json.py: SyntaxError.* line 1"),
        ("\nimport absent_module", "json.py, line 2: ModuleNotFoundError"),
        (SHOUT.replace("    @hookimpl\n", ""), "implements no hook; is @hookimpl missing"),
    ],
)
def test_a_file_that_cannot_be_used_is_an_error(file, source, message):
    file.write_text(source) if source else file.unlink()
    with pytest.raises(ConfigError, match=message):
        Fetch(config={"plugin_files": [file]})


def test_it_reaches_a_crawls_processes(file, server):
    url = server.serve("/", ARTICLE)
    done = pagewell(
        "crawl",
        url,
        "-o",
        "-",
        "--allow-private",
        "--plugin",
        "my plugins/json.py",
        cwd=file.parents[1],
    )
    assert json.loads(done.stdout.splitlines()[0])["content"] == "THE HARBOUR WALL!"
    assert "on one core" not in done.stderr


def test_it_reaches_mcp(file, server):
    async def conversation(client):
        assert "THE HARBOUR WALL!" in await fetch(client, server.serve("/", ARTICLE))

    converse(conversation, "--allow-private", "--plugin", file)


def test_serve_runs_it_in_a_worker_process(file, server):
    with serving("--allow-private", "--plugin", file) as reader:
        url = f"{reader.origin}/{server.serve('/', ARTICLE)}"
        result = httpx.get(url, headers={"Accept": "application/json"}, timeout=60).json()
    assert result["content"] == "THE HARBOUR WALL!"
    assert result["metadata"]["pid"] != reader.pid


def test_a_module_is_named_for_its_file_and_may_add_a_command(tmp_path):
    (file := tmp_path / "Greeting.py").write_text(AS_MODULE)
    assert pagewell("ahoy", "--plugin", file).stdout == "Ahoy\n"
    listing = pagewell("plugins", "--plugin", file).stdout
    assert any("greeting" in line and str(file) in line for line in listing.splitlines())


def test_a_child_runs_its_function_and_returns_its_classes(file):
    file.write_text(IN_A_CHILD)
    fetcher = Fetch(plugins=[file])
    result = fetcher.extract_content(b"a,b", content_type="text/csv")
    assert result["content"] == "A,B"
    assert result["metadata"]["pid"] != os.getpid()


def test_its_own_error_comes_back_from_a_worker(file, server):
    file.write_text(IN_A_CHILD)
    url = server.serve("/", "a;b", content_type="text/csv")
    fetcher = Fetch(allow_private=True, plugins=[file])
    with ProcessPool(1, 60) as pool, pytest.raises(NoContentError, match="wrong at 1:2") as raised:
        fetcher.fetch_content(url, 60, strategy="csv", executor=pool)
    assert (type(raised.value).__name__, raised.value.column) == ("WrongCell", 2)


def test_a_worker_runs_the_file_as_it_was_when_it_was_loaded(file):
    fetcher = Fetch(plugins=[file])
    file.write_text("half an edit")
    with ProcessPool(1, 60) as pool:
        result = pool.submit(fetcher.extract_content, ARTICLE).result()
    assert result["content"] == "THE HARBOUR WALL!"


def test_copies_of_a_file_each_know_their_own_folder(file, tmp_path):
    copy = tmp_path / "copy.py"
    for path in (file, copy):
        path.write_text(SHOUT.replace("os.getpid()", "__file__"))
        assert Fetch(plugins=[path]).extract_content(ARTICLE)["metadata"]["pid"] == str(path)


def test_it_replaces_a_bundled_plugin_in_a_worker_too(file):
    file.write_text(SHOUT.replace("Shout", "Learned"))
    with ProcessPool(1, 60) as pool:
        result = pool.submit(Fetch(plugins=[file]).extract_content, ARTICLE).result()
    assert (result["strategy"], result["content"]) == ("learned", "THE HARBOUR WALL!")


@pytest.mark.parametrize("source", [ONCE, f"{ONCE}\nShout()"], ids=["class", "module"])
def test_threads_extract_if_a_worker_cannot_load_it(file, server, source):
    file.write_text(source)
    url = server.serve("/", ARTICLE)
    with serving("--allow-private", "--plugin", file) as reader:
        assert httpx.get(f"{reader.origin}/{url}", timeout=60).text == "THE HARBOUR WALL!"
    assert "the index is locked" in reader.log
    assert "Traceback" not in reader.log

    done = pagewell("batch", "-", "-o", "-", "--allow-private", "--plugin", file, stdin=url)
    assert json.loads(done.stdout)["content"] == "THE HARBOUR WALL!"
    assert "the index is locked" in done.stderr


def test_it_can_be_its_own_module_of_hooks(file):
    file.write_text(OWN_HOOK)
    fetcher = Fetch(plugins=[file])
    assert not any(info.warnings for info in fetcher.plugins)
    with ProcessPool(1, 60) as pool:
        assert pool.submit(fetcher.extract_content, ARTICLE).result()["metadata"]["tint"] == "red"
