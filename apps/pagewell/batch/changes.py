"""The row that a refresh stores, given the earlier row and what the site says now."""

from __future__ import annotations

import hashlib

from pagewell import FetchResult, NotFoundError
from pagewell.batch.rows import StoredRow, failure_row

_OF_ONE_REFRESH = ("change", "previous", "refresh_error")
#: The metadata that a chunk cites.
_CITED = ("title", "anchors", "final_url")


def with_hash(row: StoredRow) -> StoredRow:
    if "error" in row:
        return row
    digest = hashlib.sha256(row["content"].encode(errors="surrogatepass")).hexdigest()
    return {**row, "metadata": {**row["metadata"], "content_hash": digest}}


def left_alone(row: StoredRow) -> StoredRow:
    kept = {name: value for name, value in row.items() if name not in _OF_ONE_REFRESH}
    return {**with_hash(kept), "change": "unchanged"}


def compared(old: StoredRow, new: StoredRow, *, force: bool = False) -> StoredRow:
    new = {name: value for name, value in new.items() if name not in _OF_ONE_REFRESH}
    if not old or "error" in old:
        return {**new, "change": "unchanged" if old and "error" in new else "new"}
    if new.get("content") == old["content"]:
        cited = [[row["metadata"].get(key) or None for key in _CITED] for row in (old, new)]
        moved = {"change": "changed", "previous": result_of(old)} if cited[0] != cited[1] else {}
        return {**left_alone(old), **new, **moved}
    if new.get("error_type") == "NotFoundError":
        return {**new, "change": "gone", "previous": result_of(old)}
    if "error" in new:
        return {**left_alone(old), "refresh_error": new["error"]}
    if is_worse(old, new, force=force):
        return {**left_alone(old), "refresh_error": new["metadata"].get("reason") or "low quality"}
    return {**new, "change": "changed", "previous": result_of(old)}


def is_worse(old: StoredRow, new: StoredRow, *, force: bool = False) -> bool:
    """Whether a poor page, such as a login or a maintenance notice, stands where a good one did."""
    if (old.get("quality"), new.get("quality")) != ("high", "low"):
        return False
    steps = new["metadata"].get("attempts") or ()
    if any((step["plugin"], step["outcome"]) == ("wall", "low") for step in steps):
        return True
    # After a redesign, the extractor may only be less sure of the same text.
    before, now = (set(row["content"].split()) for row in (old, new))
    return not force and 2 * len(before & now) < len(before)


def pruned(old: StoredRow) -> StoredRow:
    """Return the row that stands for a dropped page until the next refresh."""
    gone = failure_row(old["url"], NotFoundError("it was pruned, as this run does not take it"))
    kept: StoredRow = {name: old[name] for name in ("user_digest", "depth") if name in old}
    return compared(old, {**gone, **kept, "status_code": None, "pruned": True})


def result_of(row: StoredRow) -> StoredRow:
    """Return a row as the result of a fetch, without what files add."""
    return {
        name: value for name, value in with_hash(row).items() if name in FetchResult.__annotations__
    }
