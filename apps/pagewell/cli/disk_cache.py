"""Caches a partly read page between two commands, so that continuing does not fetch it again."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
import time
from pathlib import Path

from pagewell.cli.messages import say
from pagewell.reading import CACHED_SECONDS, CachedPage, ReadingCache, View

_MOST_BYTES = 100_000_000
_MOST_PAGES = 200


class DiskCache(ReadingCache):
    def get(self, key: str, format: str) -> CachedPage | None:
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            _sweep(folder := _private(_folder()))
            result = {**json.loads((folder / key).read_bytes()), "cached": True}
            return self.prepare(result, format)  # type: ignore[arg-type]
        return None

    def put(self, key: str, page: CachedPage, view: View) -> None:
        is_read = not view.is_follow_up and len(page.document.content) <= (view.max_length or 0)
        if is_read or page.result["metadata"].get("no_store"):
            with contextlib.suppress(OSError):
                (_folder() / key).unlink()  # a later part must not come from an older copy
            return
        try:
            (folder := _folder()).mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=_private(folder), delete=False) as draft:
                json.dump({**page.result, "url": ""}, draft)  # as given, it may hold a password
            Path(draft.name).replace(folder / key)
            _sweep(folder)
        except OSError as error:
            say(f"continuing will fetch the page again, since it cannot be cached: {error}")


def _folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("pagewell", appauthor=False) / "held"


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
        if time.time() - modified > CACHED_SECONDS or size > _MOST_BYTES or count > _MOST_PAGES:
            path.unlink(missing_ok=True)
