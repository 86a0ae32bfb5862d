"""Pagewell inside other programs: loops, threads, forks, pickles and transports."""

import asyncio
import multiprocessing
import pickle
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import httpx
import psutil
import pytest

from pagewell import BlockedUrlError, Fetch, HttpStatusError
from tests.support.pages import ARTICLE, OPENING, article
from tests.support.plugins import plugin, reason_of


def test_both_forms_work_inside_a_running_loop(server, fetcher):
    server.serve("*", ARTICLE)

    async def both():
        return fetcher.fetch_content(f"{server.origin}/a"), await fetcher.afetch_content(
            f"{server.origin}/b"
        )

    blocking, awaited = asyncio.run(both())
    assert OPENING in blocking["content"] == awaited["content"]


def test_extraction_does_not_run_on_any_event_loop(server):
    spy = plugin("spy", extract=lambda: asyncio.get_running_loop())
    call = Fetch(allow_private=True, plugins=[spy]).afetch_content(server.serve("/", ARTICLE))
    assert "no running event loop" in reason_of(asyncio.run(call), "spy")


def test_a_blocking_call_from_an_async_hook_is_refused_not_deadlocked(server, fetcher):
    async def fetch(request):
        fetcher.fetch_content(request.url)

    nested = Fetch(allow_private=True, plugins=[plugin("nested", fetch=fetch)])
    assert "deadlock" in reason_of(nested.fetch_content(server.serve("/", ARTICLE)), "nested")


def test_threads_get_their_own_pages(server, fetcher):
    server.route("*", lambda exchange: exchange.reply(article(f"Page {exchange.path[1:]}")))
    with ThreadPoolExecutor(16) as pool:
        results = pool.map(fetcher.fetch_content, [f"{server.origin}/{i}" for i in range(48)])
    assert [r["metadata"]["title"] for r in results] == [f"Page {i}" for i in range(48)]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_used_instance_works_in_a_child_process(server, fetcher, method):
    server.serve("*", ARTICLE)
    fetcher.fetch_content(f"{server.origin}/before")
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert OPENING in pool.submit(fetcher.fetch_content, server.origin).result(60)["content"]
        assert OPENING in fetcher.fetch_content(f"{server.origin}/x", executor=pool)["content"]
    assert OPENING in fetcher.fetch_content(f"{server.origin}/after")["content"]


def test_a_pickle_carries_the_settings_that_the_environment_gave(monkeypatch):
    monkeypatch.setenv("VEILRENDER_ENDPOINT", "http://127.0.0.1:9")
    pickled = pickle.dumps(Fetch(config={"disable": ["soup"]}))
    monkeypatch.delenv("VEILRENDER_ENDPOINT")
    strategies = pickle.loads(pickled).strategies
    assert ("veilrender" in strategies, "soup" in strategies) == (True, False)


def test_errors_pickle_whole(server, fetcher):
    with pytest.raises(HttpStatusError) as caught:
        fetcher.fetch_content(server.serve("/", status=401))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (str(error), error.status_code) == (str(caught.value), 401)
    assert error.attempts == caught.value.attempts != []


def test_unclosed_instances_leave_nothing_behind(server):
    def in_use():
        time.sleep(0.2)
        return threading.active_count(), psutil.Process().num_fds()

    url = server.serve("/", ARTICLE)
    Fetch(allow_private=True).fetch_content(url)
    threads, descriptors = in_use()
    kept = [Fetch(allow_private=True) for _ in range(40)]
    for fetcher in kept:
        fetcher.fetch_content(url)
    threads_after, descriptors_after = in_use()
    assert threads_after <= threads + 2
    assert descriptors_after <= descriptors + 2


def test_your_own_transport_carries_the_requests_under_the_same_policy():
    def answer(request):
        if request.url.path == "/away":
            return httpx.Response(302, headers={"location": "http://127.0.0.1:9/"})
        return httpx.Response(200, html=ARTICLE)

    fetcher = Fetch(transport=httpx.MockTransport(answer))
    assert OPENING in fetcher.fetch_content("https://news.example/")["content"]
    with pytest.raises(BlockedUrlError):
        fetcher.fetch_content("https://news.example/away")


def test_a_real_httpx_transport_serves_call_after_call(server):
    fetcher = Fetch(allow_private=True, transport=httpx.AsyncHTTPTransport())
    server.serve("*", ARTICLE)
    assert all(OPENING in fetcher.fetch_content(f"{server.origin}/{i}")["content"] for i in "12")
    assert server.connections == 1


def test_importing_loads_nothing_heavy_and_the_library_prints_nothing(server):
    program = f"""
import sys, threading, pagewell
heavy = {{"httpx", "numpy", "bs4", "lxml", "click", "turbohtml", "pagewell_plugins"}}
assert not heavy & set(sys.modules), heavy & set(sys.modules)
assert threading.active_count() == 1
broken = type("Broken", (), {{}})
pagewell.Fetch(allow_private=True, plugins=[broken]).fetch_content({server.serve("/", ARTICLE)!r})
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_hosts_random_numbers_are_left_alone(server, fetcher):
    statuses = [503, 200]
    url = server.route("/", lambda exchange: exchange.reply(ARTICLE, statuses.pop(0)))
    before = random.getstate()
    fetcher.fetch_content(url)
    assert random.getstate() == before
