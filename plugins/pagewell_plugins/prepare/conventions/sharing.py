"""Removes the links that share a figure, which would otherwise be read as its caption."""

from __future__ import annotations

import re

from turbohtml import Element

from pagewell.toolkit.nodes import attribute, outermost, remove, text_length
from pagewell.toolkit.words import name_words

#: An address that hands the page's own address to a network, a messenger or a new e-mail.
_HANDS_ON = re.compile(
    r"^mailto:\?|(?:shar(?:e|ing)|intent/|pin/create|submit|send)[^?]{0,30}\?(?:.*&)?"
    r"(?:u|url|text|link|media)=",
    re.IGNORECASE,
)
_NAMES = frozenset({"share", "sharing"})
_MAX_LABEL = 40
_KEPT = "a, img, video, audio, iframe, figcaption"


def remove_share_links(body: Element) -> None:
    for figure in outermost(body.select("figure")):
        if links := list(filter(_is_share_link, figure.select("a"))):
            remove(links)
            _remove_emptied_boxes(figure)


def _remove_emptied_boxes(figure: Element) -> None:
    """Remove a box that has only a label left. One around the picture loses its misleading name."""
    around_picture = {*pictures[0].ancestors} if len(pictures := figure.select("img")) == 1 else ()
    for box in outermost(filter(_is_named, figure.select(":is(div, span, p, ul)[class]"))):
        if box in around_picture:
            del box.attrs["class"]
        elif text_length(box) < _MAX_LABEL / 2 and not box.select_one(_KEPT):
            box.extract()


def _is_share_link(link: Element) -> bool:
    address = attribute(link, "href")[:2000]
    is_scripted = address in ("", "#") or address.startswith("javascript:")
    if not (_HANDS_ON.search(address) or (is_scripted and _is_named(link))):
        return False
    # A link may wrap the picture itself, and a table or a listing may show such addresses.
    is_content = link.select_one("img") or link.closest("pre, code, table, blockquote")
    return not is_content and text_length(link) <= _MAX_LABEL


def _is_named(element: Element) -> bool:
    return not _NAMES.isdisjoint(name_words(attribute(element, "class")[:200]))
