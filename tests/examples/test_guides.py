"""Each guide runs from its start to its end, as a reader would type it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.cli import ROOT
from tests.support.environments import Environment
from tests.support.sites import LinkedSite, prose

# The real model is a download of 90 MB, and needs PyTorch. This one counts words.
MODEL = """
import re, zlib, numpy

class SentenceTransformer:
    def __init__(self, name): ...
    def encode(self, text):
        words = [zlib.crc32(word.encode()) % 384 for word in re.findall(r"\\w+", text.lower())]
        return numpy.bincount(words, minlength=384).astype("float32")
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("venv"))
    (environment.packages / "sentence_transformers.py").write_text(MODEL)
    return environment


@pytest.fixture
def tutorial(server):
    site = LinkedSite(server)
    site.add("/3/tutorial/", "errors.html", "classes.html")
    site.add("/3/tutorial/classes.html", text=[*prose(1), "A class bundles data."])
    sections = {
        "Raising Exceptions": "How do I write my own exception class?",
        "Clean-up": "finally",
    }
    body = "".join(
        f'<h2 id="{name[:5]}">{name}</h2><p>{prose(name)[0]} {text}</p>'
        for name, text in sections.items()
    )
    site.put("/3/tutorial/errors.html", f"<title>Errors</title><main><h1>Errors</h1>{body}</main>")
    return site


@pytest.fixture
def follow(environment, tutorial, start_server, tmp_path):
    """Yields the output of each step of a guide. A block that opens with a file's name is saved."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (config := tmp_path / "allow.toml").write_text('network.allow_hosts = ["127.0.0.1"]')
    variables = {
        "PATH": f"{Path(environment.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PAGEWELL_CONFIG": str(config),
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one the wrong way round
    }

    def steps(name):
        text = (ROOT / "docs" / "guides" / name).read_text("utf-8")
        text = text.replace("https://docs.python.org", tutorial.origin)
        text = text.replace("http://localhost:8000", start_server("127.0.0.2").origin)
        text = re.sub("pip install .*\n", "", text, count=1)  # Pagewell is installed already
        folder = tmp_path
        for language, code in re.findall(r"^```(\w+)\n(.*?)^```$", text, re.M | re.S):
            if file := re.match(r"# (\w+\.\w+)\n", code):
                (folder / file[1]).write_text(code)
            elif language == "sh" and code:
                script = f'set -eo pipefail\npagewell() {{ python -m pagewell "$@"; }}\n{code}pwd'
                done = subprocess.run(
                    ["bash", "-c", script],
                    capture_output=True,
                    text=True,
                    cwd=folder,
                    env=os.environ | variables,
                )
                assert done.returncode == 0, code + done.stdout + done.stderr
                *lines, last = done.stdout.splitlines()
                folder = Path(last)
                yield "\n".join(lines) + done.stderr

    return steps


def test_give_an_agent_a_fetch_tool(follow):
    by_hand, from_python = follow("agent.md")
    assert by_hand.count("Raising Exceptions") >= 2 and "finally" in by_hand
    assert "my own exception" in from_python and "finally" not in from_python
    assert "not a public address" in from_python


def test_index_a_site_and_keep_it_fresh(follow, tutorial, tmp_path):
    from qdrant_client import QdrantClient

    steps = follow("index-a-site.md")
    next(steps)
    assert next(steps).splitlines()[0].endswith("/3/tutorial/errors.html#Raisi")

    tutorial.add("/3/tutorial/classes.html", text=[*prose(1), "A class makes a new type."])
    assert "1 chunk to embed and 1 to delete" in next(steps)
    store = QdrantClient(path=str(tmp_path / "vectors"))
    stored = " ".join(point.payload["text"] for point in store.scroll("site", limit=99)[0])
    store.close()
    assert "makes a new type" in stored and "my own exception" in stored
    assert "bundles data" not in stored


def test_write_test_and_ship_a_plugin(follow):
    _, from_file, tested, installed = follow("plugin.md")
    assert "2 passed" in tested
    for output in (from_file, installed):
        assert "| Oc | Occulting |" in output and "At night" not in output
