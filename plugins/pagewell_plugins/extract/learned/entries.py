"""Finds the entries of an index, an archive or a shop's shelf, and makes each a list item."""

from __future__ import annotations

import re

import numpy as np
from turbohtml import Element, Text

from pagewell.toolkit.nodes import flat_text
from pagewell.toolkit.tags import BLOCKS
from pagewell_plugins.extract.learned.arrays import Flags, Floats, Ints, dot, group, where
from pagewell_plugins.extract.learned.measuring import MeasuredPage
from pagewell_plugins.extract.learned.tokens import tokens_of
from pagewell_plugins.extract.learned.words import Kind

#: For each list, the units of its entries, and the linked block that is the title of each.
Lists = list[tuple[Ints, Ints]]

_TITLE = tokens_of("title headline subject name")
_STRUCTURED = "tr, td, th, tbody, dt, dd, li:has(> ul, > ol), :has(pre, table)"
#: A second link to the entry with so little text only says "Read more".
_PROMPT = re.compile(r"\D{0,24}")
_MIN_ENTRIES, _MAX_LISTS = 3, 8
_MIN_TITLE, _FULL_TITLE, _MAX_ENTRY = 15, 60, 1200


def lists_of(page: MeasuredPage) -> Lists:
    """Return the page's largest lists. An entry is the largest unit around just one title."""
    blocks, style = page.blocks, page.block_style
    linked = (blocks.within["link"] > 0.5) & ~page.is_furniture & ~blocks.links.to_profile
    titled = (blocks.within["heading"] > 0.5) | page.blocks_of(page.named(_TITLE))
    # "Read more" is no title, but a page may show each entry twice.
    copies, _ = group(blocks.fingerprints() + style.astype(np.uint64))
    apt = linked & ~blocks.links.within_page & (np.bincount(copies)[copies] < 3)
    worth = np.bincount(style, apt * np.minimum(blocks.length, _FULL_TITLE) * (1 + 3 * titled))
    count = np.bincount(style, apt)
    worth *= (worth > _MIN_TITLE * count) & (count > np.maximum(0.24 * np.bincount(style), 2))
    found, taken = [], np.zeros(blocks.size, bool)
    for best in np.argsort(-worth)[: min(_MAX_LISTS, np.count_nonzero(worth))]:
        held = page.sums(is_title := (style == best) & linked & ~taken)
        units = where((held == 1) & (held[page.tree.parent] > 1))
        fits = (page.unit_length[units] < _MAX_ENTRY) & (page.sums(taken)[units] == 0)
        if fits.sum() >= max(_MIN_ENTRIES, 0.7 * len(units)):
            found.append((units[fits], where(is_title)[fits]))
            taken |= page.blocks_of(units[fits])
    return found


def whole(page: MeasuredPage, lists: Lists, chances: Floats, kept: Flags, bar: float) -> Flags:
    """The lists that are partly kept, or large beside the kept text, if they pass the bar."""
    length, found = page.blocks.length, np.zeros_like(kept)
    for units, titles in lists:
        inside = page.blocks_of(units) & ~page.is_furniture
        is_large = dot(length, inside) > 0.3 * dot(length, kept)
        if chances[titles].mean() > bar and (is_large or kept[titles].mean() > 0.3):
            found |= inside & (is_large | (chances > bar))
    return found


def of_an_index(page: MeasuredPage, lists: Lists, kept: Flags, min_share: float) -> Lists:
    """The kept entries that sum up other pages, as posts do not, if they are enough of the text."""
    blocks = page.blocks
    passages, held = (
        page.sums((blocks.prose > 40) + 2 * blocks.within["code"]),
        page.sums(blocks.length * kept),
    )
    is_heading = blocks.within["heading"] > 0.5
    is_phrase = (blocks.word_count >= 3) & ~blocks.has_cue("time")
    # Under a heading of its own, a link such as "Learn more" is no title.
    headed = page.sums(is_heading) > 0
    found = [
        (units[kept[titles]], titles[kept[titles]])
        for units, titles in lists
        if passages[units].mean() < 1.3
        if (is_heading[titles] | (is_phrase[titles] & ~headed[units])).mean() > 0.5
    ]
    return found if sum(held[units].sum() for units, _ in found) > min_share * held[0] else []


def compact(page: MeasuredPage, lists: Lists, kept: Flags) -> None:
    """Rewrite each entry as its linked title, then its other text. Call it after pruning."""
    tree, nodes = page.tree, page.tree.nodes
    for unit, title in (entry for each in lists for entry in zip(*each, strict=True)):
        entry, first = nodes.all[tree.unit_node[unit]], tree.first[unit]
        if not isinstance(entry, Element) or entry.matches(_STRUCTURED):
            continue
        if tree.stop[unit] - first == 1 and not entry.select_one("img"):
            continue
        pieces = [nodes.all[n] for n in nodes.pieces[slice(*tree.block_pieces[title : title + 2])]]
        link = max(filter(None, (each.closest("a") for each in pieces)), key=lambda a: len(a.text))
        words, target = [each for each in pieces if each.closest("a") == link], link.attr("href")
        others = [block for block in first + where(kept[first : tree.stop[unit]]) if block != title]
        for rest in [piece for piece in pieces if piece not in words][:1]:
            rest.insert_before(Text(" · "))
        for block in others:
            opening = nodes.all[nodes.pieces[tree.block_pieces[block]]]
            follows_label = page.blocks.last_kind[block - 1] == Kind.COLON and block - 1 in others
            opening.insert_before(Text(" " if follows_label else " · "))
        name = Text(" ".join(piece.extract().text for piece in words))
        for again in entry.select("a"):
            if (
                again != link
                and again.attr("href") == target
                and _PROMPT.fullmatch(flat_text(again))
            ):
                again.extract()
        entry.remove("img, picture, video, iframe, hr")
        entry.strip_tags(BLOCKS)
        for inner in (entry, *entry.select("a, b, strong, i, em, br, [role=heading]")):
            inner.tag = "span"
            inner.attrs.pop("role", None)
        entry.wrap(Element("li", children=[Element("a", {"href": target}, [name])]))
