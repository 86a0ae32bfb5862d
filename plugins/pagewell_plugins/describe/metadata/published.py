"""The day on which the page was first published."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from itertools import islice

import turbohtml

from pagewell.toolkit.nodes import is_alone
from pagewell_plugins.describe.metadata.byline import Byline, short_text
from pagewell_plugins.describe.metadata.dates import (
    LABEL_REACH,
    labelled_dates,
    parse_date,
    valid_date,
)
from pagewell_plugins.describe.metadata.labels import (
    FIRM_PUBLISHED,
    OTHER_EVENT,
    PUBLISHED,
    UPDATED,
)
from pagewell_plugins.describe.metadata.stated import Stated, describes_something_else
from pagewell_plugins.describe.metadata.text import pattern, tidy

PUBLISHED_TAGS = (
    "article:published_time",
    "citation_publication_date",
    "citation_date",
    "itemprop:datepublished",
    "dc.date.issued",
    "dcterms.issued",
    "parsely-pub-date",
)
#: Tags that may hold an update's date instead, so a visible date goes first.
VAGUE_TAGS = ("date", "dc.date", "dcterms.date", "sailthru.date", "citation_online_date")
_PUBLISHED_NAME = (
    r"publi\w{0,9}[-_.:]?(?:date|time|at$|on$)|pub[-_]?date|published|created|release_?date"
)
_DECLARED = "[itemprop*=datePublished], [property*=datePublished], time[pubdate]"
_MARKED = "time, [id*=date]"
_CLASSES = (
    *("date", "datum", "fecha", "time", "publish", "posted", "submitted"),
    *("meta", "byline", "author"),
)
_NOT_PUBLISHED = f"{UPDATED}|{OTHER_EVENT}"
_URL_DATE = r"(?<!\d)((?:19|20)\d\d)([-/_]?)(\d\d)[-/_]?(\d\d)(?=[-/_.]|$)"
_SCRIPTED_DATE = r'ublished(?:_at|At|Date)?\\?" ?: ?\\?"(\d{4}-\d\d-\d\d)'
_DATELINE = r".{0,50}?\d{4}\)? ?(?:[-–—:|]|\. |\(|/)"
_AFTER_LABEL = r"(?i)\w+(?: date)?(?: (?:online|on|the|am|le|el|em|il|op)){0,2}[ :：|]*(?:\w+, )?"
MAX_TIMES = 20


def read_published(stated: Stated, byline: Byline | None, language: str | None) -> str | None:
    """An ISO 8601 date, from the most trustworthy place that gives one."""
    found = next(filter(None, _candidates(stated, byline, language)), None)
    in_path = _date_in_path(stated.address.path)
    # Machines are told the day in UTC, while the address has the publisher's own.
    if found and in_path and abs(found - in_path).days == 1:
        found = in_path
    return found.isoformat() if found else None


def _candidates(
    stated: Stated, byline: Byline | None, language: str | None
) -> Iterator[date | None]:
    # A generator, so that the page is searched only when the cheap sources gave nothing.
    for value in _stated_dates(stated):
        yield parse_date(value, language)
    if not byline:
        return
    for element in byline.marked(_DECLARED):
        if not describes_something_else(element):
            yield _date_of(element, language)
    yield _date_in_path(stated.address.path)
    yield from byline.history.days("published")
    unpublished = {day for _, day in byline.history.events}
    yield from (day for day in _guesses(stated, byline, language) if day not in unpublished)


def _guesses(stated: Stated, byline: Byline, language: str | None) -> Iterator[date | None]:
    for line in byline.lines():
        yield _date_in(line, language)
    for value in stated.each_meta(*VAGUE_TAGS):
        yield parse_date(value, language)
    yield _marked_date(byline, language)
    yield _dateline(byline, language)
    yield _labelled_date(byline, language)
    yield _only_time(stated.source, byline, language)
    yield _scripted_date(stated.source)


def _stated_dates(stated: Stated) -> Iterator[str]:
    for values in stated.work_values("datePublished"):
        yield values[0]
    yield from stated.each_meta(*PUBLISHED_TAGS)
    yield from stated.each_meta(*filter(pattern(_PUBLISHED_NAME).search, stated.meta_names()[:300]))
    for values in stated.work_values("dateCreated"):
        yield values[0]


def _date_in_path(path: str) -> date | None:
    found = pattern(_URL_DATE).search(path)
    return valid_date(found[1], found[3], found[4]) if found else None


def _date_in(line: str, language: str | None) -> date | None:
    """The first date in the line that is not labelled as another event's."""
    for found, label in labelled_dates(line, language):
        if not pattern(_NOT_PUBLISHED).search(label) or pattern(PUBLISHED).search(label[-18:]):
            return found
    return None


def _date_of(element: turbohtml.Element, language: str | None) -> date | None:
    for name in ("datetime", "content", "title"):
        if (value := element.attr(name)) and (found := parse_date(value, language)):
            return found
    return _date_in(short_text(element), language)


def _is_other_event(element: turbohtml.Element) -> bool:
    names = f"{element.attr('class') or ''} {element.attr('itemprop') or ''}".lower()
    if "publish" in names or "entry-date" in names:
        return False
    # The label may be in the cell or the term before the element's parent.
    holder = element.parent if element.parent and is_alone(element) else element
    before = "".join(node.text[-200:] for node in [*islice(holder.previous_siblings, 2)][::-1])
    label = tidy(before)[-LABEL_REACH // 2 :].lower()
    return bool(pattern(_NOT_PUBLISHED).search(f"{names} {label}"))


def _marked_date(byline: Byline, language: str | None) -> date | None:
    marked = byline.marked(_MARKED, _CLASSES)
    dates = (_date_of(e, language) for e in marked if not _is_other_event(e))
    return next(filter(None, dates), None)


def _dateline(byline: Byline, language: str | None) -> date | None:
    """The date that opens a press release: "Berlin, 3 May 2024 - The council..."."""
    for line in byline.lines_after[:6]:
        opening = pattern(_DATELINE).match(line)
        if opening and (found := _date_in(opening[0], language)):
            return found
    return None


def _labelled_date(byline: Byline, language: str | None) -> date | None:
    """A date on a short line of its own, anywhere, that is introduced as that of publication."""
    for line in byline.labelled(FIRM_PUBLISHED):
        for found, label in islice(labelled_dates(line, language), 1):
            if pattern(_AFTER_LABEL).fullmatch(label):
                return found
    return None


def _only_time(source: turbohtml.Document, byline: Byline, language: str | None) -> date | None:
    """The day in the page's `time` elements, however far from the headline, if they agree."""
    # A document has an index of its tags, so asking it first is free.
    times = byline.dom.select("time")[:MAX_TIMES] if source.select_one("time") else []
    own = (time for time in times if not byline.is_elsewhere(time) and not _is_other_event(time))
    days = {_date_of(time, language) for time in own} - {None}
    return days.pop() if len(days) == 1 and not byline.is_in_index(times[0]) else None


def _scripted_date(source: turbohtml.Document) -> date | None:
    """The date in the page's embedded data, provided that the data holds no other."""
    scripts = (script.text for script in source.select("script:not([src])"))
    days = {day for text in scripts for day in pattern(_SCRIPTED_DATE).findall(text)}
    return parse_date(days.pop(), None) if len(days) == 1 else None
