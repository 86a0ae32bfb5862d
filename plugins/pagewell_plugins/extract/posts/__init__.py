"""Extracts a discussion as posts, each under a line that says who wrote it and when.

`claims` judges the page. In it, `records` finds the boxes that repeat, `layout` the text in each
box, `bylines` its author and date, and `thread` the posts that have another shape.
"""

from __future__ import annotations

from typing import ClassVar

from turbohtml import Element

from pagewell import Extraction, Page, hookimpl
from pagewell.toolkit.posts import discussion, write_posts
from pagewell_plugins.extract.posts import claims
from pagewell_plugins.extract.posts.thread import Thread


class Posts:
    """Declines any page that is not plainly a discussion."""

    priority: ClassVar[int] = 690

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        if not (claim := claims.claim_of(page)):
            return None
        thread = Thread(page.dom, page.headline)
        if not (posts := claims.posts_if_discussion(page, thread, claim)):
            return None
        replies = claims.stated_replies(page, thread)
        # Some sites count the opening post too.
        replies = replies if replies > len(posts) else 0
        return discussion(posts, replies=replies, has_more=claims.can_load_more(page))

    @hookimpl(optionalhook=True)  # `learned` declares it, and may be disabled
    def take_comments(self, page: Page) -> Element | None:
        """Move the comments under an article out of `page.dom`, and return them as posts."""
        thread = Thread(page.dom, page.headline)
        if not thread.is_of_replies or not thread.keeps_most(posts := thread.posts()):
            return None
        for box in thread.layout.tops:
            box.extract()
        return write_posts(posts)
