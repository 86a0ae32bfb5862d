"""The explanation as text for a terminal."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator
from urllib.parse import urlsplit

import attrs

from pagewell import Attempt, FetchError, redact, strip_controls, worded_reason
from pagewell.cli.explain.explanation import Explanation
from pagewell.cli.explain.parts import Part
from pagewell.cli.messages import with_flags
from pagewell.toolkit.selectors import Selectors

_LISTED, _LISTED_RUNS = 8, 5
_PREVIEW = 88
_OUTCOMES = {
    ("lookup_result", "declined"): "not stored",
    ("classify_quality", "declined"): "no objection",
    ("fetch", "declined"): "not for it",
    ("extract", "declined"): "nothing",
}


@attrs.frozen
class _Region:
    selector: str
    parts: list[Part]

    @property
    def length(self) -> int:
        return sum(part.length for part in self.parts)


def summary(explanation: Explanation) -> str:
    return strip_controls("\n".join(_lines(explanation)))


def verdict(explanation: Explanation) -> str:
    """Say in a sentence how the call ended."""
    if isinstance(outcome := explanation.outcome, FetchError):
        return f"Failed: {outcome.worded(with_flags).removeprefix(f'{outcome.url}: ')}"
    metadata = outcome["metadata"]
    facts = [f"{len(outcome['content']):,} characters", f"{outcome['elapsed_ms']:,.0f} ms"]
    if (confidence := metadata.get("confidence")) is not None:
        facts.append(f"confidence {confidence}")
    reason = f": {worded_reason(metadata, with_flags)}" if metadata["reason"] else ""
    quality = outcome["quality"].capitalize()
    return f"{quality} quality from {outcome['strategy']} ({', '.join(facts)}){reason}"


def outcome_in_words(attempt: Attempt) -> str:
    return _OUTCOMES.get((attempt["hook"], attempt["outcome"]), attempt["outcome"])


def rule_template(explanation: Explanation) -> str:
    host = urlsplit(explanation.url or "").hostname or "the site's host"
    return "\n".join(
        [
            "[[plugins.rules.sites]]",
            f"match = {json.dumps(host)}",
            'content = ["selector to take", "another"]',
            'remove = ["selector to drop"]',
        ]
    )


def edit_lines(explanation: Explanation, most: int) -> Iterator[str]:
    """Yield what each `edit_dom` plugin did, quoting the `most` longest runs of each kind."""
    for edit in explanation.edits:
        facts = [f"{count:+,} {tag}" for tag, count in edit.tags.items()]
        facts[_LISTED:] = ["…"] * (len(facts) > _LISTED)
        facts += [f"{edit.attributes:,} of the attributes set"] * bool(edit.attributes)
        yield f"  {edit.plugin:<13}{', '.join(facts)}".rstrip()
        for verb, runs in (("removed", edit.removed), ("added", edit.added)):
            for text, holder in runs[:most]:
                yield f"    {verb} {len(text):,} in {holder}: {_opening(text)}"
            if rest := runs[most:]:
                yield f"    {verb} {sum(len(text) for text, _ in rest):,} in smaller parts"


def _opening(text: str) -> str:
    return text[:_PREVIEW] + "…" * (len(text) > _PREVIEW)


def _lines(explanation: Explanation) -> Iterator[str]:
    yield redact(explanation.source)
    yield verdict(explanation)
    yield "\nStages"
    for attempt in explanation.attempts:
        stage = f"{attempt['hook']:<17}{attempt['plugin']:<13}{outcome_in_words(attempt):<13}"
        yield f"  {stage}{attempt['elapsed_ms']:>8,.1f} ms  {attempt['reason'] or ''}".rstrip()
    yield f"\nHosts contacted: {', '.join(explanation.hosts) or 'none'}"
    if explanation.edits:
        yield "\nEdits before extraction"
        yield from edit_lines(explanation, _LISTED_RUNS)
    page, selectors = explanation.page, explanation.selectors
    if page is None or selectors is None:
        return
    yield f"\nKept {page.kept_length:,} of the page's {page.length:,} characters"
    yield from _largest(_regions(page, selectors, kept=True))
    if page.kept_length < page.length:
        yield f"\nDropped {page.length - page.kept_length:,}"
        yield from _largest(_regions(page, selectors, kept=False))
    yield "\nTo choose differently, try --selector, or put a rule with either list in the config:"
    yield textwrap.indent(rule_template(explanation), "  ")
    if explanation.url is None:
        yield "A rule applies to a file only if you give its address with --url."


def _regions(page: Part, selectors: Selectors, *, kept: bool) -> list[_Region]:
    """Group the parts of one fate. Like parts share a selector, if it matches nothing else."""
    parts = list(page.outermost(kept=kept))
    elements = {part.element for part in parts}
    regions: dict[str, _Region] = {}
    for part in parts:
        selector = selectors.unique(part.element)
        kind = selectors.kind(part.element)
        if kind and (kind[0] in regions or elements.issuperset(kind[1])):
            selector = kind[0]
        regions.setdefault(selector, _Region(selector, [])).parts.append(part)
    return sorted(regions.values(), key=lambda region: -region.length)


def _largest(regions: list[_Region]) -> Iterator[str]:
    for region in regions[:_LISTED]:
        count = f"  ({len(region.parts)} parts)" if len(region.parts) > 1 else ""
        text = " · ".join(block.text[:_PREVIEW] for block in list(region.parts[0].blocks())[:30])
        yield f"  {region.length:>8,}  {region.selector}{count}"
        yield f"            {_opening(text)}"
    if rest := regions[_LISTED:]:
        yield f"  {sum(region.length for region in rest):>8,}  in {len(rest)} smaller parts"
