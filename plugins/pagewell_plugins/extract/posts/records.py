"""Finds the repeated records of a page that may be posts."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from turbohtml import Element, Node

from pagewell.toolkit.nodes import child_elements, outermost, text_nodes
from pagewell.toolkit.threads import checkpoint
from pagewell_plugins.extract.posts.labels import DATE, is_name, kind_of, roles_of

#: The nodes that make up one post, with any replies that are nested in it.
Record = list[Node]

_WORDS = re.compile(r"\S \S+ \S|[^\x00-\u2e7f]{2}|\S{25}")
_DIGIT = re.compile(r"\d")
_BOXES = ":is(div, section, aside, table, ul, blockquote, p):is([class], [id])"
_NAMES = "a, [itemprop], [class*=user i], [class*=auth i], [class*=name i], [class*=nick i]"
_MOST_PATTERNS = 12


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
    """Where a page has names and dates, and how much of people's own writing each node holds."""

    def __init__(self, root: Element) -> None:
        self.root, self.repeats = root, Counter(root.stripped_strings)
        self.order = {node: n for n, node in enumerate([root, *root.descendants])}
        self.prose: Counter[Node] = Counter()
        self._dates: list[Element] = []
        aside = [e for e in root.select(_BOXES) if roles_of(e) & {"related", "signature"}]
        aside += root.select("a[href], button")
        quiet = {node for each in outermost(aside) for node in text_nodes(each)}
        texts = [(node, text) for node in text_nodes(root) if (text := node.data.strip())]
        shown = [*dict(texts), *root.select("img, iframe, video, time")]
        #: The nodes that hold anything to see.
        self.shown = {*shown, *around(shown)}
        for node, text in texts:
            if len(text) < 60 and _DIGIT.search(text) and DATE.search(text):
                self._dates += islice(line_of(node), 1)
            elif node not in quiet and _WORDS.search(text, 0, 200):
                self.prose[node] = len(text.encode()) // (self.repeats[text] or 1) ** 2
        for each in filter(self.shown.__contains__, reversed(self.order)):
            if each != root:
                self.prose[each.parent or root] += self.prose[each]

    def prose_of(self, nodes: Iterable[Node]) -> int:
        return sum(self.prose[node] for node in nodes)

    def repeated_records(self) -> list[Record]:
        """Return the look-alike boxes, each with a name or a date, that hold the most writing."""
        patterns: defaultdict[object, dict[Element, None]] = defaultdict(dict)
        for mark in [*filter(is_name, self.root.select(_NAMES)), *self._dates]:
            if not mark.closest("blockquote, pre, h1, nav"):
                place = is_name(mark), mark.tag, *map(kind_of, islice(line_of(mark), 1, 3))
                patterns[place][mark] = None
        likeliest = sorted(patterns.values(), key=len, reverse=True)[:_MOST_PATTERNS]
        choices = [self._records_of(marks) for marks in likeliest if len(marks) > 1]
        return max(choices, key=lambda rows: sum(self.prose_of(r) ** 0.5 for r in rows), default=[])

    def _records_of(self, marks: Iterable[Element]) -> list[Record]:
        """A mark's box is the largest in which it is first. A list's first mark climbs too high."""
        checkpoint()
        seen: set[Element] = set()
        lines = []
        for mark in sorted(marks, key=self.order.__getitem__):
            lines.append(list(takewhile(lambda each: each not in seen, line_of(mark))))
            seen.update(lines[-1])
        [(height, _)] = Counter(sorted(map(len, lines[1:]))).most_common(1)
        boxes = {line[height - 1] for line in lines if len(line) >= height > 0}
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
