"""The visible places that credit and date a page: beside its headline, or marked as such."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import attrs
import turbohtml

from pagewell.toolkit.tags import BLOCK_TAGS
from pagewell_plugins.metadata.text import tidy

#: How much is read on each side of the headline.
NODES_AFTER, LEVELS_BEFORE = 160, 3
LINES_AFTER, LINES_BEFORE = 14, 4
#: A longer line is prose, in which names and dates belong to the story.
MAX_LINE = 130
REGION_LEVELS = 5
MAX_MARKED = 12
INDEX_ENTRY_DEPTH = 6
_LINKED_HEADING = ":is(h2, h3) > a[href]:not([href*='#']), a :is(h2, h3)"

_BLOCKS = BLOCK_TAGS | {"br"}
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
    def region(self) -> turbohtml.Element:
        """The part of the page that is searched: what lies further off belongs to the site."""
        ancestors = islice(self.heading.ancestors, REGION_LEVELS) if self.heading else ()
        region = self.dom
        for ancestor in ancestors:
            if isinstance(ancestor, turbohtml.Element):
                region = ancestor
                if ancestor.tag == "body":
                    break
        return region

    def lines(self) -> Iterator[str]:
        """The short lines just after the headline, then those just before it."""
        yield from (line for line in self.lines_after if len(line) <= MAX_LINE)
        yield from (line for line in self._lines_before if len(line) <= MAX_LINE)

    @cached_property
    def lines_after(self) -> list[str]:
        """The first lines after the headline, long ones too."""
        nodes = islice(self.heading.following, NODES_AFTER) if self.heading else ()
        return _lines(nodes)[:LINES_AFTER]

    @cached_property
    def _lines_before(self) -> list[str]:
        if not self.heading:
            return []
        holders = (self.heading, *islice(self.heading.ancestors, LEVELS_BEFORE))
        before = (node for holder in holders for node in islice(holder.previous_siblings, 6))
        texts = (short_text(node) for node in before if not self.is_elsewhere(node))
        return list(islice(filter(None, texts), LINES_BEFORE))

    def marked(self, selector: str) -> Iterator[turbohtml.Element]:
        """The page's own elements that match, those nearest the headline first."""
        found = self.region.select(selector)[: 10 * MAX_MARKED]
        own = (element for element in found if not self.is_elsewhere(element))
        nearest_first = sorted(islice(own, MAX_MARKED), key=self.distance)
        return (element for element in nearest_first if not self.is_in_index(element))

    def is_in_index(self, element: turbohtml.Element) -> bool:
        """Whether the element belongs to one of a run of entries that each link to another page."""
        for entry in islice(element.ancestors, INDEX_ENTRY_DEPTH):
            if entry in self._headline_ancestors or not isinstance(entry, turbohtml.Element):
                break
            neighbours = (*islice(entry.next_siblings, 2), *islice(entry.previous_siblings, 2))
            twins = [n for n in neighbours if _kind(n) == _kind(entry)]
            if twins and entry.select_one(_LINKED_HEADING) and twins[0].select_one(_LINKED_HEADING):
                return True
        return False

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


def short_text(element: turbohtml.Node) -> str:
    """The element's text with its parts kept apart, or nothing if it is more than a line."""
    text = tidy(" ".join(islice(element.stripped_strings, 30)))
    return text if len(text) <= MAX_LINE else ""


def _kind(node: turbohtml.Node) -> tuple[str, list[str]] | None:
    if not isinstance(node, turbohtml.Element):
        return None
    return node.tag, (node.attr("class") or "").split()[:1]


def _lines(nodes: Iterable[turbohtml.Node]) -> list[str]:
    parts = []
    for node in nodes:
        if isinstance(node, turbohtml.Text):
            parts.append(node.data[: 4 * MAX_LINE].replace("\n", " "))
        elif isinstance(node, turbohtml.Element):
            parts.append("\n" if node.tag in _BLOCKS else "\t")
    return [line for raw in "".join(parts).split("\n") if (line := tidy(raw))]
