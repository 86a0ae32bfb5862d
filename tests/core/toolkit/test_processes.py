import contextlib
import os
import re
import sys
from functools import partial

import pytest

from pagewell import DeadlineError, PluginError
from pagewell.toolkit.processes import ChildProcess, ProcessPool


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
