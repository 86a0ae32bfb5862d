"""Find a page's content in the data that it embeds: JSON-LD, or a framework's state."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from turbohtml import Document, Element

from pagewell import Limits
from pagewell.toolkit.nodes import attribute, flat_text, make
from pagewell.toolkit.parsing import parse
from pagewell.toolkit.text import sentence_ends

_ASSIGNMENT = re.compile(r"""__[A-Za-z_]{3,30}["'\]]{0,2}\s*=\s*(JSON\.parse\()?(?=[{"])""")
_BODY_KEY = re.compile(
    r"(?:article|post|story|main|page|rich|full)?_?(?:body|content|text|html|markdown)_?"
    r"(?:html|text|markdown|raw)?|cooked|rendered|description_?html",
    re.IGNORECASE,
)
_NOT_CONTENT_KEY = re.compile(
    r"i18n|translat|messages|locale|cookie|consent|legal|footer|related|recommend|modal|error",
    re.IGNORECASE,
)
_ARTICLE_KEY = re.compile(
    r"(?:blog|current)?_?(?:post|article|story|entry|doc|document)(?:_?(?:body|data|html))?(?:$|:)",
    re.IGNORECASE,
)
_TITLE_KEYS = ("headline", "title", "name")
_MARKUP = re.compile(r"<(?:p|div|h[1-6]|br|ul|ol|section)[\s/>]", re.IGNORECASE)
_MARKDOWN = re.compile(r"^(?:#{1,4} |```)|\]\(|\*\*\w", re.MULTILINE)
_RICH_TEXT_TAGS = {
    "paragraph": "p",
    "block": "p",
    "blockquote": "blockquote",
    "quote": "blockquote",
}
_SHORTEST_BODY = 150
# Parsing Markdown is slow, and brackets slowest. More than this is taken as plain lines.
_LONGEST_MARKDOWN, _BRACKET_COST = 500_000, 100
_DEEPEST = 40


def parse_as(tag: str, markup: str) -> Element:
    content = parse(markup, Limits()).select_one("body") or Element(tag)
    content.tag = tag
    return content


def _article(title: str, markup: str) -> Element:
    article = parse_as("article", markup)
    article.attrs["itemprop"] = "articleBody"
    if title and not article.select_one("h1"):
        article.insert(0, make("h1", title))
    return article.extract()


def from_json_ld(source: Document) -> Element | None:
    scripts = (script.text for script in source.select("script[type='application/ld+json' i]"))
    found = [
        (_title_of(record), body)
        for text in scripts
        if "Body" in text or '"text"' in text
        for _, record in _records(_decode(text.strip()))
        if (body := _json_ld_body(record))
    ]
    title, body = max(found, key=lambda pair: len(pair[1]), default=("", ""))
    return _article(title, _as_html(body)) if body else None


def from_state(source: Document) -> Element | None:
    """Take the record that the page is titled after, or else one that is called an article."""
    heading = source.select_one("title")
    page_title = flat_text(heading).lower()[:500] if heading else ""
    found = []
    for state in _states(source):
        for name, record in _records(state):
            for key, value in record.items():
                if _BODY_KEY.fullmatch(key) and _is_prose(body := _body_of(value)):
                    title = _title_of(record)
                    titled = len(title) > 5 and title.lower() in page_title
                    if titled or _ARTICLE_KEY.match(name) or _ARTICLE_KEY.match(key):
                        found.append((titled, title, body))
    _, title, body = max(found, key=lambda each: (each[0], len(each[2])), default=(0, "", ""))
    return _article(title, _as_html(body)) if body else None


def from_preloaded_thread(source: Document) -> Element | None:
    """Return the posts that Discourse sends as JSON, whose values are JSON again."""
    holder = source.select_one("#data-preloaded")
    preloaded = holder and _decode(attribute(holder, "data-preloaded") or holder.text.strip())
    for name, value in preloaded.items() if isinstance(preloaded, dict) else ():
        match _decode(value) if name.startswith("topic_") and isinstance(value, str) else None:
            case {"post_stream": {"posts": list(posts)}, **topic}:
                return _article(str(topic.get("title") or ""), "".join(map(_post_html, posts)))
    return None


def _post_html(post: Any) -> str:
    match post:
        case {"username": str(author), "cooked": str(body)} if not post.get("hidden"):
            byline = f'<p class="username" itemprop="author">{html.escape(author)}</p>'
            return f'<div class="topic-post">{byline}<div class="post">{body}</div></div>'
    return ""


def _states(source: Document) -> Iterator[Any]:
    for holder in source.select("[data-page], [data-props], [data-state]"):
        for name in ("data-page", "data-props", "data-state"):
            if attribute(holder, name).startswith("{"):
                yield _decode(attribute(holder, name))
    for script in source.iter_elements("script"):
        text = script.text
        if attribute(script, "type").lower() == "application/json":
            yield _decode(text.strip())
            continue
        # Each value is read no further than the next assignment, which keeps the work linear.
        pieces = _ASSIGNMENT.split(text)
        for is_parsed, value in zip(pieces[1::2], map(_decode, pieces[2::2]), strict=True):
            yield _decode(value) if is_parsed and isinstance(value, str) else value


def _decode(text: str) -> Any:
    try:
        return json.JSONDecoder(strict=False).raw_decode(text)[0]
    except (ValueError, RecursionError):
        return None


def _records(data: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each object, with the key that it is found under."""
    waiting = [("", data)]
    while waiting:
        name, value = waiting.pop()
        if isinstance(value, list):
            waiting += [(name, item) for item in value if isinstance(item, dict | list)]
        elif isinstance(value, dict):
            yield name, value
            waiting += [
                (key, item)
                for key, item in value.items()
                if isinstance(item, dict | list) and not _NOT_CONTENT_KEY.search(key)
            ]


