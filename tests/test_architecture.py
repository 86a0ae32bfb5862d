"""A third party can do all that a bundled plugin does, because the core grants no favours."""

import ast
import importlib
import re
from pathlib import Path

import click
import pytest

import pagewell
import pagewell_plugins
from pagewell import hookspecs
from pagewell.cli import main
from tests.support.cli import ROOT

CORE = Path(pagewell.__file__).parent
PLUGINS = Path(pagewell_plugins.__file__).parent
FRONT_ENDS = ("batch", "cli", "reading")
HOOK_REFERENCE = (ROOT / "docs" / "hooks.md").read_text("utf-8")
# These are also plain words, formats or hooks, which the kernel has every right to say.
COMMON_WORDS = {
    *("http", "markdown", "text", "length", "metadata", "render", "code", "status", "cache"),
    *("explain", "batch", "chunks", "shell"),
}
# Documented names that mention a plugin. Each is declared in one place, and passed nowhere.
PUBLIC_MENTIONS = {
    "__init__.py": {"robots"},
    "errors.py": {"robots"},
    "values.py": {"robots"},
    "request.py": {"robots"},
    "fetch.py": {"cdp", "veilrender", "jina"},
}


def area(path, root):
    return path.relative_to(root).parts[0].removesuffix(".py")


KERNEL = [p for p in CORE.rglob("*.py") if area(p, CORE) not in (*FRONT_ENDS, "toolkit")]


def nodes(path):
    return ast.walk(ast.parse(path.read_text("utf-8")))


def imports(path):
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ((node.module, alias.name) for alias in node.names)


def is_public(module, name):
    if module.startswith("pagewell.toolkit"):
        return not (name or "").startswith("_")
    if module not in ("pagewell", *(f"pagewell.{end}" for end in FRONT_ENDS)):
        return False
    return name is None or name in importlib.import_module(module).__all__


def files(paths):
    return pytest.mark.parametrize("path", sorted(paths), ids=lambda p: "/".join(p.parts[-2:]))


@files(PLUGINS.rglob("*.py"))
def test_a_plugin_imports_only_public_names_and_no_other_plugin(path):
    for module, name in imports(path):
        package, *rest = module.split(".")
        if package == "pagewell":
            assert is_public(module, name), (module, name)
        elif package == "pagewell_plugins":
            assert (rest or [name])[0] == area(path, PLUGINS)


@files(CORE.rglob("*.py"))
def test_the_core_imports_no_plugin_and_front_ends_use_the_public_api(path):
    own = area(path, CORE)
    for module, name in imports(path):
        package, *rest = module.split(".")
        assert package != "pagewell_plugins"
        if package == "pagewell" and own in FRONT_ENDS:
            assert rest[:1] == [own] or is_public(module, name), (module, name)


def favours(source, plugin_names, allowed=()):
    """Find plugins' names in identifiers, strings and comments, and command-line flags."""
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", source)}
    flags = set(re.findall(r"--[a-z][a-z-]+", source)) - {"--allow-private"}
    return (words & plugin_names) - set(allowed) | flags


@files(KERNEL)
def test_the_kernel_names_no_plugin_and_gives_no_plugins_advice(path):
    names = {info.name for info in pagewell.Fetch().plugins} - COMMON_WORDS
    allowed = PUBLIC_MENTIONS.get(str(path.relative_to(CORE)), set())
    # BeautifulSoup's tree is `Page.soup`.
    source = re.sub(r"(?i)beautifulsoup|[.` ]soup[`(]|to_soup", "", path.read_text("utf-8"))
    assert not favours(source, names, allowed)


@pytest.mark.parametrize("source", ["call.robots", "ObeyRobots", "'try --browser'", "# robots"])
def test_a_favour_would_be_caught(source):
    assert favours(source, {"robots"})


def test_whatever_the_kernel_reads_from_a_plugin_is_in_the_hook_reference():
    read = {
        node.args[1].value
        for path in (CORE / "plugins").glob("*.py")
        for node in nodes(path)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "getattr"
        if isinstance(node.args[1], ast.Constant) and not node.args[1].value.startswith("_")
    }
    hooks = {name for name, value in vars(hookspecs).items() if hasattr(value, "pagewell_spec")}
    assert {"direct", "priority"} <= read
    assert {"fetch", "render"} <= hooks
    assert not [name for name in read | hooks if f"| `{name}" not in HOOK_REFERENCE]


def test_the_kernel_has_no_opinion_about_html():
    methods = {"select", "select_one", "xpath", "iter_elements", "matches", "closest"}
    selectors = {
        node.args[0].value
        for path in KERNEL
        for node in nodes(path)
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in methods
        if node.args and isinstance(node.args[0], ast.Constant)
    }
    assert selectors == {"body"}


def test_other_commands_come_from_plugins():
    assert set(main.commands) == {"fetch", "plugins"}
    pagewell.register_commands(group := click.Group())
    assert {"batch", "explain", "mcp"} <= set(group.commands)
