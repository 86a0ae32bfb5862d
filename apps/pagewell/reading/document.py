"""A page's content, to be read a piece at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

import attrs

from pagewell import ConfigError, FetchResult
from pagewell.reading.addresses import Stripper
from pagewell.reading.anchors import (
    Anchor,
    find_anchor,
    find_line,
    find_text,
    from_headings,
    from_lines,
)
from pagewell.reading.blocks import Blocks, find_blocks
from pagewell.reading.chunks import Chunk, Chunker
from pagewell.reading.cutting import Cutter, Part
from pagewell.reading.pages import Pages, page_named
from pagewell.reading.search import SearchIndex
from pagewell.reading.sections import (
    Section,
    find_sections,
    section_at,
    sections_of,
    with_definitions,
)

DEFAULT_MAX_LENGTH = 5000
_CHUNK_LENGTH = 2000


# With attrs, cached properties take no lock. Python 3.11's has one for all documents.
@attrs.define(init=False, eq=False, repr=False)
class Document:
    """Lengths and offsets count characters. Nothing here uses the network.

    Args:
        source: A result, a stored batch row, or Markdown.
        url: The source of the chunks. By default, the result's final URL.
        format: The format that was asked for. Only Markdown has blocks and headings.
        links: Keep links' addresses. Their text is kept either way.
        images: Keep images.
    """

    content: str
    url: str | None
    _is_markdown: bool
    _result: Mapping[str, Any]

    def __init__(
        self,
        source: FetchResult | str,
        url: str | None = None,
        *,
        format: str = "markdown",
        links: bool = True,
        images: bool = True,
    ) -> None:
        if isinstance(source, str):
            self.content, self.url = source, url
        elif "content" in source:
            self.content = source["content"]
            self.url = url or source["metadata"].get("final_url") or source["url"] or None
        else:
            raise ConfigError("this row has no content to read; leave out those with an 'error'")
        if not (links and images) and format in ("markdown", "html"):
            self.content = Stripper(links, images).strip(self.content)
        self._is_markdown = format == "markdown"
        self._result = {"url": "", "metadata": {}} if isinstance(source, str) else source
        if url:
            self._result = {**self._result, "url": url}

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
        return self._parts(max_length)

    def outline(self) -> list[Section]:
        return list(self._sections)

    def locate(self, fragment: str) -> int | None:
        """Return the start of the line that a URL's fragment names, or None if it is unknown."""
        anchor = self._anchor(fragment.removeprefix("#"))
        return anchor.start if anchor else None

    def remark_on(self, fragment: str) -> str | None:
        """Return a sentence for the reader if a fragment names a page that is missing or blank."""
        number = page_named(fragment)
        return self._pages.remark(number) if self._pages and number is not None else None

    def sections(self, heading: str) -> list[Section]:
        """Return the sections with a title, a path such as "Install > Linux", or an "#id".

        Raises `SectionError`, naming the nearest titles, if there is none.
        """
        name = heading.strip()
        if name.startswith("#"):
            anchor = self._anchor(name[1:])
        elif (anchor := self._anchors.get(name)) and not (anchor.is_term or "." in name):
            anchor = None  # a plain word more likely means a title
        if anchor and self._pages and page_named(name):
            end = anchor.end or len(self.content)
            title = self._pages.name_at(anchor.start).replace("page=", "Page ")
            return [Section((title,), 1, anchor.start, end, self.content)]
        if anchor:
            return [section_at(self.content, self._sections, anchor)]
        return find_sections(self._sections, heading)

    def section(self, heading: str) -> Section:
        """Return the first of `sections(heading)`."""
        return self.sections(heading)[0]

    def chunks(
        self, max_length: int = _CHUNK_LENGTH, length: Callable[[str], int] = len
    ) -> list[Chunk]:
        """Cut the whole content, so that no chunk mixes the text of two sections.

        Args:
            length: Measures a text in the unit of `max_length`, such as tokens.
        """
        _require("max_length", max_length, 1)
        cutter = Cutter(self.content, self._blocks)
        # The slugs of an HTML page's headings are guesses, which are not to be cited.
        is_markdown = self._result.get("content_type", "markdown").endswith("markdown")
        anchors = self._anchors or (self._slugs if is_markdown else {})
        chunker = Chunker(cutter, self._sections, anchors, self._pages, max_length, length)
        title = self._result["metadata"].get("title")
        return list(chunker.chunks(self._result["url"], self.url, title))

    def search(self, query: str, limit: int = 5) -> list[Chunk]:
        """Return the sections that best match, best first. Of a long one, only chunks that do."""
        _require("limit", limit, 1)
        chunks, index = self._index
        return [chunks[position].copy() for position in index.best(query, limit)]

    @cached_property
    def _blocks(self) -> Blocks:
        blocks = find_blocks(self.content, self._is_markdown)
        # Like a heading, a term is not to be cut from what follows it.
        terms = {anchor.start for anchor in self._anchors.values() if anchor.is_term}
        for n, leaf in enumerate(blocks.leaves):
            if leaf.start in terms and leaf.kind == "prose":
                blocks.leaves[n] = attrs.evolve(leaf, kind="heading")
        return blocks

    @cached_property
    def _sections(self) -> list[Section]:
        headed = sections_of(self.content, self._blocks.headings)
        return with_definitions(self.content, headed, self._anchors.values())

    @cached_property
    def _anchors(self) -> dict[str, Anchor]:
        return from_lines(self.content, self._result["metadata"].get("anchors") or {})

    @cached_property
    def _pages(self) -> Pages | None:
        if not isinstance(count := self._result["metadata"].get("pdf_pages"), int):
            return None
        pages = Pages.of(self.content, self._anchors, self._blocks.leaves, count)
        return pages if pages.numbers else None

    @cached_property
    def _slugs(self) -> dict[str, Anchor]:
        return from_headings(self._blocks.headings)

    @cached_property
    def _index(self) -> tuple[list[Chunk], SearchIndex]:
        chunks = self.chunks()
        return chunks, SearchIndex([(chunk["headings"], chunk["text"]) for chunk in chunks])

    def _anchor(self, fragment: str) -> Anchor | None:
        name, _, directives = fragment.partition(":~:")
        if not directives and (number := page_named(name)) is not None and self._pages:
            return self._pages.anchor(number)
        is_plain = self._result.get("content_type") == "text/plain"
        return (
            find_text(self.content, directives)
            or find_anchor(self._anchors, name)
            or find_anchor(self._slugs, name)
            or (find_line(self.content, name) if is_plain else None)
            or (Anchor(0) if fragment.lower() in ("", "top") else None)
        )

    def _parts(self, max_length: int) -> Iterator[Part]:
        start, stop = 0, len(self.content)
        while start < stop:
            yield (part := Cutter(self.content, self._blocks).part(start, stop, max_length))
            start = part.end


def _require(name: str, value: object, minimum: int) -> None:
    if not isinstance(value, int) or value < minimum:
        raise ConfigError(f"{name} must be a whole number, {minimum} or more, not {value!r}")
