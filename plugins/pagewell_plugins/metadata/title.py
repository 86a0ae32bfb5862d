"""The page's title, without the site's name."""

from __future__ import annotations

from itertools import islice

import turbohtml

from pagewell_plugins.metadata.headline import Heading, choose_heading, likeness
from pagewell_plugins.metadata.site import SEPARATOR, Site
from pagewell_plugins.metadata.stated import Stated
from pagewell_plugins.metadata.text import key, tidy

#: A heading this much like a stated title is that title, as its author wrote it for readers.
MIN_LIKENESS = 0.3
MAX_STATED_LENGTH = 400


def read_title(
    stated: Stated, site: Site, dom: turbohtml.Element
) -> tuple[str | None, turbohtml.Element | None]:
    """Return the title, and the heading that the page's byline would stand beside."""
    whole = _stated_titles(stated)
    bare = list(dict.fromkeys(_without_site(title, site) for title in whole))
    titles = [title for title in bare if not site.is_called(title)]
    heading = choose_heading(dom, [*titles, *_main_parts(titles, site)])
    if heading and site.is_called(heading.text) and titles:
        heading = None
    if heading and _is_the_title(heading, titles):
        return _without_kicker(heading, titles), heading.element
    return next(iter(titles or bare), None), heading.element if heading else None


def _stated_titles(stated: Stated) -> list[str]:
    titles = (
        stated.meta("citation_title"),
        stated.meta("og:title"),
        stated.work_text("headline"),
        stated.meta("twitter:title", "dc.title", "dcterms.title"),
        stated.title,
    )
    trimmed = (
        title[:MAX_STATED_LENGTH].strip("|·").removesuffix(" -").strip()
        for title in titles
        if title
    )
    return list(dict.fromkeys(filter(None, trimmed)))


def _is_the_title(heading: Heading, titles: list[str]) -> bool:
    return (
        not titles
        or any(heading.key == key(part) for title in titles for part in (title, *_parts(title)))
        or likeness(heading.text, titles) >= MIN_LIKENESS
    )


def _parts(title: str) -> list[str]:
    return SEPARATOR.split(title)[::2]


def _main_parts(titles: list[str], site: Site) -> list[str]:
    """The parts of the titles that are too long to be only a section's name."""
    return [
        part
        for title in titles
        for part in _parts(title)
        if 3 * len(part) > len(title) > len(part) and not site.is_called(part)
    ]


def _without_kicker(heading: Heading, titles: list[str]) -> str:
    """Leave out a label or a count that shares the heading, where a stated title does so too."""
    if heading.key in map(key, titles):
        return heading.text
    parts = [tidy(child.text) for child in islice(heading.element, 10)]
    stated = {key(part) for title in titles for part in (title, *_parts(title))}
    main = max(parts, key=len, default="")
    return main if key(main) in stated and heading.key not in stated else heading.text


def _without_site(title: str, site: Site) -> str:
    """Drop the site's name from either end, and whatever trails it, such as a slogan."""
    pieces = SEPARATOR.split(title)
    if len(pieces) == 1:
        prefix, _, rest = title.partition(": ")
        return rest if rest and site.is_called(prefix) else title
    opens_with_site = site.is_called(pieces[0])
    for at in range(2, len(pieces), 2):
        is_last = at == len(pieces) - 1
        is_site = site.is_called(pieces[at]) or site.is_called("".join(pieces[at:]))
        if is_site or (is_last and not opens_with_site and site.is_mentioned_by(pieces[at])):
            return "".join(pieces[: at - 1]) or title
    if opens_with_site:
        return "".join(pieces[2:]) or title
    # A bar is never part of a sentence, as a dash may be.
    if "|" in pieces[-2] or "｜" in pieces[-2]:
        head = "".join(pieces[:-2])
        return head if len(head) >= len(pieces[-1]) or len(pieces[-1].split()) <= 3 else title
    return title
