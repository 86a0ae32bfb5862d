"""Lays a feed out as a heading for each entry, with its date and summary."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from turbohtml import Element, Text

from pagewell import Extraction, NoContentError, Page
from pagewell.toolkit.nodes import flat_text, make
from pagewell.toolkit.tags import BLOCKS
from pagewell_plugins.formats.feed.parsing import Channel, Entry

#: Blogs make a summary of a post's opening, and end it with one of these.
_EXCERPT_END = re.compile(
    r"(?<=\S) ?(?:\[(?:…|\.\.\.)\]|(?:…|\.\.\.)(?:$| Continue reading| Read more))"
)


def to_extraction(channel: Channel, page: Page, max_summary: int) -> Extraction:
    title, texts = _plain(channel.about.title, page), _texts(channel.about, page)
    blocks = [make("h1", title)] if title else []
    blocks += (make("p", text) for text in texts)
    for entry in channel.entries:
        blocks += _blocks(entry, page, max_summary)
    if not channel.entries:
        blocks.append(make("p", "The feed has no entries."))
    metadata = {
        "title": title,
        "description": next(iter(texts), ""),
        "author": channel.about.author,
        "language": channel.language,
        "feed_entries": len(channel.entries),
    }
    return Extraction(Element("div", children=[*blocks]), metadata=metadata)


def _blocks(entry: Entry, page: Page, max_summary: int) -> Iterator[Element]:
    title = _plain(entry.title, page)
    heading = title or entry.day or "Untitled"
    label = make("a", heading, {"href": entry.url}) if entry.url else Text(heading)
    yield Element("h2", children=[label])
    if details := " · ".join(filter(None, (title and entry.day, entry.author))):
        yield make("p", details)
    for text in _texts(entry, page, max_summary if entry.url else None):
        if text != title:
            yield make("p", text)
    if entry.attachment:
        yield Element("p", children=[make("a", "Attachment", {"href": entry.attachment})])


def _texts(entry: Entry, page: Page, most: int | None = None) -> list[str]:
    """Return the summary and the body, each cut to `most`, without one that the other repeats."""
    summary = _cut(_plain(entry.summary, page), most)
    body = "" if entry.body == entry.summary else _cut(_plain(entry.body, page), most)
    if _EXCERPT_END.split(summary)[0] in body:
        summary = ""
    elif body in summary:
        body = ""
    return [text for text in (summary, body) if text]


def _plain(markup: str, page: Page) -> str:
    # Many feeds put plain text, such as "a<b", where HTML belongs.
    if "<" not in markup or ">" not in markup:
        return " ".join(html.unescape(markup).split())
    try:
        body = Page(page.url, markup, limits=page.limits).dom
    except NoContentError:
        return ""
    for block in body.select(f"{BLOCKS}, br"):
        block.insert_before(Text(" "))
        block.insert_after(Text(" "))
    return flat_text(body)


def _cut(text: str, length: int | None) -> str:
    if length is None or len(text) <= length:
        return text
    space = text.rfind(" ", length // 2, length + 1)
    return f"{text[: space if space > 0 else length]} …"
