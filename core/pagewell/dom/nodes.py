"""Small questions about nodes that many passes ask."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from turbohtml import Element, Node, NodeIterator, Text

HEADINGS = "h1,h2,h3,h4,h5,h6"
BLOCKS = (
    f"{HEADINGS},p,div,ul,ol,li,dl,dt,dd,pre,blockquote,table,tr,td,th,hr,figure,figcaption,"
    "section,article,main,aside,header,footer,nav,details,summary,address,form,fieldset,center"
)
BLOCK_TAGS = frozenset(BLOCKS.split(","))
#: Removals leave runs of blank nodes, and crossing a long one again and again is quadratic.
_MOST_BLANKS = 30
_SHOW_TEXT, _SHOW_COMMENT = 0x4, 0x80


def attribute(element: Element, name: str) -> str:
    return element.attr(name) or ""


def names_of(element: Element) -> str:
    """The element's class and id, in lower case."""
    return f"{element.attr('class') or ''} {element.attr('id') or ''}".lower()


def flat_text(node: Node) -> str:
    return " ".join(node.text.split())


def text_length(node: Node) -> int:
    return sum(map(len, node.stripped_strings))


def parent_of(node: Node) -> Element | None:
    parent = node.parent
    return parent if isinstance(parent, Element) else None


def child_elements(node: Node) -> list[Element]:
    return [child for child in node.children if isinstance(child, Element)]


def is_blank(node: Node | None) -> bool:
    return isinstance(node, Text) and not node.data.strip()


def node_before(node: Node) -> Node | None:
    """The previous sibling that is more than white space."""
    sibling = node.previous_sibling
    for _ in range(_MOST_BLANKS):
        if sibling is None or not is_blank(sibling):
            break
        sibling = sibling.previous_sibling
    return sibling


def node_after(node: Node) -> Node | None:
    """The next sibling that is more than white space."""
    sibling = node.next_sibling
    for _ in range(_MOST_BLANKS):
        if sibling is None or not is_blank(sibling):
            break
        sibling = sibling.next_sibling
    return sibling


def is_alone(node: Node) -> bool:
    return node_before(node) is None and node_after(node) is None


def is_crowded(node: Node, most: int) -> bool:
    """Whether more than so many siblings stand on either side. It does not count them all."""
    sides = (node.previous_siblings, node.next_siblings)
    return any(next(islice(side, most, None), None) is not None for side in sides)


def outermost(elements: Iterable[Element]) -> list[Element]:
    """Leave out repeats, and elements that lie inside another of those given."""
    given = dict.fromkeys(elements)
    if len(given) < 2:
        return list(given)
    return [element for element in given if given.keys().isdisjoint(element.ancestors)]


def text_nodes(root: Node) -> list[Text]:
    return list(NodeIterator(root, _SHOW_TEXT))  # type: ignore[arg-type]


def comments(root: Node) -> list[Node]:
    return list(NodeIterator(root, _SHOW_COMMENT))


def replace(old: Node, *new: Node) -> None:
    """Swap a node for others, unless an earlier edit has already taken it out of the tree."""
    if old.parent is not None:
        old.replace_with(*new)


def unwrap(element: Element) -> None:
    if element.parent is not None:
        element.unwrap()


def make(tag: str, text: str, attributes: dict[str, str] | None = None) -> Element:
    return Element(tag, attributes, [Text(text)])
