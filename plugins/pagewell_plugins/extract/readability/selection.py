"""Scores the containers of paragraphs, and widens the best one to the whole of the content."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

import attrs

from pagewell_plugins.extract.readability.boxes import Box, build, measure
from pagewell_plugins.extract.readability.cleaning import (
    NEGATIVE,
    POSITIVE,
    drop_clutter,
    drop_discussion,
    drop_furniture,
)

if TYPE_CHECKING:
    from lxml.html import HtmlElement

#: Less text than this suggests that a misleading class name has cost us the article.
MIN_TRUSTED_LENGTH = 250
#: How much more an attempt that ignores class names must find to be preferred.
RETRY_GAIN = 2

MIN_PARAGRAPH = 25
#: The share of a paragraph's points that each ancestor gets, nearest first.
SHARES = (1, 1 / 2, 1 / 6, 1 / 9, 1 / 12)
TAG_POINTS = {"div": 5, "article": 10, "main": 5, "td": 3, "blockquote": 3, "ul": -3, "ol": -3}
NAME_POINTS = 25
TABLE_PARTS = ("tr", "tbody", "thead")
#: An ancestor is taken if posts like the best one make up this share of what it adds.
SIMILAR_SHARE = 0.35
#: A sibling with this share of the best score is part of the same content.
SIBLING_SHARE = 0.2
#: An ancestor is taken instead if it has this many times the prose...
WIDENING_GAIN = 1.5
#: ...and if prose makes up this share of what it adds.
WIDENING_PURITY = 0.55


@attrs.frozen
class Choice:
    #: What is kept, in document order.
    boxes: list[Box]
    #: The container that scored best.
    best: Box
    score: float

    @property
    def length(self) -> int:
        return sum(box.own_length for root in self.boxes for box in root.walk())


def find_content(body: HtmlElement, comments: bool) -> Choice:
    """Trust class names first. If that finds next to nothing, try again without them."""
    strict = _attempt(body, comments, trust_names=True)
    if strict.length >= MIN_TRUSTED_LENGTH:
        return strict
    lax = _attempt(body, comments, trust_names=False)
    is_worthwhile = lax.length >= MIN_TRUSTED_LENGTH or not strict.score
    return lax if is_worthwhile and lax.length > RETRY_GAIN * strict.length else strict


def _attempt(body: HtmlElement, comments: bool, trust_names: bool) -> Choice:
    boxes = build(body)
    measure(boxes)
    drop_furniture(boxes, trust_names)
    discussion = drop_discussion(boxes)
    measure(boxes)
    choice = _choose(boxes, trust_names)
    for box in choice.boxes:
        drop_clutter(box, choice.best, trust_names)
    if comments:  # they return in their place, or after the content
        for box in discussion:
            box.dropped = False
        end = choice.boxes[-1].last_index
        choice.boxes.extend(box for box in discussion if box.index > end)
    return choice


def pruned(root: Box) -> HtmlElement:
    """Remove the dropped boxes from the real tree, which was not edited until now."""
    for box in root.walk():
        for child in box.children:
            if child.dropped:
                # Emptied, not removed: removal moves the tail text, which is quadratic in a row.
                child.element.clear(keep_tail=True)
                child.element.tag = "div" if child.is_block else "span"
    if root.tag in ("td", "th", "li", "dd"):
        root.element.tag = "div"
    return root.element


def _choose(boxes: list[Box], trust_names: bool) -> Choice:
    body = boxes[0]
    candidates = _score(body, trust_names)
    if not candidates:
        return Choice([body], body, 0)
    best = max(candidates, key=lambda box: box.score)
    chosen = _widen(_with_similar(best, candidates))
    # A bare wrapper hides the true siblings, and a row cannot stand without its table.
    while chosen.parent and (chosen.parent.length == chosen.length or chosen.tag in TABLE_PARTS):
        chosen = chosen.parent
    return Choice(_with_siblings(chosen, best), best, best.score)


def _score(body: Box, trust_names: bool) -> list[Box]:
    candidates: dict[Box, None] = {}
    for box in body.walk():
        if not box.is_block or box.run_length < MIN_PARAGRAPH:
            continue
        points = 1 + box.run_commas + min(box.run_length / 100, 3 + box.run_length / 300)
        # Text beside blocks, or broken by <br>, is a paragraph of the box itself.
        is_container = box.has_blocks or box is body or (box.tag != "p" and box.run_length > 600)
        holders = [box] * is_container + list(islice(box.ancestors(), len(SHARES)))
        for holder, share in zip(holders, SHARES, strict=False):
            holder.score += points * share
            candidates[holder] = None
    for box in candidates:
        box.score += TAG_POINTS.get(box.tag, 0)
        if trust_names:
            box.score += NAME_POINTS * (bool(box.names & POSITIVE) - bool(box.names & NEGATIVE))
        box.score *= 1 - box.link_density
    return list(candidates)


def _with_similar(best: Box, candidates: list[Box]) -> Box:
    """Posts of a thread, and parts of an article split by adverts, share one template."""
    signature = best.signature
    if not signature[1]:
        return best
    similar = [b for b in candidates if b.tag == best.tag and b.prose and b.signature == signature]
    similar = [other for other in similar if not other.holds(best) and not best.holds(other)]
    chosen = best
    for ancestor in islice(best.ancestors(), 8):
        held = sum(
            other.length for other in similar if ancestor.holds(other) and not chosen.holds(other)
        )
        if held > SIMILAR_SHARE * (ancestor.length - chosen.length):
            chosen = ancestor
    return chosen


def _widen(chosen: Box) -> Box:
    """Pages made of sections spread their prose too thinly for one container to collect it."""
    for ancestor in chosen.ancestors():
        added_prose = ancestor.prose - chosen.prose
        is_prose = added_prose > WIDENING_PURITY * (ancestor.length - chosen.length)
        if is_prose and ancestor.prose > WIDENING_GAIN * chosen.prose:
            chosen = ancestor
    return chosen


def _with_siblings(chosen: Box, best: Box) -> list[Box]:
    if not chosen.parent:
        return [chosen]
    threshold = max(10, SIBLING_SHARE * best.score)
    return [
        box
        for box in chosen.parent.children
        if box is chosen or (not box.dropped and _belongs(box, chosen, threshold))
    ]


def _belongs(sibling: Box, chosen: Box, threshold: float) -> bool:
    if sibling.names & NEGATIVE or sibling.link_density > 0.25:
        return False
    if sibling.score >= threshold or sibling.tag == "pre":
        return True
    is_all_prose = sibling.prose > 0.7 * sibling.length
    return is_all_prose and (sibling.tag == "p" or sibling.index < chosen.index)
