"""Reads a Reddit thread, whose bylines are in attributes."""

from __future__ import annotations

import re

from turbohtml import Element, Node

from pagewell import Extraction, Page, hookimpl
from pagewell.toolkit.nodes import make
from pagewell.toolkit.posts import Post, discussion, text_at

_THREAD = re.compile(r"https://(?:\w+\.)?reddit\.com/.*/comments/")
#: The present site's markup, and then the old site's.
_POSTS = "shreddit-post[post-title], shreddit-comment, .content .thing:is(.link, .comment)"
_TEXT = "[slot=text-body], [slot=comment], .usertext-body"


class Reddit:
    @hookimpl
    def describe(self, page: Page) -> dict[str, str] | None:
        story = _THREAD.match(page.url or "") and page.dom.select_one(_POSTS)
        title = story and (story.attr("post-title") or text_at(story, "a.title"))
        return {"title": title, "headline": title} if title else None

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        if not _THREAD.match(page.url or "") or not (boxes := page.dom.select(_POSTS)):
            return None
        posts: dict[Node, Post] = {}
        for box in boxes:
            parent = next(filter(None, map(posts.get, box.ancestors)), None)
            posts[box] = _post(box, parent)
        story = boxes[0]
        link = _stated(story, "content-href", "data-url")
        if link and "/comments/" not in link:
            posts[story].body.insert(0, Element("p", None, [make("a", link, {"href": link})]))
        replies = int(_stated(story, "comment-count", "data-comments-count") or 0)
        has_more = bool(page.dom.select(".morecomments, .deepthread, [src*='/more-comments/']"))
        return discussion(list(posts.values()), replies=replies, has_more=has_more)


def _stated(box: Element, *names: str) -> str:
    return next(filter(None, map(box.attr, names)), "")


def _post(box: Element, parent: Post | None) -> Post:
    time, text = _own(box, "time[datetime]"), _own(box, _TEXT)
    date = _stated(box, "created-timestamp", "created") or (time and time.attr("datetime")) or ""
    score = _stated(box, "score") or text_at(box, ":scope > :not(.child) .score.unvoted")
    score = score.partition(" ")[0].strip("•")
    author = _stated(box, "author", "data-author") or "[deleted]"
    body: list[Node] = [text] if text else []
    return Post(body, author, date[:10], score, parent=parent, id=_stated(box, "thingid", "id"))


def _own(box: Element, selector: str) -> Element | None:
    """Return a part of a post. A deleted one may lack it, and has its replies inside it."""
    part = box.select_one(selector)
    return part if part and part.closest(_POSTS) == box else None
