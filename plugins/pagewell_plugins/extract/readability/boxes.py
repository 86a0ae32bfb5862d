"""A light copy of the tree that holds each element's text statistics, computed in one pass."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import attrs

from pagewell.toolkit.tags import HEADING_TAGS
from pagewell.toolkit.text import weighted_length
from pagewell.toolkit.words import name_words

if TYPE_CHECKING:
    from lxml.html import HtmlElement

INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "br", "button", "cite", "code", "del", "dfn", "em", "font"}
    | {"i", "img", "input", "ins", "kbd", "label", "mark", "nobr", "picture", "q", "rt", "ruby"}
    | {"s", "samp", "small", "source", "span", "strong", "sub", "sup", "time", "tt", "u", "var"}
)
#: Elements inside these get no box: a "comment" in code is a token, not a reader's remark.
ATOMIC = frozenset({"pre", "code", "math"})
MIN_PROSE_RUN = 80
#: A link within the page, such as a footnote's, is a weaker sign of a menu.
FRAGMENT_LINK_WEIGHT = 0.3

_TOPIC_PREFIXES = ("tag-", "category-", "is-", "author-")
_TITLED_TAGS = HEADING_TAGS | {"section", "dt"}
_PLAIN_IDS = ("comments", "respond", "sidebar", "footer", "related")
_COMMA = re.compile("[,،、，。]")


@attrs.define(eq=False)
class Box:
    element: HtmlElement
    tag: str
    parent: Box | None
    #: Its place in document order, and that of its last descendant.
    index: int
    last_index: int
    #: The words of its class and id.
    names: frozenset[str]
    children: list[Box] = attrs.Factory(list)
    is_block: bool = False
    dropped: bool = False

    # Of its own text nodes.
    own_length: int = 0
    own_commas: int = 0
    # Of its run: the text that flows directly in it, inline children included.
    run_length: int = 0
    run_commas: int = 0
    # Of its whole subtree.
    length: int = 0
    link_length: float = 0
    commas: int = 0
    #: Text in runs that are long enough to be prose.
    prose: int = 0
    images: int = 0
    has_blocks: bool = False
    #: It is or holds code, a formula or a table of data.
    has_data: bool = False
    has_h1: bool = False

    score: float = 0

    @property
    def link_density(self) -> float:
        return self.link_length / self.length if self.length else 0.0

    @property
    def is_paragraph(self) -> bool:
        return self.is_block and self.run_length >= MIN_PROSE_RUN and self.link_density < 0.5

    @property
    def signature(self) -> tuple[str, str]:
        """What the items of one template have in common."""
        return self.tag, next(iter(self.element.get("class", "").split()), "")

    def holds(self, other: Box) -> bool:
        return self.index <= other.index <= self.last_index

    def ancestors(self) -> Iterator[Box]:
        box = self.parent
        while box:
            yield box
            box = box.parent

    def walk(self) -> Iterator[Box]:
        """This box and its descendants in document order, leaving out what is dropped."""
        pending = [self]
        while pending:
            box = pending.pop()
            yield box
            if not box.dropped:
                pending += (child for child in reversed(box.children) if not child.dropped)


def build(body: HtmlElement) -> list[Box]:
    """Return a box for each element, in document order."""
    boxes: list[Box] = []
    pending: list[tuple[HtmlElement, Box | None]] = [(body, None)]
    while pending:
        element, parent = pending.pop()
        box = Box(element, str(element.tag), parent, len(boxes), len(boxes), _names(element))
        boxes.append(box)
        if parent:
            parent.children.append(box)
        if box.tag in ATOMIC:
            text = element.text_content()
        else:
            children = list(element)
            text = "".join([element.text or "", *(child.tail or "" for child in children)])
            pending += ((child, box) for child in reversed(children) if isinstance(child.tag, str))
        if text := " ".join(text.split()):
            box.own_length = weighted_length(text)
            box.own_commas = len(_COMMA.findall(text))
    return boxes


def measure(boxes: list[Box]) -> None:
    """Total each box's statistics over the descendants that are not dropped."""
    for box in reversed(boxes):
        box.length = box.run_length = box.own_length
        box.commas = box.run_commas = box.own_commas
        box.link_length = box.prose = 0
        box.images = int(box.tag == "img")
        box.has_data = box.tag in ("pre", "math", "th")
        box.has_h1 = box.tag == "h1"
        for child in box.children:
            box.last_index = child.last_index
            if not child.dropped:
                _add_to_parent(child, box)
        box.is_block = box.has_blocks or box.tag not in INLINE
        if box.tag == "a" and (target := box.element.get("href")) is not None:
            box.link_length = box.length * (FRAGMENT_LINK_WEIGHT if target[:1] == "#" else 1)
        if box.is_paragraph:
            box.prose += box.run_length


def _add_to_parent(child: Box, box: Box) -> None:
    box.length += child.length
    box.link_length += child.link_length
    box.commas += child.commas
    box.prose += child.prose
    box.images += child.images
    box.has_data |= child.has_data
    box.has_h1 |= child.has_h1
    if child.is_block:
        box.has_blocks = True
    else:
        box.run_length += child.run_length
        box.run_commas += child.run_commas


def _names(element: HtmlElement) -> frozenset[str]:
    classes, identifier = element.get("class", ""), element.get("id", "")
    if not classes and not identifier:
        return frozenset()
    # Blog engines copy a post's tags and categories into its classes, and a heading into an id.
    kept = [name for name in classes[:500].split() if not name.startswith(_TOPIC_PREFIXES)]
    if element.tag not in _TITLED_TAGS or identifier in _PLAIN_IDS:
        kept.append(identifier[:100])
    return name_words(" ".join(kept))
