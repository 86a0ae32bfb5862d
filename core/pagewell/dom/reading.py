"""The passes that turn a served document into what a reader gets, in order."""

from __future__ import annotations

import copy
from functools import partial

from turbohtml import Document, Element

from pagewell.dom.assembly import (
    flatten_shadow_roots,
    place_fallback_pictures,
    place_streamed_parts,
)
from pagewell.dom.characters import drop_invisible_characters
from pagewell.dom.classes import ClassIndex
from pagewell.dom.code import CODE_TAGS, convert_code
from pagewell.dom.collapsed import label_tabs
from pagewell.dom.hidden import drop_hidden
from pagewell.dom.maths import FORMULA_TAGS, convert_formulas, convert_math_scripts
from pagewell.dom.nodes import comments
from pagewell.dom.recovery import recover_content
from pagewell.dom.tags import TagIndex

#: Elements whose content is never read as part of the page.
UNREAD = (
    "script, style, template, noscript, noembed, noframes, title, meta, link, base, svg, canvas, "
    "object, embed, select, datalist, textarea, rp"
)
_UNREAD_TAGS = UNREAD.split(", ")
_PLAYERS = ("iframe", "video", "audio")


def readable(source: Document) -> Element:
    """Return a new `body`, with everything that a reader can see or open and nothing else."""
    body = copy.deepcopy(source.select_one("body") or Element("body"))
    tags = TagIndex(body, ("template", "noscript", "script"))
    if tags.having("template"):
        place_streamed_parts(source, body)
        flatten_shadow_roots(body)
        tags = TagIndex(body, ("noscript", "script"))
    place_fallback_pictures(body, tags.having("noscript"))
    fallbacks = [each.text for each in tags.having("noscript") if body in each.ancestors]
    convert_math_scripts(tags.having("script"))
    _clean(source, body)
    recover_content(source, body, fallbacks, partial(_clean_recovered, source))
    return body


def _clean_recovered(source: Document, root: Element) -> None:
    convert_math_scripts(root.select("script"))
    _clean(source, root)


def _clean(source: Document, root: Element) -> None:
    for unread in list(root.iter_elements(_UNREAD_TAGS)):
        unread.extract()
    for comment in comments(root):
        comment.extract()
    tags = TagIndex(root, (*_PLAYERS, *FORMULA_TAGS, *CODE_TAGS))
    _empty_players(tags.having(*_PLAYERS))
    drop_invisible_characters(root)
    classes = ClassIndex(root)
    # Formulas come first: their source is in the part that is hidden.
    convert_formulas(root, classes, tags)
    drop_hidden(source, root, classes)
    label_tabs(root)
    convert_code(root, classes, tags)


def _empty_players(players: list[Element]) -> None:
    """Remove what frames and players say when they cannot be shown."""
    for player in players:
        if (stream := player.select_one("source[src]")) and not player.attr("src"):
            player.attrs["src"] = stream.attr("src")
        player.clear()
