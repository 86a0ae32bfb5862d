"""Gives the parts of a table, a list or a quotation one fate, and a section its heading."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.extract.learned.arrays import Flags, Floats, distinct, group, span_sums, where
from pagewell_plugins.extract.learned.cues import PROMOTION_CUES
from pagewell_plugins.extract.learned.measuring import MeasuredPage
from pagewell_plugins.extract.learned.tokens import tokens_of
from pagewell_plugins.extract.learned.units import tag_table
from pagewell_plugins.extract.learned.words import Kind

_TABLE, _CELL = tag_table("table"), tag_table("td th")
_LIST = tag_table("ul ol dl")
_QUOTATION, _LABEL = tag_table("blockquote"), tag_table("summary dt caption legend")
_TAB, _LABELLED = tokens_of("tab"), tokens_of("label")
#: A table with a longer cell lays out a page rather than data.
_MAX_CELL = 600
_MAX_HEADING, _MAX_BODY = 200, 300
#: A heading that the network gives a lower chance is not brought back.
_MIN_CHANCE = 0.02
_SHORT_LINE_CHANCE, _BODY_CHANCE = 0.002, 0.05
_FALSE = np.zeros(1, bool)


def keep_whole(page: MeasuredPage, kept: Flags, chances: Floats) -> Flags:
    kept = _whole_tables(page, kept)
    kept = kept | _whole_lists(page, kept, chances)
    kept = kept | _section_headings(page, kept, chances)
    return _without_bare_headings(page, kept, chances)


def accordion_titles(page: MeasuredPage, kept: Flags) -> Flags:
    """The buttons that open kept text. Unlike "Read more", each has words of its own."""
    found: Flags = page.blocks_of(page.openers) & page.is_button & _precedes(kept)
    found[: page.blocks.headline] = False
    if not found.any():
        return found
    buttons, style = where(page.is_button), page.block_style
    words, _ = group(page.blocks.fingerprints()[buttons])
    is_unique = np.bincount(words)[words] == 1
    found[buttons] &= is_unique & (np.bincount(style[buttons], is_unique)[style[buttons]] > 1)
    return found


def duplicate_passages(page: MeasuredPage, kept: Flags) -> Flags:
    """Long passages that are kept elsewhere, as where each size of screen has its own layout."""
    blocks = page.blocks
    passages = where(kept & (blocks.prose > 80) & (blocks.within["code"] < 0.5))
    _, firsts = np.unique(blocks.fingerprints()[passages], return_index=True)
    copies = np.zeros(len(kept), bool)
    copies[np.delete(passages, firsts)] = True
    # Words that differ only in their figures have one fingerprint, so the texts are compared.
    seen = {page.tree.block_text(block) for block in passages[firsts]} if copies.any() else set()
    for block in where(copies).tolist():
        copies[block] = page.tree.block_text(block) in seen
    parent = page.block_parent
    copies &= ~np.isin(parent, parent[passages[firsts]])
    return copies & (blocks.within["item"] + blocks.within["cell"] < 0.5)


def dangling_labels(page: MeasuredPage, kept: Flags) -> Flags:
    """A heading or a few words and a colon, over links that were dropped."""
    blocks = page.blocks
    labels = (blocks.within["heading"] > 0.5) | (blocks.last_kind == Kind.COLON)
    labels &= kept & (blocks.length < 40)
    dropped_link = ~kept & (blocks.within["link"] > 0.7) & (blocks.word_count > 3)
    last = len(kept) - 1 - kept[::-1].argmax()
    found: Flags = labels & _precedes(dropped_link)
    # A section may go on after one stray link, but not after the last block.
    found[:last] &= (blocks.last_kind == Kind.COLON)[:last] | ~_precedes(_precedes(kept))[:last]
    return found


def _whole_tables(page: MeasuredPage, kept: Flags) -> Flags:
    """A table of data is kept or dropped as one."""
    tree, length = page.tree, page.blocks.length
    tables = distinct(page.tagged(_TABLE))
    if not len(tables):
        return kept
    innermost = np.append(tables[1:], tree.size) >= tree.end[tables]
    sectioned = page.sums((length > _MAX_CELL) | (page.blocks.within["heading"] > 0.5))[tables] > 0
    cells = span_sums(
        np.bincount(page.tagged(_CELL), minlength=tree.size), tables, tree.end[tables]
    )
    gridded = cells >= np.maximum(0.6 * (tree.stop - tree.first)[tables], 4)
    tables = tables[innermost & gridded & ~sectioned]

    held = page.sums(length * kept)
    wanted = held[tables] > 0.35 * page.unit_length[tables]
    stray = ~wanted & (held[tables] < 0.3 * held[0])
    return (kept | page.blocks_of(tables[wanted])) & ~page.blocks_of(tables[stray])


def _whole_lists(page: MeasuredPage, kept: Flags, chances: Floats) -> Flags:
    """A quotation or a plain list that is largely kept is kept whole. Cards are not plain."""
    tree, length = page.tree, page.blocks.length
    lists = page.tagged(_LIST)
    items = np.bincount(tree.parent[1:], minlength=tree.size)[lists]
    plain = (tree.stop - tree.first)[lists] <= 1.5 * items
    share, quotations = page.sums(length * kept) / page.unit_length, page.tagged(_QUOTATION)
    likely = (page.sums(length * chances) > 0.3 * page.unit_length) & (share > 0)
    lists = lists[np.where(plain, (share[lists] > 0.5) | likely[lists], share[lists] > 0.95)]
    whole = page.blocks_of(np.concatenate([lists, quotations[share[quotations] > 0.5]]))
    found: Flags = whole & ~page.is_button
    return found


def _section_headings(page: MeasuredPage, kept: Flags, chances: Floats) -> Flags:
    """The heading or label right above kept text. The headline is placed by the renderer."""
    headings = (page.blocks.within["heading"] > 0.5) | page.blocks_of(page.tagged(_LABEL))
    if len(tabs := page.named(_TAB)):
        headings |= page.blocks_of(
            tabs[np.bincount(page.named(_LABELLED), minlength=page.tree.size)[tabs] > 0]
        )
    headings &= (chances > _MIN_CHANCE) & (page.blocks.length < _MAX_HEADING)
    headings &= (chances > 0.2) | ~page.blocks.has_cue(*PROMOTION_CUES)
    headings[: page.blocks.headline + 1] &= kept.cumsum()[: page.blocks.headline + 1] > 0
    found = headings & _precedes(kept)
    # A subheading or a dropped caption may come between.
    return found | (headings & _precedes(_precedes(kept)) & (chances > 0.2))


def _without_bare_headings(page: MeasuredPage, kept: Flags, chances: Floats) -> Flags:
    """A heading over nothing but dropped text gets the opening of that text back, or goes too."""
    blocks = page.blocks
    is_heading = blocks.within["heading"] > 0.5
    order = np.arange(blocks.size)
    section = np.maximum.accumulate(order * is_heading)
    bare = kept & is_heading & (np.bincount(section, kept, blocks.size) == 1)
    bare[blocks.headline] = False
    body = bare[section] & ~is_heading & (order < page.tree.stop[page.block_parent[section]])
    if not body.any():
        return kept
    through = blocks.length.cumsum()
    through -= through[section]
    # The heading vouches for a short line right under it.
    likely = chances > np.where(through < 100, _SHORT_LINE_CHANCE, _BODY_CHANCE)
    plain = (blocks.within["link"] + blocks.within["control"] < 0.5) & ~page.is_furniture
    back = body & likely & plain & (through - blocks.length < _MAX_BODY)
    doubtful = (chances < 0.9) & (blocks.within["link"] < 0.5) & ~_precedes(_precedes(kept))
    goes = is_heading & _precedes(body) & doubtful & (np.bincount(section, back, len(kept)) == 0)
    found: Flags = (kept | back) & ~goes
    return found


def _precedes(flags: Flags) -> Flags:
    return np.concatenate([flags[1:], _FALSE])
