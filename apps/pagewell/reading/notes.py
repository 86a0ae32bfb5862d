"""What a reader is told beside the content: how to go on, and what is not in the result."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator

from pagewell import Fetch, FetchResult
from pagewell.reading.views import Excerpt


def _as_keyword(name: str, value: object) -> str:
    return f"{name}={_quoted(value)}"


def notes_on(
    result: FetchResult,
    excerpt: Excerpt | None,
    spell: Callable[[str, object], str] = _as_keyword,
) -> Iterator[str]:
    """Yield a line for each. `excerpt` is None for the whole page, and `spell` writes arguments."""
    if excerpt:
        part = excerpt.part
        if excerpt.note:
            yield excerpt.note
        if part.next_index is not None:
            cut = f"Content truncated at character {part.end} of {part.total}"
            yield f"{cut}. To continue, repeat the call with {spell('start_index', part.end)}"
        # Mid-page, the rest would be noise.
        if excerpt.view.section or (part.start and part.next_index is not None):
            return
    metadata = result["metadata"]
    omitted = [
        f"{each['characters']:,} characters starting {_quoted(' '.join(each['opening'].split()))} "
        f"({spell('selector', each['selector'])})"
        for each in metadata.get("omitted") or ()
    ]
    if omitted:
        yield f"Left out, though it may be content: {'; '.join(omitted)}"
    if missing := metadata.get("missing_replies"):
        rest = f"of the {missing['stated']} that it states" if missing["stated"] else "and has more"
        yield f"Replies are missing: the page shows {missing['held']} {rest}."
    if hidden := metadata.get("hidden_parts"):
        yield f"Left out, because the file hides them: {', '.join(hidden)}."
    if url := metadata.get("next_url"):
        yield f"This page continues: fetch {_quoted(url)}"


def notes_on_selector(fetcher: Fetch, result: FetchResult, selector: str | None) -> Iterator[str]:
    """Where a selector finds nothing, the chain goes on to the extractors that ignore it."""
    heeds = {p.name: "selector" in p.takes for p in fetcher.plugins if "extract" in p.hooks}
    failed = (s["plugin"] for s in result["metadata"]["attempts"] if s["outcome"] == "failed")
    if selector and (heeds.get(result["strategy"]) is False or any(map(heeds.get, failed))):
        yield "The selector found no content, so this is the usual extraction."


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
