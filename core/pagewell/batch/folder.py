"""Finds the saved pages in a folder."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from pagewell import normalize_url
from pagewell.batch.jobs import SavedPage

_SUFFIXES = (".html", ".htm", ".xhtml")


def saved_pages(folder: str | os.PathLike[str], base_url: str | None = None) -> Iterator[SavedPage]:
    """Yield the HTML files at any depth, but not hidden ones. `base_url` is the folder's URL."""
    root = Path(folder).resolve()
    base = base_url and normalize_url(base_url).rstrip("/")
    for parent, folders, names in os.walk(root, onerror=_raise):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            path = Path(parent, name)
            if name.lower().endswith(_SUFFIXES) and not name.startswith(".") and path.is_file():
                relative = quote(os.fsencode(path.relative_to(root).as_posix()))
                yield SavedPage(path, base and f"{base}/{relative}")


def _raise(error: OSError) -> None:
    raise error
