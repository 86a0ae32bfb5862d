"""Gathers the posts of a page: those that look alike, and any that stand among them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element, Node

from pagewell.toolkit.nodes import flat_text, outermost
from pagewell.toolkit.posts import Post
from pagewell.toolkit.tags import FURNITURE, HEADINGS
from pagewell.toolkit.threads import checkpoint
from pagewell_plugins.extract.posts.labels import DATE, kind_of, roles_of
from pagewell_plugins.extract.posts.layout import PARAGRAPH, Layout
from pagewell_plugins.extract.posts.records import Record, Survey, around, line_of

_REPLY = "[itemtype$=Comment], [itemtype$=Answer]"
_TEXT = f":is({_REPLY}, [itemtype$=Posting], [itemtype$=Question]) [itemprop~=text]"
_ASIDE = frozenset({"furniture", "related"})
_NO_TITLE = frozenset({"signature", "profile", "date", "furniture"})
_MEDIA = "img, iframe, video"


class Thread:
    """The records of a page that may be posts. The page is not changed."""

    def __init__(self, root: Element, headline: str | None) -> None:
        self.survey = survey = Survey(root)
        titles = (each for each in root.select(HEADINGS) if flat_text(each) == headline)
        self.headline = next(titles, root.select_one("h1")) if headline else None
        bodies = outermost(root.select(_TEXT))
        scopes = dict.fromkeys(body.closest("[itemscope]") for body in bodies)
        stated: list[Record] = [[each] for each in scopes if each and each.matches(_REPLY)]
        #: The records that look alike, by their first nodes.
        self.alike = {record[0]: record for record in stated or survey.repeated_records()}
        records = list(self.alike.values())
        if len(bodies) < len(records) / 2:
            bodies = Layout(survey, records, ()).likely_bodies(records) + bodies
        self.layout = Layout(survey, records, bodies)
        # An opening post often has a box of its own kind, and a text like the others.
        kind = next((k for b in bodies[:1] for k in map(kind_of, line_of(b)) if k[1]), None)
        texts = (e for e in root.iter_elements(kind[0]) if kind_of(e) == kind) if kind else ()
        free = [e for e in texts if e not in self.layout.spine and survey.prose[e]]
        self.layout = Layout(survey, records, outermost([*bodies, *free]))
        first = min(self.layout.bodies, key=survey.order.__getitem__, default=None)
        self.has_alike_opening = bool(first and self.layout.tops.isdisjoint(line_of(first)))
        last = (each for record in records[-1:] for each in islice(line_of(record[0]), 3))
        #: What the look-alikes are named as, such as comments.
        self.roles = frozenset(["comment"] if stated else []).union(*map(roles_of, last))

    def add_others(self) -> None:
        """Add what stands after the headline, before or among the posts, and is no furniture."""
        layout, order = self.layout, self.survey.order
        found, bodies = (
            [self._narrowed(g) for g in self._gaps() if self._is_post(g)],
            [*layout.bodies],
        )
        for record in found:
            if layout.spine.isdisjoint(record) and layout.bodies.isdisjoint(record):
                bodies += layout.likely_bodies([record])
        records = sorted(layout.records + found, key=lambda record: order[record[0]])
        self.layout = Layout(self.survey, records, bodies)

    def _gaps(self) -> Iterator[Record]:
        layout, order = self.layout, self.survey.order
        opened = around([*layout.tops, *filter(None, [self.headline])]) | {self.survey.root}
        final = layout.records[-1][-1] if layout.records else self.survey.root
        gap: Record = []
        stack: list[Node] = [self.survey.root]
        while stack:
            node = stack.pop()
            is_text = node in layout.spine or node in layout.bodies
            if node in opened and node not in layout.tops:
                stack += reversed(node.children)
                continue
            # A gap ends at a post, at a second text, and where the list of posts ends.
            is_over = order[node] > order[final] and gap and gap[-1].parent == final.parent
            is_over = is_over and node.parent != final.parent
            if node in layout.tops or is_over or (is_text and not layout.spine.isdisjoint(gap)):
                yield gap
                gap = []
            is_aside = roles_of(node) & _ASIDE or next(line_of(node)).matches(FURNITURE)
            is_below = is_text or not self.headline or order[node] > order[self.headline]
            gap += [node] if node not in layout.tops and is_below and not is_aside else []
        yield gap

    def _narrowed(self, gap: Record) -> Record:
        """Before a box with its own text and author, keep only a score or a paragraph."""
        layout, prose = self.layout, self.survey.prose
        at = next((n for n, node in enumerate(gap) if node in layout.spine), 0)
        if not layout.byline(gap[at:]).author:
            return gap
        scored = {n for n in gap[:at] if "score" in roles_of(n) or layout.byline([n]).score}
        return [n for n in gap[:at] if n in scored or prose[n] >= PARAGRAPH] + gap[at:]

    def _is_post(self, gap: Record) -> bool:
        checkpoint()
        layout, order, prose = self.layout, self.survey.order, self.survey.prose_of(gap)
        byline, ends = layout.byline(gap), layout.records[:1] + layout.records[-1:]
        has_text = not (layout.spine.isdisjoint(gap) and layout.bodies.isdisjoint(gap))
        is_signed = bool(prose and byline.is_sure and byline.date)
        if not gap or not ends or order[gap[0]] > order[ends[-1][0]]:
            is_next = is_signed and ends and {n.parent for n in gap} == {ends[-1][0].parent}
            return bool(byline.author and (has_text or is_next))
        if has_text or order[gap[0]] > order[ends[0][0]]:
            return has_text or is_signed or prose >= PARAGRAPH
        # Before a forum's first post stand its notices, but before replies, what they answer.
        if self.roles & {"comment", "reply"} and not self.has_alike_opening:
            has_facts = any(each.select_one("th") for each in gap if isinstance(each, Element))
            return is_signed or bool(self.headline and (prose >= PARAGRAPH / 4 or has_facts))
        return bool(self.headline) and prose >= (1 if is_signed else 4) * PARAGRAPH

    def posts(self) -> list[Post]:
        """Return the posts, or none if the records are unsigned, or the teasers of other pages."""
        posts: dict[Node, Post] = {}
        titles: set[str] = set()
        has_answers = self.survey.root.select_one("[itemtype$=Answer]")
        for record in self.layout.records:
            checkpoint()
            byline, first = self.layout.byline(record), record[0]
            body = self.layout.content(record, byline, is_alike=first in self.alike)
            if not any(n.text.strip() or next(line_of(n)).select_one(_MEDIA) for n in body):
                continue
            titles.update(islice(self._titles(record, byline.nodes), 1))
            parent = next(filter(None, map(posts.get, first.ancestors)), None)
            box = first if isinstance(first, Element) else Element("div")
            if has_answers and box.matches("[itemtype$=Comment]"):
                parent = parent or next(iter(posts.values()), None)
            is_alike = first in self.alike or (self.has_alike_opening and not posts)
            author, date = byline[:2] if is_alike or byline.is_sure else ("", "")
            state = "accepted" if "accepted" in roles_of(first) and posts else ""
            body = [node for node in body if node != self.headline]
            posts[first] = Post(body, author, date, byline.score, state, parent, box.attr("id"))
        signed = sum(bool(post.author) for post in posts.values())
        is_thread = signed > 0.6 * len(posts) and len(titles) <= max(1, signed / 2)
        return list(posts.values()) if is_thread else []

    def _titles(self, record: Record, byline: list[Node]) -> Iterator[str]:
        for node, _, roles in self.layout.walk(record):
            if isinstance(node, Element) and node.matches("a[href]") and not roles & _NO_TITLE:
                is_headed = node.closest(f"{HEADINGS}, strong, [class*=title i]")
                is_headed = is_headed or node.select_one(HEADINGS)
                text = flat_text(node)
                is_own = node in byline or re.match("Re:|http", text) or DATE.search(text)
                is_long = len(text) > 25 and self.layout.bodies
                if not is_own and (is_long or (is_headed and len(text) > 12)):
                    yield text
