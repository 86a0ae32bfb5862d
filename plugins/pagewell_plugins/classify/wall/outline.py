"""What a page calls itself, and what it holds of its own, whatever an extractor chose from it."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice
from urllib.parse import unquote

import attrs
from turbohtml import Element, Node, Text

from pagewell import Page
from pagewell.toolkit.nodes import (
    attribute,
    flat_text,
    matches,
    node_before,
    outermost,
    parent_of,
    remove,
    text_length,
)
from pagewell.toolkit.tags import BLOCK_TAGS, FURNITURE
from pagewell.toolkit.text import weighted_length
from pagewell_plugins.classify.wall.wording import title_parts

AROUND = (
    f"{FURNITURE}, [role=banner], [role=contentinfo], #footer, .footer, #sidebar, .sidebar, "
    "#comments, #respond"
)
CONTROLS = "label, button, a[href]:not([href=''])"
MASTHEADS = "header, #header, .header"
#: Shorter lines are labels.
MIN_PROSE_LINE = 80
MAX_TEASER = 600
MAX_TEASERS = 50
MAX_ADDRESS = 2000
OPENING = 6
#: No wall shows code, and none dates or prices what it shows.
WORK = "pre, code, time, video, audio, [itemprop=price], [itemprop=datePublished]"
PRICE = re.compile(r"[$€£¥₹] ?[1-9]|\d ?[€円元₽]")


@attrs.frozen
class Outline:
    """Only `address`, `titles` and `opening` are cheap enough to ask of every page."""

    page: Page

    @cached_property
    def address(self) -> str:
        """The final URL in lower case, from its host on."""
        return unquote((self.page.url or "")[:MAX_ADDRESS]).lower().partition("//")[2]

    @cached_property
    def titles(self) -> list[str]:
        tag = self.page.source.select_one("title")
        return title_parts(tag and tag.text, self.page.metadata.get("title"), self.page.headline)

    @cached_property
    def opening(self) -> list[str]:
        """The first few pieces of text in the headline's surroundings."""
        dom = self.page.dom
        start = dom.select_one("h1") or dom.select_one("h2") or dom
        boxes: list[Node] = [start, *islice(start.ancestors, 3)]
        boxes += filter(None, map(node_before, boxes[:2]))
        texts = (text for box in boxes for text in islice(box.stripped_strings, OPENING))
        return list(dict.fromkeys(texts))

    @cached_property
    def links(self) -> int:
        return len(self.page.dom.select("a[href]"))

    @cached_property
    def main(self) -> Element:
        """The body without menus, sidebars, dialogs and teasers of other pages."""
        main = self._unfurnished()
        links = main.select(":is(h2, h3, h4, h5) a[href]")[:MAX_TEASERS]
        teasers = list(filter(None, map(_teaser_of, links)))
        remove(teasers if len(teasers) > 1 else ())
        return main

    @cached_property
    def length(self) -> int:
        """Characters of all but the furniture. Links and teasers count, as on an index."""
        return weighted_length(flat_text(self._unfurnished()))

    def _unfurnished(self) -> Element:
        body = self.page.private_copy().dom.remove(AROUND)
        remove(e for e in outermost(body.select(MASTHEADS)) if not e.closest("main, article"))
        return body

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.main)

    @cached_property
    def prose(self) -> int:
        return prose_in(self.lines)

    @cached_property
    def shows_work(self) -> bool:
        """Whether the page shows code, a dated post or a product, however briefly."""
        return bool(self.main.select_one(WORK) or any(map(PRICE.search, self.lines)))


def lines_of(root: Element, without: tuple[str, ...] = ()) -> list[str]:
    """Return the text of each block, without links, controls and elements with these tags."""
    blocks: list[list[str]] = [[]]
    waiting: list[tuple[Node, list[str]]] = [(root, blocks[0])]
    while waiting:
        node, block = waiting.pop()
        if isinstance(node, Text):
            block.append(node.text)
        elif matches(node, f":not({CONTROLS})") and node.tag not in without:
            if node.tag in BLOCK_TAGS:
                blocks.append(block := [])
            waiting += [(child, block) for child in reversed(list(node.children))]
    return [line for block in blocks if (line := " ".join("".join(block).split()))]


def prose_in(lines: list[str]) -> int:
    return sum(size for size in map(weighted_length, lines) if size >= MIN_PROSE_LINE)


def _teaser_of(link: Element) -> Element | None:
    """Return the card that a linked heading opens, unless the link is a post's, with a fragment."""
    heading = link.closest("h2, h3, h4, h5")
    if not heading or "#" in attribute(link, "href"):
        return None
    card = heading.closest("article, li") or parent_of(heading)
    return card if card and text_length(card) <= MAX_TEASER and not card.select_one("h1") else None
