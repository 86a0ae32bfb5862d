"""The page's title, without the site's name."""

from __future__ import annotations

from itertools import islice

import turbohtml

from pagewell_plugins.describe.metadata.headline import Heading, choose_heading, likeness
from pagewell_plugins.describe.metadata.site import SEPARATOR, Site
from pagewell_plugins.describe.metadata.stated import Stated
from pagewell_plugins.describe.metadata.text import key, tidy, words

#: A heading this much like a stated title is that title, as its author wrote it for readers.
MIN_LIKENESS = 0.3
MAX_STATED_LENGTH = 400
MAX_SITE_WORDS = 4


def read_title(
    stated: Stated, site: Site, dom: turbohtml.Element, known: str | None
) -> tuple[str | None, Heading | None]:
    """Return the title, and the heading that shows it or stands in its place."""
    whole = [known[:MAX_STATED_LENGTH]] if known else _stated_titles(stated)
    bare = list(dict.fromkeys(_without_site(title, site) for title in whole))
    titles = [title for title in bare if not site.is_called(title)]
    endings = (parts[-1] for parts in map(_parts, titles) if len(parts) > 1)
    heading = choose_heading(
        dom,
        [*titles, *_main_parts(titles, site)],
        endings={key(end) for end in endings if len(end.split()) <= MAX_SITE_WORDS},
        is_site=lambda text: bool(titles) and site.is_called(text),
    )
    if heading and _is_the_title(heading, titles):
        return _without_kicker(heading, titles), heading
    return next(iter(titles or bare), None), heading


def _stated_titles(stated: Stated) -> list[str]:
    titles = (
        stated.meta("citation_title"),
        stated.meta("og:title"),
        stated.work_text("headline"),
        stated.meta("twitter:title", "dc.title", "dcterms.title"),
        stated.title,
    )
    cut = (title[:MAX_STATED_LENGTH] for title in titles if title)
    trimmed = (title.strip("|·").removesuffix(" -").strip() for title in cut)
    return list(dict.fromkeys(filter(None, trimmed)))


def _is_the_title(heading: Heading, titles: list[str]) -> bool:
    return (
        not titles
        or heading.element.matches("[itemprop~=headline], .entry-title")
        or any(heading.key == key(part) for title in titles for part in (title, *_parts(title)))
        or likeness(heading.text, titles) >= MIN_LIKENESS
        or any({*words(_parts(title)[0])} < {*words(heading.text)} for title in titles)
    )


def _parts(title: str) -> list[str]:
    """Split a title at its separators, or before a name in brackets: "Rules (GNU make)"."""
    parts = SEPARATOR.split(title)[::2]
    return parts if len(parts) > 1 else title.removesuffix(")").split(" (", title.endswith(")"))


def _main_parts(titles: list[str], site: Site) -> list[str]:
    """Return the first part of each title, and those too long to be only a section's name."""
    return [
        part
        for title in titles
        for place, part in enumerate(_parts(title))
        if part != title and (place == 0 or 3 * len(part) > len(title)) and not site.is_called(part)
    ]


def _without_kicker(heading: Heading, titles: list[str]) -> str:
    """Leave out a label or a count that shares the heading, where a stated title does so too."""
    main = max((tidy(child.text) for child in islice(heading.element, 10)), key=len, default="")
    parts = (part for title in titles for part in (title, *_parts(title), title.partition(": ")[2]))
    if key(main) == heading.key or key(main) not in map(key, parts):
        return heading.text
    if not any(key(title).startswith(heading.key) for title in titles):
        return main
    # The stated title has both. They are one title if the heading, too, punctuates the join.
    label = heading.text.removesuffix(main).strip()
    is_kicker = label != heading.text and label[-1:].isalnum() and main[:1] not in "-–—:|·("
    return main if is_kicker else heading.text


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
