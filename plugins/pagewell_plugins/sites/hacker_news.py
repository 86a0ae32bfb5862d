"""Reads Hacker News, whose stories and comments are the rows of flat tables."""

from __future__ import annotations

import re

from turbohtml import Element, Node, Text

from pagewell import Extraction, Page, hookimpl
from pagewell.toolkit.nodes import attribute, flat_text, make, node_after, outermost
from pagewell.toolkit.posts import Post, day_at, discussion, text_at

_PAGE = re.compile(r"https?://news\.ycombinator\.com(?:/|$)")
_LINK = ":is(.titleline > a, a.titlelink, a.storylink)"
_TITLE = f".fatitem {_LINK}"
#: A comment, or the cells under a story's byline, which hold its text and a poll's options.
_TEXT = ".comment, .toptext, td[colspan='2'] + td:not(.subtext)"
#: The width of the blank picture that indents a reply by one step.
_INDENT = 40


class HackerNews:
    @hookimpl
    def describe(self, page: Page) -> dict[str, str] | None:
        title = _PAGE.match(page.url or "") and text_at(page.dom, _TITLE)
        return {"title": title, "headline": title} if title else None

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        if not _PAGE.match(page.url or ""):
            return None
        story = page.dom.select_one(".fatitem")
        return _thread(page, story) if story else _stories(page)


def _stories(page: Page) -> Extraction | None:
    items = [_story(link) for link in page.dom.select(f"tr.athing {_LINK}")]
    return Extraction(Element("ul", None, items), exact=True) if items else None


def _story(link: Element) -> Element:
    """Return a list item: the story's link, the facts in the next row, and a link to its thread."""
    row = link.closest("tr") or link
    site = text_at(row, ".sitestr")
    parts: list[Node] = [link, Text(f" ({site})")] if site else [link]
    if isinstance(below := node_after(row), Element):
        facts = text_at(below, ".score"), text_at(below, ".hnuser"), day_at(below, ".age", "title")
        parts += [Text(f" · {fact}") for fact in facts if fact]
        for thread in below.select(":not(.age) > a[href^=item]"):
            parts += Text(" · "), make("a", flat_text(thread), {"href": attribute(thread, "href")})
    return Element("li", None, parts)


def _thread(page: Page, story: Element) -> Extraction:
    count = re.search(r"(\d+) comment", text_at(story, ".subtext"))
    posts = [_post(story, None)]
    for link in page.dom.select(f"{_TITLE}:not([href^=item])"):
        link.text = attribute(link, "href")
        posts[0].body.insert(0, Element("p", None, [link]))
    latest: dict[int, Post] = {}
    for row in page.dom.select("tr.comtr"):
        spacer = row.select_one("td.ind img")
        depth = int(attribute(spacer, "width") or 0) // _INDENT if spacer else 0
        latest[depth] = _post(row, latest.get(depth - 1))
        posts.append(latest[depth])
    has_more = page.dom.select_one("a.morelink") is not None
    return discussion(posts, replies=int(count[1]) if count else 0, has_more=has_more)


def _post(row: Element, parent: Post | None) -> Post:
    author, date = text_at(row, ".hnuser"), day_at(row, ".age", "title")
    score = text_at(row, ".subtext .score").partition(" ")[0]
    state = ", ".join(re.findall(r"\[(dead|flagged|dupe)\]", text_at(row, ".titleline, .comhead")))
    body: list[Node] = [part.remove(".reply, form") for part in outermost(row.select(_TEXT))]
    return Post(body, author, date, score, state, parent, row.attr("id"))
