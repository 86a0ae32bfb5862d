"""What might mend a failure. It is kept apart from the cause, so each front end can word it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import attrs

_HOW_IN_PYTHON = {
    "browser": 'cdp_endpoint="local", or --browser',
    "allow_private": "allow_private=True, or --allow-private",
    "cookies": "cookies=FILE, or --cookies",
}


@attrs.frozen
class Remedy:
    """One thing to try, in words that name no flag."""

    advice: str
    #: What the reader must be able to set: an option of the call such as "headers", or
    #: "allow_private", "browser", "cookies", "fetcher" or "config". None if anyone can follow it.
    needs: str | None = None

    @property
    def needs_a_fetcher(self) -> bool:
        """Whether the advice is void once another fetcher has had its turn."""
        return self.needs in ("browser", "fetcher")

    def spelt(self, how: Mapping[str, str] = _HOW_IN_PYTHON) -> str:
        """Return the advice, followed by how to set what it needs, if `how` tells."""
        setting = how.get(self.needs or "")
        return f"{self.advice} ({setting})" if setting else self.advice


LONGER_TIMEOUT = Remedy("a longer timeout may help", "timeout")

#: A front end's words for a remedy, or None to leave it out.
Wording: TypeAlias = Callable[[Remedy], str | None]


def worded(cause: str, remedies: Iterable[Remedy], wording: Wording = Remedy.spelt) -> str:
    return "; ".join([cause, *dict.fromkeys(filter(None, map(wording, remedies)))])


def worded_reason(metadata: Mapping[str, Any], wording: Wording) -> str | None:
    """Return a result's `reason`, with its remedies in a front end's own words."""
    if not metadata.get("reason") or "cause" not in metadata:
        return metadata.get("reason")
    return worded(metadata["cause"], (Remedy(**each) for each in metadata["remedies"]), wording)


def fetcher_advice(remedies: Iterable[Remedy]) -> str | None:
    return next((remedy.spelt() for remedy in remedies if remedy.needs_a_fetcher), None)


def without_fetcher_advice(remedies: Iterable[Remedy]) -> list[Remedy]:
    return [remedy for remedy in remedies if not remedy.needs_a_fetcher]
