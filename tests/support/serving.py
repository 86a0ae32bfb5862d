"""Runs the real `pagewell serve` on a free loopback port."""

import contextlib
import os
import subprocess
import sys
from dataclasses import dataclass


@dataclass
class Serving:
    origin: str
    pid: int
    #: What it wrote after its address, once it has ended.
    log: str = ""


@contextlib.contextmanager
def serving(*arguments, most_files=None, **environment):
    own = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    own |= {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
    limited = ["sh", "-c", f'ulimit -n {most_files} && exec "$@"', "sh"] if most_files else []
    process = subprocess.Popen(
        [*limited, sys.executable, "-m", "pagewell", "serve", "--port", "0", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=own | environment,
    )
    line = process.stdout.readline()
    reader = Serving(line.removeprefix("Serving on ").strip(), process.pid)
    try:
        assert line.startswith("Serving on "), line
        yield reader
    finally:
        process.terminate()
        reader.log = process.communicate(timeout=60)[0]
