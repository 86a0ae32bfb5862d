"""Writes the posts of a discussion, each as a section that opens with one line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import attrs
from turbohtml import Element, Node

from pagewell import Extraction
from pagewell.toolkit.nodes import flat_text, make
from pagewell.toolkit.tags import HEADINGS

#: Deeper replies stay at this level, which leaves room for the headings in their text.
_DEEPEST_LEVEL = 5
_LAYOUT = ":scope > :is(td, li, dd, tr, form, blockquote[class], [role=heading]), :scope > tr > *"


@attrs.frozen(eq=False)
class Post:
    """One post. Writing it moves the nodes of its `body` out of their tree."""

    body: list[Node]
    author: str = ""
    date: str = ""
    score: str = ""
    #: Such as "accepted".
    state: str = ""
    #: The earlier post that this one answers.
    parent: Post | None = attrs.field(default=None, repr=False)
    #: The name by which a URL's fragment finds the post.
    id: str | None = None


def write_posts(posts: Sequence[Post]) -> Element:
    """Return a section for each post. A reply that follows its parent is a subsection of it."""
    root = Element("div")
    enclosing: list[Post] = []
    for post in posts:
        while enclosing and enclosing[-1] is not post.parent:
            enclosing.pop()
        level = min(2 + len(enclosing), _DEEPEST_LEVEL)
        enclosing.append(post)
        section = Element("section", {"id": post.id} if post.id else None, list(post.body))
        _tidy(section)
        headings = section.select(HEADINGS)
        tags = sorted({heading.tag for heading in headings})
        for heading in headings:
            heading.tag = f"h{min(level + 1 + tags.index(heading.tag), 6)}"
        # An opening text that nobody signed needs no line but the page's title.
        if len(root) or post.author or post.date:
            section.insert(0, make(f"h{level}", _opening_line(post)))
        root.append(section)
    return root


def discussion(
    posts: Sequence[Post], *, replies: int = 0, has_more: bool = False, **metadata: Any
) -> Extraction:
    """Return an extraction of an opening post and its replies.

    Args:
        replies: How many the page says that there are.
        has_more: Whether the page has a control that loads more of them.
    """
    held = len(posts) - 1
    if replies > held or has_more:
        metadata["missing_replies"] = {"held": held, "stated": replies if replies > held else None}
    metadata = {"page_type": "forum", "omitted": [], **metadata}
    return Extraction(write_posts(posts), metadata=metadata)


def text_at(root: Element, selector: str) -> str:
    """Return the text of the first element that matches, as one line, or "" if none does."""
    return flat_text(found) if (found := root.select_one(selector)) else ""


def day_at(root: Element, selector: str, attribute: str = "datetime") -> str:
    """Return the first match's text, or the day in its attribute if the text has no year."""
    found, text = root.select_one(selector), text_at(root, selector)
    day = found and re.match(r"\d{4}-\d\d-\d\d", found.attr(attribute) or "")
    return day[0] if day and not re.search(r"\d{4}", text) else text


def _tidy(section: Element) -> None:
    """Make plain boxes of a layout's cells, and remove the controls that forums put in a text."""
    for box in section.select(_LAYOUT):
        box.tag = "div"
        box.attrs.pop("role", None)
    section.remove(".lightbox > .meta, img.avatar")
    for control in section.select("blockquote :is(a, [class*=expand i])"):
        if re.fullmatch(r"(?i)(?:click to )?expand\W*", flat_text(control)):
            control.extract()


def _opening_line(post: Post) -> str:
    parts = (
        post.author or "Unsigned",
        post.date,
        f"score {post.score}" if post.score else "",
        post.state,
        f"reply to {post.parent.author}" if post.parent and post.parent.author else "",
    )
    return " · ".join(filter(None, parts))
