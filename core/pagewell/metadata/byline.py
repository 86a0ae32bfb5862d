"""The visible places that credit and date a page: beside its headline, or marked as such."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import attrs
import turbohtml

from pagewell.metadata.text import tidy

#: How much is read on each side of the headline.
NODES_AFTER, NODES_BEFORE = 160, 30
LINES_AFTER, LINES_BEFORE = 14, 4
#: A longer line is prose, in which names and dates belong to the story.
MAX_LINE = 130
MAX_MARKED = 12

_BLOCKS = frozenset(
    "p div li ul ol dl dd dt td tr table br section article header footer figure figcaption "
    "address blockquote h1 h2 h3 h4 h5 h6 nav aside main".split()
)
_ELSEWHERE_TAGS = frozenset({"nav", "aside", "figure", "blockquote", "dialog"})
_ELSEWHERE = re.compile(
    r"(?:^|[\s_-])(?:comments?|commentlist|kommentare?|related|recommend\w*|sidebar|widget-area"
    r"|teasers?|recent|latest|popular|trending|reviews?|testimonials?|caption|credits?|next|prev)"
    r"(?:$|[\s_-])"
)


@attrs.frozen
class Byline:
    dom: turbohtml.Element
    heading: turbohtml.Element | None

    @cached_property
    def lines(self) -> list[str]:
        """The short lines just after the headline, then those just before it."""
        if not self.heading:
            return []
        after = _lines(islice(self.heading.following, NODES_AFTER))[:LINES_AFTER]
        return [line for line in (*after, *self._lines_before()) if len(line) <= MAX_LINE]

    def _lines_before(self) -> list[str]:
        nodes = list(islice(self.heading.preceding, NODES_BEFORE)) if self.heading else []
        own = [
            n for n in reversed(nodes) if isinstance(n, turbohtml.Element) or self._in_content(n)
        ]
        return _lines(own)[: -LINES_BEFORE - 1 : -1]

    def _in_content(self, node: turbohtml.Node) -> bool:
        return not node.parent or not self.is_elsewhere(node.parent)

    def marked(self, selector: str) -> Iterator[turbohtml.Element]:
        """The page's own elements that match, those nearest the headline first."""
        found = self.dom.select(selector)[: 10 * MAX_MARKED]
        own = (element for element in found if not self.is_elsewhere(element))
        return iter(sorted(islice(own, MAX_MARKED), key=self.distance))

    def distance(self, element: turbohtml.Node) -> int:
        """How many levels above the headline its common ancestor with the element is."""
        levels = self._headline_ancestors
        return next((levels[node] for node in element.ancestors if node in levels), 0)

    def is_elsewhere(self, node: turbohtml.Node) -> bool:
        """Whether the node is in a comment, a teaser or a sidebar that lacks the headline."""
        while isinstance(node, turbohtml.Element) and node not in self._headline_ancestors:
            if node.tag == "body":
                break
            names = f"{node.attr('class') or ''} {node.attr('id') or ''}"[:200].lower()
            if node.tag in _ELSEWHERE_TAGS or _ELSEWHERE.search(names):
                return True
            node = node.parent  # type: ignore[assignment]
        return False

    @cached_property
    def _headline_ancestors(self) -> dict[turbohtml.Node, int]:
        ancestors = self.heading.ancestors if self.heading else ()
        return {node: level for level, node in enumerate(ancestors)}


def short_text(element: turbohtml.Element) -> str:
    """The element's text with its parts kept apart, or nothing if it is more than a line."""
    text = tidy(" ".join(islice(element.stripped_strings, 30)))
    return text if len(text) <= MAX_LINE else ""


def _lines(nodes: Iterable[turbohtml.Node]) -> list[str]:
    parts = []
    for node in nodes:
        if isinstance(node, turbohtml.Text):
            parts.append(node.data[: 4 * MAX_LINE].replace("\n", " "))
        elif isinstance(node, turbohtml.Element):
            parts.append("\n" if node.tag in _BLOCKS else "\t")
    return [line for raw in "".join(parts).split("\n") if (line := tidy(raw))]
