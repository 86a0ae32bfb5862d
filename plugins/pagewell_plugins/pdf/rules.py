"""The straight lines that are drawn on a page, and the frames that they make."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from pagewell_plugins.pdf.lines import Box

#: In points. Rules that are closer than this meet, or are one.
NEAR = 3.0
#: A page with more in either direction holds a drawing.
MOST_RULES = 400


class Rule(NamedTuple):
    """A rule lies `at` a height and runs from left to right, or at a distance and runs upwards."""

    at: float
    start: float
    stop: float

    def passes(self, point: float, slack: float = 0) -> bool:
        return self.start - slack <= point <= self.stop + slack


class Rules(NamedTuple):
    """Each list is sorted by place."""

    level: list[Rule]
    upright: list[Rule]

    @property
    def box(self) -> Box:
        _, lefts, rights = zip(*self.level, strict=True)
        _, bottoms, tops = zip(*self.upright, strict=True)
        return Box(min(lefts), min(bottoms), max(rights), max(tops))

    def cell_at(self, x: float, y: float, frame: Box) -> Box:
        """Return the box between the nearest rules around a point."""
        left, right = _around(self.upright, x, y, frame.left, frame.right)
        bottom, top = _around(self.level, y, x, frame.bottom, frame.top)
        return Box(left, bottom, right, top)

    def between(self, low: float, high: float) -> list[Rule]:
        """Return the level rules between two heights."""
        return self.level[bisect_left(self.level, (low,)) : bisect_left(self.level, (high,))]

    def frames(self) -> list["Rules"]:
        """Return each set of rules that cross each other, the smallest first."""
        groups: list[Rules] = []
        for rule in self.upright:
            met = {
                other
                for other in self.between(rule.start - NEAR, rule.stop + NEAR)
                if other.passes(rule.at, NEAR)
            }
            joined = [group for group in groups if not met.isdisjoint(group.level)]
            level = met.union(*(group.level for group in joined))
            upright = [rule, *(each for group in joined for each in group.upright)]
            groups = [group for group in groups if group not in joined]
            groups += [Rules(sorted(level), sorted(upright))] if met else []
        framed = (group for group in groups if len(group.level) > 1)
        return sorted(framed, key=lambda group: group.box.top - group.box.bottom)


def rules_of(strokes: Iterable[Box]) -> Rules:
    """Join the thin boxes that a file draws, often one for each side of each cell, into rules."""
    level, upright = [], []
    for left, bottom, right, top in strokes:
        if top - bottom <= NEAR < right - left:
            level.append(Rule((bottom + top) / 2, left, right))
        elif right - left <= NEAR < top - bottom:
            upright.append(Rule((left + right) / 2, bottom, top))
    rules = Rules(_joined(level), _joined(upright))
    return rules if max(map(len, rules)) <= MOST_RULES else Rules([], [])


def _joined(pieces: list[Rule]) -> list[Rule]:
    aligned: list[Rule] = []
    for piece in sorted(pieces):
        is_near = aligned and piece.at - aligned[-1].at <= NEAR
        aligned.append(piece._replace(at=aligned[-1].at) if is_near else piece)
    rules: list[Rule] = []
    for piece in sorted(aligned):
        if rules and piece.at == rules[-1].at and piece.start - rules[-1].stop <= NEAR:
            rules[-1] = rules[-1]._replace(stop=max(piece.stop, rules[-1].stop))
        else:
            rules.append(piece)
    return rules


def _around(
    rules: list[Rule], at: float, point: float, low: float, high: float
) -> tuple[float, float]:
    """Return the places of the nearest rules on either side of `at` that pass a point."""
    index = bisect_left(rules, (at,))
    before = (rule.at for rule in reversed(rules[:index]) if rule.passes(point))
    after = (rule.at for rule in islice(rules, index, None) if rule.passes(point))
    return next(before, low), next(after, high)
