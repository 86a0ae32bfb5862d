import json
import unicodedata

import pytest
import yaml

from pagewell.cli.batch.markdown_files import write_markdown_files
from tests.support.cli import pagewell
from tests.support.sites import LinkedSite, prose


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "deep" / "pages"


@pytest.fixture
def write(tmp_path, folder):
    def write(urls, title="A title"):
        rows = [
            {"url": u, "content": u, "quality": "high", "metadata": {"title": title}} for u in urls
        ]
        (file := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        write_markdown_files(file, folder)
        return {front_matter(path)["url"]: path for path in tmp_path.rglob("*.md")}

    return write


def front_matter(path):
    return yaml.safe_load(path.read_text("utf-8").split("\n---\n")[0])


def test_every_page_has_a_file_of_its_own_inside_the_folder(write, folder, tmp_path):
    paths = [
        "",
        "index.html",
        "a",
        "a/",
        "a.html",
        "a.md/b",
        "a?x",
        "#/../../../b",
        "nul",
        ".git/x",
    ]
    paths += ["..%2f..%2f..%2fb", "%2e%2e%5c%2e%2e%5cb", "%00", "é" * 500, "abc/" * 2000, "out/b"]
    (folder / "a.example").mkdir(parents=True)
    (folder / "a.example" / "out").symlink_to(tmp_path)
    urls = [f"https://a.example/{path}" for path in paths] + ["https://../b", "file:///../../b"]
    files = write(urls)
    assert files.keys() == set(urls)
    assert all(path.resolve().is_relative_to(folder) for path in files.values())
    assert not list(folder.rglob(".*"))
    assert files["https://a.example/a"] == folder / "a.example" / "a.md"
    assert write(reversed(urls)) == files


def names_when_case_is_ignored(folder):
    return [unicodedata.normalize("NFD", str(path)).casefold() for path in folder.rglob("*")]


def test_no_names_clash_where_case_and_normalisation_are_ignored(write, folder):
    paths = ["Tide", "tide", "TIDE", "Docs/a", "docs/a", "docs/b", "\ud55c", "\u1112\u1161\u11ab"]
    urls = [f"https://a.example/{path}" for path in (*paths, "\u212b/a", "\u00c5/a", "README")]
    (folder / "a.example").mkdir(parents=True)
    (folder / "a.example" / "readme.md").write_text("url: mine")
    files = write(urls)
    names = names_when_case_is_ignored(folder)
    assert (files.keys(), len(names)) == ({*urls, "mine"}, len(set(names)))
    assert files[urls[0]] == folder / "a.example" / "Tide.md"
    assert write(reversed(urls)) == files


def test_files_that_clash_already_are_moved_and_none_is_left_behind(write, folder):
    urls = {f"https://a.example/{path}": path for path in ("tide", "Tide", "docs/a", "Docs/a", "b")}
    for url, path in urls.items():
        (file := folder / "a.example" / f"{path}.md").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f'---\nurl: "{url}"\n---\n')
    if len(list(folder.rglob("*.md"))) < len(urls):
        pytest.skip("this file system ignores case")
    files, names = write(urls), names_when_case_is_ignored(folder)
    assert (files.keys(), len(list(folder.rglob("*.md")))) == (urls.keys(), len(urls))
    assert len(names) == len(set(names))
    assert {"Tide.md", "a.md", "b.md"} < {path.name for path in files.values()}
    assert write(urls) == files


def test_a_title_stays_text(write):
    title = 'a: "b"\n---\n\x85\u2028 🌊 !!python/object'
    [path] = write(["https://a.example/"], title).values()
    assert front_matter(path)["title"] == title


def test_the_command_keeps_the_folder_current_and_leaves_other_files(server, tmp_path, folder):
    site = LinkedSite(server)
    site.add("/", "/a.html", "/b", "/mine")
    for path in ("/a.html", "/b", "/mine"):
        site.add(path)
    (home := folder / f"127.0.0.1_{server.port}").mkdir(parents=True)
    (home / "mine.md").write_text("My notes")
    command = ["crawl", site.origin, "-o", tmp_path / "out", "--allow-private", "--delay", 0]
    assert pagewell(*command, "--markdown-dir", folder).returncode == 0
    written = (home / "index.md").stat().st_mtime_ns
    site.add("/a.html", text=prose("edited"))
    server.serve("/b", status=404)
    done = pagewell(*command, "--markdown-dir", folder, "--refresh")
    assert "0 new, 1 changed, 2 unchanged, 1 gone" in done.stderr
    assert prose("edited")[0] in (home / "a.md").read_text()
    assert (home / "index.md").stat().st_mtime_ns == written
    assert ((home / "b.md").exists(), (home / "mine.md").read_text()) == (False, "My notes")
    assert len(list(home.iterdir())) == 4
