"""Reads each format of feed into the same values."""

from __future__ import annotations

import contextlib
import html
import json
from collections.abc import Iterable
from datetime import date
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin

import attrs
from lxml import etree

from pagewell import ConfigError, LimitError, Page
from pagewell.toolkit.xml import mended, require_whole

_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_CONTENT_MODULE = "{http://purl.org/rss/1.0/modules/content/}"
_MEDIA = "{http://search.yahoo.com/mrss/}"
_ITUNES = "{http://www.itunes.com/dtds/podcast-1.0.dtd}"
_USUAL_PREFIXES = {
    "dc": _DUBLIN_CORE,
    "content": _CONTENT_MODULE,
    "media": _MEDIA,
    "itunes": _ITUNES,
}
_SUMMARIES = ("description", "subtitle", "summary", f"{{*}}group/{_MEDIA}description")
# Feeds spell the address of these vocabularies in several ways.
_BODIES = ("{*}encoded", "content", "{*}summary")


@attrs.frozen(kw_only=True)
class Entry:
    """An entry, or the feed's own details. `title`, `summary` and `body` are HTML."""

    title: str
    summary: str
    body: str
    url: str
    day: str
    author: str
    attachment: str


@attrs.frozen
class Channel:
    about: Entry
    entries: list[Entry]
    language: str


def parse_feed(text: str, page: Page, most_entries: int) -> Channel:
    """Raise `ConfigError` for a feed that is broken."""
    limit = page.limits.max_elements
    tags = text.count("<") + text.count("&lt;") + text.count("{")
    if tags > 2 * limit or text.count("&") > 5 * limit:
        raise LimitError.past("max_elements", "the feed has too much markup")
    parse = _of_json if text.lstrip().startswith("{") else _of_xml
    return parse(text, page.url or "", most_entries)


def _at_most(most: int, items: Iterable[Any]) -> list[Any]:
    if len(found := list(items)) > most:
        raise LimitError.past("max_elements", f"the feed has over {most:,} entries")
    return found


def _of_xml(text: str, url: str, most: int) -> Channel:
    parser = etree.XMLParser(
        recover=True, resolve_entities=False, remove_comments=True, remove_pis=True
    )
    with contextlib.suppress(etree.XMLSyntaxError):  # it is in the log too
        root = etree.fromstring(data := mended(text), parser)
    require_whole(data, parser.error_log)
    for element in root.iter("*") if parser.error_log else ():
        prefix, _, name = str(element.tag).partition(":")
        if prefix in _USUAL_PREFIXES and name.isalpha():  # it was not declared
            element.tag = _USUAL_PREFIXES[prefix] + name
    channel = next(root.iterchildren("{*}channel"), root)
    holders = dict.fromkeys((channel, root))  # RDF puts the items beside the channel
    items = (item for holder in holders for item in holder.iterchildren("{*}item", "{*}entry"))
    language = _text(channel, "language", f"{_DUBLIN_CORE}language") or root.xpath(
        "string(@xml:lang)"
    )
    entries = [_xml_entry(item, url) for item in _at_most(most, items)]
    return Channel(_xml_entry(channel, url), entries, language)


def _xml_entry(entry: Any, url: str) -> Entry:
    links = {
        link.get("rel", "alternate"): link.get("href")
        for link in reversed(list(_children(entry, "link")))
    }
    guids = (guid.text for guid in _children(entry, "guid") if guid.get("isPermaLink") != "false")
    guid = (next(guids, None) or "").strip()
    address = _text(entry, "link") or links.get("alternate") or (guid if "://" in guid else "")
    enclosures = (enclosure.get("url") for enclosure in _children(entry, "enclosure"))
    dates = ("pubDate", "published", "issued", f"{_DUBLIN_CORE}date", "updated")
    names = (_text(author, "name") for author in _children(entry, "author"))
    base = _join(url, entry.base) or url
    return Entry(
        title=_markup(entry, "title", is_html=False),
        summary=_markup(entry, *_SUMMARIES),
        body=_markup(entry, *_BODIES),
        url=_join(base, address),
        day=_day(_text(entry, *dates)),
        author=", ".join(filter(None, names)) or _text(entry, f"{_DUBLIN_CORE}creator", "author"),
        attachment=_join(base, links.get("enclosure") or next(enclosures, None)),
    )


def _children(element: Any, *names: str) -> Any:
    """A bare name is in the element's own vocabulary: others name its pictures and comments."""
    space = element.tag[: element.tag.find("}") + 1]
    for name in names:
        yield from element.iterfind(name if "{" in name else space + name)


def _text(element: Any, *names: str) -> str:
    texts = (" ".join((child.text or "").split()) for child in _children(element, *names))
    return next(filter(None, texts), "")


def _markup(element: Any, *names: str, is_html: bool = True) -> str:
    """`is_html` is RSS's custom for the field. In Atom, HTML says that it is so."""
    is_atom = element.tag.rpartition("}")[2] in ("feed", "entry")
    for child in _children(element, *names):
        text = child.text or ""
        if len(child):
            text = html.escape(text) + "".join(etree.tostring(n, encoding=str) for n in child)
        elif is_atom and "html" not in child.get("type", ""):
            text = html.escape(text)
        elif not is_atom and not is_html:
            text = html.escape(html.unescape(text))  # many escape their titles twice
        if text.strip():
            return str(text)
    return ""


def _of_json(text: str, url: str, most: int) -> Channel:
    try:
        feed = json.loads(text)
        entries = [_json_entry(item, url) for item in _at_most(most, feed["items"])]
        return Channel(_json_entry(feed, url), entries, _string(feed, "language"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ConfigError(f"this is not a valid JSON feed: {error}") from None


def _json_entry(item: dict[str, Any], url: str) -> Entry:
    authors = item.get("authors") or [item.get("author") or {}]
    return Entry(
        title=html.escape(_string(item, "title")),
        summary=html.escape(_string(item, "summary", "description")),
        body=html.escape(_string(item, "content_text")) or _string(item, "content_html"),
        url=_join(url, _string(item, "url", "external_url", "home_page_url")),
        day=_day(_string(item, "date_published", "date_modified")),
        author=", ".join(filter(None, (_string(author, "name") for author in authors))),
        attachment=_join(url, _string((item.get("attachments") or [{}])[0], "url")),
    )


def _string(item: Any, *keys: str) -> str:
    values = map(item.get, keys) if isinstance(item, dict) else ()
    text = next((value for value in values if value and isinstance(value, str)), "")
    return text.encode(errors="replace").decode()


def _join(base: str, reference: str | None) -> str:
    reference = (reference or "").strip()
    try:
        return reference and urljoin(base, reference)
    except ValueError:
        return reference  # in a batch, it gets a failure row


def _day(text: str) -> str:
    """Return the day as YYYY-MM-DD, or else as it was written."""
    with contextlib.suppress(ValueError):
        return str(date.fromisoformat(text[:10]))
    with contextlib.suppress(ValueError, OverflowError):
        return str(parsedate_to_datetime(text).date())
    return text
