"""Finds the repeated records of a page that may be posts."""

from __future__ import annotations

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from turbohtml import Element, Node

from pagewell.toolkit.nodes import child_elements, outermost, text_nodes
from pagewell.toolkit.threads import checkpoint
from pagewell_plugins.extract.posts.bylines import DATE
from pagewell_plugins.extract.posts.roles import is_name, kind_of, roles_of

#: The nodes that make up one post, with any replies that are nested in it.
Record = list[Node]

MEDIA = "img, iframe, video"
#: Three words, two letters of a script without spaces, or a long address.
_WORDS = re.compile(r".{0,200}?(?:\S \S+ \S|[^\x00-\u2e7f]{2}|\S{25})", re.DOTALL)
_SHORT_WITH_DIGIT = re.compile(r"(?!.{60})\D*\d", re.DOTALL)
_ASIDE = ("sig", "related", "similar", "recommend", "suggested", "topics", "breadcrumb")
_MAY_BE_ASIDE = ":is(div, section, aside, table, ul, blockquote, p):is({})".format(
    ", ".join(f"[class*={word} i], [id*={word} i]" for word in _ASIDE)
)
_NAMES = "a, [itemprop], [class*=user i], [class*=auth i], [class*=name i], [class*=nick i]"
_MOST_PATTERNS = 8


def line_of(node: Node) -> Iterator[Element]:
    """Yield a node, if it is an element, and the elements around it."""
    return (each for each in chain([node], node.ancestors) if isinstance(each, Element))


def around(nodes: Iterable[Node]) -> set[Node]:
    """Return the ancestors of these nodes."""
    found: set[Node] = set()
    for node in nodes:
        while (parent := node.parent) is not None and parent not in found:
            found.add(node := parent)
    return found


class Survey:
    """What each node of a page holds."""

    def __init__(self, root: Element) -> None:
        self.root, self.roles_of = root, functools.cache(roles_of)
        self.order = {node: n for n, node in enumerate([root, *root.descendants])}
        #: How often each text stands on the page.
        self.repeats = Counter(root.stripped_strings)
        texts = {node: text for node in text_nodes(root) if (text := node.data.strip())}
        leaves = [*texts, *root.select(f"{MEDIA}, time")]
        #: The nodes that hold anything to see.
        self.shown = {*leaves, *around(leaves)}
        dates = {t for t in self.repeats if _SHORT_WITH_DIGIT.match(t) and DATE.search(t)}
        self._dates = [next(line_of(node)) for node, text in texts.items() if text in dates]
        #: The bytes of people's own writing. Links, signatures and repeated labels are not that.
        self.prose: defaultdict[Node, int] = defaultdict(int)
        aside = [e for e in root.select(_MAY_BE_ASIDE) if roles_of(e) & {"related", "signature"}]
        quiet = {node for each in outermost(aside) for node in text_nodes(each)}
        for node, text in texts.items():
            is_writing = text not in dates and node not in quiet and _WORDS.match(text)
            if is_writing and not next(line_of(node)).closest("a[href], button"):
                self.prose[node] = len(text.encode()) // (self.repeats[text] or 1) ** 2
        holders = {*self.prose, *around(self.prose)} & self.order.keys() - {root}
        for each in sorted(holders, key=self.order.__getitem__, reverse=True):
            self.prose[each.parent or root] += self.prose[each]

    def prose_of(self, nodes: Iterable[Node]) -> int:
        return sum(map(self.prose.__getitem__, nodes))

    def repeated_records(self) -> list[Record]:
        """Return the look-alike boxes, each with a name or a date, that hold the most writing."""
        patterns: defaultdict[object, dict[Element, None]] = defaultdict(dict)
        names = dict.fromkeys(filter(is_name, self.root.select(_NAMES)))
        for mark in [*names, *self._dates]:
            if not mark.closest("blockquote, pre, h1, nav"):
                place = mark in names, mark.tag, *map(kind_of, islice(line_of(mark), 1, 3))
                patterns[place][mark] = None
        likeliest = sorted(patterns.values(), key=len, reverse=True)[:_MOST_PATTERNS]
        choices = [self._records_of(marks) for marks in likeliest if len(marks) > 1]
        # The square root prefers many posts to one box around them all.
        return max(choices, key=lambda rows: sum(self.prose_of(r) ** 0.5 for r in rows), default=[])

    def _records_of(self, marks: Iterable[Element]) -> list[Record]:
        """Return a record for each name or date: the largest box in which it is the first."""
        checkpoint()
        seen: set[Node] = set()
        climbs = []
        for mark in sorted(marks, key=self.order.__getitem__):
            climbs.append(list(takewhile(lambda each: each not in seen, line_of(mark))))
            seen.update(climbs[-1])
        # The first mark climbs to the top of the page, so all take the usual height of the rest.
        [(height, _)] = Counter(sorted(map(len, climbs[1:]))).most_common(1)
        boxes = {climb[height - 1] for climb in climbs if len(climb) >= height > 0}
        # A stray mark, such as the date under the title, leads to a box around all the others.
        counts = Counter(map(kind_of, boxes))
        boxes -= {box for box in boxes & around(boxes) if counts[kind_of(box)] == 1}
        # A guest's post has no link to a profile, but looks like its neighbours.
        kinds = {kind for box in boxes if (kind := kind_of(box))[1]}
        for parent in {box.parent for box in boxes if box.parent is not None}:
            boxes |= {each for each in child_elements(parent) if kind_of(each) in kinds}
        rows: list[Record] = [
            [box, *takewhile(lambda n: n not in boxes and n not in seen, box.next_siblings)]
            for box in sorted(boxes, key=self.order.__getitem__)
        ]
        # Where a box is only a byline, its post runs on through the siblings that follow it.
        bylines = sum(self.prose_of(row[1:]) > self.prose[row[0]] for row in rows)
        return rows if bylines > len(rows) / 2 else [row[:1] for row in rows]
