"""One reading of a page, and a laxer second one where the first finds next to nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pagewell_plugins.readability.boxes import Box, build, measure
from pagewell_plugins.readability.cleaning import drop_clutter, drop_discussion, drop_furniture
from pagewell_plugins.readability.selection import Choice, choose

if TYPE_CHECKING:
    from lxml.html import HtmlElement

#: Less text than this suggests that a misleading class name has cost us the article.
MIN_TRUSTED_LENGTH = 250
#: How much more a reading that ignores class names must find to be preferred.
RETRY_GAIN = 2


def best_reading(body: HtmlElement, comments: bool) -> Choice:
    strict = _read(body, comments, trust_names=True)
    if strict.length >= MIN_TRUSTED_LENGTH:
        return strict
    lax = _read(body, comments, trust_names=False)
    is_worthwhile = lax.length >= MIN_TRUSTED_LENGTH or not strict.score
    return lax if is_worthwhile and lax.length > RETRY_GAIN * strict.length else strict


def _read(body: HtmlElement, comments: bool, trust_names: bool) -> Choice:
    boxes = build(body)
    measure(boxes)
    drop_furniture(boxes, trust_names)
    discussion = drop_discussion(boxes)
    measure(boxes)
    choice = choose(boxes, trust_names)
    for box in choice.boxes:
        drop_clutter(box, choice.core, trust_names)
    return choice.with_comments(discussion) if comments else choice


def pruned(root: Box) -> HtmlElement:
    """Edit the real tree, which no reading has touched until one is chosen."""
    for box in root.walk():
        for child in box.children:
            if child.dropped:
                # Emptied, not removed: removal moves the tail text, which is quadratic in a row.
                child.element.clear(keep_tail=True)
                child.element.tag = "div" if child.is_block else "span"
    if root.tag in ("td", "th", "li", "dd"):
        root.element.tag = "div"
    return root.element
