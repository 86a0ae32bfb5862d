"""Removes the links that let a keyboard's user skip to another part of the same page."""

from __future__ import annotations

import re
from itertools import dropwhile

from turbohtml import Element, Text

from pagewell.toolkit.nodes import flat_text, names_of, node_after, node_before, parent_of

_PARTS = "main|content|navigation|search|menu|sidebar|footer|links"
_SAYS = re.compile(rf"\s*+(?:skip|jump)\s++(?:to[:\s]*+(?:the\s++)?)?(?:{_PARTS})\b", re.IGNORECASE)
_MARKED = re.compile(r"skip[-_]?(?:link|to|nav)|jump-link\b")
_LONGEST = 50
_CONTENT = "h1, h2, h3, h4, h5, h6, pre, code, dt, td, th"


def remove_skip_links(body: Element) -> None:
    # Those above the title are left to the extractors, which take them as a sign of furniture.
    found = body.select("h1, a[href^='#']")
    links = [each for each in dropwhile(lambda each: each.tag != "h1", found) if each.tag == "a"]
    likely = [link for link in links if _SAYS.match(link.text) or _MARKED.search(names_of(link))]
    # A table of contents may name a section "Jump to search results".
    titles = {flat_text(title) for title in body.select("h1, h2, h3, h4, h5, h6")} if likely else ()
    for link in likely:
        text, parent = flat_text(link), parent_of(link)
        has_more_to_say = len(text) > _LONGEST or any(map(str.isdigit, text))
        if has_more_to_say or text in titles or not parent or link.closest(_CONTENT):
            continue
        if not any(_is_prose(node, parent) for node in (node_before(link), node_after(link))):
            link.extract()


def _is_prose(neighbour: object, parent: Element) -> bool:
    """Whether a link's neighbour makes it a part of a sentence."""
    if isinstance(neighbour, Text):
        return any(map(str.isalnum, neighbour.data))
    return isinstance(neighbour, Element) and parent.tag in ("p", "li") and neighbour.tag != "a"
