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
from pagewell_plugins.extract.posts.bylines import DATE
from pagewell_plugins.extract.posts.layout import PARAGRAPH, Layout
from pagewell_plugins.extract.posts.records import MEDIA, Record, Survey, around, line_of
from pagewell_plugins.extract.posts.roles import kind_of, roles_of

_ANSWER = "[itemtype$=Answer]"
_REPLY = f"[itemtype$=Comment], {_ANSWER}"
_TEXT = f":is({_REPLY}, [itemtype$=Posting], [itemtype$=Question]) [itemprop~=text]"
_NO_TITLE = frozenset({"signature", "profile", "date", "furniture"})
#: A longer link is the title of another page, and so is a shorter one in a heading.
_TITLE, _TITLE_IN_HEADING = 25, 12
_OWN_LINK = re.compile(f"^(?:Re:|http)|{DATE.pattern}", re.IGNORECASE)
#: With a smaller share of posts signed, or of their writing kept, the pattern does not fit.
_LEAST_SIGNED = _LEAST_KEPT = 0.6


class Thread:
    """The records of a page that may be posts. The page is not changed."""

    def __init__(self, root: Element, headline: str | None) -> None:
        self.survey = survey = Survey(root)
        titles = (each for each in root.select(HEADINGS) if flat_text(each) == headline)
        self.headline = next(titles, root.select_one("h1")) if headline else None
        bodies = outermost(root.select(_TEXT))
        scopes = dict.fromkeys(body.closest("[itemscope]") for body in bodies)
        stated: list[Record] = [[each] for each in scopes if each and each.matches(_REPLY)]
        records = stated or survey.repeated_records()
        #: The first nodes of the records that look alike.
        self.alike = {record[0] for record in records}
        shared = around(record[0] for record in records[:1])
        #: The innermost box that holds them all.
        self._list = (
            next(filter(shared.__contains__, records[-1][0].ancestors)) if records else None
        )
        if len(bodies) < len(records) / 2:
            bodies = Layout(survey, records, ()).likely_bodies(records) + bodies
        self.layout = Layout(survey, records, outermost([*bodies, *self._like(bodies)]))
        if root.select_one(_ANSWER):
            self._add_remarks()
        first = min(self.layout.bodies, key=survey.order.__getitem__, default=None)
        #: Whether an opening post has a box of its own kind, and a body like the others.
        self.has_alike_opening = bool(first and self.layout.tops.isdisjoint(line_of(first)))
        boxes = islice(line_of(records[-1][0]), 3) if records else ()
        #: Whether the look-alikes are called comments or replies, and so answer something else.
        self.is_of_replies = bool(stated) or any(roles_of(e) & {"comment", "reply"} for e in boxes)

    def _like(self, bodies: list[Element]) -> list[Element]:
        """Return the elements with writing that are of the first body's kind."""
        kinds = (kind for body in bodies[:1] for kind in map(kind_of, line_of(body)) if kind[1])
        if not (kind := next(kinds, None)):
            return []
        holders = around([*self.alike, *bodies])
        written = filter(self.survey.prose.get, self.survey.root.iter_elements(kind[0]))
        return [each for each in written if kind_of(each) == kind and each not in holders]

    def _add_remarks(self) -> None:
        """Add the comments on a question and its answers, which may lack their microdata."""
        boxes = self.survey.root.select(".comment:is(li, tr, div)")
        remarks: list[Record] = [
            [box] for box in outermost(boxes) if not (self._has_body([box]) or box.closest(_TEXT))
        ]
        self.alike.update(box for [box] in remarks)
        self._add(remarks)

    def add_others(self) -> None:
        """Add what stands after the headline, before or among the posts, and is no furniture."""
        self._add([self._without_notices(gap) for gap in self._gaps() if self._is_post(gap)])

    def _add(self, found: list[Record]) -> None:
        layout, order, bodies = self.layout, self.survey.order, [*self.layout.bodies]
        for record in found:
            if not self._has_body(record):
                bodies += layout.likely_bodies([record])
        records = sorted(layout.records + found, key=lambda record: order[record[0]])
        self.layout = Layout(self.survey, records, bodies)

    def _has_body(self, nodes: Record) -> bool:
        return not (self.layout.holders.isdisjoint(nodes) and self.layout.bodies.isdisjoint(nodes))

    def _is_listed(self, node: Node) -> bool:
        return any(box == self._list for box in node.ancestors)

    def _gaps(self) -> Iterator[Record]:
        """Yield the runs of nodes between records. One ends at a second body, or with the list."""
        layout, order = self.layout, self.survey.order
        opened = around([*layout.tops, *filter(None, [self.headline])]) | {self.survey.root}
        gap: Record = []
        stack: list[Node] = [self.survey.root]
        while stack:
            node = stack.pop()
            if node in opened and node not in layout.tops:
                stack += reversed(node.children)
                continue
            has_body = self._has_body([node])
            is_second_body = has_body and self._has_body(gap)
            leaves_list = gap and self._is_listed(gap[-1]) and not self._is_listed(node)
            if node in layout.tops or is_second_body or leaves_list:
                yield gap
                gap = []
            is_below = has_body or not self.headline or order[node] > order[self.headline]
            if is_below and node not in layout.tops and not _is_aside(node):
                gap.append(node)
        yield gap

    def _without_notices(self, gap: Record) -> Record:
        """Before a box with its own body and author, keep only a score or a paragraph."""
        layout, prose = self.layout, self.survey.prose
        at = next((n for n, node in enumerate(gap) if node in layout.holders), 0)
        if not at or not layout.byline(gap[at:]).author:
            return gap
        scored = {n for n in gap[:at] if "score" in roles_of(n) or layout.byline([n]).score}
        return [n for n in gap[:at] if n in scored or prose[n] >= PARAGRAPH] + gap[at:]

    def _is_post(self, gap: Record) -> bool:
        checkpoint()
        if self.survey.shown.isdisjoint(gap):
            return False
        records, order, prose = self.layout.records, self.survey.order, self.survey.prose_of(gap)
        is_last = not records or order[gap[0]] > order[records[-1][0]]
        if self._has_body(gap):
            return not is_last or bool(self.layout.byline(gap).author)
        if is_last:
            return self._is_listed(gap[-1]) and self._is_signed(gap)
        if order[gap[0]] > order[records[0][0]]:
            return prose >= PARAGRAPH or self._is_signed(gap)
        # Before a forum's first post stand its notices, but before replies, what they answer.
        if self.is_of_replies and not self.has_alike_opening:
            has_facts = any(each.select_one("th") for each in gap if isinstance(each, Element))
            has_text = self.headline and (prose >= PARAGRAPH / 4 or has_facts)
            return bool(has_text) or self._is_signed(gap)
        return bool(self.headline) and prose >= (1 if self._is_signed(gap) else 4) * PARAGRAPH

    def _is_signed(self, gap: Record) -> bool:
        byline = self.survey.prose_of(gap) and self.layout.byline(gap)
        return bool(byline and byline.is_sure and byline.date)

    def writing(self) -> int:
        """Return how much writing the records hold."""
        tops = self.layout.tops
        return self.survey.prose_of(top for top in tops if tops.isdisjoint(top.ancestors))

    def keeps_most(self, posts: list[Post]) -> bool:
        kept = self.survey.prose_of(node for post in posts for node in post.body)
        return kept >= _LEAST_KEPT * (self.writing() or 1)

    def posts(self) -> list[Post]:
        """Return the posts, or none if the records are unsigned, or the teasers of other pages."""
        posts: dict[Node, Post] = {}
        titles: set[str] = set()
        has_answers = self.survey.root.select_one(_ANSWER)
        for record in self.layout.records:
            checkpoint()
            byline, first = self.layout.byline(record), record[0]
            body = self.layout.content(record, byline, is_alike=first in self.alike)
            if not any(n.text.strip() or next(line_of(n)).select_one(MEDIA) for n in body):
                continue
            titles.update(islice(self._titles(record, byline.nodes), 1))
            parent = next(filter(None, map(posts.get, first.ancestors)), None)
            box = first if isinstance(first, Element) else Element("div")
            # Among answers, a comment that is in none of them is on the question.
            if has_answers and box.matches("[itemtype$=Comment], .comment:not([itemtype])"):
                parent = parent or next(iter(posts.values()), None)
            is_alike = first in self.alike or (self.has_alike_opening and not posts)
            author, date = (byline.author, byline.date) if is_alike or byline.is_sure else ("", "")
            state = "accepted" if "accepted" in roles_of(first) and posts else ""
            body = [node for node in body if node != self.headline]
            # Answers are ranked by their votes. Elsewhere 0 is an unused button for likes.
            score = byline.score if has_answers or byline.score != "0" else ""
            posts[first] = Post(body, author, date, score, state, parent, box.attr("id"))
        signed = sum(bool(post.author) for post in posts.values())
        is_thread = signed > _LEAST_SIGNED * len(posts) and len(titles) <= max(1, signed / 2)
        return list(posts.values()) if is_thread else []

    def _titles(self, record: Record, byline: list[Node]) -> Iterator[str]:
        """Yield the links outside a record's body that read as the titles of other pages."""
        for node, _, roles in self.layout.parts(record):
            if isinstance(node, Element) and node.tag == "a" and not roles & _NO_TITLE:
                text = flat_text(node)
                is_long = len(text) > _TITLE and self.layout.bodies
                is_title = is_long or (len(text) > _TITLE_IN_HEADING and _is_headed(node))
                if is_title and not (node in byline or _OWN_LINK.search(text)):
                    yield text


def _is_headed(link: Element) -> bool:
    return bool(link.closest(f"{HEADINGS}, strong, [class*=title i]") or link.select_one(HEADINGS))


def _is_aside(node: Node) -> bool:
    return bool(roles_of(node) & {"furniture", "related"}) or next(line_of(node)).matches(FURNITURE)
