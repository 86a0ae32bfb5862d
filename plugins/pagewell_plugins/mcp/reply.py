"""Writes a reading as the text of a reply."""

from __future__ import annotations

import json
from functools import cached_property

import attrs

from pagewell import redact
from pagewell.reading import Excerpt, HeldPage, Part, View, leads
from pagewell.toolkit.urls import page_address
from pagewell_plugins.mcp.advice import explain_doubt
from pagewell_plugins.mcp.contents import find_contents
from pagewell_plugins.mcp.links import without_repeated_links

# With less of the budget left, the text after a list waits for the next reply.
_LEAST_ROOM = 0.2


@attrs.frozen
class AgentPage(HeldPage):
    """A held page, with what its replies share."""

    is_markdown: bool

    @cached_property
    def contents(self) -> list[tuple[int, int]]:
        return find_contents(self.document) if self.is_markdown else []


def write_reply(page: AgentPage, excerpt: Excerpt, view: View, url: str, notes: list[str]) -> str:
    """It may parse the whole page, so call it in a thread."""
    metadata, part = page.result["metadata"], excerpt.part
    notes = [*notes, excerpt.note] if excerpt.note else [*notes]
    if not view.is_selective and (view.start_index or part.next_index is not None):
        part, skipped = _past_contents(page, part, view.max_length or part.total)
        if skipped:
            notes.append(f"Skipped a list of the page's sections: {', '.join(skipped)}.")
    head = f"Contents of {redact(page_address(page.document.url or url))}:"
    if reason := metadata["reason"]:
        doubt = explain_doubt(reason, metadata.get("fetcher_advice"))
        head = f"Warning: this result is of low quality: {_inert(doubt)}\n{head}"
    if part.next_index is not None:
        has_sections = not view.is_follow_up and page.document.outline()
        notes.append(
            f"Content truncated at character {part.end} of {part.total}. To continue, call fetch "
            f"again with start_index={part.next_index} and the other arguments unchanged."
            + (" To skip ahead, use outline, section or query." if has_sections else "")
        )
    if excerpt.wants_leads or (part.next_index is None and not view.is_selective):
        notes += leads(page.result, lambda css: f"selector={json.dumps(css, ensure_ascii=False)}")
    note = "\n".join(map(_inert, notes))
    text = without_repeated_links(part.text) if page.is_markdown else part.text
    return f"{head}\n{text}" + (f"\n\n<note>{note}</note>" if note else "")


def _past_contents(page: AgentPage, part: Part, budget: int) -> tuple[Part, list[str]]:
    """Join the text around each contents list that a part runs into. One can start in a list."""
    first, kept, skipped = part.start, "", []
    for start, end in page.contents:
        if part.start <= start <= part.end and (start > first or not first):
            opening = part.text[: part.text.find(page.document.content[part.start : part.end])]
            kept += opening + page.document.content[part.start : start]
            skipped.append(f"characters {start} to {end}")
            if (room := budget - len(kept)) < budget * _LEAST_ROOM:
                part = Part("", end, end, part.total)
                break
            part = page.document.read(room, end)
    return Part(kept + part.text, first, part.end, part.total), skipped


def _inert(line: str) -> str:
    """Our lines quote the page, which must not be able to end one, or open or close a tag."""
    return " ".join(line.splitlines()).replace("<", "\\u003c")
