"""Measures a page: everything that the network and the selection rules look at."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from turbohtml import Element

from pagewell import Page
from pagewell.toolkit.words import ACCORDION_TITLE
from pagewell_plugins.extract.learned.arrays import Flags, Floats, Ints, span_sums, where
from pagewell_plugins.extract.learned.blocks import Blocks
from pagewell_plugins.extract.learned.features import Features, features_of
from pagewell_plugins.extract.learned.tokens import COMMENT_NAMES, FURNITURE_NAMES
from pagewell_plugins.extract.learned.units import Nodes, UnitTree, tag_table

_SCHEMA_TYPE = re.compile(r'"@type"\s{0,9}:[\s\[]{0,9}"(\w{1,40})"')
_SCHEMA_PRICE = re.compile(r'"(?:price|lowPrice)"\s{0,9}:[\s"]{0,9}([\d.,]{1,20})')
_NUMBER = re.compile(r"\d+(?:\s?[.,]\s?\d+|\s\d{3}\b)*")
_DECLARATIONS = (
    'meta:is([property="og:type"], [property$="price:amount"], [itemprop=price], '
    '[name=citation_title]), script[type="application/ld+json"]'
)
_USEFUL_TYPES = re.compile(r"Article|Post|Product|Offer|Collection|ItemList|QA|FAQ|Service|Recipe")

_HEADERS_AND_FOOTERS = "header, footer, [role=contentinfo]"
_MENUS = "nav, [role=navigation], [role=menu]"
_LIST, _BUTTON = tag_table("ul"), tag_table("button")
_FURNITURE, _UNWANTED_NAMES = tag_table("nav footer aside"), FURNITURE_NAMES | COMMENT_NAMES
_MIN_LINKS, _LINKS_LEFT = 8, 3
_MAX_LETTERS_A_LINK = 40
#: On a page with less other text than this, a `nav` may be the content.
_MIN_REST = 300
#: The network takes about 2.5 kB for each. A larger page is left to the other extractors.
_MOST_UNITS = 80_000


@attrs.frozen(eq=False)
class MeasuredPage:
    tree: UnitTree
    blocks: Blocks
    features: Features
    #: The Open Graph and schema.org types that the page declares, in lower case.
    types: str
    #: The units that stand for menus which were cut short, and so must not be kept.
    cut_menus: Ints
    #: The units of the buttons that open the text below them.
    openers: Ints
    #: The prices that the page states for machines, as `amounts` gives them.
    prices: frozenset[str]

    @cached_property
    def block_style(self) -> Ints:
        return self.features.style.take(self.tree.block_unit)

    @cached_property
    def block_parent(self) -> Ints:
        return self.tree.parent.take(self.tree.block_unit)

    @cached_property
    def is_button(self) -> Flags:
        return self.blocks_of(self.tagged(_BUTTON)) & (self.blocks.within["control"] > 0.5)

    @cached_property
    def unit_length(self) -> Floats:
        return self.sums(self.blocks.length)

    @cached_property
    def holds_headline(self) -> Flags:
        return (self.tree.first <= self.blocks.headline) & (self.blocks.headline < self.tree.stop)

    @cached_property
    def is_furniture(self) -> Flags:
        """The blocks whose markup says that they are not content, unless it says so of the page."""
        marked = np.concatenate([self.tagged(_FURNITURE), self.named(_UNWANTED_NAMES)])
        is_part = self.unit_length[marked] < 0.6 * self.unit_length[0]
        return self.blocks_of(marked[is_part & ~self.holds_headline[marked]]) | self.is_button

    def declares(self, *types: str) -> bool:
        return any(each in self.types for each in types)

    def sums(self, per_block: Floats | Flags) -> Floats:
        """Add up a value over each unit's blocks."""
        return span_sums(per_block, self.tree.first, self.tree.stop)

    def blocks_of(self, units: Ints) -> Flags:
        return self.tree.blocks_of(units)

    def tagged(self, table: Flags) -> Ints:
        """Return the units of the elements that have one of the table's tags."""
        return self.tree.element_unit[table[self.tree.element_tag]]

    def named(self, tokens: Flags) -> Ints:
        """Return the units that have one of these tokens in a class, an id or a role."""
        return self.features.names.units_with(tokens)


def measure(page: Page) -> MeasuredPage | None:
    """Return None for a page with no text, or too many parts. Edits `page.dom`."""
    stubs = set(_shorten_menus(page.dom))
    nodes = Nodes(page.dom)
    if not len(nodes.pieces):
        return None
    stated = page.select_source(_DECLARATIONS)
    tree, (types, prices) = UnitTree(nodes), _types_and_prices(stated)
    if tree.size > _MOST_UNITS:
        return None
    blocks = Blocks(tree, {**page.metadata, "title": page.headline or page.metadata.get("title")})
    cut = _units_of(tree, _LIST, stubs.__contains__)
    openers = _units_of(tree, _BUTTON, lambda button: button.matches(ACCORDION_TITLE))
    # The network was not taught this type, so only the rules read it.
    paper = " paper" * any(each.attr("name") == "citation_title" for each in stated)
    features = features_of(tree, blocks, types)
    return MeasuredPage(tree, blocks, features, types.lower() + paper, cut, openers, prices)


def _units_of(tree: UnitTree, tags: Flags, is_wanted: Callable[[Any], bool]) -> Ints:
    """Return the units of the wanted elements among those with these tags."""
    found = where(tags[tree.element_tag])
    wanted = [is_wanted(tree.nodes.all[node]) for node in tree.elements[found].tolist()]
    return tree.element_unit[found][wanted]


def amounts(text: str) -> frozenset[str]:
    """Return the significant digits of each number, so that "1.299,00" equals "1299"."""
    return frozenset(re.sub(r"\D", "", each).strip("0") for each in _NUMBER.findall(text)) - {""}


def _types_and_prices(stated: list[Element]) -> tuple[str, frozenset[str]]:
    types: list[str] = []
    prices: list[str] = []
    for element in stated:
        if element.tag == "meta" and element.attr("name") != "citation_title":
            found = types if element.attr("property") == "og:type" else prices
            found.append(element.attr("content") or "")
        else:
            types += filter(_USEFUL_TYPES.search, set(_SCHEMA_TYPE.findall(text := element.text)))
            prices += _SCHEMA_PRICE.findall(text)
    # Later prices may be those of other products.
    return " ".join(sorted(set(types))), amounts(";".join(prices[:2]))


def _shorten_menus(body: Element) -> Iterator[Element]:
    """Cut each long menu to a few links, for speed: menus are a third of a typical page's nodes."""
    for frame in _long_menus(body, _HEADERS_AND_FOOTERS):
        yield _shorten(frame)
    menus = list(_long_menus(body, _MENUS))
    if menus and _letters(body) - sum(map(_letters, menus)) >= _MIN_REST:
        yield from map(_shorten, menus)


def _long_menus(body: Element, selector: str) -> Iterator[Element]:
    for element in body.select(selector):
        around = element.parent
        if isinstance(around, Element) and around.closest(f"{selector}, main, article"):
            continue
        links = len(element.select("a"))
        terse = links >= _MIN_LINKS and _letters(element) < _MAX_LETTERS_A_LINK * links
        if terse and not element.select_one("main, article, pre, h1"):
            yield element


def _shorten(menu: Element) -> Element:
    """Return the list that is left."""
    items = [Element("li", children=[link.extract()]) for link in menu.select("a")[:_LINKS_LEFT]]
    menu.clear()
    menu.append(stub := Element("ul", children=items))
    return stub


def _letters(element: Element) -> int:
    text = element.text
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")
