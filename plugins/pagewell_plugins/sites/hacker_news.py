"""Reads a Hacker News thread, whose comments are the rows of one flat table."""

from __future__ import annotations

import re

from turbohtml import Element, Node

from pagewell import Extraction, Page, hookimpl
from pagewell.toolkit.nodes import attribute
from pagewell.toolkit.posts import Post, discussion, text_at

_THREAD = "https://news.ycombinator.com/item?"


class HackerNews:
    @hookimpl
    def describe(self, page: Page) -> dict[str, str] | None:
        title = (page.url or "").startswith(_THREAD) and text_at(page.dom, ".titleline > a")
        return {"title": title, "headline": title} if title else None

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        if not (page.url or "").startswith(_THREAD) or not (
            story := page.dom.select_one(".fatitem")
        ):
            return None
        count = re.search(r"(\d+) comment", text_at(story, ".subtext"))
        posts = [_post(story, None)]
        for link in story.select(".titleline > a:not([href^=item])"):
            link.text = attribute(link, "href")
            posts[0].body.insert(0, link)
        # The width of a blank picture says how deep a reply is.
        latest: dict[int, Post] = {}
        for row in page.dom.select("tr.comtr"):
            spacer = row.select_one("td.ind img")
            depth = int(attribute(spacer, "width") or 0) // 40 if spacer else 0
            posts.append(_post(row, latest.get(depth - 1)))
            latest[depth] = posts[-1]
        has_more = page.dom.select_one("a.morelink") is not None
        return discussion(posts, replies=int(count[1]) if count else 0, has_more=has_more)


def _post(row: Element, parent: Post | None) -> Post:
    age = row.select_one(".age[title]")
    date = attribute(age, "title")[:10] if age else text_at(row, ".age")
    body: list[Node] = [part.remove(".reply") for part in row.select(".toptext, .comment")]
    score = text_at(row, ".score").partition(" ")[0]
    return Post(body, text_at(row, ".hnuser"), date, score, parent=parent, id=row.attr("id"))
