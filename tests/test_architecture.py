"""The imports show the architecture: a kernel in layers, with front ends and plugins on its API."""

import ast
import importlib
import re

import pytest

import pagewell
from pagewell import hookspecs
from tests.support.cli import ROOT

PUBLIC = ("pagewell", "pagewell.batch", "pagewell.cli", "pagewell.reading")


def modules_in(folder):
    paths = sorted((ROOT / folder).rglob("*.py"))
    names = (".".join(p.relative_to(ROOT / folder).with_suffix("").parts) for p in paths)
    return {name.removesuffix(".__init__"): path for name, path in zip(names, paths, strict=True)}


CORE, APPS, PLUGINS = map(modules_in, ("core", "apps", "plugins"))
SOURCE = CORE | APPS | PLUGINS


def imports(node):
    """Yield each module and name that is imported at run time, inside functions too."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from ((alias.name, None) for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            assert child.level == 0, "imports are absolute"
            for alias in child.names:
                is_module = f"{child.module}.{alias.name}" in SOURCE
                whole = f"{child.module}.{alias.name}", None
                yield whole if is_module else (child.module, alias.name)
        elif not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield from imports(child)


def own_imports(module):
    found = imports(ast.parse(SOURCE[module].read_text("utf-8")))
    return [(imported, name) for imported, name in found if imported in SOURCE]


def is_public(module, name):
    if module.startswith("pagewell.toolkit"):
        return not (name or "").startswith("_")
    return module in PUBLIC and (name is None or name in importlib.import_module(module).__all__)


def part_of(module):
    """The kernel's package, the front end or the plugin that a module belongs to."""
    steps = module.split(".")
    is_in_stage = steps[0] == "pagewell_plugins" and steps[1:2] not in (["pdf"], ["render"])
    return ".".join(steps[: 3 if is_in_stage else 2])


@pytest.mark.parametrize("module", sorted({*APPS, *PLUGINS} - {"pagewell.testing"}))
def test_front_ends_and_plugins_import_only_public_names_and_their_own(module):
    for imported, name in own_imports(module):
        assert part_of(imported) == part_of(module) or is_public(imported, name), (imported, name)


def test_every_hook_is_in_the_reference():
    hooks = {name for name, value in vars(hookspecs).items() if hasattr(value, "pagewell_spec")}
    hooks |= {hook for info in pagewell.Fetch().plugins for hook in info.hooks}
    listed = re.findall(r"^\| `(\w+)\(", (ROOT / "docs" / "hooks.md").read_text("utf-8"), re.M)
    assert {"fetch", "list_urls"} <= hooks <= set(listed)


@pytest.mark.parametrize("module", PUBLIC)
def test_dir_lists_the_public_names(module):
    package = importlib.import_module(module)
    assert set(package.__all__) <= set(dir(package))
