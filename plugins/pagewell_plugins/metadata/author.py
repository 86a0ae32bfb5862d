"""Who wrote the page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import turbohtml

from pagewell_plugins.metadata.byline import Byline, short_text
from pagewell_plugins.metadata.names import CREDIT, looks_like_person, names_in, visible_names_in
from pagewell_plugins.metadata.site import Site
from pagewell_plugins.metadata.stated import Stated, describes_something_else
from pagewell_plugins.metadata.text import key, pattern, tidy

AUTHOR_TAGS = (
    "citation_author",
    "author",
    "article:author",
    "parsely-author",
    "sailthru.author",
    "dc.creator",
    "dcterms.creator",
    "byl",
    "itemprop:author",
    "og:article:author",
    "article:author_name",
)
_MARKED = (
    "[rel~=author], [itemprop~=author], [id*=author], a[href*='/author/'], a[href*='/autor/'], "
    "[class*=author i], [class*=byline i], [class*=autor], [class*=auteur], .submitted"
)
_NAME_WITHIN = "[itemprop=name], [rel~=author], .fn, [class*=name i]"
# After a date or a separator, "by" still introduces the author: "3 May 2024 by Ana Ruiz".
_CREDIT_IN_LINE = rf"(?i)(?:^|(?<=[\d|•·,–—-] )|(?<=Uhr ))(?:{CREDIT})"


def read_author(stated: Stated, site: Site, byline: Byline | None) -> str | None:
    """The authors' names, joined by semicolons. A person is preferred to the site itself."""
    the_site = None
    for names in _candidates(stated, byline):
        if people := [name for name in names if not site.is_called(name)]:
            return "; ".join({key(name): name for name in people}.values())
        the_site = the_site or next(iter(names), None)
    return the_site


def _candidates(stated: Stated, byline: Byline | None) -> Iterator[list[str]]:
    # A generator, so that the page is searched only when the cheap sources gave nothing.
    for values in stated.work_values("author"):
        yield _names_in_all(values)
    for tag in AUTHOR_TAGS:
        yield _names_in_all(stated.all_meta(tag))
    if not byline:
        return
    for line in byline.lines():
        yield list(filter(looks_like_person, _credited_in(line)))
    for element in byline.marked(_MARKED):
        if not describes_something_else(element):
            yield _marked_names(element)


def _names_in_all(credits: Iterable[str]) -> list[str]:
    return [name for credit in credits for name in names_in(credit)]


def _marked_names(element: turbohtml.Element) -> list[str]:
    inner = element.select(_NAME_WITHIN)[:6]
    leaves = [each for each in inner if not each.select_one(_NAME_WITHIN)]
    credits = [tidy(each.attr("content") or "") or short_text(each) for each in leaves]
    if names := _names_in_all(credits):
        return names
    text = short_text(element)
    if names := _credited_in(text):
        return names
    # With no "by" to go on, one word is a name only if it is all that the element says.
    return [
        name
        for name in visible_names_in(text)
        if (looks_like_person(name) if " " in name else name == text)
    ]


def _credited_in(line: str) -> list[str]:
    credit = pattern(_CREDIT_IN_LINE).search(line)
    return visible_names_in(line[credit.start() :]) if credit else []
