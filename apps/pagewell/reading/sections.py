"""A page's sections, and finding one by its heading."""

from __future__ import annotations

import difflib
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter

import attrs

from pagewell import FetchError
from pagewell.reading.anchors import Anchor
from pagewell.reading.blocks import Block, plain_title

PATH_SEPARATOR = " > "
_DEEPEST, _LONGEST_LINE = 12, 2000


class SectionError(FetchError, LookupError):
    """No section has the heading that was asked for."""


@attrs.frozen
class Section:
    """A heading or a defined term, and all that stands under it, subsections included."""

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


def with_definitions(
    content: str, sections: list[Section], anchors: Iterable[Anchor]
) -> list[Section]:
    """Add each definition under the section or definition that holds it. A heading ends one."""
    ends = {anchor.start: anchor.end for anchor in anchors if anchor.is_term}
    headed = {section.start: section for section in sections}
    limits = [*headed, len(content)]
    found: list[Section] = []
    enclosing = [Section((), 0, 0, len(content), content)]
    for start in sorted({*ends, *headed} - {len(content)}):
        while enclosing[-1].end <= start:
            enclosing.pop()
        outer = enclosing[-1]
        if (section := headed.get(start)) is None and outer.level < _DEEPEST:
            end = min(ends[start] or start, outer.end, limits[bisect_right(limits, start)])
            path = (*outer.headings, _first_line(content, start))
            section = Section(path, outer.level + 1, start, end, content)
        if section:
            found.append(section)
            enclosing.append(section)
    return found


def section_at(content: str, sections: Sequence[Section], anchor: Anchor) -> Section:
    """Return the section that starts at an anchor, or else the text from there to its end."""
    index = bisect_right(sections, anchor.start, key=attrgetter("start"))
    around = [section for section in sections[:index] if section.end > anchor.start]
    outer = around[-1] if around else Section((), 0, 0, len(content), content)
    if around and outer.start == anchor.start:
        return attrs.evolve(outer, end=max(outer.end, anchor.end or 0))
    path = (*outer.headings, _first_line(content, anchor.start))
    return Section(path, outer.level + 1, anchor.start, anchor.end or outer.end, content)


def _first_line(content: str, start: int) -> str:
    return plain_title(content[start : start + _LONGEST_LINE].partition("\n")[0].lstrip("> "))


def find_sections(sections: Sequence[Section], wanted: str) -> list[Section]:
    """Return the sections that match in the strictest way that any does."""
    if not sections:
        raise SectionError("the page has no headings, so it has no sections")
    title = plain_title(wanted.strip().lstrip("#"))
    *parents, last = map(folded, title.split(PATH_SEPARATOR))
    plain = folded(title)
    tests: list[Callable[[Section], bool]] = [
        lambda s: s.title == wanted.strip(),
        lambda s: s.title.casefold() == title.casefold(),
        lambda s: bool(parents) and folded(s.title) == last and _is_under(s, parents),
        lambda s: bool(plain) and folded(s.title) == plain,
        lambda s: bool(plain) and f" {plain} " in f" {folded(s.title)} ",
        lambda s: not plain.isascii() and plain in folded(s.title),
    ]
    for test in tests:
        if found := list(filter(test, sections)):
            return found
    titles = list(dict.fromkeys(section.title for section in sections))
    near = difflib.get_close_matches(title, titles[:2000], n=5, cutoff=0.5)
    hint = "The nearest are" if near else "The first headings are"
    listed = ", ".join(map(repr, near or titles[:10]))
    missing = f"named {wanted!r}" if re.match(r"#[^#\s]", wanted) else f"headed {title!r}"
    raise SectionError(f"no section is {missing}. {hint} {listed}")


def _is_under(section: Section, parents: list[str]) -> bool:
    ancestors = map(folded, section.headings[:-1])
    return all(parent in ancestors for parent in parents)


def folded(title: str) -> str:
    """Case, punctuation and spacing aside, so that an anchor such as getting-started matches."""
    text = unicodedata.normalize("NFKC", title).casefold()
    return " ".join(
        "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()
    )
