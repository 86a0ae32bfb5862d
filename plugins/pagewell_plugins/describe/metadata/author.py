"""Who wrote the page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import turbohtml

from pagewell.toolkit.nodes import attribute, matches
from pagewell_plugins.describe.metadata.byline import Byline, short_text
from pagewell_plugins.describe.metadata.dates import find_dates
from pagewell_plugins.describe.metadata.labels import CREDIT, FIRM_CREDIT
from pagewell_plugins.describe.metadata.names import (
    east_asian_names,
    looks_like_person,
    names_in,
    visible_names_in,
)
from pagewell_plugins.describe.metadata.site import Site
from pagewell_plugins.describe.metadata.stated import Stated, describes_something_else
from pagewell_plugins.describe.metadata.text import key, pattern, tidy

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
    "article:author_name",
)
_VENDOR_TAGS = (":author", ".author", "-author", "_author", ":authors", ".creator.personalname")
_MARKED = (
    "[rel~=author], [itemprop~=author], [id*=author], a[href*='/aut']:is([href*='/author/'], "
    "[href*='/authors/'], [href*='/autor/'], [href*='/autoren/'])"
)
_CLASSES = ("author", "byline", "autor", "auteur", "verfasser", "writer", "username", "submitted")
_PROFILE = r"/(?:users?|u|members|[Pp]rofile?|staff)/(?!reg|log|sign|edit|account|settings)[^/?#]"
#: Two words, unless they name a section or a city.
_FULL_NAME = (
    r"(?i)(?!.*\b(?:news?|blog|press|releases?|updates?|posts?|articles?|stories|read|comments?"
    r"|events?|reviews?|guides?|reports?|san|los|aktuelles?)\b)[^\W\d]{2,}(?: \w\.)? [^\W\d][\w-]+"
)
MAX_SHORT_LINE = 60
_NAME_WITHIN = "[itemprop=name], [rel~=author], .fn, [class*=name i]"
# After a date or a separator, "by" still introduces the author: "3 May 2024 by Ana Ruiz".
_CREDIT_IN_LINE = rf"(?i)(?:^|[\d|•·,–—-] |Uhr |ago )(?P<credit>{CREDIT})"
# After a section's name it does so only in a line with a date: "Transport By Ana Ruiz 3 May 2024".
_CREDIT_AFTER_WORD = r" (?P<credit>By|Von|Por|Par|Door|[Pp]osted by|[Ww]ritten by) "
#: After these, "by" names the owner of the site or what it was made with.
_OWNER_OR_TOOL = r"©|\b(?i:copyright|generated|powered|built|hosted)\b"
_DESIGNER = r"(?i)\b(?:theme|template|(?:web)?design)"
_OF_WRITING = r"(?i)^\W*(?:by|von|par|por)\b|" + FIRM_CREDIT + r"|post|publi|veröffentlicht"
_WRITTEN_BY = r"(?i)written by|author|verfasst von|geschrieben von|écrit par|escrito por"


def read_author(stated: Stated, site: Site, byline: Byline | None) -> str | None:
    """Return the authors' names, joined by semicolons. A person is preferred to the site."""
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
    for name in (*AUTHOR_TAGS, *(name for name in stated.tags if name.endswith(_VENDOR_TAGS))):
        if name in stated.tags:
            yield _names_in_all(stated.each_meta(name))
    if pattern(_WRITTEN_BY).fullmatch(stated.meta("twitter:label1") or ""):
        yield _names_in_all(stated.each_meta("twitter:data1"))
    if byline:
        yield from _visible_candidates(byline)


def _visible_candidates(byline: Byline) -> Iterator[list[str]]:
    for line in byline.lines():
        if (people := _people_in(line)) and not _credits_site(line, people[0], byline):
            yield people
    yield from map(east_asian_names, byline.lines_after)
    for element in byline.marked(_MARKED, _CLASSES):
        line = short_text(element.parent or element)
        is_designer = pattern(_DESIGNER).search(line) and byline.is_in_footer(line)
        if not (is_designer or describes_something_else(element)):
            yield _marked_names(element)
    for line in byline.labelled(FIRM_CREDIT):
        yield _people_in(line) if len(line.partition(",")[0]) <= MAX_SHORT_LINE else []
    for link in byline.nodes_after():
        if matches(link, "a") and pattern(_PROFILE).search(attribute(link, "href")):
            before = link.previous_sibling.text[-20:].lower() if link.previous_sibling else ""
            if not ("last" in before or byline.is_elsewhere(link) or byline.is_in_index(link)):
                yield _marked_names(link)
    for line in byline.lines_after[:3]:
        yield _beside_date(line)


def _credits_site(line: str, name: str, byline: Byline) -> bool:
    """Say whether the line names a tool or an owner. In a footer, it does by default."""
    before = line.partition(name)[0]
    if pattern(_OF_WRITING).search(before):
        return False
    return bool(pattern(_OWNER_OR_TOOL).search(before)) or byline.is_in_footer(line)


def _people_in(line: str) -> list[str]:
    return east_asian_names(line) or list(filter(looks_like_person, _credited_in(line)))


def _beside_date(line: str) -> list[str]:
    """Return the name in a line of a date and a full name: "3 May 2024 / Ana Ruiz"."""
    parts = pattern(r" [|•·/–-] ").split(line)
    if len(parts) != 2 or len(line) > MAX_SHORT_LINE:
        return []
    others = [part for part in parts if not any(find_dates(part, "en-GB"))]
    is_name = len(others) == 1 and pattern(_FULL_NAME).fullmatch(others[0])
    return list(filter(looks_like_person, names_in(others[0]))) if is_name else []


def _names_in_all(credits: Iterable[str]) -> list[str]:
    return [name for credit in credits for name in names_in(credit)]


def _marked_names(element: turbohtml.Element) -> list[str]:
    inner = element.select(_NAME_WITHIN)[:6]
    leaves = [each for each in inner if not each.select_one(_NAME_WITHIN)]
    credits = [tidy(each.attr("content") or "") or short_text(each) for each in leaves]
    if names := _names_in_all(credits):
        return names
    text = short_text(element)
    if names := east_asian_names(text) or _credited_in(text):
        return names
    # With no "by" to go on, one word is a name only if it is all that the element says.
    names = visible_names_in(text)
    return [name for name in names if (looks_like_person(name) if " " in name else name == text)]


def _credited_in(line: str) -> list[str]:
    credit = pattern(_CREDIT_IN_LINE).search(line)
    if not credit and (within := pattern(_CREDIT_AFTER_WORD).search(line)):
        credit = within if any(find_dates(line, "en-GB")) else None
    return visible_names_in(line[credit.start("credit") :]) if credit else []
