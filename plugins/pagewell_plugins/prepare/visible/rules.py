"""Picks the rules that could apply to a page: its own, and those of well-known classes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pagewell_plugins.prepare.visible.declarations import Block, read_block
from pagewell_plugins.prepare.visible.index import Index
from pagewell_plugins.prepare.visible.selectors import Selector, read_selector
from pagewell_plugins.prepare.visible.stylesheet import UNLAYERED, RawRule, split_selectors
from pagewell_plugins.prepare.visible.utilities import UTILITIES

_FIRST_CLASS = re.compile(
    r"(?:[^.(\[\\]++|\[[\w=-]++\])*+\.((?:[\w-]++|\\[^\w\s\\])++)(?!\\|[^\x00-\x7f])"
)
_PASSING_STATE = re.compile(r"[^(\[\\]*:(?:hover|focus|active|visited)")


class Rule(NamedTuple):
    #: Layer, specificity and place in the page. The greatest wins.
    rank: tuple[int, int, int]
    selector: Selector
    key: str
    block: Block


def page_rules(sheet: list[RawRule], index: Index) -> Iterator[Rule]:
    classes, read = index.by_class, cache(read_block)
    for place, (selectors, declarations, layer) in enumerate(sheet):
        for text in split_selectors(selectors) if "," in selectors else (selectors,):
            # Most rules are for other pages of the site, as their first class shows.
            if (first := _FIRST_CLASS.match(text)) and first[1].replace("\\", "") not in classes:
                continue
            if ":" in text and _PASSING_STATE.match(text):
                continue
            selector = read_selector(text)
            if selector is None or not all(map(index.having, selector.needs)):
                continue
            if any(block := read(declarations)):
                index.spend(1 + len(block.normal) + len(block.important))
                yield Rule((layer, selector.specificity, place), selector, selector.key, block)


def utility_rules(index: Index) -> Iterator[Rule]:
    for name in sorted(index.by_class.keys() & UTILITIES.keys()):
        place, block = UTILITIES[name]
        selector = Selector.of_name(f".{name}")
        # Any of the page's own rules for a class wins, unless the class is one that hides.
        rank = (UNLAYERED, selector.specificity, place - len(UTILITIES))
        yield Rule(rank, selector, selector.text, block)
