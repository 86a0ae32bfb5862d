"""Finds the wrapper with which a page hides its content until a script has run."""

from __future__ import annotations

import re
from collections.abc import Collection

from turbohtml import Document, Element

from pagewell.toolkit.nodes import attribute, names_of, outermost, text_length
from pagewell.toolkit.tags import FURNITURE
from pagewell.toolkit.text import ends_sentence
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.collapsed import OVERLAY

#: With less text than this outside its links, a page has not shown its content yet.
_LEAST_CONTENT = 250
#: In bytes of UTF-8, so that scripts with fewer characters to a sentence are measured alike.
_LEAST_BODY, _SENTENCE = 250, 100
BODY_NAME = re.compile(r"content|article|body|entry|post|story")
_BODIES = "article, main, [itemprop=articleBody]"
_NOT_PROSE = "a, nav, header, footer"


def find_cloak(
    hidden: Collection[Element], body: Element, source: Document, cascade: Cascade
) -> Element | None:
    large = outermost(
        each for each in hidden if len(each.text.encode(errors="replace")) > _LEAST_BODY
    )
    if not large:
        return None
    largest = max(large, key=text_length)
    if _holds_the_page(largest, hidden, body):
        return largest
    named = max(filter(_is_named_as_body, large), key=text_length, default=None)
    if named and _fills_a_gap(named, hidden, body) and _awaits_script(named, source, cascade):
        return named
    return None


def _holds_the_page(cloak: Element, hidden: Collection[Element], body: Element) -> bool:
    size = text_length(cloak)
    if size <= _LEAST_CONTENT or len(cloak.select("p, li, div, br")) < 2:
        return False
    if any(_is_shown(h1, hidden) for h1 in body.iter_elements("h1")):
        # A page that shows its headline has shown its content, unless the rest is next to nothing.
        return size > 20 * _LEAST_CONTENT and _shown_length(body, hidden) < _LEAST_CONTENT
    if cloak.matches("main") or cloak.select_one("h1, main"):
        return size > _shown_length(body, hidden)
    return _shown_length(body, hidden) < min(_LEAST_CONTENT, size / 10)


def _is_named_as_body(element: Element) -> bool:
    names = names_of(element)
    if not (BODY_NAME.search(names) or element.matches(_BODIES)) or OVERLAY.search(names):
        return False
    return element.closest(FURNITURE) is None


def _fills_a_gap(cloak: Element, hidden: Collection[Element], body: Element) -> bool:
    """Say whether the page's headline stands over this element, and over no shown sentence."""
    headlines = body.select("h1") or body.select("h2")
    headline = next((each for each in headlines if _is_shown(each, hidden)), None)
    if headline is None or cloak in headline.ancestors:
        return False
    around = set(cloak.ancestors)
    box = next(each for each in headline.ancestors if each in around)
    unread = {*hidden, *box.select(f"{_NOT_PROSE}, {FURNITURE}, h1, h2")}
    shown, waiting = 0, list(box.children)
    while waiting:
        if not isinstance(node := waiting.pop(), Element):
            size = len(node.text.strip().encode(errors="replace"))
            if size > _SENTENCE or (shown := shown + size) > _LEAST_BODY:
                return False
        elif node not in unread:
            if node.tag == "p" and ends_sentence(node.text):
                return False
            waiting += node.children
    return True


def _awaits_script(cloak: Element, source: Document, cascade: Cascade) -> bool:
    """Say whether its room is kept for it, it is marked as the article, or a script names it."""
    display, *unseen = (cascade.value(cloak, name) for name in ("display", "visibility", "opacity"))
    keeps_room = display != "none" and any(unseen)
    if keeps_room or cloak.matches(_BODIES):
        return True
    names = [attribute(cloak, "id"), *attribute(cloak, "class").split()[:1]]
    scripts = " ".join(script.text for script in source.iter_elements("script"))
    return any(f"{name}{quote}" in scripts for name in names if name for quote in "'\"")


def _is_shown(element: Element, hidden: Collection[Element]) -> bool:
    return not any(each in hidden for each in (element, *element.ancestors))


def _shown_length(body: Element, hidden: Collection[Element]) -> int:
    aside = outermost([*hidden, *body.select(_NOT_PROSE)])
    return text_length(body) - sum(map(text_length, aside))
