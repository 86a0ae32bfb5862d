"""Shortens long menus before the page is measured. They are a third of a typical page's nodes."""

from __future__ import annotations

from collections.abc import Iterator

from turbohtml import Element

_FRAMES = "header, footer, [role=contentinfo]"
_MENUS = "nav, [role=navigation], [role=menu]"
_MIN_LINKS, _LINKS_LEFT = 8, 3
_MAX_LETTERS_A_LINK = 40
#: On a page with less other text than this, a `nav` may be the content.
_MIN_REST = 300


def shorten_menus(body: Element) -> None:
    """Leave a few links of each long menu, for the network to see where it was."""
    for frame in _long_menus(body, _FRAMES):
        _shorten(frame)
    menus = list(_long_menus(body, _MENUS))
    if menus and _letters(body) - sum(map(_letters, menus)) >= _MIN_REST:
        for menu in menus:
            _shorten(menu)


def _long_menus(body: Element, selector: str) -> Iterator[Element]:
    for element in body.select(selector):
        around = element.parent
        if isinstance(around, Element) and around.closest(f"{selector}, main, article"):
            continue
        links = len(element.select("a"))
        terse = links >= _MIN_LINKS and _letters(element) < _MAX_LETTERS_A_LINK * links
        if terse and not element.select_one("main, article, pre, h1"):
            yield element


def _shorten(menu: Element) -> None:
    items = [Element("li", children=[link.extract()]) for link in menu.select("a")[:_LINKS_LEFT]]
    menu.clear()
    menu.append(Element("ul", children=items))


def _letters(element: Element) -> int:
    text = element.text
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")
