"""What a page says about itself: title, author, date, language, description and site name."""

from __future__ import annotations

import turbohtml

from pagewell.metadata.author import read_author
from pagewell.metadata.byline import Byline
from pagewell.metadata.headline import find_headline
from pagewell.metadata.published import read_published
from pagewell.metadata.site import Site, read_language
from pagewell.metadata.stated import Stated
from pagewell.metadata.text import tidy
from pagewell.metadata.title import read_title

__all__ = ["find_headline", "read_metadata"]


def read_metadata(
    source: turbohtml.Document, dom: turbohtml.Element, url: str | None
) -> dict[str, str | None]:
    """Return the six standard fields, each None where the page does not give it.

    `source` supplies what is stated for machines, and `dom` what a reader sees. Neither changes.
    """
    stated = Stated.read(source, url)
    site = Site.read(stated)
    title, heading = read_title(stated, site, dom)
    byline = None if stated.is_catalogue() else Byline(dom, heading)
    language = read_language(stated, source)
    fields = {
        "title": title,
        "author": read_author(stated, site, byline),
        "published": read_published(stated, byline, language),
        "language": language,
        "description": stated.meta("description", "og:description", "twitter:description")
        or stated.work_text("description")
        or stated.meta("dc.description", "dcterms.description", "dcterms.abstract"),
        "site_name": site.name,
    }
    return {name: tidy(value or "") or None for name, value in fields.items()}
