"""The days on which the page was first published and last changed."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from itertools import filterfalse, islice

import attrs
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
    FIRM_UPDATED,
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

MODIFIED_TAGS = (
    "article:modified_time",
    "og:updated_time",
    "itemprop:datemodified",
    "dcterms.modified",
    "dc.date.modified",
    "last-modified",
)


@attrs.frozen
class Days:
    """Reads each day from the most trustworthy place that gives one, as an ISO 8601 date."""

    stated: Stated
    #: None for a catalogue, whose visible dates are not its own.
    byline: Byline | None
    language: str | None

    def published(self) -> str | None:
        found, in_path = next(filter(None, self._publications()), None), self._in_path()
        # Machines are told the day in UTC, while the address has the publisher's own.
        if found and in_path and abs(found - in_path).days == 1:
            found = in_path
        return found.isoformat() if found else None

    def modified(self, published: str | None) -> str | None:
        days = (day.isoformat() for day in self._changes() if day)
        return next((day for day in days if day >= (published or "")), None)

    def _publications(self) -> Iterator[date | None]:
        # A generator, so that the page is searched only when the cheap sources gave nothing.
        yield from self._stated("datePublished", *PUBLISHED_TAGS)
        names = filter(pattern(_PUBLISHED_NAME).search, islice(self.stated.tags, 300))
        yield from map(self._parse, self.stated.each_meta(*names))
        yield from self._stated("dateCreated")
        if byline := self.byline:
            declared = filterfalse(describes_something_else, byline.marked(_DECLARED))
            yield from map(self._date_of, declared)
            yield self._in_path()
            yield from (day for day, kind in byline.history if kind == "published")
            unpublished = {day for day, _ in byline.history}
            yield from (day for day in self._guesses(byline) if day not in unpublished)

    def _guesses(self, byline: Byline) -> Iterator[date | None]:
        yield from map(self._date_in, byline.lines())
        yield from map(self._parse, self.stated.each_meta(*VAGUE_TAGS))
        marked = filterfalse(_is_other_event, byline.marked(_MARKED, _CLASSES))
        yield next(filter(None, map(self._date_of, marked)), None)
        # A press release opens with its date: "Berlin, 3 May 2024 - The council...".
        openings = filter(None, map(pattern(_DATELINE).match, byline.lines_after[:6]))
        yield next(filter(None, (self._date_in(opening[0]) for opening in openings)), None)
        # A short line of its own, anywhere, may introduce the date as that of publication.
        lines = byline.labelled(FIRM_PUBLISHED)
        dates = (each for line in lines for each in islice(labelled_dates(line, self.language), 1))
        yield next((day for day, label in dates if pattern(_AFTER_LABEL).fullmatch(label)), None)
        yield self._only_time(byline)
        # The page's embedded data will do, provided that it holds no other date.
        scripts = (script.text for script in self.stated.source.select("script:not([src])"))
        days = {day for text in scripts for day in pattern(_SCRIPTED_DATE).findall(text)}
        yield self._parse(days.pop()) if len(days) == 1 else None

    def _changes(self) -> Iterator[date | None]:
        yield from self._stated("dateModified", *MODIFIED_TAGS)
        if byline := self.byline:
            yield from (day for day, kind in byline.history[::-1] if kind in ("revised", "updated"))
            for line in byline.lines():
                if pattern(UPDATED).search(line.lower()):
                    dates = labelled_dates(line, self.language)
                    yield from (day for day, label in dates if pattern(UPDATED).search(label))
            for line in byline.labelled(FIRM_UPDATED):
                yield from (day for day, _ in labelled_dates(line, self.language))

    def _stated(self, name: str, *tags: str) -> Iterator[date | None]:
        """Yield the days in a property of the JSON-LD, and then in these meta tags."""
        yield from (self._parse(values[0]) for values in self.stated.work_values(name))
        yield from map(self._parse, self.stated.each_meta(*tags))

    def _parse(self, value: str) -> date | None:
        return parse_date(value, self.language)

    def _in_path(self) -> date | None:
        found = pattern(_URL_DATE).search(self.stated.address.path)
        return valid_date(found[1], found[3], found[4]) if found else None

    def _date_in(self, line: str) -> date | None:
        """Return the first date in the line that is not labelled as another event's."""
        for found, label in labelled_dates(line, self.language):
            if not pattern(_NOT_PUBLISHED).search(label) or pattern(PUBLISHED).search(label[-18:]):
                return found
        return None

    def _date_of(self, element: turbohtml.Element) -> date | None:
        values = filter(None, map(element.attr, ("datetime", "content", "title")))
        found = next(filter(None, map(self._parse, values)), None)
        return found or self._date_in(short_text(element))

    def _only_time(self, byline: Byline) -> date | None:
        """Return the day in the page's `time` elements, wherever they are, if they agree."""
        times = byline.page.dom.select("time")[:MAX_TIMES]
        own = (time for time in times if not (byline.is_elsewhere(time) or _is_other_event(time)))
        days = set(filter(None, map(self._date_of, own)))
        return days.pop() if len(days) == 1 and not byline.is_in_index(times[0]) else None


def _is_other_event(element: turbohtml.Element) -> bool:
    names = f"{element.attr('class') or ''} {element.attr('itemprop') or ''}".lower()
    if "publish" in names or "entry-date" in names:
        return False
    # The label may be in the cell or the term before the element's parent.
    holder = element.parent if element.parent and is_alone(element) else element
    before = "".join(node.text[-200:] for node in [*islice(holder.previous_siblings, 2)][::-1])
    label = tidy(before)[-LABEL_REACH // 2 :].lower()
    return bool(pattern(_NOT_PUBLISHED).search(f"{names} {label}"))
