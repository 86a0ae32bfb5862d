"""Reads a page into everything that the network and the selection rules look at."""

from __future__ import annotations

import re

import attrs
import numpy as np

from pagewell import Page
from pagewell_plugins.learned.arrays import Flags, Floats, Ints, cover, distinct, span_sums
from pagewell_plugins.learned.blocks import Blocks, Hints
from pagewell_plugins.learned.features import Features, describe
from pagewell_plugins.learned.layout import Layout, Nodes
from pagewell_plugins.learned.menus import shorten_menus

_SCHEMA_TYPE = re.compile(r'"@type"\s{0,9}:[\s\[]{0,9}"(\w{1,40})"')
_TELLING_TYPES = re.compile(r"Article|Post|Product|Offer|Collection|ItemList|QA|FAQ|Service|Recipe")


@attrs.frozen(eq=False)
class Survey:
    layout: Layout
    blocks: Blocks
    features: Features
    #: The Open Graph and schema.org types that the page states, in lower case.
    types: str

    def states(self, *types: str) -> bool:
        return any(each in self.types for each in types)

    def sums(self, per_block: Floats | Flags) -> Floats:
        """Add up a value over each unit's blocks."""
        return span_sums(per_block, self.layout.first, self.layout.stop)

    def blocks_of(self, units: Ints) -> Flags:
        layout = self.layout
        if not len(units):
            return np.zeros(layout.block_count, bool)
        return cover(layout.first[units], layout.stop[units], layout.block_count) > 0

    def tagged(self, table: Flags) -> Ints:
        """Return the units of the elements that have one of the table's tags."""
        return self.layout.element_unit[table[self.layout.element_tag]]

    def named(self, tokens: Ints) -> Ints:
        """Return the units that have one of these tokens in a class, an id or a role."""
        names = self.features.names
        return distinct(names.units[(names.tokens == tokens[:, None]).any(axis=0)])


def survey(page: Page) -> Survey | None:
    """Return None for a page with no text. Edits `page.dom`."""
    shorten_menus(page.dom)
    nodes = Nodes(page.dom)
    if not len(nodes.pieces):
        return None
    hints = _read_hints(page)
    layout = Layout(nodes)
    blocks = Blocks(layout, hints)
    return Survey(layout, blocks, describe(layout, blocks, hints.types), hints.types.lower())


def _read_hints(page: Page) -> Hints:
    types: list[str] = []
    for element in page.select_source(
        'meta[property="og:type"], script[type="application/ld+json"]'
    ):
        if element.tag == "meta":
            types.append(element.attr("content") or "")
        else:
            types += filter(_TELLING_TYPES.search, set(_SCHEMA_TYPE.findall(element.text)))
    stated = {name: str(value or "") for name, value in page.metadata.items()}
    return Hints(
        title=page.headline or stated.get("title", ""),
        description=stated.get("description", ""),
        author=stated.get("author", ""),
        site_name=stated.get("site_name", ""),
        types=" ".join(sorted(set(types))),
    )
