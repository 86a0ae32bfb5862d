"""Tells whether one address is another with a higher page number.

Blogs and manuals use `rel=next` and "Next" for other documents, so a link's label cannot decide.
"""

from __future__ import annotations

import re
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

_PAGE = re.compile(
    r"(?:cur(?:rent)?_?)?page(?:d|_?(?:n[or]|num(?:ber)?|index))?|pg|pn|pi|pagina|seite|strona|sayfa"
)
_OFFSET = re.compile("start|st|offset|skip|limitstart")
#: These name a page on some sites, and a post on others.
_VAGUE = re.compile("p|s|cp")
#: A number after one of these counts documents, not pages.
_SERIES = re.compile(r"ch(?:ap(?:ter)?)?|part|section|lesson|step|episode|issue|id|(?:19|20)\d\d")
_TOKEN = re.compile(r"[0-9]{1,18}|[^\W0-9_]+")
_ENDING = re.compile(r"(?:/index)?\.(?:s?html?|php|aspx?|jsp)$")
#: Simple Machines Forum writes an offset after the topic's number.
_DOTTED_OFFSET = re.compile(r"\b(topic[=,]\d+)\.(\d+)(?:\.html)?")


class Counter(Enum):
    PAGE = auto()
    OFFSET = auto()
    #: A number that nothing names, in a path segment or a parameter of its own.
    BARE = auto()
    #: The same, joined to the document's name.
    SUFFIX = auto()


class Step(NamedTuple):
    counter: Counter
    #: None where the first address has no number.
    old: int | None
    new: int


class Address(NamedTuple):
    host: str
    path: str
    query: dict[str, str]

    @classmethod
    def of(cls, url: str) -> Address:
        joiner = "&" if "?" in url else "?"
        parts = urlsplit(_DOTTED_OFFSET.sub(rf"\1{joiner}start=\2", url.lower()))
        pairs = parse_qsl(parts.query, keep_blank_values=True)
        # Forums without address rewriting have their path in the query: "index.php?threads/1/".
        route = pairs.pop(0)[0] if pairs and not pairs[0][1] else ""
        path = f"{_ENDING.sub('', unquote(parts.path))}/{route}".rstrip("/")
        return cls(parts.netloc.rpartition("@")[2].removeprefix("www."), path, dict(pairs))


def step_between(here: Address, there: Address) -> Step | None:
    """Return the number by which the addresses differ, if they are otherwise one document's."""
    changed = [name for name, value in there.query.items() if here.query.get(name) != value]
    if here.path != there.path:
        return None if here.query.keys() & changed else _step_in_path(here.path, there.path)
    counters = {name: counter for name in changed if (counter := _counter(name))}
    name = min(counters, key=lambda name: counters[name].value, default="")
    if not name or (here.query.keys() & changed) - {*counters, "sid"}:
        return None
    old, new = _number(here.query.get(name, "")), _number(there.query[name])
    if new is None or (old is None and here.query.get(name)):
        return None
    return Step(counters[name], old, new)


def _step_in_path(here: str, there: str) -> Step | None:
    old, new = _TOKEN.findall(here), _TOKEN.findall(there)
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    removed, added = old[start : len(old) - end], new[start : len(new) - end]
    if not 1 <= len(added) <= 2 or (number := _number(added[-1])) is None or added[-1][0] == "0":
        return None
    before = new[max(0, start + len(added) - 3) : start + len(added) - 1]
    counter = _counter(before[-1]) if before else None
    if before[-1:] in (["s"], ["o"]) and number % 5 == 0:
        counter = Counter.OFFSET  # As in "topic-t17-s15.html".
    if removed:
        if len(added) > 1 or len(removed) > 1 or not removed[0].isdecimal():
            return None
        if counter is None and any(map(_SERIES.fullmatch, before)):
            return None
        return Step(counter or Counter.BARE, int(removed[0]), number)
    if len(added) == 2:
        return Step(counter, None, number) if counter else None
    return Step(Counter.BARE if there.endswith(f"/{number}") else Counter.SUFFIX, None, number)


def _shared(first: list[str], second: list[str]) -> int:
    """Count the opening tokens that are the same."""
    return len(list(takewhile(bool, map(str.__eq__, first, second))))


def _counter(name: str) -> Counter | None:
    kinds = {_PAGE: Counter.PAGE, _OFFSET: Counter.OFFSET, _VAGUE: Counter.BARE}
    return next((kind for names, kind in kinds.items() if names.fullmatch(name)), None)


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 7 else None
