"""The visible places that credit and date a page: beside its headline, or marked as such."""

from __future__ import annotations

import re
from bisect import bisect
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, filterfalse, islice
from operator import attrgetter

import attrs
import turbohtml

from pagewell import Page
from pagewell.toolkit.nodes import ClassIndex, names_of, text_nodes
from pagewell.toolkit.tags import BLOCK_TAGS
from pagewell_plugins.describe.metadata.history import History, find_signs, read_history
from pagewell_plugins.describe.metadata.labels import FIRM_CREDIT, FIRM_PUBLISHED, FIRM_UPDATED
from pagewell_plugins.describe.metadata.text import pattern, tidy

#: How much is read on each side of the headline.
NODES_AFTER, LEVELS_BEFORE = 160, 3
LINES_AFTER, LINES_BEFORE = 14, 4
#: A longer line is prose, in which names and dates belong to the story.
MAX_LINE = 130
REGION_LEVELS = 5
MAX_MARKED = 12
EDGE, NODES_IN_LINE = 4000, 12
NODES_IN_HISTORY = 40
INDEX_ENTRY_DEPTH = 6
_LINKED_HEADING = ":is(h2, h3) > a[href]:not([href*='#']), a :is(h2, h3)"

#: A definition stays on the line of its term, as in "Received 3 May 2024".
_BLOCKS = (BLOCK_TAGS | {"br"}) - {"dd"}
_LABEL_ENDINGS = (":", "：", " by", "By", "Von")
_LABELS = frozenset({"Published", "Posted", "Updated", "Last updated", "Received", "Accepted"})
_ANY_LABEL = f"{FIRM_CREDIT}|{FIRM_PUBLISHED}|{FIRM_UPDATED}"
#: Quotations and embedded posts have authors and dates of their own.
_QUOTED = "blockquote, [class*=embed], .twitter-tweet, .tweet, .instagram-media, .fb-post, .quote"
_QUOTE_TAGS = frozenset({"blockquote", "div", "figure"})
_COMMENT = ":is(div, li, ol, section):is(.comment, .comments, #comments, [class*=related])"
_FOOTER = "footer, [role=contentinfo], #footer, #colophon, .footer, .site-footer"
_POST = "article, main, .post, .hentry"
_ELSEWHERE_TAGS = frozenset({"nav", "aside", "figure", "blockquote", "dialog"})
_ELSEWHERE = re.compile(
    r"(?:^|[\s_-])(?:comments?|commentlist|kommentare?|related|recommend\w*|sidebar|widget-area"
    r"|teasers?|recent|latest|popular|trending|reviews?|testimonials?|caption|credits?|next|prev"
    r"|embed\w*|tweet|quote)"
    r"(?:$|[\s_-])"
)


