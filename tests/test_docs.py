"""The manual's examples run, its settings are valid, and its links lead somewhere."""

import re
import shlex
import shutil
import tomllib

import pytest

from pagewell import Fetch
from tests.support.cli import EXAMPLE, ROOT, pagewell
from tests.support.pages import ARTICLE

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")])
GUIDES = sorted(ROOT.glob("docs/guides/*.md"))  # tests/examples runs these


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    having = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", having, ids=lambda page: page.name)


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pages_with("python")
def test_python_examples_run(page, workspace, server, monkeypatch):
    server.serve("*", ARTICLE)
    (workspace / "allow.toml").write_text(f'network.allow_hosts = ["{server.host}"]')
    monkeypatch.setenv("PAGEWELL_CONFIG", "allow.toml")
    names = {"__name__": "__main__"}
    for code in blocks(page, "python"):
        exec(compile(code.replace("https://example.com", server.origin), page.name, "exec"), names)
    for name, function in list(names.items()):
        if name.startswith("test_"):
            function()


@pages_with("toml")
def test_config_examples_are_accepted(page):
    for text in blocks(page, "toml"):
        assert "auto" in Fetch(config=tomllib.loads(text)).strategies


def test_commands_on_the_example_page_run(workspace):
    (workspace / "rules.toml").write_text(blocks(ROOT / "docs" / "rules.md", "toml")[0])
    lines = {line for page in PAGES for text in blocks(page, "sh") for line in text.splitlines()}
    commands = [line for line in lines if re.match(r"pagewell \w+ examples/", line)]
    assert len(commands) >= 4
    for command in sorted(commands):
        done = pagewell(*shlex.split(command, comments=True)[1:])
        assert done.returncode == 0, (command, done.stderr)


def test_the_readme_shows_the_example_pages_real_result():
    wholes = {"html": EXAMPLE.read_text("utf-8"), "markdown": pagewell("fetch", EXAMPLE).stdout}
    for language, whole in wholes.items():
        lines = blocks(ROOT / "README.md", language)[0].replace("…", "").splitlines()
        assert re.search(".*".join(map(re.escape, filter(None, lines))), whole, re.S)
    assert not re.search("cookies|Email this|You may also like", wholes["markdown"])


@pytest.mark.parametrize("page", PAGES + GUIDES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^(`{3,}).*?^\1$|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}
