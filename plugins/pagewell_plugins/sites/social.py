"""Reads the posts of a page of X or Bluesky, whose classes have no names to go by."""

from __future__ import annotations

import re

from turbohtml import Element

from pagewell import Extraction, Page, hookimpl
from pagewell.toolkit.posts import Post, day_at, discussion, text_at

_X = re.compile(r"https://(?:mobile\.)?(?:x|twitter)\.com/\w+/status/")
_BLUESKY = re.compile(r"https://bsky\.app/profile/[^/]+/post/")
_NAME = "[data-testid=User-Name]"
_TEXT = "[data-testid=tweetText], [data-testid=tweetPhoto], [data-testid='card.wrapper']"


class Social:
    @hookimpl
    def describe(self, page: Page) -> dict[str, str] | None:
        """A post has no title, so no other heading of the page may pass for one."""
        url = page.url or ""
        return {"headline": ""} if _X.match(url) or _BLUESKY.match(url) else None

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        url, posts = page.url or "", []
        if _X.match(url):
            for box in page.dom.select("article[data-testid=tweet]"):
                # A quoted post stands inside the one that quotes it, and has its own writer.
                quotes = [each.extract() for each in box.select(f"div[role=link]:has({_NAME})")]
                posts.append(post := _tweet(box))
                posts += [_tweet(each, f"quoted by {post.author}") for each in quotes]
        elif _BLUESKY.match(url) and (text := page.dom.select_one("#bsky_post_text")):
            author, date = (
                text_at(page.dom, f"#bsky_{n}") for n in ("display_name", "post_indexedat")
            )
            posts.append(Post([text], author or text_at(page.dom, "#bsky_handle"), date[:10]))
        return discussion(posts) if posts else None


def _tweet(box: Element, state: str = "") -> Post:
    author = text_at(box, f"{_NAME} > :first-child")
    return Post([*box.select(_TEXT)], author, day_at(box, "time"), state=state)
