"""What a page says about itself: title, author, date, language, description and site name."""

from __future__ import annotations

import turbohtml


def read_metadata(
    source: turbohtml.Document, dom: turbohtml.Element, url: str | None
) -> dict[str, str | None]:
    title = source.select_one("title")
    unknown = dict.fromkeys(("author", "published", "language", "description", "site_name"))
    return {"title": " ".join(title.text.split()) or None if title else None, **unknown}


def find_headline(dom: turbohtml.Element, title: str | None) -> str | None:
    heading = dom.select_one("h1")
    return " ".join(heading.text.split()) or None if heading else None
