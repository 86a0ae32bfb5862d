"""Scores the containers of paragraphs, and widens the best one to the whole of the content."""

from __future__ import annotations

from itertools import islice

import attrs

from pagewell_plugins.readability.boxes import Box
from pagewell_plugins.readability.vocabulary import NEGATIVE, POSITIVE

MIN_PARAGRAPH = 25
#: The share of a paragraph's points that each ancestor gets, nearest first.
SHARES = (1, 1 / 2, 1 / 6, 1 / 9, 1 / 12)
TAG_POINTS = {"div": 5, "article": 10, "main": 5, "td": 3, "blockquote": 3, "ul": -3, "ol": -3}
NAME_POINTS = 25
TABLE_PARTS = ("tr", "tbody", "thead")
#: An ancestor is taken if posts like the best one make up this share of what it adds.
TWIN_SHARE = 0.35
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
    core: Box
    score: float

    @property
    def length(self) -> int:
        return sum(box.own_length for root in self.boxes for box in root.walk())

    def with_comments(self, discussion: list[Box]) -> Choice:
        """Restore readers' comments: in their place, or after the content."""
        for box in discussion:
            box.dropped = False
        end = self.boxes[-1].last_index
        return attrs.evolve(self, boxes=[*self.boxes, *(b for b in discussion if b.index > end)])


def choose(boxes: list[Box], trust_names: bool) -> Choice:
    body = boxes[0]
    candidates = _score(body, trust_names)
    if not candidates:
        return Choice([body], body, 0)
    core = max(candidates, key=lambda box: box.score)
    chosen = _widen(_with_twins(core, candidates))
    # A bare wrapper hides the true siblings, and a row cannot stand without its table.
    while chosen.parent and (chosen.parent.length == chosen.length or chosen.tag in TABLE_PARTS):
        chosen = chosen.parent
    return Choice(_with_siblings(chosen, core), core, core.score)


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


def _with_twins(core: Box, candidates: list[Box]) -> Box:
    """Posts of a thread, and parts of an article split by adverts, share one template."""
    signature = core.signature
    if not signature[1]:
        return core
    twins = [b for b in candidates if b.tag == core.tag and b.prose and b.signature == signature]
    twins = [twin for twin in twins if not twin.holds(core) and not core.holds(twin)]
    chosen = core
    for ancestor in islice(core.ancestors(), 8):
        held = sum(twin.length for twin in twins if ancestor.holds(twin) and not chosen.holds(twin))
        if held > TWIN_SHARE * (ancestor.length - chosen.length):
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


def _with_siblings(chosen: Box, core: Box) -> list[Box]:
    if not chosen.parent:
        return [chosen]
    threshold = max(10, SIBLING_SHARE * core.score)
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
