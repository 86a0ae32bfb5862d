import time
from functools import partial

from pagewell import Page
from pagewell.server.web.workers import Workers
from pagewell.toolkit.processes import Task


def test_a_spare_process_takes_a_small_task_past_large_ones():
    large = partial(eval, "__import__('time').sleep(600)", {"ballast": bytes(10_000)})
    with Workers(1, seconds=600) as pool:
        first, second = pool.submit(large), pool.submit(large)
        assert pool.submit(int, "7").result(60) == 7
        assert (first.running(), second.running()) == (True, False)


def hang(page):
    time.sleep(600)


def test_files_are_bounded_by_the_size_of_the_pool_and_hold_up_no_page():
    def file(length):
        return partial(hang, Page(None, bytes(length), "application/pdf"))

    with Workers(1, seconds=600) as pool:
        large, small = pool.submit(file(100_000)), pool.submit(file(10))
        assert pool.submit(len, bytes(1_000_000)).result(60) == 1_000_000
        assert (large.running(), small.running()) == (True, False)


def test_a_large_page_leaves_the_last_ready_process_to_a_small_one():
    with Workers(2, seconds=600) as pool:
        (ready := pool.idle[0]).start()
        pool.idle.sort(key=lambda child: child.is_running)

        assert pool.take_idle(Task(partial(len, bytes(2_000_000)))) is not ready
        assert pool.take_idle(Task(bool)) is ready
