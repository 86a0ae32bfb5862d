import os
import subprocess
import sys

import pytest

from pagewell import Extraction, Fetch, hookimpl
from tests.apps.batch.support import Reckless, Site, is_gone
from tests.support.pages import PARAGRAPHS


@pytest.fixture
def reckless():
    return Fetch(allow_private=True, plugins=[Reckless()])


def test_extraction_spreads_over_processes_that_end_with_the_batch(reckless, server):
    pids = set()
    rows = reckless.fetch_many(Site(server).urls(2000), delay=0, per_host=8, processes=2)
    for row in rows:
        pids.add(row["metadata"]["pid"])
        if len(pids) == 2:
            rows.close()
    assert len(pids - {os.getpid()}) == 2
    assert all(map(is_gone, pids))


@pytest.mark.parametrize(("path", "kind"), [("/crash", "PluginError"), ("/hang", "DeadlineError")])
def test_a_page_that_ruins_its_process_costs_only_itself(reckless, server, path, kind):
    first, *others = Site(server).urls(4)
    urls = [first, server.origin + path, *others]
    rows = list(reckless.fetch_many(urls, delay=0.1, per_host=4, processes=1, timeout=6))
    assert len(rows) == 5
    assert [(r["url"], r["error_type"]) for r in rows if "error" in r] == [(urls[1], kind)]


def test_a_plugin_that_cannot_be_pickled_runs_in_this_process(server, caplog):
    class Local:
        @hookimpl
        def extract(self):
            return Extraction(text=" ".join(PARAGRAPHS))

    [row] = Fetch(allow_private=True, plugins=[Local()]).fetch_many(Site(server).urls(1))
    assert row["strategy"] == "local"
    assert "extracting on one core" in caplog.text


SCRIPT = """
import sys
from pagewell import Extraction, Fetch, hookimpl

class Mine:
    @hookimpl
    def extract(self, page):
        return Extraction(text=page.text)

print("start")
for plugins in ([], [Mine()]):
    rows = Fetch(allow_private=True, plugins=plugins).fetch_many(sys.argv[1:])
    print(next(rows)["strategy"] == "mine")
"""


def test_a_script_needs_no_main_guard_and_can_leave_a_batch_unfinished(server, tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, script, *Site(server).urls(20)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout.split(), done.stderr) == (
        0,
        ["start", "False", "True"],
        "",
    )
