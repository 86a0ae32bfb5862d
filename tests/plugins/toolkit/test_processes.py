import contextlib
import os
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from pagewell import DeadlineError, Fetch, LimitError, Limits, PluginError
from pagewell.toolkit.processes import ChildProcess, ProcessPool, read_in_child, usable_cores
from tests.support.pages import ARTICLE
from tests.support.plugins import plugin


@pytest.fixture
def child():
    with contextlib.closing(ChildProcess(memory=300_000_000)) as child:
        yield child


def test_one_process_gives_results_and_errors(child):
    pid = child.call(os.getpid, 60)
    with pytest.raises(ValueError, match="invalid literal"):
        child.call(partial(int, "x"), 60)
    assert child.call(os.getpid, 60) == pid != os.getpid()


def test_a_hang_in_c_or_a_crash_costs_only_that_call(child):
    with pytest.raises(DeadlineError, match=r"over 0\.2 s"):
        child.call(partial(re.fullmatch, "(a*)*b", "a" * 100), 0.2)
    with pytest.raises(PluginError, match="exit code 3"):
        child.call(partial(os._exit, 3), 60)
    assert child.call(partial(int, "7"), 60) == 7


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_memory_is_capped(child):
    with pytest.raises(MemoryError):
        child.call(partial(bytearray, 400_000_000), 60)


def test_a_process_whose_preload_failed_is_never_used():
    class Unloadable:
        def __reduce__(self):
            return int, ("x",)

    with contextlib.closing(ChildProcess(preload=Unloadable())) as child:
        for _ in range(2):
            with pytest.raises(ValueError, match="invalid literal"):
                child.call(os.getpid, 60)


def test_light_work_keeps_to_one_process_of_a_pool():
    with ProcessPool(4, seconds=60) as pool:
        assert len({pool.submit(os.getpid).result() for _ in range(8)}) == 1
    with pytest.raises(RuntimeError, match="shut down"):
        pool.submit(os.getpid)


def test_a_cancelled_task_frees_its_process():
    with ProcessPool(1, seconds=600) as pool:
        task = pool.submit(time.sleep, 600)
        while not task.started_at:
            time.sleep(0.01)
        task.cancel()
        assert pool.submit(int, "7").result(60) == 7


def test_files_share_a_child_and_each_cap_names_its_setting():
    limits = Limits()
    assert read_in_child(os.getpid, limits) == read_in_child(os.getpid, limits) != os.getpid()
    with pytest.raises(LimitError, match="max_file_seconds"):
        read_in_child(partial(time.sleep, 60), Limits(max_file_seconds=0.2))
    with pytest.raises(LimitError, match="max_file_memory_bytes"):
        read_in_child(os.abort, limits)


def test_files_wait_for_one_of_as_many_children_as_there_are_cores():
    work = partial(eval, "__import__('time').sleep(0.1) or __import__('os').getpid()")
    count = 4 * usable_cores() + 8
    with ThreadPoolExecutor(count) as threads:
        calls = [threads.submit(read_in_child, work, Limits()) for _ in range(count)]
    assert len({call.result() for call in calls}) <= usable_cores()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no timer of CPU time")
def test_a_files_time_limit_counts_its_own_work():
    limits = Limits(max_file_seconds=0.5)
    assert read_in_child(partial(time.sleep, 1), limits) is None
    with pytest.raises(LimitError, match=r"over 0\.5 s"):
        read_in_child(partial(re.fullmatch, "(a*)*b", "a" * 100), limits)


def test_a_file_can_be_read_from_a_batch_worker():
    with ProcessPool(1, seconds=60) as pool:
        worker = pool.submit(os.getpid).result()
        assert pool.submit(read_in_child, os.getppid, Limits()).result() == worker


@pytest.mark.skipif(sys.platform == "win32", reason="signal 0 is not a probe there")
def test_a_files_child_is_killed_at_the_deadline(server):
    limits = Limits(max_file_seconds=600)
    slow = plugin("slow", extract=lambda: read_in_child(partial(time.sleep, 600), limits))
    pid = read_in_child(os.getpid, limits)
    with pytest.raises(DeadlineError):
        Fetch(allow_private=True, plugins=[slow]).fetch_content(server.serve("/", ARTICLE), 3)
    with pytest.raises(ProcessLookupError):
        for _ in range(200):
            os.kill(pid, 0)
            time.sleep(0.05)
