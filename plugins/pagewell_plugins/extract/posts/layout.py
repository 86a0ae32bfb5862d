"""Tells the text of a post from the labels and the furniture around it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from turbohtml import Element, Node, Text

from pagewell.toolkit.nodes import flat_text, is_blank, make, outermost
from pagewell.toolkit.tags import BLOCK_TAGS, HEADINGS
from pagewell_plugins.extract.posts import labels
from pagewell_plugins.extract.posts.labels import Byline, Label, kind_of, roles_of
from pagewell_plugins.extract.posts.records import Record, Survey, around

#: So much writing is kept wherever in a post it stands.
PARAGRAPH = 100
#: The element that holds the posts' text has this share of their writing.
_BODY_SHARE = 0.7
_FURNITURE = frozenset({"furniture", "profile", "signature", "edit", "related"})
_BOXES = "div, td, article, section, dd, footer, header, aside"
_SUBSTANCE = "pre, [class*=attach i], [class*=poll i], [rel=tag], th"


class Layout:
    """Where some records have their text. A record never reads those that are nested in it."""

    def __init__(self, survey: Survey, records: list[Record], bodies: Iterable[Element]) -> None:
        self.survey, self.records, self.bodies = survey, records, set(bodies)
        self.tops = {node for record in records for node in record}
        self.spine = around([*self.tops, *self.bodies])
        self._walked: dict[tuple[Node, ...], list[Label]] = {}

    def walk(self, record: Record) -> list[Label]:
        """Return a record's nodes, but not what its body holds."""
        if found := self._walked.setdefault(tuple(record), []):
            return found
        half = max(self.survey.prose_of(record) // 2, PARAGRAPH)
        stack = [Label(node, (), frozenset()) for node in reversed(record)]
        while stack:
            node, line, roles = label = stack.pop()
            found.append(label)
            if isinstance(node, Element) and node not in self.bodies:
                # A name on a box that holds the text too describes the post, not its labels.
                is_part = self.survey.prose[node] <= half or node.tag == "aside"
                if is_part and node not in self.spine and [node] != record:
                    roles |= roles_of(node)
                line = (node, *line[:20])
                inner = filter(self.survey.shown.__contains__, reversed(node.children))
                stack += [Label(child, line, roles) for child in inner if child not in self.tops]
        return found

    def byline(self, record: Record) -> Byline:
        nodes = self.walk(record)
        texts = (e for e in nodes if isinstance(e.node, Text) and e.line)
        own = [each for each in texts if not each.line[0].closest("h1, blockquote")]
        found = labels.read_byline(own, any(each.node in self.bodies for each in nodes))
        # A script may be left to write the date into its element.
        times = (e.node.attr("datetime") for e in nodes if isinstance(e.node, Element))
        return found._replace(date=found.date or next(filter(None, times), "")[:10])

    def likely_bodies(self, records: list[Record]) -> list[Element]:
        """Return the innermost kind of element that has most of the writing of most posts."""
        prose, voters = self.survey.prose, 0
        places: defaultdict[tuple[Any, ...], dict[Element, float]] = defaultdict(dict)
        for record in records:
            own = [e for e in self.walk(record) if "profile" not in e.roles | roles_of(e.node)]
            total = sum(prose[node] for node, _, _ in own if isinstance(node, Text))
            voters += bool(total)
            for node, line, _ in own[len(record) == 1 :]:
                if isinstance(node, Element) and (node.matches(_BOXES) or kind_of(node)[1]):
                    place = len(line), kind_of(node), *map(kind_of, line[:1])
                    places[place][node] = min(prose[node], total) / (total or 1)
        for _, shares in sorted(places.items(), key=lambda each: -each[0][0]):
            is_one_each = len(shares) < 1.3 * len(records) and self.spine.isdisjoint(shares)
            if is_one_each and sum(shares.values()) >= _BODY_SHARE * voters > 0:
                # A box that holds the byline too is more than the text.
                layout = Layout(self.survey, self.records, shares)
                pairs = ((layout.byline(each), self.byline(each)) for each in records[:4])
                hides = ((b.date and not a.date) or (b.author and not a.author) for a, b in pairs)
                return [] if all(hides) else outermost(shares)
        return []

    def content(self, record: Record, byline: Byline, *, is_alike: bool) -> list[Node]:
        """Return a post's text, and whatever else in its record is not plainly furniture."""
        signed, prose = around(byline.nodes), self.survey.prose
        bodies = [each.node for each in self.walk(record) if each.node in self.bodies]
        enough = min(PARAGRAPH, self.survey.prose_of(bodies) + 1)
        # Without a body to go by, no name outweighs most of the record's writing.
        most = self.survey.prose_of(record) / 2
        kept: list[Node] = []
        # A node is near if no byline stands between it and the post's text.
        stack = [(node, not bodies) for node in reversed(record)]
        while stack:
            node, is_near = stack.pop()
            is_minor = bodies or prose[node] < most or (prose[node] == most and node not in signed)
            if node in self.bodies:
                kept.append(node)
            elif node in byline.nodes or (
                is_minor and node not in self.spine and _is_furniture(node)
            ):
                continue
            elif node in self.spine or (node in signed and not bodies):
                is_near = not bodies or node not in signed
                stack += [(c, is_near) for c in reversed(node.children) if c not in self.tops]
            elif node in signed or (bodies and _is_wrapper(node)):
                stack += [(c, is_near and node not in signed) for c in reversed(node.children)]
            elif not (bodies and not prose[node] and labels.DATE.search(node.text.strip()[:50])):
                # Punctuation and the post's number stand between the parts of a byline.
                is_mark = re.fullmatch(r"[·•|»,.:–-]|#\d+", node.text.strip())
                if not (is_mark and (bodies or node.parent in signed)):
                    is_near |= prose[node] >= enough
                    kept += [node] * self._is_content(node, is_near, bool(bodies) or not is_alike)
        return kept

    def _is_content(self, node: Node, is_near: bool, may_be_menu: bool) -> bool:
        box = node if isinstance(node, Element) else make("span", node.text)
        prose, text, link = self.survey.prose[node], flat_text(box), "a, input"
        if box.matches(_SUBSTANCE) or box.select_one(_SUBSTANCE):
            return True
        is_linked = box.matches(link) or box.select_one(link)
        is_menu = is_linked and box.tag != "p" and prose < min(len(text) / 2, 2 * PARAGRAPH)
        if may_be_menu and is_menu:
            return False
        counts = [self.survey.repeats[t] for t in box.stripped_strings if re.search(r"[^\W\d]", t)]
        if counts and min(counts) >= max(2 if is_linked else 3, len(self.records) / 2):
            return False
        return is_near or bool(prose and box.matches(HEADINGS))


def _is_furniture(node: Node) -> bool:
    is_signature = isinstance(node, Element) and node.text.lstrip().startswith("_______")
    return is_signature or (bool((roles := roles_of(node)) & _FURNITURE) and "content" not in roles)


def _is_wrapper(node: Node) -> bool:
    """Whether a node is a box of other boxes, each of which is judged by itself."""
    is_box = isinstance(node, Element) and node.matches(_BOXES) and "content" not in roles_of(node)
    return is_box and all(is_blank(c) or getattr(c, "tag", "") in BLOCK_TAGS for c in node.children)
