"""Tells the text of a post, its body, from the labels and the furniture around it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any, cast

from turbohtml import Element, Node, Text

from pagewell.toolkit.nodes import flat_text, is_blank, make, outermost
from pagewell.toolkit.tags import BLOCK_TAGS, HEADINGS
from pagewell_plugins.extract.posts.bylines import DATE, Byline, Label, read_byline
from pagewell_plugins.extract.posts.records import Record, Survey, around
from pagewell_plugins.extract.posts.roles import kind_of

#: So much writing is kept wherever in a post it stands.
PARAGRAPH = 100
#: Bodies hold this share of the posts' writing, and there are at most so many to a post.
_BODY_SHARE, _MOST_BODIES = 0.7, 1.3
_NEAR_BOXES, _SAMPLE = 4, 4
_FURNITURE = frozenset({"furniture", "profile", "signature", "edit", "related"})
_BOXES = frozenset({"div", "td", "article", "section", "dd", "footer", "header", "aside"})
_SUBSTANCE = "pre, [class*=attach i], [class*=poll i], [rel=tag], th"
#: Punctuation and the post's number stand between the parts of a byline.
_SEPARATOR, _LETTER = re.compile(r"[·•|»,.:–-]|#\d+"), re.compile(r"[^\W\d]")
#: A node, its depth in its record, and the roles of the boxes around it.
Part = tuple[Node, int, frozenset[str]]


class Layout:
    """Where some records have their bodies. A record never reads those that are nested in it."""

    def __init__(self, survey: Survey, records: list[Record], bodies: Iterable[Element]) -> None:
        self.survey, self.records, self.bodies = survey, records, set(bodies)
        #: The records' own nodes.
        self.tops = {node for record in records for node in record}
        #: The elements that hold a record or a body.
        self.holders = around([*self.tops, *self.bodies])
        self._parts: dict[tuple[Node, ...], list[Part]] = {}

    def parts(self, record: Record) -> list[Part]:
        """Return a record's nodes in order, but not what its body holds."""
        if found := self._parts.setdefault(tuple(record), []):
            return found
        prose, shown, roles_of = self.survey.prose, self.survey.shown, self.survey.roles_of
        half = max(self.survey.prose_of(record) // 2, PARAGRAPH)
        stack: list[Part] = [(node, 0, frozenset()) for node in reversed(record)]
        while stack:
            node, depth, roles = part = stack.pop()
            found.append(part)
            if isinstance(node, Element) and node not in self.bodies:
                # A name on a box that holds the text too describes the post, not its labels.
                is_small = prose[node] <= half or node.tag == "aside"
                if is_small and node not in self.holders and [node] != record:
                    roles |= roles_of(node)
                for child in reversed(node.children):
                    if child in shown and child not in self.tops:
                        stack.append((child, depth + 1, roles))
        return found

    def byline(self, record: Record) -> Byline:
        parts, labels = self.parts(record), []
        for node, depth, roles in parts:
            if depth and isinstance(node, Text):
                boxes = cast("list[Element]", [*islice(node.ancestors, min(depth, _NEAR_BOXES))])
                if not boxes[0].closest("h1, blockquote"):
                    labels.append(Label(node, flat_text(node), boxes, roles))
        found = read_byline(labels, any(node in self.bodies for node, _, _ in parts))
        # A script may be left to write the date into its element.
        times = (node.attr("datetime") for node, _, _ in parts if isinstance(node, Element))
        return found._replace(date=found.date or next(filter(None, times), "")[:10])

    def likely_bodies(self, records: list[Record]) -> list[Element]:
        """Return the innermost kind of element that has most of the writing of most records."""
        prose, roles_of, written = self.survey.prose, self.survey.roles_of, 0
        places: defaultdict[tuple[Any, ...], dict[Element, float]] = defaultdict(dict)
        for record in records:
            parts = [part for part in self.parts(record) if "profile" not in part[2]]
            total = sum(prose[node] for node, _, _ in parts if isinstance(node, Text))
            written += bool(total)
            for node, depth, _ in parts[1:] if len(record) == 1 else parts:
                if not isinstance(node, Element) or "profile" in roles_of(node):
                    continue
                if (kind := kind_of(node))[1] or node.tag in _BOXES:
                    place = depth, kind, depth and kind_of(cast("Element", node.parent))
                    places[place][node] = min(prose[node], total) / (total or 1)
        for _, shares in sorted(places.items(), key=lambda each: -each[0][0]):
            is_one_each = len(shares) < _MOST_BODIES * len(records)
            has_most = sum(shares.values()) >= _BODY_SHARE * written > 0
            if is_one_each and has_most and self.holders.isdisjoint(shares):
                return [] if self._hold_bylines(shares, records[:_SAMPLE]) else outermost(shares)
        return []

    def _hold_bylines(self, boxes: Iterable[Element], records: list[Record]) -> bool:
        """Whether each record would lose its author or date, were these boxes taken for bodies."""
        narrower = Layout(self.survey, self.records, boxes)
        pairs = ((self.byline(each), narrower.byline(each)) for each in records)
        return all((a.date and not b.date) or (a.author and not b.author) for a, b in pairs)

    def content(self, record: Record, byline: Byline, *, is_alike: bool) -> list[Node]:
        """Return a post's body, and whatever else in its record is not plainly furniture."""
        signed, prose = around(byline.nodes), self.survey.prose
        bodies = [node for node, _, _ in self.parts(record) if node in self.bodies]
        enough = min(PARAGRAPH if is_alike else PARAGRAPH // 2, self.survey.prose_of(bodies) + 1)
        half = self.survey.prose_of(record) / 2
        kept: list[Node] = []
        # A node is near if no byline stands between it and the post's text.
        stack = [(node, not bodies) for node in reversed(record)]
        while stack:
            node, is_near = stack.pop()
            if node in self.bodies or (is_near and is_blank(node)):
                kept.append(node)
            if node in self.bodies or is_blank(node) or node in byline.nodes:
                continue
            # Without a body to go by, no name outweighs most of the record's writing.
            is_minor = bodies or prose[node] < half or (prose[node] == half and node not in signed)
            if is_minor and node not in self.holders and self._is_furniture(node):
                continue
            if node in self.holders or (node in signed and not bodies):
                is_near = not bodies or node not in signed
                stack += [(c, is_near) for c in reversed(node.children) if c not in self.tops]
            elif node in signed or (bodies and self._is_wrapper(node)):
                stack += [(c, is_near and node not in signed) for c in reversed(node.children)]
            elif not self._is_label(node, bool(bodies), is_signed=node.parent in signed):
                is_near |= prose[node] >= enough
                if self._is_content(node, is_near, may_be_menu=bool(bodies) or not is_alike):
                    kept.append(node)
        return kept

    def _is_furniture(self, node: Node) -> bool:
        roles = self.survey.roles_of(node)
        is_named = bool(roles & _FURNITURE) and "content" not in roles
        return is_named or (isinstance(node, Element) and node.text.lstrip().startswith("_______"))

    def _is_wrapper(self, node: Node) -> bool:
        """Whether a node is a box of other boxes, each of which is judged by itself."""
        is_box = getattr(node, "tag", "") in _BOXES and "content" not in self.survey.roles_of(node)
        return is_box and all(is_blank(c) or getattr(c, "tag", "") in BLOCK_TAGS for c in node)

    def _is_label(self, node: Node, has_body: bool, is_signed: bool) -> bool:
        """Whether a node is a separator in a byline, or a date beside the body."""
        text = node.text.strip()[: PARAGRAPH // 2]
        if _SEPARATOR.fullmatch(text):
            return has_body or is_signed
        return has_body and not self.survey.prose[node] and bool(DATE.search(text))

    def _is_content(self, node: Node, is_near: bool, may_be_menu: bool) -> bool:
        box = node if isinstance(node, Element) else make("span", node.text)
        if box.matches(_SUBSTANCE) or box.select_one(_SUBSTANCE):
            return True
        prose = self.survey.prose[node]
        is_linked = box.tag != "p" and (box.matches("a, input") or box.select_one("a, input"))
        is_menu = is_linked and prose < min(len(flat_text(box)) / 2, 2 * PARAGRAPH)
        is_remark = prose and "comment" in self.survey.roles_of(box) and box.select_one("p")
        if may_be_menu and is_menu and not is_remark:
            return False
        # Words that stand in half of the posts are the forum's own.
        counts = [self.survey.repeats[t] for t in box.stripped_strings if _LETTER.search(t)]
        if counts and min(counts) >= max(3, len(self.records) / 2):
            return False
        return is_near or bool(prose and box.matches(HEADINGS))
