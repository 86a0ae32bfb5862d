"""Keeps `metadata["anchors"]`, which counts lines, true when a plugin edits the content."""

from __future__ import annotations

from collections import Counter

from pagewell.values import FetchResult


def follow_edit(before: FetchResult, after: FetchResult) -> None:
    anchors = before["metadata"].get("anchors")
    if not anchors or after["metadata"].get("anchors") != anchors:
        return
    if before["content"] == after["content"]:
        return
    moved = _new_numbers(before["content"].split("\n"), after["content"].split("\n"))
    after["metadata"]["anchors"] = {
        name: moved[at] if isinstance(at, int) else [moved[at[0]], moved[at[1]], *at[2:]]
        for name, at in anchors.items()
    }


def _new_numbers(old: list[str], new: list[str]) -> list[int]:
    """Return each old line's new number, counted from the last line that both texts hold once."""
    in_old, in_new = Counter(old), Counter(new)
    same = {line: n for n, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    shift = next((same[line] - n for n, line in enumerate(old) if line in same), 0)
    numbers = []
    for n, line in enumerate(old):
        shift = same.get(line, n + shift) - n
        numbers.append(min(max(0, n + shift), len(new) - 1))
    return [*numbers, len(new)]
