"""Frames and players, which become links to what they show."""

from __future__ import annotations

import math
import re

from turbohtml import Element

from pagewell.toolkit.nodes import attribute, make, names_of, replace
from pagewell.toolkit.parsing import UNDISPLAYED
from pagewell.toolkit.text import strip_invisible
from pagewell.toolkit.words import COMMENT_WORDS, FURNITURE_WORDS, name_words
from pagewell_plugins.render.urls import Resolver
from pagewell_plugins.render.vocabulary import ADDED

_ADDRESSES = ("src", "data-src", "data-lazy-src")
_PLAYER = re.compile(r"/embed/|/video/|player")
#: In a frame's address, class, id or short title, these name a part of the site.
_WIDGET_WORDS = (FURNITURE_WORDS - {"share"}).union(
    COMMENT_WORDS, ("affiliate", "banner", "chat", "like", "login", "plugins", "widget", "widgets")
)
_WIDGET = re.compile(r"captcha|button|googleads|pagead|adserv|safeframe|syncframe", re.IGNORECASE)
_ADVERT = re.compile(r"\bad (?:cont|frame)|consent (?:message|manager)|captcha", re.IGNORECASE)
_ADVERT_SIZES = frozenset({(300, 250), (336, 280), (300, 600), (970, 250)})
_HEIGHT = re.compile(r"(?<![\w-])height:([^;!]*)")
#: In pixels. A smaller frame is a button, a banner or a tracker.
_NARROWEST, _LOWEST = 200, 100
_LONGEST_TITLE = 200


def link_frames(root: Element, resolver: Resolver) -> None:
    for frame in list(root.iter_elements(("iframe", "video", "audio"))):
        targets = (resolver.resolve(attribute(frame, name)) for name in _ADDRESSES)
        target = next(filter(None, targets), None)
        if not target or frame.closest("a, pre, code"):
            continue
        title = " ".join(strip_invisible(attribute(frame, "title")[:_LONGEST_TITLE]).split())
        if frame.tag != "iframe":
            label = frame.tag.title()
        elif _PLAYER.search(target):
            label = "Embedded media"
        elif _holds_content(frame, target, title):
            label = "Embedded page"
        else:
            continue
        link = make("a", title or label, {"href": target, ADDED: ""})
        replace(frame, Element("div", None, [link]))


def _holds_content(frame: Element, target: str, title: str) -> bool:
    style = attribute(frame, "style")
    if frame.matches("[hidden], [aria-hidden=true]") or UNDISPLAYED.search(style):
        return False
    # Charts are styled with a width of 0 and a minimum width, so only the attribute tells.
    width = _pixels(attribute(frame, "width"))
    written = attribute(frame, "height") or next(iter(_HEIGHT.findall(style)), "")
    height = _pixels(written)
    if (width, height) in _ADVERT_SIZES or width < _NARROWEST or height < _LOWEST:
        return False
    # A slug of many words is a subject, such as "the-cost-of-social-care".
    parts = [part for part in target.partition("?")[0].split("/") if part.count("-") < 2]
    names = f"{'/'.join(parts)} {names_of(frame)} {title if title.count(' ') < 2 else ''}"
    if _WIDGET_WORDS & name_words(names) or _WIDGET.search(names) or _ADVERT.search(title):
        return False
    # A frame that only carries messages between sites has neither a title nor a size.
    return bool(title or written or "embed" in target)


def _pixels(length: str) -> float:
    """Return a length in pixels, or infinity if it has other units or is missing."""
    found = re.fullmatch(r"\s*(\d{1,5})(?:px)?\s*", length)
    return int(found[1]) if found else math.inf