@attrs.frozen
class Byline:
    page: Page
    heading: turbohtml.Element | None
    language: str | None

    @cached_property
    def region(self) -> turbohtml.Element:
        """The part of the page that is searched: what lies further off belongs to the site."""
        around = list(islice(self._headline_ancestors, REGION_LEVELS))
        return around[-1] if around and isinstance(around[-1], turbohtml.Element) else self.page.dom

    def lines(self) -> Iterator[str]:
        """Yield the short lines just after the headline, then those just before it."""
        yield from (line for line in self.lines_after if len(line) <= MAX_LINE)
        yield from (line for line in self._lines_before if len(line) <= MAX_LINE)

    @cached_property
    def lines_after(self) -> list[str]:
        """The first lines after the headline, long ones too."""
        return list(islice(_lines(self.nodes_after()), LINES_AFTER))

    def nodes_after(self) -> Iterable[turbohtml.Node]:
        return islice(self.heading.following, NODES_AFTER) if self.heading else ()

    def labelled(self, label: str) -> Iterator[str]:
        """Yield the page's own short lines that have one of the firm labels, from the label on."""
        labelled = [(n, at) for n in self._labelled_nodes if (at := pattern(label).search(n.data))]
        for node, found in labelled:
            holder = node.parent
            if not holder or holder.closest(_QUOTED) or self.is_in_index(node):
                continue
            # Some layouts have the page's own details in a sidebar. Others' come several at once.
            is_single = len(labelled) == 1 and not holder.closest(_COMMENT)
            if is_single or not self.is_elsewhere(holder):
                line = next(_lines([node, *islice(node.following, NODES_IN_LINE)]), "")
                if len(line) <= MAX_LINE:
                    yield line[max(0, line.find(found[0])) :]

    @cached_property
    def _labelled_nodes(self) -> list[turbohtml.Text]:
        search = pattern(_ANY_LABEL).finditer
        starts = (at + label.start() for at, edge in self._edges for label in search(edge))
        return [self._texts[at] for at in self._texts_at(starts)]

    @cached_property
    def history(self) -> History:
        """The page's own dates of submission, revision and publication, if it lists them."""
        starts = (at + start for at, edge in self._edges for start in find_signs(edge))
        for at in self._texts_at(starts):
            near = self._texts[max(0, at - NODES_IN_HISTORY) : at + NODES_IN_HISTORY]
            text = "\n".join(filter(None, (tidy(node.data[: 4 * MAX_LINE]) for node in near)))
            found, holder = read_history(text, self.language), self._texts[at].parent
            if found and holder and not holder.closest(f"{_QUOTED}, {_COMMENT}"):
                return [] if self.is_in_index(holder) else found
        return []

    @cached_property
    def _edges(self) -> list[tuple[int, str]]:
        """Credits and dates open or close a page, so the middle of a long one is not read."""
        text = self.region.text
        tail = max(EDGE, len(text) - EDGE)
        return [(0, text[:EDGE]), (tail, text[tail:])]

    @cached_property
    def _texts(self) -> list[turbohtml.Text]:
        return text_nodes(self.region)

    def _texts_at(self, offsets: Iterable[int]) -> list[int]:
        """Return the places in `_texts` of the nodes at these offsets of the region's text."""
        starts = list(islice(offsets, MAX_MARKED))
        ends = list(accumulate(map(len, map(attrgetter("data"), self._texts)))) if starts else []
        return sorted({bisect(ends, start) for start in starts})

    @cached_property
    def _lines_before(self) -> list[str]:
        if not self.heading:
            return []
        holders = (self.heading, *islice(self.heading.ancestors, LEVELS_BEFORE))
        before = (node for holder in holders for node in islice(holder.previous_siblings, 6))
        texts = (short_text(node) for node in before if not self.is_elsewhere(node))
        return list(islice(filter(None, texts), LINES_BEFORE))

    def marked(self, selector: str, classes: Iterable[str] = ()) -> Iterator[turbohtml.Element]:
        """Yield the page's own elements that match or have such a class, the nearest first."""
        own: list[turbohtml.Element] = []
        named = ClassIndex.shared(self.page, self.page.dom).containing(classes)
        for found in map(self.region.select, (selector, named) if classes else (selector,)):
            own += islice(filterfalse(self.is_elsewhere, found[: 10 * MAX_MARKED]), MAX_MARKED)
        levels = self._headline_ancestors
        distances = {e: next((levels[a] for a in e.ancestors if a in levels), 0) for e in own}
        return filterfalse(self.is_in_index, sorted(distances, key=distances.__getitem__))

    def is_in_footer(self, words: str) -> bool:
        """Say whether the words are in the site's footer, as opposed to the article's."""
        footers = self.page.dom.select(_FOOTER)[-MAX_MARKED:]
        texts = (tidy(" ".join(f.stripped_strings)) for f in footers if not f.closest(_POST))
        return any(words in text for text in texts)

    def is_in_index(self, element: turbohtml.Node) -> bool:
        """Say whether the element is in one of a run of entries that each link to another page."""
        for entry in islice(element.ancestors, INDEX_ENTRY_DEPTH):
            if entry in self._headline_ancestors or not isinstance(entry, turbohtml.Element):
                break
            neighbours = (*islice(entry.next_siblings, 2), *islice(entry.previous_siblings, 2))
            twins = [n for n in neighbours if _kind(n) == _kind(entry)]
            if twins and entry.select_one(_LINKED_HEADING) and twins[0].select_one(_LINKED_HEADING):
                return True
        return False

    def is_elsewhere(self, node: turbohtml.Node) -> bool:
        """Say whether the node is in a comment, a teaser or a sidebar that lacks the headline."""
        while isinstance(node, turbohtml.Element) and node not in self._headline_ancestors:
            names = names_of(node)[:200]
            if node.tag != "body" and (node.tag in _ELSEWHERE_TAGS or _ELSEWHERE.search(names)):
                # The article may have a box of its own about its author.
                is_about = ("author" in names or "byline" in names) and "comment" not in names
                return not (is_about and node.closest("article") in self._headline_ancestors)
            node = node.parent  # type: ignore[assignment]
        return False

    @cached_property
    def _headline_ancestors(self) -> dict[turbohtml.Node, int]:
        """Each element around the headline, with its level above it."""
        around = self.heading.ancestors if self.heading else ()
        return {node: level for level, node in enumerate(around)}


def short_text(element: turbohtml.Node) -> str:
    """Return the element's text with its parts kept apart, or nothing if it is more than a line."""
    text = tidy(" ".join(islice(element.stripped_strings, 30)))
    return text if len(text) <= MAX_LINE else ""


def _kind(node: turbohtml.Node) -> tuple[str, list[str]] | None:
    if not isinstance(node, turbohtml.Element):
        return None
    return node.tag, (node.attr("class") or "").split()[:1]


def _lines(nodes: Iterable[turbohtml.Node]) -> Iterator[str]:
    """Yield the text of consecutive nodes, as lines. A label stays with what follows it."""
    parts: list[str] = []
    nodes = iter(nodes)
    for node in nodes:
        if isinstance(node, turbohtml.Text):
            parts.append(node.data[: 4 * MAX_LINE])
        elif isinstance(node, turbohtml.Element):
            if node.tag in _BLOCKS:
                line = "".join(parts).strip()
                line = line and tidy(line)
                is_label = len(line) < 20 and (line.endswith(_LABEL_ENDINGS) or line in _LABELS)
                parts = [line] if is_label else []
                if line and not is_label:
                    yield line
                if node.tag in _QUOTE_TAGS and node.matches(_QUOTED):
                    deque(zip(node.descendants, nodes, strict=False), maxlen=0)  # Skips them.
            parts.append(" ")
    if line := tidy("".join(parts)):
        yield line
