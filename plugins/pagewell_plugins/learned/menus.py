"""Shortens long menus before the page is measured. They are a third of a typical page's nodes."""

from __future__ import annotations

from turbohtml import Element

# Menus go first, so that a header which cannot go as a whole still loses its menu.
_SELECTORS = ("nav, [role=navigation], [role=menu]", "header, footer, [role=contentinfo]")
_MIN_LINKS, _LINKS_LEFT = 8, 3
_MAX_LETTERS_A_LINK = 40
#: On a page with less other text than this, the menus may be the content.
_MIN_REST = 300


def shorten_menus(body: Element) -> None:
    """Leave a few links of each long menu, for the network to see where it was."""
    rest = _letters(body)
    for selector in _SELECTORS:
        menus = []
        for element in body.select(selector):
            around = element.parent
            if isinstance(around, Element) and around.closest(f"{selector}, main, article"):
                continue
            if len(links := element.select("a")) < _MIN_LINKS:
                continue
            letters = _letters(element)
            terse = letters < _MAX_LETTERS_A_LINK * len(links)
            if terse and not element.select_one("main, article, pre, h1"):
                menus.append((element, links[:_LINKS_LEFT]))
                rest -= letters
        if rest < _MIN_REST:
            return
        for element, links in menus:
            items = [Element("li", children=[link.extract()]) for link in links]
            element.clear()
            element.append(Element("ul", children=items))


def _letters(element: Element) -> int:
    text = element.text
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")
