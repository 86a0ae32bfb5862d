"""The day on which the page says that it was last changed."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date

from pagewell_plugins.describe.metadata.byline import Byline
from pagewell_plugins.describe.metadata.dates import labelled_dates, parse_date
from pagewell_plugins.describe.metadata.labels import FIRM_UPDATED, UPDATED
from pagewell_plugins.describe.metadata.stated import Stated
from pagewell_plugins.describe.metadata.text import pattern

MODIFIED_TAGS = (
    "article:modified_time",
    "og:updated_time",
    "itemprop:datemodified",
    "dcterms.modified",
    "dc.date.modified",
    "last-modified",
)


def read_modified(
    stated: Stated, byline: Byline | None, language: str | None, published: str | None
) -> str | None:
    """An ISO 8601 date that is not before the day of publication."""
    days = (day.isoformat() for day in _candidates(stated, byline, language) if day)
    return next((day for day in days if day >= (published or "")), None)


def _candidates(
    stated: Stated, byline: Byline | None, language: str | None
) -> Iterator[date | None]:
    for values in stated.work_values("dateModified"):
        yield parse_date(values[0], language)
    for value in stated.each_meta(*MODIFIED_TAGS):
        yield parse_date(value, language)
    if not byline:
        return
    yield from reversed(byline.history.days("revised", "updated"))
    for line in byline.lines():
        if pattern(UPDATED).search(line.lower()):
            dates = labelled_dates(line, language)
            yield from (day for day, label in dates if pattern(UPDATED).search(label))
    for line in byline.labelled(FIRM_UPDATED):
        yield from (day for day, _ in labelled_dates(line, language))
