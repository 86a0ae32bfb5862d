"""Holds a partly read page between two commands, so that continuing does not fetch it again."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
import time
from pathlib import Path
from typing import ClassVar

from pagewell import FetchResult, hookimpl

_HELD_SECONDS = 15 * 60
_HELD_BYTES = 100_000_000
_HELD_PAGES = 200


class HeldPages:
    """A result store, for the sake of the key: it covers the URL, headers, options and policy."""

    priority: ClassVar[int] = 0

    def __init__(self, *, continuing: bool) -> None:
        self._continuing = continuing
        self._key: str | None = None
        #: Whether a page was looked for, and not found.
        self.missed = False

    @hookimpl
    def lookup_result(self, key: str) -> FetchResult | None:
        self._key = key
        with contextlib.suppress(OSError, ValueError):
            folder = _folder()
            if folder.exists():
                _sweep(_private(folder))
                if self._continuing:
                    result: FetchResult = json.loads((folder / key).read_bytes())
                    return result
                (folder / key).unlink()  # a new reading must not continue in an older copy
        self.missed = True
        return None

    def hold(self, result: FetchResult) -> None:
        """Keep the result of the fetch just made, whatever its quality."""
        if self._key is None:
            return  # it was a file
        folder = _folder()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=_private(folder), delete=False) as draft:
            json.dump({**result, "url": ""}, draft)  # the URL as given may hold a password
        Path(draft.name).replace(folder / self._key)
        _sweep(folder)


def _folder() -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    try:
        return Path(cache or Path.home() / ".cache", "pagewell", "held")
    except RuntimeError:
        raise OSError("there is no home folder; set XDG_CACHE_HOME") from None


def _private(folder: Path) -> Path:
    status = folder.lstat()
    if hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o077):
        raise OSError(f"{folder} is not private to this user")
    return folder


def _sweep(folder: Path) -> None:
    found = []
    for path in folder.iterdir():
        with contextlib.suppress(FileNotFoundError):  # another command is sweeping too
            status = path.stat()
            found.append((status.st_mtime, status.st_size, path))
    size = 0
    for count, (modified, length, path) in enumerate(sorted(found, reverse=True), 1):
        size += length
        if time.time() - modified > _HELD_SECONDS or size > _HELD_BYTES or count > _HELD_PAGES:
            path.unlink(missing_ok=True)