def _title_of(record: dict[str, Any]) -> str:
    return next((title for key in _TITLE_KEYS if isinstance(title := record.get(key), str)), "")


def _json_ld_body(record: dict[str, Any]) -> str:
    body = record.get("articleBody") or record.get("reviewBody")
    if not body and re.search("Article|Posting", str(record.get("@type"))):
        body = record.get("text")
    if isinstance(body, list):
        body = "\n".join(part for part in body if isinstance(part, str))
    return body if isinstance(body, str) else ""


def _body_of(value: Any) -> str:
    if isinstance(value, str):
        return value
    markup = _rich_text(value, 0)
    return markup if _MARKUP.match(markup) else ""


def _rich_text(node: Any, depth: int) -> str:
    """Write the document trees of headless CMSs and editors: typed nodes over leaves of text."""
    if not isinstance(node, dict | list):
        return ""
    if depth > _DEEPEST:
        leaves = (record.get("text") or record.get("value") for _, record in _records(node))
        return html.escape(" ".join(reversed([leaf for leaf in leaves if isinstance(leaf, str)])))
    if isinstance(node, list):
        return "".join(_rich_text(child, depth + 1) for child in node)
    text = node.get("text") or node.get("value")
    children = node.get("content") or node.get("children") or node.get("root") or node.get("json")
    inner = html.escape(text) if isinstance(text, str) else _rich_text(children, depth + 1)
    kind = str(node.get("nodeType") or node.get("type") or node.get("_type")).lower()
    if kind.startswith("heading") or node.get("style") in ("h1", "h2", "h3", "h4"):
        tag = "h2"
    else:
        tag = "li" if kind.endswith("item") else "ul" if kind.endswith("list") else ""
    tag = tag or _RICH_TEXT_TAGS.get(kind, "")
    return f"<{tag}>{inner}</{tag}>" if tag and inner else inner


def _is_prose(text: str) -> bool:
    if len(text) < _SHORTEST_BODY or text.count("{") + text.count(";") > len(text) / 50:
        return False
    return text.count(" ") > len(text) / 20 or sentence_ends(text) != sentence_ends("")


def _as_html(body: str) -> str:
    if "&lt;p" in body and not _MARKUP.search(body):
        body = html.unescape(body)
    if _MARKUP.search(body):
        return body
    if len(body) + _BRACKET_COST * body.count("[") < _LONGEST_MARKDOWN and _MARKDOWN.search(body):
        from markdown_it import MarkdownIt

        return str(MarkdownIt("js-default").render(body))
    lines = html.unescape(body).splitlines()
    return "".join(f"<p>{html.escape(line)}</p>" for line in lines if line.strip())
