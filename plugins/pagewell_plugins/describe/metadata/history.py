"""Reads a run of labelled dates, such as "Submitted 3 March 2024; revised ...; published ..."."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from pagewell_plugins.describe.metadata.dates import find_dates
from pagewell_plugins.describe.metadata.labels import (
    PUBLISHED,
    REVIEWED,
    REVISED,
    SUBMITTED,
    UPDATED,
)
from pagewell_plugins.describe.metadata.text import lower, pattern

#: Every history has one of these words.
_SIGNS = f"{REVIEWED}|{REVISED}|{SUBMITTED}".split("|")
#: How far from such a word its date may be, with the white space of the markup.
_REACH = 200
#: The most characters between two dates of a history, and between a date and its label.
_MAX_GAP, _MAX_LABEL_GAP = 60, 25
#: A label of several words counts once, so the longer ones come first.
_LABEL = (
    rf"(?P<revised>(?:received in )?(?:{REVISED}|resubm)\w*(?: (?:\w+ )?received)?)"
    rf"|(?P<reviewed>(?:{REVIEWED})\w*(?: for publication| manuscript online)?)"
    rf"|(?P<submitted>(?:{SUBMITTED})\w*(?: for publication)?)|(?P<updated>(?:{UPDATED})\w*)"
    rf"|(?P<published>(?:{PUBLISHED}|version of record|issue date|en ligne|出版)\w*+"
    r"(?: online| publication)?(?! (?:history|timeline|dates|details|by)\b))"
)
_FILLER = r"(?:\W|(?:on|and|date|first|last|manuscript|article|paper|am|le|el|em)\b)*+"

#: The days of a history, the earliest first, each with the name of its group in `_LABEL`.
History = list[tuple[date, str]]
_Dated = tuple[date, int, int]


def find_signs(text: str) -> Iterator[int]:
    """Yield the offsets at which a history may be. It is far quicker than reading one."""
    text = lower(text)
    for sign in filter(text.__contains__, _SIGNS):
        for at in (text.find(sign), text.rfind(sign)):
            if pattern(r"\d\d\d\d").search(text, max(0, at - _REACH), at + _REACH):
                yield at


def read_history(text: str, language: str | None) -> History:
    """Return the first history in a text that has a line for each of its nodes."""
    line = lower(text).replace("\n", " ")
    runs: list[list[_Dated]] = []
    for dated in find_dates(line, language):
        if not runs or dated[1] - runs[-1][-1][2] > _MAX_GAP:
            runs.append([])
        runs[-1].append(dated)
    for run in (run for run in runs if len(run) > 1):
        labelled = [(at, day) for at, (day, *_) in zip(_labels(line, run), run, strict=True) if at]
        kinds = {at.lastgroup for at, _ in labelled}
        is_review = kinds & {"revised", "reviewed"} or kinds >= {"submitted", "published"}
        if is_review and len(labelled) > 1 and not _is_prose(text, run[0][1], labelled[0][0]):
            return sorted((day, at.lastgroup or "") for at, day in labelled)
    return []


def _labels(line: str, run: list[_Dated]) -> list[re.Match[str] | None]:
    """Return each date's label. All stand before their dates, after them, or in a row above."""
    is_filler = pattern(_FILLER).fullmatch
    first, last = run[0][1], run[-1][2]
    between = [(one[2], other[1]) for one, other in pairwise(run)]
    gaps = [(max(0, first - _REACH), first), *between, (last, last + _MAX_GAP)]
    found = [list(pattern(_LABEL).finditer(line, *gap)) for gap in gaps]
    if len(found[0]) >= len(run) and all(is_filler(line, *gap) for gap in between):
        return [*found[0][-len(run) :]]
    is_opened = found[0] and is_filler(line, found[0][-1].end(), first)
    if not is_opened and all(found[1:]) and not line[found[-1][0].end() :].startswith(" in "):
        return [labels[0] for labels in found[1:]]
    chosen: list[re.Match[str] | None] = []
    for labels, gap in zip(found[:-1], gaps, strict=False):
        if labels and gap[1] - labels[-1].end() <= _MAX_LABEL_GAP:
            chosen.append(labels[-1])
        else:  # "Revised 5 April 2024 and 9 May 2024" has one label for two dates.
            chosen.append(chosen[-1] if chosen and line[slice(*gap)] == " and " else None)
    return chosen


def _is_prose(text: str, first_date: int, label: re.Match[str]) -> bool:
    """Say whether the run starts within a sentence, which then tells of some other work."""
    start = min(first_date, label.start())
    opening = lower(text[:start]).rpartition("\n")[2].rpartition(". ")[2]
    is_listed = pattern(_FILLER).fullmatch(opening) or opening.rstrip().endswith((";", ":", "|"))
    return not (is_listed or text[label.start()].isupper())
