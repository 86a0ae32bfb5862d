"""Chooses between results, and finishes the one that the caller gets."""

from __future__ import annotations

import copy
import json
import time
from collections.abc import Mapping
from typing import Any

import attrs

from pagewell.chain.anchors import follow_edit
from pagewell.page import Page
from pagewell.plugins import Registry
from pagewell.plugins.attempts import Attempts
from pagewell.remedies import Remedy, fetcher_advice, worded
from pagewell.toolkit.text import strip_controls
from pagewell.values import FetchResult, Options

# Later extractors are cruder and take in more clutter, so they win only by finding much more.
_MUCH_MORE = 2.0
_SHAPE = {"content": str, "strategy": str, "quality": str, "content_type": str, "metadata": dict}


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
    remedies: list[Remedy] = attrs.Factory(list)
    #: What `edit_result` hooks are shown. Without any, it need not leave the extracting process.
    origin: Mapping[str, Page | str] = attrs.Factory(dict)


def better(earlier: Candidate | None, later: Candidate) -> Candidate:
    if earlier is None or _standing(later) > _standing(earlier):
        return later
    finds_more = later.text_length > _MUCH_MORE * earlier.text_length
    return later if finds_more and _standing(later) == _standing(earlier) else earlier


def _standing(candidate: Candidate) -> tuple[bool, bool]:
    return candidate.reason is None, not candidate.page_at_fault


def finish(
    best: Candidate, url: str, registry: Registry, options: Options, attempts: Attempts
) -> FetchResult:
    """Build the result, and let the plugins edit it. A failed edit is undone, and makes it low."""
    result = FetchResult(
        content=best.content,
        url=url,
        strategy=best.strategy,
        quality="high" if best.reason is None else "low",
        content_type=best.content_type,
        cached=False,
        elapsed_ms=0.0,
        metadata={**best.metadata, "content_length": len(best.content), **_why_low(best)},
    )
    result["metadata"]["attempts"] = attempts.steps
    reason = result["metadata"]["reason"]
    for plugin in registry.implementing("edit_result"):
        with attempts.step(plugin.name, "edit_result", quiet=True) as step:
            edited = copy.deepcopy(result)
            answer = plugin.call("edit_result", result=edited, options=options, **best.origin)
            if answer is not None and answer is not edited:
                raise TypeError("it must edit the result in place, and return nothing")
            follow_edit(result, edited := checked(edited))
            result = edited
        if step.error:
            result["quality"] = "low"
            result["metadata"]["reason"] = attempts.clean(f"an edit was not made: {step.reason}")
    if result["metadata"]["reason"] != reason:  # these were the parts of the old one
        for name in ("cause", "remedies", "fetcher_advice"):
            result["metadata"].pop(name, None)
    return result


def _why_low(best: Candidate) -> dict[str, Any]:
    if best.reason is None:
        return {"reason": None}
    advice = fetcher_advice(best.remedies)
    return {
        "reason": worded(best.reason, best.remedies),
        "cause": best.reason,
        "remedies": [attrs.asdict(remedy) for remedy in best.remedies],
        **({"fetcher_advice": advice} if advice else {}),
    }


def checked(result: Any) -> FetchResult:
    """Return a copy of a result that a plugin gave, or raise if it is not one."""
    if not isinstance(result, dict):
        raise TypeError(f"it must return a result or None, not {type(result).__name__}")
    for name, kind in _SHAPE.items():
        if not isinstance(result.get(name), kind):
            raise TypeError(f"the result's {name!r} is missing, or is not a {kind.__name__}")
    metadata = {"reason": None, **as_json(result["metadata"])}
    metadata["content_length"] = len(result["content"])
    return {**result, "metadata": metadata}  # type: ignore[typeddict-item]


def stamp(result: FetchResult, attempts: Attempts, started: float) -> FetchResult:
    result["elapsed_ms"] = round((time.monotonic() - started) * 1000, 2)
    result["metadata"]["attempts"] = attempts.steps
    return result


def as_json(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Return metadata as JSON would give it back, so that every result can be serialised."""
    return {str(name): _plain(value) for name, value in metadata.items()}


def _plain(value: object) -> Any:
    if value is None or type(value) is int:
        return value
    if type(value) is not str:
        value = json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)
    return strip_controls(value) if isinstance(value, str) else value
