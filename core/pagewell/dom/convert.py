"""Hand the tree to extractors written for lxml or BeautifulSoup."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import bs4
    import lxml.html
    import turbohtml


def to_lxml(dom: turbohtml.Element) -> lxml.html.HtmlElement:
    """Return a copy of the body, inside an `html` root."""
    import lxml.html

    # Without `huge_tree`, lxml silently drops text that is deep or very long.
    parser = lxml.html.HTMLParser(huge_tree=True, encoding="utf-8")
    markup = dom.html.encode(errors="replace")
    return lxml.html.document_fromstring(markup, parser=parser)[-1]


def to_soup(dom: turbohtml.Element) -> bs4.BeautifulSoup:
    import bs4

    # This parser takes the nesting as it is written.
    return bs4.BeautifulSoup(f"<html>{dom.html}</html>", "html.parser")
