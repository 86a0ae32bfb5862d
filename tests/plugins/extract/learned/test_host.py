"""Running the model leaves the host program as it was, and its BLAS threads asleep."""

import os
import subprocess
import sys

THREAD_COUNTS = """
import numpy, threadpoolctl
print([pool["num_threads"] for pool in threadpoolctl.threadpool_info()])
"""
EXTRACT = """
import os, sys, pagewell
changed, environment = set(), dict(os.environ)
sys.addaudithook(lambda event, args: event in ("os.putenv", "os.unsetenv") and changed.add(args[0]))
fetcher = pagewell.Fetch()
assert "numpy" not in sys.modules
rows = [f"<p>Sample {n} was taken from the flats at noon, as usual.</p>" for n in range(12_000)]
def extract(count):
    assert fetcher.extract_content("".join(rows[:count]))["strategy"] == "learned"
extract(30)
assert dict(os.environ) == environment
# numpy sets these itself while it loads, whoever imports it.
assert changed <= {b"OPENBLAS_MAIN_FREE", b"GOTOBLAS_MAIN_FREE"}, changed
"""
WATCH_BLAS = """
import threading, time, psutil, threadpoolctl
threadpoolctl.threadpool_limits(2)
def blas_seconds():
    ours = {thread.native_id for thread in threading.enumerate()}
    return sum(t.user_time + t.system_time for t in psutil.Process().threads() if t.id not in ours)
def once_asleep():
    before = None
    while before != (before := blas_seconds()):
        time.sleep(0.5)
    return before
before = once_asleep()
for count in (32, 500, 12_000):
    extract(count)
assert once_asleep() == before
"""


def run(program):
    environment = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    return subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)


def test_the_environment_and_the_number_of_blas_threads_stay_as_they_were():
    assert run(EXTRACT + THREAD_COUNTS) == run(THREAD_COUNTS)


def test_no_product_is_large_enough_to_wake_a_blas_thread():
    run(EXTRACT + WATCH_BLAS)
