"""The places in a page's content that a URL's fragment can name."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from pagewell.reading.blocks import Block
from pagewell.toolkit.urls import page_address

_NOT_IN_SLUG = re.compile(r"[^\w\- ]")
_OWN_ID = re.compile(r"\{ ?#([^\s{}]+) ?\}$")
_LINE_RANGE = re.compile(r"^(L?\d+)-L?\d+$")
_LINK_TARGET = r"(?:\]\([^()\s]{1,2000}+\))?+"


class Anchor(NamedTuple):
    start: int
    #: Known for an element that holds its text, as a post or a definition does.
    end: int | None = None
    is_term: bool = False


def fragment_of(url: str) -> str:
    """Return the fragment, unless it is an application's route."""
    return url[len(page_address(url)) + 1 :]


def from_lines(content: str, lines: Mapping[str, Any]) -> dict[str, Anchor]:
    """Turn `metadata["anchors"]` into offsets. Lines that the content lacks are passed over."""
    starts = [0, *(match.end() for match in re.finditer("\n", content)), len(content)]
    last = len(starts) - 1
    anchors = {}
    for name, place in lines.items():
        match place:
            case int(first) if 0 <= first < last:
                anchors[name] = Anchor(starts[first])
            case [int(first), int(), int(column)] if 0 <= first < last and column >= 0:
                anchors[name] = Anchor(min(starts[first] + column, starts[first + 1]))
            case [int(first), int(stop), *kind] if 0 <= first < min(stop, last):
                anchors[name] = Anchor(starts[first], starts[min(stop, last)], bool(kind))
    return anchors


def from_headings(headings: Sequence[Block]) -> dict[str, Anchor]:
    """Name headings as GitHub does, or by their own `{#id}`."""
    anchors: dict[str, Anchor] = {}
    repeats: dict[str, int] = {}
    for heading in headings:
        own = _OWN_ID.search(heading.title)
        slug = own[1] if own else _NOT_IN_SLUG.sub("", heading.title.lower()).replace(" ", "-")
        repeats[slug] = count = repeats.get(slug, -1) + 1
        anchors.setdefault(f"{slug}-{count}" if count else slug, Anchor(heading.start))
    return anchors


def find_anchor(anchors: Mapping[str, Anchor], fragment: str) -> Anchor | None:
    """Try the name as a browser does, as GitHub prefixes it, as a range of lines, in any case."""
    decoded, first_line = unquote(fragment), _LINE_RANGE.sub(r"\1", fragment)
    names = (fragment, decoded, f"user-content-{decoded}", first_line)
    if found := next(filter(None, map(anchors.get, names)), None):
        return found
    folded = decoded.casefold()
    return next((anchor for name, anchor in anchors.items() if name.casefold() == folded), None)


def find_line(content: str, fragment: str) -> Anchor | None:
    """Find the lines of a plain file that `L10` or `L10-L20` names, as on GitHub and GitLab."""
    if not (match := re.fullmatch(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?", fragment)):
        return None
    first, last = int(match[1]), int(match[2] or match[1])
    return from_lines(content, {fragment: [first - 1, last]}).get(fragment)


def find_text(content: str, directives: str) -> Anchor | None:
    """Find the line of a text fragment: `text=[prefix-,]start[,end][,-suffix]`."""
    terms = directives.partition("text=")[2].partition("&")[0].split(",")
    for opening in (terms[:2], terms[1:2]) if terms[0].endswith("-") else (terms[:1],):
        words = re.findall(r"[^\W_]+", unquote(" ".join(opening)))[:12]
        pattern = rf"[*`]{{0,4}}+{_LINK_TARGET}[\W_]{{1,20}}+".join(words)
        if words and (match := re.search(pattern, content, re.IGNORECASE)):
            return Anchor(content.rfind("\n", 0, match.start()) + 1)
    return None
