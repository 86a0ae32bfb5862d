"""The example distribution, installed as a user would install one."""

import json
import shutil
import site
import subprocess
import venv
from pathlib import Path

import pytest

from tests.support.cli import ROOT

EXAMPLE = ROOT / "examples" / "plugin"
FLATBREAD = EXAMPLE / "tests" / "pages" / "flatbread.html"


class Environment:
    """A new virtual environment. It borrows this one's packages, so that nothing is downloaded."""

    def __init__(self, folder):
        builder = venv.EnvBuilder(with_pip=True)
        builder.create(folder)
        self.folder, self.executable = folder, builder.ensure_directories(folder).env_exe
        self.packages = Path(
            self.python(
                "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"
            ).stdout.strip()
        )
        borrowed = (f"import site; site.addsitedir({path!r})\n" for path in site.getsitepackages())
        (self.packages / "borrowed.pth").write_text("".join(borrowed))

    def python(self, *arguments):
        command = [self.executable, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, cwd=self.folder)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def fetch(self, source, config="", *arguments):
        (path := self.folder / "config.toml").write_text(config)
        done = self.python(
            "-v", "-m", "pagewell", "fetch", source, "--json", "--config", path, *arguments
        )
        return json.loads(done.stdout), done.stderr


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
