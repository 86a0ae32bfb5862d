"""Which of two results is the better."""

from __future__ import annotations

from typing import Any

import attrs

# Later extractors are cruder and take in more clutter, so they win only by finding much more.
_MUCH_MORE = 2.0


@attrs.frozen(kw_only=True)
class Candidate:
    """A rendered and judged extraction."""

    strategy: str
    content: str
    text_length: int
    content_type: str
    metadata: dict[str, Any]
    #: Why quality is low. None for a good result.
    reason: str | None
    page_at_fault: bool


def better(earlier: Candidate | None, later: Candidate) -> Candidate:
    if earlier is None:
        return later
    if _standing(later) != _standing(earlier):
        return max(earlier, later, key=_standing)
    return later if later.text_length > _MUCH_MORE * earlier.text_length else earlier


def _standing(candidate: Candidate) -> tuple[bool, bool]:
    return candidate.reason is None, not candidate.page_at_fault
