"""Headings without their permalinks, and the headline first."""

from __future__ import annotations

import re

from turbohtml import Element, Node, Text

from pagewell.toolkit.nodes import (
    attribute,
    flat_text,
    is_alone,
    make,
    matches,
    node_after,
    outermost,
    remove,
    unwrap,
)
from pagewell.toolkit.tags import HEADING_TAGS, HEADINGS
from pagewell.toolkit.text import strip_invisible

_MARK = re.compile(r"[\W_]{0,3}|(?:perma|anchor ?)?link(?: to this \w+)?|anchor|\[?edit\]?", re.I)
_WORD = re.compile(r"\w+")
#: A heading this far into the text is a section, even if it repeats the headline.
_OPENING = 600


def tidy_headings(root: Element) -> None:
    for link in root.select("span.mw-editsection, a.headerlink"):
        if link.tag == "span" or not _is_whole_heading(link):
            link.extract()
    for element in root.select("[role=heading]:is(div, p, span)"):
        level = attribute(element, "aria-level")
        element.tag = f"h{level}" if f"h{level}" in HEADING_TAGS else "h2"
    for heading in list(root.iter_elements(HEADING_TAGS)):
        line = flat_text(heading).strip("¶§🔗⚓# ")
        for link in heading.select("a"):
            _tidy_link(link, line)
        if matches(around := heading.parent, "a[href^='#']"):
            around.tag = "div"
        if matches(beside := node_after(heading), "a[href^='#']"):
            _tidy_link(beside, f"{flat_text(heading)} {flat_text(beside)}")
        # A list, a listing or a frame in a heading is the start of its section.
        if blocks := outermost(heading.select("ul, ol, pre, iframe, video")):
            heading.insert_after(*blocks)
        if not heading.text.strip():
            heading.tag = "div"
        for inner in heading.select(f"{HEADINGS},p,div"):
            inner.tag = "span"
            inner.append(make("span", " "))


def _is_whole_heading(link: Element) -> bool:
    heading = link.closest(HEADINGS) or link.select_one(HEADINGS)
    return heading is not None and heading.text.strip() == link.text.strip()


def _tidy_link(link: Element, line: str) -> None:
    """Remove a permalink, or unwrap a link within the page. `line` is the heading's text."""
    target = attribute(link, "href")
    text = flat_text(link)
    is_sign = text in ("¶", "§", "🔗", "⚓")
    # A heading such as "Link" or "&&" may link to itself, and a permalink may say it all again.
    is_mark = _MARK.fullmatch(text) and (not text or text != line)
    is_echo = line in (text * 2, f"{text} {text}") and not is_alone(link)
    if (is_mark or is_echo) and (is_sign or "#" in target) and not link.select_one("img"):
        link.extract()
    elif target.startswith("#") and not link.closest("sup") and not text.strip("[]").isdigit():
        unwrap(link)


def open_with(root: Element, headline: str) -> None:
    """Put the headline first, as the one level-1 heading that says it."""
    words = _WORD.findall(headline.lower())
    title = make("h1", " ".join(strip_invisible(headline).split()))
    own = [h for h in root.select("h1") if _says(h, words)] or _opening_copy(root, words)
    remove(own)
    if own and own[0].matches(HEADINGS):
        title = own[0].strip_tags("a, strong").remove("img")
        title.tag = "h1"
    root.insert(0, title)


def _opening_copy(root: Element, words: list[str]) -> list[Element]:
    """Find the headline as a lesser heading, or as a plain line that opens the content."""
    seen = 0
    for count, element in enumerate(root.iter_elements([*HEADING_TAGS, "p", "div", "strong"])):
        if seen > _OPENING or count > 100:
            break
        if element.tag == "div" and element.select_one("div, p"):
            # A title may share its box with a line of categories.
            if not seen and isinstance(own := element[0], Text) and _says(own, words):
                return [own.wrap(Element("p"))]
            continue
        alone = element.tag != "strong" or (not seen and matches(node_after(element), "br, p, div"))
        if alone and _says(element, words) and not element.select_one("img"):
            return [element]
        seen += len(element.text) if element.tag == "p" else 0
    return []


def _says(element: Node, words: list[str]) -> bool:
    # White space is ignored: a line break in the heading may or may not have left one.
    text = element.text
    if len(text) > 40 * len(words) + 1000 or not all(map(text.lower().__contains__, words[:3])):
        return False
    return "".join(_WORD.findall(text.lower())) == "".join(words)
