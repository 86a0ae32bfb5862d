"""Finds the parts of a page that were left out and might be content."""

from __future__ import annotations

from typing import NamedTuple, TypedDict

import attrs
import numpy as np
from turbohtml import Element, Node

from pagewell import Page
from pagewell.toolkit.selectors import Selectors
from pagewell_plugins.extract.learned.arrays import Flags, Floats, Ints, cover, dot, where
from pagewell_plugins.extract.learned.measuring import MeasuredPage
from pagewell_plugins.extract.learned.tokens import tokens_of
from pagewell_plugins.extract.learned.units import UnitTree, tag_table

_MAX_PARTS, _OPENING = 3, 80
_MENU_TAGS = tag_table("nav footer")
_MENU_NAMES = tokens_of(
    "nav navbar navigation menu footer contentinfo breadcrumb pager pagination cookie consent"
)
#: A block with a lower chance of being content counts against the part that it lies in.
_MIN_CHANCE = 0.0002
#: Nothing is listed unless the doubtful text comes to this share of the kept text.
_MIN_SHARE = 0.035
#: A part has at least this share of the doubtful text.
_MIN_PART_SHARE = 0.02
#: It has this many characters too: a tenth as many as were kept, within these bounds.
_MIN_CHARACTERS = (40, 100)


class Omission(TypedDict):
    selector: str
    characters: int
    opening: str


class _Run(NamedTuple):
    """The first and the last of some units that stand side by side."""

    first: int
    last: int


def omissions(page: Page, measured: MeasuredPage, chances: Floats, kept: Flags) -> list[Omission]:
    """Return the likeliest parts, or none if they would add little. Call it before pruning."""
    runs = _doubtful_runs(measured, chances, kept)
    if not runs:
        return []
    # Measuring cut the menus short, and a selector has to hold in a fresh copy of the page.
    whole = attrs.evolve(page).dom
    selectors, tree, found = Selectors(whole), measured.tree, []
    # The label of a button is never written out.
    is_written = ~measured.is_button
    for run in runs:
        start, stop = tree.first[run.first], tree.stop[run.last]
        text = " ".join(map(tree.block_text, (start + where(is_written[start:stop])).tolist()))
        if text:
            selector = selectors.span(*(_counterpart(node, whole) for node in _ends(tree, run)))
            opening = text[:_OPENING].strip()
            found.append(Omission(selector=selector, characters=len(text), opening=opening))
    return found


def _ends(tree: UnitTree, run: _Run) -> list[Node]:
    """The elements at the two ends of a run, or its outer pieces if some of its text is loose."""
    nodes, (first, last) = tree.nodes, tree.unit_node[list(run)]
    start, stop = tree.block_pieces[[tree.first[run.first], tree.stop[run.last]]]
    if (nodes.first_piece[first], nodes.piece_stop[last]) != (start, stop):
        first, last = nodes.pieces[[start, stop - 1]]
    return [nodes.all[first], nodes.all[last]]


def _doubtful_runs(page: MeasuredPage, chances: Floats, kept: Flags) -> list[_Run]:
    tree, length = page.tree, page.blocks.length
    # The network is too sure of itself on sites that it has not seen.
    doubt = np.sqrt(chances) * ~kept
    held = dot(length, kept)
    least = _MIN_SHARE * held
    if dot(length, doubt) < least:
        return []
    menus = np.concatenate([page.tagged(_MENU_TAGS), page.named(_MENU_NAMES)])
    in_menu = page.blocks_of(menus[page.sums(length * kept)[menus] == 0])
    worth = length * (doubt - _MIN_CHANCE**0.5) * ~kept
    total = dot(np.maximum(worth, 0), ~in_menu)
    if total < least:
        return []

    gain = page.sums(worth)
    sound = (page.sums(kept | in_menu) == 0) & (gain > 0.7 * page.sums(np.maximum(worth, 0)))
    units = _outermost(page, where(sound & (gain > 1e-6)))
    opens = np.ones(len(units), bool)
    opens[1:] = (tree.end[units[:-1]] != units[1:]) | (np.diff(tree.parent[units]) != 0)
    firsts, lasts = units[opens], units[np.roll(opens, -1)]
    gains = np.bincount(opens.cumsum() - 1, gain[units])
    characters = tree.block_offsets[tree.stop[lasts]] - tree.block_offsets[tree.first[firsts]]
    shortest = np.clip(0.1 * held, *_MIN_CHARACTERS)
    large = where((characters > shortest) & (gains > _MIN_PART_SHARE * total))
    best = large[np.argsort(-gains[large], kind="stable")[:_MAX_PARTS]]
    return list(map(_Run, firsts[best].tolist(), lasts[best].tolist()))


def _outermost(page: MeasuredPage, units: Ints) -> Ints:
    return units.compress(cover(units + 1, page.tree.end[units], page.tree.size)[units] == 0)


def _counterpart(node: Node, root: Element) -> Node:
    """Return the node that has the same place in another copy of the tree."""
    line = [node, *node.ancestors]
    found: Node = root
    for each in reversed(line[: [getattr(n, "tag", None) for n in line].index(root.tag)]):
        found = found[sum(1 for _ in each.previous_siblings)]
    return found
