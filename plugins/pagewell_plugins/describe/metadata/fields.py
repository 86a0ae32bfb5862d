"""Reads the standard fields from what a page states for machines and what it shows."""

from __future__ import annotations

from pagewell import Page
from pagewell_plugins.describe.metadata.author import read_author
from pagewell_plugins.describe.metadata.byline import Byline
from pagewell_plugins.describe.metadata.days import Days
from pagewell_plugins.describe.metadata.language import read_language
from pagewell_plugins.describe.metadata.site import Site
from pagewell_plugins.describe.metadata.stated import Stated, read_canonical_url
from pagewell_plugins.describe.metadata.text import tidy
from pagewell_plugins.describe.metadata.title import read_title


def read_fields(page: Page) -> dict[str, str | None]:
    fields = _from_html(page) if page.is_html else {"language": read_language(page, None)}
    return {"modified": None, **fields, "canonical_url": read_canonical_url(page)}


def _from_html(page: Page) -> dict[str, str | None]:
    stated, dom = Stated(page.source, page.url), page.dom
    site = Site(stated)
    # The fetcher or an earlier plugin may know the title better.
    title, heading = read_title(stated, site, dom, known=page.metadata.get("title"))
    language = read_language(page, stated)
    headline = heading.element if heading else None
    byline = None if stated.is_catalogue() else Byline(page, headline, language)
    days = Days(stated, byline, language)
    published = days.published()
    fields = {
        "title": title,
        "author": read_author(stated, site, byline),
        "published": published,
        "modified": days.modified(published),
        "language": language,
        "description": stated.meta("description", "og:description", "twitter:description")
        or stated.work_text("description")
        or stated.meta("dc.description", "dcterms.description", "dcterms.abstract"),
        "site_name": site.name,
        "headline": heading.text if heading else None,
    }
    return {name: tidy(value or "") or None for name, value in fields.items()}
