"""A result store on disk. Past `fresh_for`, the site is asked whether the page has changed."""

import json
import tempfile
import time
from pathlib import Path

import attrs

from pagewell import FetchResult, Stale, hookimpl, setting


@attrs.frozen
class DiskStore:
    folder: Path = setting(Path("pagewell-store"), env="DISK_STORE_FOLDER")
    fresh_for: float = 0.0

    name = "disk_store"

    @hookimpl
    def lookup_result(self, key: str) -> FetchResult | Stale | None:
        if not (path := self.folder / f"{key}.json").exists():
            return None
        result = json.loads(path.read_bytes())
        # For a stale result, Pagewell sends its ETag, and reuses it on a 304.
        return result if time.time() - path.stat().st_mtime < self.fresh_for else Stale(result)

    @hookimpl
    def store_result(self, key: str, result: FetchResult) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=self.folder, delete=False) as draft:
            json.dump(result, draft)
        Path(draft.name).replace(self.folder / f"{key}.json")
