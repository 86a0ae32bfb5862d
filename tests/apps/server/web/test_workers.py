from functools import partial

from pagewell.server.web.workers import Workers


def test_a_spare_process_takes_a_small_task_past_large_ones():
    large = partial(eval, "__import__('time').sleep(600)", {"ballast": bytes(10_000)})
    with Workers(1, seconds=600) as pool:
        first, second = pool.submit(large), pool.submit(large)
        assert pool.submit(int, "7").result(60) == 7
        assert (first.running(), second.running()) == (True, False)
