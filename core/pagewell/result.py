"""What a call returns. Everything here is plain JSON data."""

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypedDict

Outcome = Literal["ok", "low", "declined", "failed"]


class Attempt(TypedDict):
    """One step of the chain. `hosts` lists those that a fetcher contacted."""

    plugin: str
    hook: str
    outcome: Outcome
    reason: str | None
    elapsed_ms: float
    hosts: NotRequired[list[str]]


class FetchResult(TypedDict):
    """A page's main content, and how it was obtained."""

    content: str
    url: str
    strategy: str
    quality: Literal["high", "low"]
    content_type: str
    cached: bool
    elapsed_ms: float
    metadata: dict[str, Any]
