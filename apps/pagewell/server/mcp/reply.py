"""Writes a reading as the text of a reply."""

from __future__ import annotations

from functools import cached_property

import attrs

from pagewell import redact, worded_reason
from pagewell.reading import CachedPage, Excerpt, Part, for_agents, notes_on
from pagewell.server.mcp.contents import find_contents
from pagewell.server.mcp.links import without_repeated_links
from pagewell.toolkit.urls import page_address

# With less of the budget left, the text after a list waits for the next reply.
_LEAST_ROOM = 0.2
_ASK_AGAIN = "You can ask again with a selector or another strategy, or with raw for the source."


@attrs.frozen
class AgentPage(CachedPage):
    """A cached page, with what its replies share."""

    is_markdown: bool

    @cached_property
    def contents(self) -> list[tuple[int, int]]:
        return find_contents(self.document) if self.is_markdown else []


def write_reply(page: AgentPage, excerpt: Excerpt, url: str, *warnings: str) -> str:
    """Return the reply's text. It may parse the whole page, so call it in a thread."""
    metadata, view, part, notes = page.result["metadata"], excerpt.view, excerpt.part, [*warnings]
    if not view.is_selective and (view.start_index or part.next_index is not None):
        part, skipped = _past_contents(page, part, view.max_length or part.total)
        if skipped:
            notes.append(f"Skipped a list of the page's sections: {', '.join(skipped)}.")
    head = f"Contents of {redact(page_address(page.document.url or url))}:"
    if reason := worded_reason(metadata, for_agents):
        doubt = f"{reason.rstrip('.')}. {_ASK_AGAIN}"
        head = f"Warning: this result is of low quality: {_inert(doubt)}\n{head}"
    if part.next_index is not None and not view.is_follow_up and page.document.outline():
        notes.append("To skip ahead, use outline, section or query.")
    notes += notes_on(page.result, attrs.evolve(excerpt, part=part))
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
    """Escape a note, so that the page which it quotes can end no line and open no tag."""
    return " ".join(line.splitlines()).replace("<", "\\u003c")
