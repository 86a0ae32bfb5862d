"""Reads who wrote a post, when, and with what score, from the labels around its text."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from turbohtml import Element, Node

from pagewell_plugins.extract.posts.roles import is_name, roles_of

_CLOCK, _DAY, _YEAR = r"\d\d?[:h]\d\d(?::\d\d)?(?: ?[ap]m)?", r"\d\d?(?:[a-z]{2}|\.)?", r"'?\d{2,4}"
_STEM = r"jan|f[eé]b|m[aä][riy]|a[pbv]r|ju[inl]|a[uo][gû]|sep|o[ck]t|nov|d[eéi][cz]"
_MONTH = rf"(?:{_STEM})(?:r?uary?|ch|il|ust|t?[eo]m?b[er]{{2}}|[eiytz])?\b\.?"
DATE = re.compile(
    rf"(?<![a-z\d#])(?:{_CLOCK},? (?:on |- )?)?(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:"
    r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?(?: ?日)?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)\b"
    r"|(?!\d+ \w+ \d\d?, \d{4})"  # a count of posts may stand before "Feb 1, 2025"
    rf"{_DAY}[ -](?:de )?(?:{_MONTH}|[^\W\d]{{3,}}\.?(?=,? (?:de )?20\d\d))"
    rf"(?: ?,?[ -](?:de )?{_YEAR}\b(?!:))?|{_MONTH} (?:\d{{4}}|{_DAY}\b(?: ?,? {_YEAR}\b(?!:))?)"
    r"|(?:today|yesterday|heute|gestern|昨天)(?=\D{1,5}\d)|(?:vor|hace|há|il y a) \d+ \w+"
    r"|(?:(?:\d+ ?|an? )(?:sec|[hdwmy])[a-z]{0,6},? ){1,2}ago|\d+ ?\w{1,2}前"
    rf")(?:[ ,@·-]{{1,3}}(?:at |um |à )?{_CLOCK})?",
    re.IGNORECASE,
)
_EDITED = r"edit|modifi|updated|bearbeitet|geändert|编辑"
_OTHER_PERSON = re.compile(
    rf"(?:(?:{_EDITED})\D{{0,12}}(?:by|von|par|por)|^edited .*(?:\d|ago)|\bto|@)\W*$", re.I
)
_OTHER_DATE = re.compile(rf"(?:{_EDITED}|join|regist|since|seit|seen|inscri|注册)\D{{0,14}}$", re.I)
_AROUND_NAME = re.compile(r"^(?:(?:posted )?by|von|[–—-]) |\s*(?:says|said|wrote)?[:·•|,]$", re.I)
_NO_NAME = re.compile(
    r"(?i)(\w+ )?(by|on)|von|from|op|ts|author|(original|thread) \w+|#\d+|o(n|ff)line"
)
_SCORE = re.compile(r"([-−+]?\d[\d.,]*k?)(?: (?:points?|votes?|likes?))?", re.IGNORECASE)
_STATED_NAME, _WIKI = "[itemprop=author] [itemprop=name]", "community wiki"
_LONGEST_NAME, _LONGEST_DATE = 50, 30
#: How many other characters a date's label may have, and how many if it might be the post's text.
_BESIDE_DATE, _BESIDE_DOUBTFUL_DATE = 60, 12
#: The ranks of a name, by how the markup sets it apart.
_BOLD, _CALLED_AUTHOR, _LINKED, _STATED = 1, 3, 4, 8


class Label(NamedTuple):
    """A text of a post, outside its body."""

    node: Node
    text: str
    #: The few elements nearest around it, innermost first.
    boxes: list[Element]
    roles: frozenset[str]


class Reading(NamedTuple):
    """A name, date or score, with how plainly the markup gives it, and the nodes that hold it."""

    rank: float
    value: str
    nodes: list[Node]


class Byline(NamedTuple):
    author: str
    date: str
    score: str
    #: Whether the markup calls the author one, who is not merely a word in bold.
    is_sure: bool
    #: The nodes that were read.
    nodes: list[Node]


def read_byline(labels: list[Label], has_body: bool) -> Byline:
    """Of the readings of each kind, the first with the highest rank stands."""
    name, date, score = (
        max(readings, key=lambda each: each.rank, default=Reading(0, "", []))
        for readings in (_names(labels), _dates(labels, has_body), _scores(labels))
    )
    nodes = name.nodes + date.nodes + score.nodes
    return Byline(name.value, date.value, score.value, name.rank > _BOLD, nodes)


def _scores(labels: list[Label]) -> Iterator[Reading]:
    for node, text, _, roles in labels:
        if "score" in roles and "profile" not in roles and (match := _SCORE.fullmatch(text)):
            yield Reading(0, match[1], [node])


def _names(labels: list[Label]) -> Iterator[Reading]:
    """Yield each name, but for those of an editor or of the person who is answered."""
    best = 0.0
    for n, (node, text, boxes, roles) in enumerate(labels):
        stated = boxes[0].closest("[itemprop=author]")
        # Ranking is costly, and only microdata or a wiki outranks a link to a profile.
        if best >= _LINKED and not stated and text != _WIKI:
            continue
        link = next((box for box in boxes if box.tag == "a"), None)
        if text == _WIKI or (stated and boxes[0].closest(_STATED_NAME)):
            rank, link_text = _STATED, ""
        elif "edit" not in roles and (rank := _rank_of_name(boxes, link, bool(stated))):
            is_short = link and len(link.text) < _LONGEST_NAME
            link_text = " ".join(link.stripped_strings) if link and is_short else ""
        else:
            continue
        name = _AROUND_NAME.sub("", text)
        is_plausible = rank == _STATED or (re.search(r"[^\W\d]", name) and not DATE.search(name))
        before = " ".join(label.text for label in labels[max(0, n - 2) : n])[-_LONGEST_NAME:]
        is_other = _NO_NAME.fullmatch(name) or _OTHER_PERSON.search(before)
        if 1 < len(name) < _LONGEST_NAME and is_plausible and not is_other:
            doubt = 0.5 if roles & {"furniture", "date"} and rank != _STATED else 0
            best = max(best, rank - doubt)
            yield Reading(rank - doubt, link_text or name, [link or node])


def _rank_of_name(boxes: list[Element], link: Element | None, is_in_author: bool) -> int:
    bonus = 2 if is_in_author else 0
    if any(map(is_name, boxes if link else boxes[:2])):
        return bonus + (_LINKED if link else _CALLED_AUTHOR)
    return bonus + (_BOLD if any(box.tag in ("b", "strong", "cite") for box in boxes[:2]) else 0)


def _dates(labels: list[Label], has_body: bool) -> Iterator[Reading]:
    """Yield each date, but for those of an edit or of the writer's joining."""
    # A date may run over several labels, so they are searched as one line.
    line = " ".join(label.text for label in labels)
    starts = [0, *accumulate(len(label.text) + 1 for label in labels)]
    spans = {bisect_right(starts, m.start()) - 1: m.span() for m in [*DATE.finditer(line)][::-1]}
    for n, (_, text, boxes, roles) in enumerate(labels):
        is_named = "date" in roles and any("date" in roles_of(box) for box in boxes[:2])
        if not (
            n in spans or (is_named and len(text) < _LONGEST_DATE and re.search(r"\d\D", text))
        ):
            continue
        start, stop = spans.get(n) or (starts[n], starts[n + 1] - 1)
        is_other = "edit" in roles or _OTHER_DATE.search(line, start - _LONGEST_DATE, start)
        most_beside = _BESIDE_DATE if is_named or has_body else _BESIDE_DOUBTFUL_DATE
        if is_other or len(text) - (stop - start) >= most_beside:
            continue
        shown = line[start:stop].replace(" ,", ",")
        attributes = " ".join(f"{box.attr('datetime')} {box.attr('title')}" for box in boxes[:3])
        day = re.search(r"\d\d(?P<year>\d\d)-\d\d-\d\d", attributes)
        rank = is_named + (n in spans) + (":" in shown) + bool(day) - 2 * ("profile" in roles)
        # "3 hours ago" is soon untrue, so the day goes with it where the markup has one.
        if day and day["year"] not in shown:
            shown = f"{shown} ({day[0]})" if n in spans else day[0]
        last = bisect_right(starts, stop - 1)
        yield Reading(rank, shown, [label.node for label in labels[n:last]])
