"""A page's content, to be read a piece at a time."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TypedDict

import attrs

from pagewell import ConfigError, FetchResult
from pagewell.reading.blocks import Blocks, find_blocks
from pagewell.reading.cutting import Cutter, Part
from pagewell.reading.search import SearchIndex
from pagewell.reading.sections import Section, find_sections, sections_of

DEFAULT_MAX_LENGTH = 5000
_CHUNK_LENGTH = 2000


class Chunk(TypedDict):
    """A piece of one section, as plain JSON data."""

    text: str
    #: The titles from the outermost heading to the chunk's own.
    headings: list[str]
    #: The page's final URL, which holds no credentials.
    url: str | None
    #: Where the chunk lies in the content.
    start: int
    end: int


# With attrs, cached properties take no lock. Python 3.11's has one for all documents.
@attrs.define(init=False, eq=False, repr=False)
class Document:
    """Lengths and offsets count characters. Nothing here uses the network.

    Args:
        source: A result, a stored batch row, or Markdown.
        url: The source of the chunks. By default, the result's final URL.
        format: The format that was asked for. Only Markdown has blocks and headings.
    """

    content: str
    url: str | None
    _is_markdown: bool

    def __init__(
        self, source: FetchResult | str, url: str | None = None, *, format: str = "markdown"
    ) -> None:
        if isinstance(source, str):
            self.content, self.url = source, url
        elif "content" in source:
            self.content = source["content"]
            self.url = url or source["metadata"].get("final_url") or source["url"] or None
        else:
            raise ConfigError("this row has no content to read; leave out those with an 'error'")
        self._is_markdown = format == "markdown"

    def read(self, max_length: int = DEFAULT_MAX_LENGTH, start_index: int = 0) -> Part:
        """Return the part that starts at `start_index`. Past the end, it is empty."""
        _require("max_length", max_length, 1)
        _require("start_index", start_index, 0)
        total = len(self.content)
        if start_index >= total:
            return Part("", total, total, total)
        if start_index == 0 and total <= max_length:
            return Part(self.content, 0, total, total)
        return Cutter(self.content, self._blocks).part(start_index, total, max_length)

    def parts(self, max_length: int = DEFAULT_MAX_LENGTH) -> Iterator[Part]:
        _require("max_length", max_length, 1)
        return self._parts(0, len(self.content), max_length)

    def outline(self) -> list[Section]:
        return list(self._sections)

    def sections(self, heading: str) -> list[Section]:
        """Return the sections with a title or a path such as "Install > Linux".

        Raises `SectionError`, naming the nearest titles, if there is none.
        """
        return find_sections(self._sections, heading)

    def section(self, heading: str) -> Section:
        """Return the first of `sections(heading)`."""
        return self.sections(heading)[0]

    def chunks(self, max_length: int = _CHUNK_LENGTH) -> list[Chunk]:
        """Cut the whole content, so that no chunk mixes the text of two sections."""
        _require("max_length", max_length, 1)
        return [
            Chunk(text=part.text, headings=[*path], url=self.url, start=part.start, end=part.end)
            for path, start, stop in self._section_spans()
            for part in self._parts(start, stop, max_length)
            if part.text.strip()
        ]

    def search(self, query: str, limit: int = 5) -> list[Chunk]:
        """Return the sections that best match, best first. Of a long one, only chunks that do."""
        _require("limit", limit, 1)
        chunks, index = self._index
        return [chunks[position].copy() for position in index.best(query, limit)]

    @cached_property
    def _blocks(self) -> Blocks:
        return find_blocks(self.content, self._is_markdown)

    @cached_property
    def _sections(self) -> list[Section]:
        return sections_of(self.content, self._blocks.headings)

    @cached_property
    def _index(self) -> tuple[list[Chunk], SearchIndex]:
        chunks = self.chunks()
        return chunks, SearchIndex([(chunk["headings"], chunk["text"]) for chunk in chunks])

    def _parts(self, start: int, stop: int, max_length: int) -> Iterator[Part]:
        while start < stop:
            yield (part := Cutter(self.content, self._blocks).part(start, stop, max_length))
            start = part.end

    def _section_spans(self) -> Iterator[tuple[tuple[str, ...], int, int]]:
        """Yield each section's own text. A heading with none goes with its first subsection."""
        path: tuple[str, ...] = ()
        start = text_start = level = 0
        for section, heading in zip(self._sections, self._blocks.headings, strict=True):
            if section.level <= level or self.content[text_start : section.start].strip():
                yield path, start, section.start
                start = section.start
            path, text_start, level = section.headings, heading.end, section.level
        yield path, start, len(self.content)


def _require(name: str, value: object, minimum: int) -> None:
    if not isinstance(value, int) or value < minimum:
        raise ConfigError(f"{name} must be a whole number, {minimum} or more, not {value!r}")
