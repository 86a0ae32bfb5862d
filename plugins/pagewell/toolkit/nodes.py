"""Finding, reading and editing the nodes of a turbohtml tree."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Set
from itertools import islice
from typing import TYPE_CHECKING, TypeGuard

from turbohtml import Element, Node, NodeIterator, Text
from turbohtml.mutations import MutationObserver, MutationRecord

from pagewell.toolkit.tags import FORMULA
from pagewell.toolkit.text import has_invisible, strip_invisible

if TYPE_CHECKING:
    from pagewell.page import Page

#: Removals leave runs of blank nodes, and crossing a long one again and again is quadratic.
_MOST_BLANKS = 30
_SHOW_TEXT, _SHOW_COMMENT = 0x4, 0x80
_PLAIN_ASCII = bytes([*b"\t\n", *range(0x20, 0x7F)])
_CLASS_IN_SELECTOR = re.compile(r"(?:(\.)|\[class\W?='?)([\w-]+)")


def attribute(element: Element, name: str) -> str:
    return element.attr(name) or ""


def names_of(element: Element) -> str:
    """Return the element's class and id, in lower case."""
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


def has_text(element: Element) -> bool:
    return next(element.stripped_strings, None) is not None


def matches(node: Node | None, selector: str) -> TypeGuard[Element]:
    return node is not None and node.matches(selector)


def node_before(node: Node) -> Node | None:
    """Return the previous sibling that is more than white space."""
    return _past_blanks(node.previous_siblings)


def node_after(node: Node) -> Node | None:
    """Return the next sibling that is more than white space."""
    return _past_blanks(node.next_siblings)


def _past_blanks(siblings: Iterator[Node]) -> Node | None:
    for sibling in islice(siblings, _MOST_BLANKS):
        if not isinstance(sibling, Text) or sibling.data.strip():
            return sibling
    return next(siblings, None)


def with_gap(node: Node) -> list[Node]:
    """List the node, after the white space before it. Gaps that stay behind would pile up."""
    gap = node.previous_sibling
    return [gap, node] if gap is not None and is_blank(gap) else [node]


def opened_by(node: Node) -> Iterator[Element]:
    """Yield the elements that start with this node, from its parent outwards."""
    while node_before(node) is None and (parent := parent_of(node)):
        yield (node := parent)


def is_alone(node: Node) -> bool:
    return node_before(node) is None and node_after(node) is None


def is_crowded(node: Node, most: int) -> bool:
    """Say whether more than so many siblings stand on either side. It does not count them all."""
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


def first_text(root: Node) -> Text | None:
    """Return the first text node that is more than white space."""
    return next((n for n in root.descendants if isinstance(n, Text) and n.data.strip()), None)


def comments(root: Node) -> list[Node]:
    return list(NodeIterator(root, _SHOW_COMMENT))


def replace(old: Node, *new: Node) -> None:
    """Swap a node for others, unless an earlier edit has already taken it out of the tree."""
    if old.parent is not None:
        old.replace_with(*new)


def unwrap(element: Element) -> None:
    if element.parent is not None:
        element.unwrap()


def remove(nodes: Iterable[Node]) -> None:
    for node in list(nodes):
        node.extract()


def retag(elements: Iterable[Element], tag: str) -> None:
    for element in list(elements):
        element.tag = tag


def make(tag: str, text: str, attributes: dict[str, str] | None = None) -> Element:
    return Element(tag, attributes, [Text(text)])


def formula(tex: str, *, display: bool) -> Element:
    kind = "display" if display else "inline"
    return make("span", strip_invisible(tex).strip(), {"class": "math", FORMULA: kind})


def drop_invisible_characters(root: Element) -> None:
    # Searching is slow, so the plain ASCII, which is most of a page, is sieved out first.
    unusual = root.text.encode(errors="surrogatepass").translate(None, _PLAIN_ASCII)
    if has_invisible(unusual.decode(errors="surrogatepass")):
        for node in text_nodes(root):
            text = node.data
            if not (text.isprintable() and text.isascii()) and has_invisible(text):
                node.data = strip_invisible(text)


class ClassIndex:
    """Searches a tree by class, but only for the classes that it had when it was indexed.

    Each test of a class in a selector reads every class of the page, and most find nothing.
    """

    def __init__(self, root: Element, among: str = "[class]", *, known: Iterable[str] = ()) -> None:
        """Read the tree's classes, unless the caller has them all at hand as `known`."""
        self._root, self._among = root, among
        values: Iterable[str] = known or root.xpath(".//@class")  # type: ignore[assignment]
        self._names = set(" ".join(set(values)).lower().split())
        self._joined = " ".join(self._names)

    @classmethod
    def shared(cls, page: Page, root: Element, *, known: Iterable[str] = ()) -> ClassIndex:
        """Return the index that an earlier plugin made, unless an edit may have added a class."""
        index: ClassIndex | None
        index, edits = page.notes.get(cls, (None, None))
        if index is None or index._root != root or any(map(_adds_class, edits.take_records())):
            index, edits = page.notes[cls] = cls(root, known=known), MutationObserver()
            edits.observe(root, subtree=True, child_list=True, attribute_filter=["class"])
        return index

    def select(self, selector: str) -> list[Element]:
        """Return the matches of a selector that matches nothing without a class that it names."""
        for dot, name in _CLASS_IN_SELECTOR.findall(selector.lower()):
            if name in (self._names if dot else self._joined):
                return self._root.select(selector)
        return []

    def containing(self, parts: Iterable[str]) -> str:
        """Return a selector for the elements whose class, in lower case, contains any of these."""
        return _any_of(f'[class*="{part}" i]' for part in parts if part in self._joined)

    def having(self, names: Set[str]) -> list[Element]:
        """Return the elements with any of these classes, in document order."""
        named = _any_of(f'[class~="{name}"]' for name in names if name.lower() in self._names)
        return self._root.select(f"{named}:is({self._among})")


def _adds_class(edit: MutationRecord) -> bool:
    added = (node.matches("[class]") or node.select_one("[class]") for node in edit.added_nodes)
    return edit.type == "attributes" or any(added)


def _any_of(selectors: Iterable[str]) -> str:
    return f":is({','.join(selectors) or ':not(*)'})"
