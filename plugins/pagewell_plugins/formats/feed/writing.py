"""Lays a feed out as a heading for each entry, with its date and summary."""

from __future__ import annotations

import html
from collections.abc import Iterator

from turbohtml import Element, Text

from pagewell import Extraction, NoContentError, Page
from pagewell.toolkit.nodes import flat_text, make
from pagewell.toolkit.tags import BLOCKS
from pagewell_plugins.formats.feed.parsing import Channel, Entry


def to_extraction(channel: Channel, page: Page, max_summary: int) -> Extraction:
    title, description = _plain(channel.about.title, page), _plain(channel.about.summary, page)
    blocks = [make(tag, text) for tag, text in (("h1", title), ("p", description)) if text]
    for entry in channel.entries:
        blocks += _blocks(entry, page, max_summary)
    if not channel.entries:
        blocks.append(make("p", "The feed has no entries."))
    metadata = {
        "title": title,
        "description": description,
        "author": channel.about.author,
        "language": channel.language,
        "feed_entries": len(channel.entries),
    }
    return Extraction(Element("div", children=[*blocks]), metadata=metadata)


def _blocks(entry: Entry, page: Page, max_summary: int) -> Iterator[Element]:
    title, summary = _plain(entry.title, page), _plain(entry.summary, page)
    heading = title or entry.day or "Untitled"
    label = make("a", heading, {"href": entry.url}) if entry.url else Text(heading)
    yield Element("h2", children=[label])
    if details := " · ".join(filter(None, (title and entry.day, entry.author))):
        yield make("p", details)
    if summary and summary != title:
        yield make("p", _cut(summary, max_summary) if entry.url else summary)
    if entry.attachment:
        yield Element("p", children=[make("a", "Attachment", {"href": entry.attachment})])


def _plain(markup: str, page: Page) -> str:
    if "<" not in markup:
        return " ".join(html.unescape(markup).split())
    try:
        body = Page(page.url, markup, limits=page.limits).dom
    except NoContentError:
        return ""
    for block in body.select(f"{BLOCKS}, br"):
        block.insert_before(Text(" "))
        block.insert_after(Text(" "))
    return flat_text(body)


def _cut(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    space = text.rfind(" ", length // 2, length + 1)
    return f"{text[: space if space > 0 else length]} …"
