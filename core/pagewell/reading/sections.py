"""A page's sections, and finding one by its heading."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Callable, Sequence

import attrs

from pagewell import FetchError
from pagewell.reading.blocks import Block, plain_title

PATH_SEPARATOR = " > "


class SectionError(FetchError, LookupError):
    """No section has the heading that was asked for."""


@attrs.frozen
class Section:
    """A heading and all that stands under it, subsections included."""

    #: The titles from the outermost heading to this one.
    headings: tuple[str, ...]
    level: int
    start: int
    end: int
    _content: str = attrs.field(repr=False, eq=False)

    @property
    def title(self) -> str:
        return self.headings[-1]

    @property
    def text(self) -> str:
        return self._content[self.start : self.end]


def sections_of(content: str, headings: Sequence[Block]) -> list[Section]:
    ends = [len(content)] * len(headings)
    paths = []
    enclosing: list[int] = []
    for index, heading in enumerate(headings):
        while enclosing and headings[enclosing[-1]].level >= heading.level:
            ends[enclosing.pop()] = heading.start
        enclosing.append(index)
        paths.append(tuple(headings[n].title for n in enclosing))
    return [
        Section(path, heading.level, heading.start, end, content)
        for heading, path, end in zip(headings, paths, ends, strict=True)
    ]


def find_sections(sections: Sequence[Section], wanted: str) -> list[Section]:
    """Return the sections that match in the strictest way that any does."""
    if not sections:
        raise SectionError("the page has no headings, so it has no sections")
    title = plain_title(wanted.strip().lstrip("#"))
    *parents, last = map(_folded, title.split(PATH_SEPARATOR))
    folded = _folded(title)
    tests: list[Callable[[Section], bool]] = [
        lambda s: s.title == wanted.strip(),
        lambda s: s.title.casefold() == title.casefold(),
        lambda s: bool(parents) and _folded(s.title) == last and _is_under(s, parents),
        lambda s: bool(folded) and _folded(s.title) == folded,
        lambda s: bool(folded) and f" {folded} " in f" {_folded(s.title)} ",
        lambda s: not folded.isascii() and folded in _folded(s.title),
    ]
    for test in tests:
        if found := list(filter(test, sections)):
            return found
    titles = list(dict.fromkeys(section.title for section in sections))
    near = difflib.get_close_matches(title, titles[:2000], n=5, cutoff=0.5)
    hint = "The nearest are" if near else "The first headings are"
    listed = ", ".join(map(repr, near or titles[:10]))
    raise SectionError(f"no section is headed {title!r}. {hint} {listed}")


def _is_under(section: Section, parents: list[str]) -> bool:
    ancestors = map(_folded, section.headings[:-1])
    return all(parent in ancestors for parent in parents)


def _folded(title: str) -> str:
    """Case, punctuation and spacing aside, so that an anchor such as getting-started matches."""
    text = unicodedata.normalize("NFKC", title).casefold()
    return " ".join(
        "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()
    )
