"""Hand the tree to extractors written for lxml or BeautifulSoup."""

from __future__ import annotations

from typing import TYPE_CHECKING

import turbohtml

if TYPE_CHECKING:
    import bs4
    import lxml.html


def to_lxml(dom: turbohtml.Element) -> lxml.html.HtmlElement:
    import lxml.html

    parser = lxml.html.HTMLParser(huge_tree=True, encoding="utf-8")
    return lxml.html.document_fromstring(dom.html.encode(errors="replace"), parser=parser).body


def to_soup(dom: turbohtml.Element) -> bs4.BeautifulSoup:
    import bs4

    return bs4.BeautifulSoup(dom.html, "lxml")
