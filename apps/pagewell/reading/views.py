"""What a reader is shown, within a budget: the page, its outline, a section or some matches."""

from __future__ import annotations

import attrs

from pagewell import ConfigError, redact
from pagewell.reading.chunks import Chunk
from pagewell.reading.cutting import Part
from pagewell.reading.document import Document
from pagewell.reading.sections import PATH_SEPARATOR, Section

_OTHERS_NAMED = 5


def _unless_blank(text: str | None) -> str | None:
    return (text or "").strip() or None


@attrs.frozen(kw_only=True)
class View:
    """What a reader asks for. `start_index` counts within the outline, section or matches."""

    max_length: int | None = None
    start_index: int = 0
    outline: bool = False
    section: str | None = attrs.field(default=None, converter=_unless_blank)
    query: str | None = attrs.field(default=None, converter=_unless_blank)

    def __attrs_post_init__(self) -> None:
        if sum(map(bool, (self.outline, self.section, self.query))) > 1:
            raise ConfigError("ask for only one of outline, section and query")

    @property
    def is_selective(self) -> bool:
        return bool(self.outline or self.section or self.query)

    @property
    def is_follow_up(self) -> bool:
        """Whether this may continue an earlier reading, whose offsets a new fetch could move."""
        return self.is_selective or self.start_index > 0

    def of(self, document: Document, fragment: str = "") -> Excerpt:
        """Return this view of a document. If it names no other place, it starts at `fragment`."""
        selected, note = self._select(document)
        start = self.start_index
        if fragment and not self.is_follow_up:
            start, note = _follow(document, fragment)
        part = selected.read(self.max_length or len(selected.content) or 1, start)
        if not part.text and not note:
            note = f"No more content: it ends at character {part.total}."
        return Excerpt(self, part, note)

    def _select(self, document: Document) -> tuple[Document, str | None]:
        if self.outline:
            sections = document.outline()
            note = None if sections else "The page has no headings."
            return Document(_as_outline(sections), format="text"), note
        if self.section:
            first, *others = document.sections(self.section)
            return Document(first.text), _mention(others)
        if self.query:
            matches = document.search(self.query)
            note = (
                None if matches else "Nothing matches the query. Try other words, or the outline."
            )
            return Document("\n\n".join(map(_as_match, matches))), note
        return document, None


@attrs.frozen
class Excerpt:
    view: View
    part: Part
    #: What the reader should know, beside how to continue.
    note: str | None = None


def _follow(document: Document, fragment: str) -> tuple[int, str | None]:
    name = repr(redact(f"#{fragment}")[:200])  # a sign-in can leave its token there
    start = document.locate(f"#{fragment}")
    if remark := document.remark_on(fragment):
        return start or 0, remark
    if start is None:
        return 0, f"The fragment {name} was not found in the content, so this is the page's start."
    note = f"This starts at {name}, character {start}. For the top, leave the fragment out."
    return start, note if start else None


def _as_outline(sections: list[Section]) -> str:
    return "".join(
        f"{'  ' * (len(s.headings) - 1)}- {s.title} (at {s.start}, {s.end - s.start} characters)\n"
        for s in sections
    )


def _as_match(chunk: Chunk) -> str:
    path = PATH_SEPARATOR.join(chunk["headings"]) or "Top of the page"
    text = chunk["text"].lstrip("\r\n").rstrip()
    return f"[{path} (at {chunk['start']})]\n\n{text}"


def _mention(others: list[Section]) -> str | None:
    if not others:
        return None
    named = (f"{PATH_SEPARATOR.join(s.headings)!r} (at {s.start})" for s in others[:_OTHERS_NAMED])
    return f"This is the first of {len(others) + 1} such sections. Others: {', '.join(named)}."
