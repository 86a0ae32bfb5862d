"""The day on which the page was first published."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from itertools import islice

import turbohtml

from pagewell_plugins.metadata.byline import Byline, short_text
from pagewell_plugins.metadata.dates import find_dates, parse_date, valid_date
from pagewell_plugins.metadata.stated import Stated, describes_something_else
from pagewell_plugins.metadata.text import pattern, tidy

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
_DECLARED = "[itemprop*=datePublished], [property*=datePublished], time[pubdate], .published"
_MARKED = (
    "time, [class*=date i], [class*=datum], [class*=publish], [class*=meta], [class*=time], "
    "[id*=date], .byline, .author, .submitted, .posted, .fecha"
)
_UPDATED = (
    r"updat|modif|edited|revis|reviewed|aktualis|geändert|bearbeitet|änderung|mise? à jour"
    r"|actualiz|atualiz|aggiorna|bijgewerkt|uppdater|oppdater|aktualiz|обновл|更新|수정"
    r"|joined|registered|registriert|member since|dabei seit"
)
_PUBLISHED = (
    r"publi[scéck]|posted|written|created|asked|veröffentlich|erstellt|erschienen|geschrieben"
    r"|verfasst|gepostet|pubblicat|geplaatst|opublikow|опублик|发布|發布|发表|公開|投稿|입력|등록"
)
_URL_DATE = r"(?<!\d)((?:19|20)\d\d)([-/_]?)(\d\d)[-/_]?(\d\d)(?=[-/_.]|$)"
_SCRIPTED_DATE = r'ublished(?:_at|At|Date)?\\?" ?: ?\\?"(\d{4}-\d\d-\d\d)'
_YEAR = r"(?:19|20)\d\d"
_DATELINE = r".{0,50}?\d{4}\)? ?(?:[-–—:|]|\. |\(|/)"
_PUBLISHED_LABEL = (
    r"(?:Published|Posted|Publication [Dd]ate|Veröffentlicht|Erstellt|Erschienen|Geschrieben"
    r"|Verfasst|Publié|Publicado|Pubblicato|Gepubliceerd|Geplaatst|Opublikowano|Опубликовано"
    r"|发布时间|发布日期|公開日|投稿日)(?: (?:on|the|am|le|el|em|il|op)){0,2}[ :：]*(?:\w+, )?$"
)
MAX_SEARCHED = 100_000
MAX_YEARS = 30
MAX_TIMES = 20
_LABEL_REACH = 35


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
    """The first date in the line that is not labelled as an update's."""
    previous = 0
    for found, start in find_dates(line, language):
        label = line.lower()[max(previous, start - _LABEL_REACH) : start]
        if not pattern(_UPDATED).search(label) or pattern(_PUBLISHED).search(label[-15:]):
            return found
        previous = start
    return None


def _date_of(element: turbohtml.Element, language: str | None) -> date | None:
    for name in ("datetime", "content", "title"):
        if (value := element.attr(name)) and (found := parse_date(value, language)):
            return found
    return _date_in(short_text(element), language)


def _is_update(element: turbohtml.Element) -> bool:
    names = f"{element.attr('class') or ''} {element.attr('itemprop') or ''}".lower()
    if "publish" in names or "entry-date" in names:
        return False
    before = "".join(node.text[-200:] for node in [*islice(element.previous_siblings, 2)][::-1])
    label = tidy(before)[-_LABEL_REACH // 2 :].lower()
    return bool(pattern(_UPDATED).search(names) or pattern(_UPDATED).search(label))


def _marked_date(byline: Byline, language: str | None) -> date | None:
    dates = (_date_of(e, language) for e in byline.marked(_MARKED) if not _is_update(e))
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
    text = byline.region.text[:MAX_SEARCHED]
    for year in islice(pattern(_YEAR).finditer(text), MAX_YEARS):
        line = tidy(text[max(0, year.start() - 60) : year.end() + 8])
        for found, start in find_dates(line, language):
            if pattern(_PUBLISHED_LABEL).search(line[:start]):
                return found
    return None


def _only_time(source: turbohtml.Document, byline: Byline, language: str | None) -> date | None:
    """The day in the page's `time` elements, however far from the headline, if they agree."""
    # A document has an index of its tags, so asking it first is free.
    times = byline.dom.select("time")[:MAX_TIMES] if source.select_one("time") else []
    own = (time for time in times if not byline.is_elsewhere(time) and not _is_update(time))
    days = {_date_of(time, language) for time in own} - {None}
    return days.pop() if len(days) == 1 and not byline.is_in_index(times[0]) else None


def _scripted_date(source: turbohtml.Document) -> date | None:
    """The date in the page's embedded data, provided that the data holds no other."""
    scripts = (script.text for script in source.select("script"))
    days = {day for text in scripts for day in pattern(_SCRIPTED_DATE).findall(text)}
    return parse_date(days.pop(), None) if len(days) == 1 else None
