import asyncio
import sys
import threading
import time
from concurrent.futures import Future

import pytest

from pagewell import DeadlineError, Fetch
from pagewell.reading import Document
from pagewell.toolkit.threads import checkpoint, in_thread
from tests.support.pages import ARTICLE, OPENING
from tests.support.plugins import plugin


def abandon(server, *plugins, strategy="auto"):
    url = server.serve("/", ARTICLE)
    Fetch(allow_private=True).fetch_content(url)  # so that no import uses the time up
    with pytest.raises(DeadlineError):
        Fetch(allow_private=True, plugins=plugins).fetch_content(url, 1, strategy=strategy)


@pytest.mark.parametrize("hook", ["fetch", "edit_dom", "extract", "edit_result"])
def test_abandoned_work_stops_at_its_next_checkpoint(server, fetcher, hook, capfd):
    ended = threading.Event()

    def endless():
        try:
            while True:
                try:
                    checkpoint()
                except Exception:
                    continue
                time.sleep(0.01)
        finally:
            time.sleep(0.4)  # cleaning up is never interrupted
            ended.set()

    strategy = "endless" if hook == "fetch" else "auto"
    abandon(server, plugin("endless", **{hook: endless}), strategy=strategy)
    assert ended.wait(10)
    assert OPENING in fetcher.fetch_content(server.serve("/next", ARTICLE))["content"]
    assert capfd.readouterr() == ("", "")


def test_a_hook_runs_to_its_end_and_no_later_one_starts(server):
    timed_out, threads, calls = threading.Event(), [], []

    def slow():
        threads.append(threading.current_thread())
        timed_out.wait(30)
        calls.append("slow")

    later = plugin("later", priority=501, edit_dom=lambda: calls.append("later"))
    abandon(server, plugin("slow", edit_dom=slow), later)
    timed_out.set()
    threads[0].join(10)
    assert (calls, threads[0].is_alive()) == (["slow"], False)


def test_extractions_run_side_by_side_and_unwatched(server):
    meeting, profilers = threading.Barrier(6, timeout=30), []

    def meet():
        meeting.wait()
        profilers.append(sys.getprofile())

    fetcher = Fetch(allow_private=True, plugins=[plugin("meeting", extract=meet)])
    urls = [server.serve(f"/{number}", ARTICLE) for number in range(6)]
    threads = [threading.Thread(target=fetcher.fetch_content, args=[url]) for url in urls]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, threads))
    assert profilers == [None] * 6


def test_a_checkpoint_outside_a_call_does_nothing():
    assert checkpoint() is None


@pytest.mark.parametrize("is_parsed", [False, True])
def test_cutting_a_result_stops_once_nobody_waits_for_it(is_parsed):
    document, cancelled, ended = Document("# Tides\n\nHigh water."), threading.Event(), Future()
    if is_parsed:
        document.outline()

    def cut():
        cancelled.wait(60)
        try:
            ended.set_result(document.search("water") if is_parsed else document.outline())
        except BaseException:
            ended.set_result("stopped")

    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(in_thread(cut), 0.05))
    cancelled.set()
    assert ended.result(60) == "stopped"
