"""A third party can do all that a bundled plugin does, because the core grants no favours."""

import ast
import importlib
from pathlib import Path

import pytest

import pagewell
import pagewell_plugins

CORE = Path(pagewell.__file__).parent
PLUGINS = Path(pagewell_plugins.__file__).parent
FRONT_ENDS = ("batch", "cli", "explain", "mcp", "reading")
# These are also the names of formats and libraries, which the core has every right to say.
COMMON_WORDS = {"http", "markdown", "text", "robots", "length", "metadata", "render"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ((node.module, alias.name) for alias in node.names)


def area(path, root):
    return path.relative_to(root).parts[0].removesuffix(".py")


def is_public(module, name):
    return name is None or name in getattr(importlib.import_module(module), "__all__", ())


def files(root):
    return pytest.mark.parametrize(
        "path", sorted(root.rglob("*.py")), ids=lambda p: str(p.relative_to(root))
    )


@files(PLUGINS)
def test_a_plugin_imports_only_public_names_and_no_other_plugin(path):
    for module, name in imports(path):
        package, *rest = module.split(".")
        if package == "pagewell":
            assert rest[0] == "toolkit" if rest else is_public(module, name)
        elif package == "pagewell_plugins":
            assert (rest or [name])[0] == area(path, PLUGINS)


@files(CORE)
def test_the_core_imports_no_plugin_and_front_ends_use_the_public_api(path):
    for module, name in imports(path):
        package, *rest = module.split(".")
        assert package != "pagewell_plugins"
        if package == "pagewell" and area(path, CORE) in FRONT_ENDS:
            assert rest[0] in FRONT_ENDS if rest else is_public(module, name), (module, name)


def test_the_chain_names_no_plugin():
    names = {info.name for info in pagewell.Fetch().plugins} - COMMON_WORDS
    parts = [
        *CORE.glob("*.py"),
        *(p for d in ("chain", "plugins", "net", "config") for p in (CORE / d).glob("*.py")),
    ]
    for path in parts:
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        assert not names & {node.value for node in nodes if isinstance(node, ast.Constant)}, path
