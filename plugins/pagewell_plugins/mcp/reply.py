"""Writes a reading as the text of a reply."""

from __future__ import annotations

import json

import attrs

from pagewell import redact
from pagewell.reading import Document, Excerpt, HeldPage, View, leads
from pagewell.toolkit.urls import page_address
from pagewell_plugins.mcp.advice import explain_doubt
from pagewell_plugins.mcp.contents import find_contents


def write_reply(page: HeldPage, excerpt: Excerpt, view: View, url: str) -> str:
    """It may parse the whole page, so call it in a thread."""
    metadata = page.result["metadata"]
    has_sections = not view.is_follow_up and bool(page.document.outline())
    if has_sections and not excerpt.part.start:
        excerpt = _past_contents(page.document, excerpt, view)
    part = excerpt.part
    head = f"Contents of {redact(page_address(page.document.url or url))}:"
    if reason := metadata["reason"]:
        doubt = explain_doubt(reason, metadata.get("fetcher_advice"))
        head = f"Warning: this result is of low quality: {_inert(doubt)}\n{head}"
    notes = [excerpt.note] if excerpt.note else []
    if part.next_index is not None:
        notes.append(
            f"Content truncated at character {part.end} of {part.total}. To continue, call fetch "
            f"again with start_index={part.next_index} and the other arguments unchanged."
            + (" To skip ahead, use outline, section or query." if has_sections else "")
        )
    if excerpt.wants_leads:
        notes += leads(page.result, lambda css: f"selector={json.dumps(css, ensure_ascii=False)}")
    note = "\n".join(map(_inert, notes))
    return f"{head}\n{part.text}" + (f"\n\n<note>{note}</note>" if note else "")


def _past_contents(document: Document, excerpt: Excerpt, view: View) -> Excerpt:
    """Join the text on the two sides of a contents list that the first part runs into."""
    part = excerpt.part
    if part.next_index is None or not (span := find_contents(document, part.end)):
        return excerpt
    start, end = span
    text = document.content[:start]
    room = (view.max_length or 0) - len(text)
    if room > len(text) // 4:
        rest = document.read(room, end)
        text, stop = text + rest.text, rest.end
    else:
        stop = end
    skipped = f"A list of the page's sections was skipped, from character {start} to {end}."
    return attrs.evolve(
        excerpt,
        part=attrs.evolve(part, text=text, end=stop),
        note=f"{excerpt.note or ''} {skipped}".strip(),
    )


def _inert(line: str) -> str:
    """Our lines quote the page, which must not be able to end one, or open or close a tag."""
    return " ".join(line.splitlines()).replace("<", "\\u003c")
