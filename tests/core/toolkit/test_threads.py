import contextlib
import sys
import threading
import time

import pytest

from pagewell import DeadlineError, Fetch
from pagewell.toolkit.threads import Job, SharingJob
from tests.support.pages import ARTICLE, OPENING
from tests.support.plugins import plugin


def spin(seconds):
    while time.thread_time() < seconds:
        pass


def stop(*jobs):
    while not all(job.future.done() for job in jobs):
        for job in jobs:
            job.stop()
        time.sleep(0.01)


@pytest.mark.parametrize("hook", ["fetch", "edit_dom", "extract", "edit_result"])
def test_abandoned_work_stops_even_if_it_resists(server, fetcher, hook):
    ended = threading.Event()

    def endless():
        try:
            with contextlib.suppress(BaseException):
                spin(60)
            spin(60)
        finally:
            ended.set()

    url = server.serve("/", ARTICLE)
    fetcher.fetch_content(url)
    stuck = Fetch(allow_private=True, plugins=[plugin("endless", **{hook: endless})])
    with pytest.raises(DeadlineError):
        stuck.fetch_content(url, 1, strategy="endless" if hook == "fetch" else "auto")
    assert ended.wait(10)
    assert OPENING in fetcher.fetch_content(server.serve("/next", ARTICLE))["content"]


def test_an_import_is_never_cut_short(tmp_path, monkeypatch):
    (tmp_path / "slow_module.py").write_text("import time\ntime.sleep(0.5)\nWHOLE = True")
    monkeypatch.syspath_prepend(tmp_path)
    job = Job(lambda: (__import__("slow_module"), spin(60)))
    while "slow_module" not in sys.modules:
        time.sleep(0.01)
    stop(job)
    assert sys.modules.pop("slow_module").WHOLE
    assert isinstance(job.future.exception(), TimeoutError)


def test_a_job_that_runs_alone_is_not_watched():
    assert SharingJob(sys.getprofile).future.result() is None


def test_heavy_jobs_pause_while_a_light_one_works():
    rounds = [0] * 8

    def count(number):
        while True:
            rounds[number] += len("a")

    def light():
        spin(0.02)
        before = list(rounds)
        spin(0.1)
        return sum(then != now for then, now in zip(before, rounds, strict=True))

    heavy = [SharingJob(lambda number=number: count(number), 20_000_000) for number in range(8)]
    try:
        assert SharingJob(light).future.result(60) <= 2
    finally:
        stop(*heavy)


def test_jobs_that_wait_for_each_other_all_run():
    meeting = threading.Barrier(6, timeout=30)
    jobs = [SharingJob(meeting.wait) for _ in range(6)]
    assert sorted(job.future.result() for job in jobs) == list(range(6))
