"""Picks the rules that could apply to a page: its own, and those of well-known classes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from pagewell_plugins.prepare.visible.declarations import Block, read_block
from pagewell_plugins.prepare.visible.index import Index
from pagewell_plugins.prepare.visible.selectors import (
    WORD,
    Selector,
    Specificity,
    is_matchable,
    loosened,
    read_selector,
    specificity_of,
)
from pagewell_plugins.prepare.visible.stylesheet import UNLAYERED, Layer, RawRule, split_selectors
from pagewell_plugins.prepare.visible.utilities import SWITCHED, UTILITIES

#: A class that a selector needs, or else what follows its first bracket or escape.
_CLASS = re.compile(rf"\.({WORD})(?![\\\x80-\U0010ffff])|[(\[\\].*", re.DOTALL)
_FIRST_CLASS = re.compile(
    rf"(?:[^.(\[\\]++|\[[\w=-]++\])*+\.((?:{WORD}|\\[^\w\s\\])++)(?![\\\x80-\U0010ffff])"
)
#: A passing state, or a box that is no element.
_NOT_AT_REST = re.compile(r"[^(\[\\]*:(?:hover|focus|active|visited|before|after)")


class Rule(NamedTuple):
    """One selector of a rule. Few rules ever contend, so each is weighed only when it does."""

    selector: Selector
    key: str
    block: Block
    layer: Layer
    #: Its place in the page. Those of well-known classes come before the page's own.
    place: int
    #: The whole list of selectors, or nothing if the rule may not hold or cannot be matched.
    written: str = ""
    weigh: Callable[[str], Specificity | None] = specificity_of

    @property
    def is_sure(self) -> bool:
        """Whether a browser applies it to all that it matches. One bad selector voids a list."""
        return self.place < 0 or bool(self.written and self.weigh(self.written))

    @property
    def specificity(self) -> Specificity:
        return (self.place >= 0 and self.weigh(self.selector.text)) or (0, 1, 0)

    def strength(self, name: str) -> tuple[bool, Layer, Specificity, bool, int]:
        """Rank the rule among those that set a property. The strongest wins."""
        is_important = name in self.block.important
        layer = tuple(-place for place in self.layer) if is_important else self.layer
        # A rule in doubt may be inside `@scope`, which wins a tie.
        is_scoped = self.place >= 0 and not self.written
        return is_important, layer, self.specificity, is_scoped, self.place


def page_rules(sheet: list[RawRule], index: Index) -> Iterator[Rule]:
    read, weigh, classes = cache(read_block), cache(specificity_of), {"", *index.by_class}
    for place, (written, declarations, layer, holds) in enumerate(sheet):
        for text in split_selectors(written) if "," in written else (written,):
            # Most rules are for other pages of the site, as their first class shows.
            bare = text.replace(":where(", " ") if "(" in text and "," not in text else text
            if (first := _FIRST_CLASS.match(bare)) and first[1].replace("\\", "") not in classes:
                continue
            if first and not classes.issuperset(_CLASS.findall(bare, first.end())):
                continue
            selector = None if ":" in text and _NOT_AT_REST.match(text) else read_selector(text)
            if selector is None or not all(map(index.has, selector.needs)):
                continue
            if any(block := read(declarations)):
                index.spend(1 + len(block.normal) + len(block.important))
                sure = written if holds else ""
                if ":" in text and not is_matchable(text):
                    selector, sure = loosened(selector), ""
                yield Rule(selector, selector.key, block, layer, place, sure, weigh)


def utility_rules(index: Index, own: list[Rule]) -> Iterator[Rule]:
    """Yield the rules of well-known classes, unless the page itself says how they hide."""
    defined = {
        rule.key
        for rule in own
        if rule.selector.text[1:] in UTILITIES
        and any("display" in style or "visibility" in style for style in rule.block)
    }
    for name in sorted(index.by_class.keys() & UTILITIES.keys()):
        place, block = UTILITIES[name]
        selector = Selector.of_name(f".{name}")
        if name in SWITCHED:
            selector = selector._replace(text=f"{SWITCHED[name]} .{name}")
        if f".{name}" not in defined or "clip" in block.important:
            yield Rule(selector, f".{name}", block, UNLAYERED, place - len(UTILITIES))
