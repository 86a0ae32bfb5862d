"""The example distribution, installed as a user would install one."""

import shutil

import pytest

from tests.support.cli import ROOT
from tests.support.environments import Environment

EXAMPLE = ROOT / "examples" / "plugin"
FLATBREAD = EXAMPLE / "tests" / "pages" / "flatbread.html"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("venv"))
    source = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("source") / "plugin")
    environment.python("-m", "pip", "install", "--no-index", "--no-build-isolation", source)
    return environment


def test_it_is_discovered_and_used(environment, server):
    listing = environment.python("-m", "pagewell", "plugins").stdout
    assert listing.count("(from pagewell-kitchen)") == 3
    result, log = environment.fetch(FLATBREAD)
    assert (result["strategy"], result["metadata"]["ingredients"]) == ("recipe", 3)
    assert "import 'pagewell_kitchen.recipe'" in log

    server.serve("/bread?print=1", FLATBREAD.read_bytes())
    config = '[plugins.printable]\nhosts = ["127.0.0.1"]'
    result, _ = environment.fetch(f"{server.origin}/bread", config, "--allow-private")
    assert (result["strategy"], server.paths) == ("printable", ["/bread?print=1"])


def test_it_can_be_reordered(environment):
    result, _ = environment.fetch(FLATBREAD, "[plugins.recipe]\npriority = 999")
    assert result["strategy"] == "learned"


def test_disabled_it_is_never_imported(environment):
    result, log = environment.fetch(FLATBREAD, 'disable = ["recipe"]')
    assert result["strategy"] == "learned"
    assert "import 'pagewell_kitchen.placeholder'" in log
    assert "pagewell_kitchen.recipe" not in log


def test_its_own_tests_pass(environment):
    tests = shutil.copytree(EXAMPLE / "tests", environment.folder / "tests")
    assert "4 passed" in environment.python("-m", "pytest", "-q", tests).stdout


def test_one_that_fails_to_import_is_named_and_the_rest_work(environment):
    module = environment.packages / "pagewell_kitchen" / "placeholder.py"
    original = module.read_text()
    module.write_text("import missing_library")
    try:
        result, log = environment.fetch(FLATBREAD)
    finally:
        module.write_text(original)
    assert result["strategy"] == "recipe"
    assert "plugin 'placeholder' is broken" in log
    assert "missing_library" in result["metadata"]["attempts"][0]["reason"]
