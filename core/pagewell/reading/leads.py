"""Tells a reader of content that is not in the result, and how to get it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator

from pagewell import FetchResult


def leads(result: FetchResult, write_selector: Callable[[str], str]) -> Iterator[str]:
    """Yield a line for what was left out, and one for the next page. The page's words are quoted.

    Args:
        write_selector: Spells the argument that asks for a selector.
    """
    metadata = result["metadata"]
    parts = [
        f"{part['characters']:,} characters starting {_quoted(part['opening'])} "
        f"({write_selector(part['selector'])})"
        for part in metadata.get("omitted") or ()
    ]
    if parts:
        yield f"Left out, though it may be content: {'; '.join(parts)}"
    if url := metadata.get("next_url"):
        yield f"This page continues: fetch {_quoted(url)}"


def _quoted(text: str) -> str:
    return json.dumps(" ".join(text.split()), ensure_ascii=False)
