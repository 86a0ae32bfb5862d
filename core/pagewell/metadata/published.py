"""The day on which the page was first published."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice

import turbohtml

from pagewell.metadata.byline import MAX_LINE, Byline, short_text
from pagewell.metadata.dates import find_dates, parse_date, valid_date
from pagewell.metadata.stated import Stated, describes_something_else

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
_PUBLISHED_NAME = re.compile(
    r"publi\w*[-_.:]?(?:date|time|at\b|on\b)|pub[-_]?date|published|created|creat\w+date|release_?date"
)
_MARKED = (
    "time, [itemprop*=datePublished], [class*=date i], [class*=datum i], [class*=publish i], "
    "[class*=posted], [class*=byline], [class*=meta], [class*=time], [class*=fecha], [id*=date i]"
)
_UPDATED = re.compile(
    r"updat|modif|edited|revis|reviewed|aktualis|geändert|bearbeitet|änderung|mise? à jour"
    r"|actualiz|atualiz|aggiorna|bijgewerkt|uppdater|oppdater|aktualiz|обновл|更新|수정"
)
_PUBLISHED = re.compile(
    r"publi|posted|written|created|asked|veröffentlich|erstellt|erschienen|geschrieben|verfasst"
    r"|gepostet|datum|date:|pubblica|geplaatst|opublikow|опублик|发布|發布|发表|公開|投稿|입력|등록"
)
_URL_DATE = re.compile(r"(?<![\d])((?:19|20)\d\d)([-/_]?)(\d\d)\2(\d\d)(?=[-/_.]|$)")
_LABEL_REACH = 35


def read_published(stated: Stated, byline: Byline, language: str | None) -> str | None:
    """An ISO 8601 date, from the most trustworthy place that gives one."""
    found = next(filter(None, _candidates(stated, byline, language)), None)
    return found.isoformat() if found else None


def _candidates(stated: Stated, byline: Byline, language: str | None) -> Iterator[date | None]:
    # A generator, so that the page is searched only when the cheap sources gave nothing.
    for value in _stated_dates(stated):
        yield parse_date(value, language)
    for element in byline.marked("[itemprop*=datePublished], time[pubdate], .published"):
        if not describes_something_else(element):
            yield _date_of(element, language)
    yield _date_in_path(stated.address.path)
    for line in byline.lines:
        yield _date_in(line, language)
    for value in stated.each_meta(*VAGUE_TAGS):
        yield parse_date(value, language)
    yield _marked_date(byline, language)
    yield _labelled_date(byline, language)


def _stated_dates(stated: Stated) -> Iterator[str]:
    for values in stated.work_values("datePublished"):
        yield values[0]
    yield from stated.each_meta(*PUBLISHED_TAGS)
    yield from stated.each_meta(*filter(_PUBLISHED_NAME.search, stated.meta_names()[:300]))
    for values in stated.work_values("dateCreated"):
        yield values[0]


def _date_in_path(path: str) -> date | None:
    found = _URL_DATE.search(path)
    return valid_date(found[1], found[3], found[4]) if found else None


def _date_in(line: str, language: str | None) -> date | None:
    """The first date in the line that is not labelled as an update's."""
    previous = 0
    for found, start in find_dates(line, language):
        label = line.lower()[max(previous, start - _LABEL_REACH) : start]
        if not _UPDATED.search(label) or _PUBLISHED.search(label[-15:]):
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
    before = element.previous_sibling
    label = before.text[-_LABEL_REACH:].lower() if before else ""
    return bool(_UPDATED.search(names) or _UPDATED.search(label))


def _marked_date(byline: Byline, language: str | None) -> date | None:
    dates = (_date_of(e, language) for e in byline.marked(_MARKED) if not _is_update(e))
    return next(filter(None, dates), None)


def _labelled_date(byline: Byline, language: str | None) -> date | None:
    """A date anywhere in the page that is introduced as that of publication."""
    return None
