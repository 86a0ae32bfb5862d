"""Assembles the result that the caller gets."""

from __future__ import annotations

import time

from pagewell.chain.ranking import Candidate
from pagewell.values import Attempt, FetchResult


def build_result(
    candidate: Candidate, url: str, attempts: list[Attempt], started: float
) -> FetchResult:
    return FetchResult(
        content=candidate.content,
        url=url,
        strategy=candidate.strategy,
        quality="high" if candidate.reason is None else "low",
        content_type=candidate.content_type,
        cached=False,
        elapsed_ms=milliseconds_since(started),
        metadata={
            **candidate.metadata,
            "content_length": len(candidate.content),
            "reason": candidate.reason,
            "attempts": attempts,
        },
    )


def milliseconds_since(started: float) -> float:
    return round((time.monotonic() - started) * 1000, 2)
