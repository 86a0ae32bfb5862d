"""The JavaScript that runs in a page, and the calls into it."""

from __future__ import annotations

import functools
import json
from importlib import resources

#: What `watch.js` leaves in each document, for the other scripts to share.
PAGE = 'window[Symbol.for("pagewell.page")]'


@functools.cache
def read_script(name: str) -> str:
    return (resources.files(__package__) / name).read_text(encoding="utf-8")


def call_script(name: str, *helpers: str, values: tuple[object, ...] = ()) -> str:
    """Return an expression that calls a file's function with the page, other files and values."""
    arguments = [PAGE, *map(read_script, helpers), *map(json.dumps, values)]
    return f"({read_script(name)})({', '.join(arguments)})"
