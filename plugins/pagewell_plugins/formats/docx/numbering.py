"""Counts a Word file's numbered paragraphs as Word does, since the file holds no numbers."""

import re
from typing import NamedTuple

from lxml import etree

from pagewell_plugins.formats.docx.numerals import numeral
from pagewell_plugins.formats.docx.styles import Styles, attribute, is_on, number, value

_LEVELS = 9
_PLACE = re.compile(r"%([1-9])")
_LONGEST_PATTERN = 200


class Level(NamedTuple):
    kind: str = "decimal"
    pattern: str = ""
    start: int = 1
    #: An item of a level up to this one, counted from 1, restarts the count.
    restart: int = _LEVELS
    #: The numbers of the levels above are written in digits.
    is_legal: bool = False
    style: str | None = None


class Item(NamedTuple):
    depth: int
    #: This is None for a bullet.
    label: str | None


class _List(NamedTuple):
    levels: dict[int, Level]
    #: Lists of one definition count together.
    counts: dict[int, int]
    #: The levels that start afresh where this list first uses them.
    overrides: dict[int, int]


class Numbering:
    """The counters of one story, such as the body or the footnotes."""

    def __init__(self, root: etree._Element, styles: Styles) -> None:
        self._styles = styles
        definitions = {attribute(d, "abstractNumId"): d for d in root.iterfind("{*}abstractNum")}
        by_style = {value(each, "styleLink"): each for each in definitions.values()}
        shared = {each: _List(_levels(each), {}, {}) for each in definitions.values()}
        self._lists: dict[str | None, _List] = {}
        for instance in root.iterfind("{*}num"):
            definition = definitions.get(value(instance, "abstractNumId"))
            if link := value(definition, "numStyleLink"):
                definition = by_style.get(link, definition)
            if definition is None:
                continue
            levels, counts, _ = shared[definition]
            own = self._lists[attribute(instance, "numId")] = _List(dict(levels), counts, {})
            for override in instance.iterfind("{*}lvlOverride"):
                own.levels.update(_levels(override))
                if start := value(override, "startOverride"):
                    own.overrides[number(attribute(override, "ilvl"), 0)] = number(start, 1)

    def count(self, paragraph: etree._Element, style: str | None) -> Item | None:
        """Count the paragraph if it is in a list, and return its place there."""
        found = self._lists.get(self._styles.setting(paragraph, "pPr/numPr/numId", style))
        if found is None:
            return None
        levels, counts, overrides = found
        depth = self._depth(paragraph, style, levels)
        if (level := levels.get(depth)) is None:
            return None
        for above in range(depth):
            if above not in counts:
                counts[above] = overrides.pop(above, levels.get(above, Level()).start)
        counts[depth] = overrides.pop(depth, counts.get(depth, level.start - 1) + 1)
        for below in range(depth + 1, _LEVELS):
            if depth < levels.get(below, Level()).restart:
                counts.pop(below, None)

        def written(place: re.Match[str]) -> str:
            index = int(place[1]) - 1
            cited = levels.get(index, Level())
            kind = "decimal" if level.is_legal and cited.kind != "decimalZero" else cited.kind
            return numeral(counts.get(index, cited.start), kind)

        label = _PLACE.sub(written, level.pattern).strip()
        return Item(depth, None if level.kind == "bullet" else label)

    def _depth(self, paragraph: etree._Element, style: str | None, levels: dict[int, Level]) -> int:
        if own := value(paragraph, "pPr/numPr/ilvl"):
            return number(own, 0)
        inherited = number(self._styles.inherited(style, "pPr/numPr/ilvl"), 0)
        linked = {level.style: depth for depth, level in levels.items()}
        return linked.get(style, inherited) if style else inherited


def _levels(holder: etree._Element) -> dict[int, Level]:
    levels = {}
    for level in holder.iterfind("{*}lvl"):
        depth, pattern = number(attribute(level, "ilvl"), 0), value(level, "lvlText")
        kind = value(level, "numFmt") or value(level, "AlternateContent/Fallback/numFmt")
        levels[depth] = Level(
            kind or "decimal",
            f"%{depth + 1}." if pattern is None else pattern[:_LONGEST_PATTERN],
            # Word leaves out a start of 0. A level with no pattern is another program's work.
            number(value(level, "start"), int(pattern is None)),
            number(value(level, "lvlRestart"), _LEVELS),
            is_on(value(level, "isLgl")),
            value(level, "pStyle"),
        )
    return {depth: level for depth, level in levels.items() if depth < _LEVELS}
