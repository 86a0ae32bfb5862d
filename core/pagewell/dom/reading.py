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
from pagewell.dom.code import convert_code
from pagewell.dom.collapsed import label_tabs
from pagewell.dom.hidden import drop_hidden
from pagewell.dom.maths import convert_formulas, convert_math_scripts
from pagewell.dom.nodes import comments
from pagewell.dom.recovery import recover_content

#: Elements whose content is never read as part of the page.
UNREAD = (
    "script, style, template, noscript, noembed, noframes, title, meta, link, base, svg, canvas, "
    "object, embed, select, datalist, textarea, rp"
)


def readable(source: Document) -> Element:
    """Return a new `body`, with everything that a reader can see or open and nothing else."""
    body = copy.deepcopy(source.select_one("body") or Element("body"))
    place_streamed_parts(source, body)
    flatten_shadow_roots(body)
    place_fallback_pictures(body)
    fallbacks = [fallback.text for fallback in body.iter_elements("noscript")]
    _clean(source, body)
    recover_content(source, body, fallbacks, partial(_clean, source))
    return body


def _clean(source: Document, root: Element) -> None:
    convert_math_scripts(root)
    root.remove(UNREAD)
    _drop_unread_text(root)
    drop_invisible_characters(root)
    classes = ClassIndex(root)
    # Formulas come first: their source is in the part that is hidden.
    convert_formulas(root, classes)
    drop_hidden(source, root, classes)
    label_tabs(root)
    convert_code(root, classes)


def _drop_unread_text(root: Element) -> None:
    """Remove comments, and what frames and players say when they cannot be shown."""
    for comment in comments(root):
        comment.extract()
    for player in list(root.iter_elements(("iframe", "video", "audio"))):
        if (stream := player.select_one("source[src]")) and not player.attr("src"):
            player.attrs["src"] = stream.attr("src")
        player.clear()
