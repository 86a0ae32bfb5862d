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
    from turbohtml import etree

    # Copied node by node: lxml's own parser would drop deep or very long text.
    body = etree.to_lxml_html(etree.ElementView(dom))
    lxml.html.Element("html").append(body)
    return body


def to_soup(dom: turbohtml.Element) -> bs4.BeautifulSoup:
    import bs4

    # This parser takes the nesting as it is written.
    return bs4.BeautifulSoup(f"<html>{dom.html}</html>", "html.parser")
