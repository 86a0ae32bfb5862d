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
    #: What it wrote besides its address, once it has ended.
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
    warnings = ""
    while (line := process.stdout.readline()).startswith("pagewell: "):
        warnings += line
    reader = Serving(line.removeprefix("Serving on ").strip(), process.pid)
    try:
        assert line.startswith("Serving on "), warnings + line
        yield reader
    finally:
        process.terminate()
        reader.log = warnings + process.communicate(timeout=60)[0]
