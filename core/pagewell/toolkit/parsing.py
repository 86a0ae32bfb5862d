"""Parses HTML within the configured limits, for turbohtml, lxml and BeautifulSoup."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import turbohtml
from turbohtml import Document, Element, Node

from pagewell.errors import LimitError
from pagewell.toolkit.tags import BLOCK_TAGS

if TYPE_CHECKING:
    import bs4
    import lxml.html

    from pagewell.config import Limits

# The parser reopens unclosed formatting tags in each new block, so one tag can make this many.
_MOST_ELEMENTS_A_TAG = 18
_REOPENED = "a,b,big,code,em,font,i,nobr,s,small,strike,strong,tt,u"
#: What each kind of node counts for, in elements.
_WORTH = {"*": 1, "comment()": 1, "text()": 0.25}
#: So many characters of text take as much memory as an element does.
_TEXT_AN_ELEMENT = 40
#: Each step of a path is slower than the one before. Few pages are deeper than this.
_XPATH_STEPS = 32
_FEWEST_TAGS_A_STEP = 50_000
# Markup in scripts and attributes makes no elements, so tags alone condemn only a huge page.
_FEWEST_TAGS_REFUSED = 2_000_000
#: Where the parser itself stops nesting.
PARSER_DEPTH = 510
#: The attribute of `html` that says that some branch was flattened.
FLATTENED = "data-pagewell-flattened"
#: Levels of structure kept at the bottom of a flattened branch: enough for a list in a table.
_LEVELS_KEPT = 12
#: In a `style` attribute, this hides an element.
UNDISPLAYED = re.compile(r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)", re.I)
_RAW_TEXT = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|\Z)", re.IGNORECASE | re.DOTALL)


def parse(html: str, limits: Limits) -> Document:
    """Parse as a browser would. Nesting past `max_depth` is flattened, and its text kept."""
    document = parse_unflattened(html, limits)
    if root := document.select_one("html"):
        root.attrs.pop(FLATTENED, None)  # a page may have written it
        if flatten(root, limits.max_depth):
            root.attrs[FLATTENED] = ""
            _check_size(document, html, limits)  # flattening adds elements
    return document


def parse_unflattened(html: str, limits: Limits) -> Document:
    """Parse as a browser would, nesting as deep as `PARSER_DEPTH`."""
    tags = html.count("<")
    if tags > max(_FEWEST_TAGS_REFUSED, 4 * limits.max_elements):
        raise _too_many(limits)
    # Trying ever longer openings refuses a huge page before its whole tree is in memory.
    # The steps grow with the limit, so that there are never many.
    end, tags_a_step = 0, max(_FEWEST_TAGS_A_STEP, limits.max_elements // 5)
    for _ in range(tags // tags_a_step):
        if step := re.compile(rf"(?:[^<]*+<){{{tags_a_step}}}+").match(html, end):
            end = step.end()
            _check_size(_build(html[:end]), html, limits)
    document = _build(html)
    if (tags + 3) * _MOST_ELEMENTS_A_TAG + len(html) // _TEXT_AN_ELEMENT > limits.max_elements:
        _check_size(document, html, limits)
    if any(e.select_one("script, style") for e in at_depth(document, PARSER_DEPTH)):
        # That deep, the parser spills a script's source into the page as text.
        document = _build(_RAW_TEXT.sub("", html))
    _check_reopened(document, html, limits)
    return document


def _build(html: str) -> Document:
    # Shadow roots stay `template` elements, which selectors reach and copies keep.
    # With scripting on, a tag left open inside `noscript` cannot swallow the rest of the page.
    return turbohtml.parse(
        html, positions=False, scripting=True, allow_declarative_shadow_roots=False
    )


def _check_size(document: Document, html: str, limits: Limits) -> None:
    # Counts that are added up inside one query take six times as long.
    nodes = sum(worth * document.xpath(f"count(//{kind})") for kind, worth in _WORTH.items())  # type: ignore[operator, misc]
    if nodes + len(html) // _TEXT_AN_ELEMENT <= limits.max_elements:
        return
    unread = sum(len(element.text) for element in document.select("script, style"))
    if nodes + max(len(document.text) - unread, 0) // _TEXT_AN_ELEMENT > limits.max_elements:
        raise _too_many(limits)


def _check_reopened(document: Document, html: str, limits: Limits) -> None:
    """Refuse a page whose reopened tags repeat long attributes, as readers pay for each copy."""
    room = len(html) + limits.max_body_bytes // 10
    elements = list(document.iter_elements(_REOPENED.split(",")))
    if len(elements) * len(html) < limits.max_body_bytes:
        return
    for element in elements:
        for name in element.attrs:
            room -= len(name) + len(element.attr(name) or "")
        if room < 0:
            raise LimitError.past(
                "max_body_bytes",
                "the page's unclosed tags repeat their attributes in too many blocks",
            )


def _too_many(limits: Limits) -> LimitError:
    return LimitError.past(
        "max_elements",
        f"the page has more than {limits.max_elements:,} elements, or their worth of text",
    )


def at_depth(root: Node, depth: int) -> list[Element]:
    """Return the elements that lie so many levels below `root`."""
    level: list[Element] = root.xpath("." + "/*" * min(depth, _XPATH_STEPS))  # type: ignore[assignment]
    for _ in range(depth - _XPATH_STEPS):
        if not level:
            break
        level = [child for element in level for child in element if isinstance(child, Element)]
    return level


def flatten(root: Element, max_depth: int) -> bool:
    """Unwrap the middle of each overlong branch, and say whether there was one.

    A branch's leaves keep their links, lists and code. `root` counts as the first level.
    """
    max_depth = min(max(max_depth, 3), PARSER_DEPTH - 1)
    if not at_depth(root, max_depth):
        return False
    kept = min(_LEVELS_KEPT, max_depth - 2)
    for floor in at_depth(root, max_depth - kept - 1):
        elements = floor.select("*")
        heights: dict[object, int] = {}
        for element in reversed(elements):
            height = heights.setdefault(element, 1)
            heights[element.parent] = max(heights.get(element.parent, 1), height + 1)
        for element in elements:
            if heights[element] > kept:
                _dissolve(element)
    return True


def _dissolve(element: Element) -> None:
    if element.attr("hidden") is not None or UNDISPLAYED.search(element.attr("style") or ""):
        element.extract()
        return
    if element.tag in BLOCK_TAGS:
        if not _is_divider(element.previous_sibling):
            element.insert_before(Element("div"))
        if not _is_divider(element.next_sibling):
            element.insert_after(Element("div"))
    element.unwrap()


def _is_divider(node: Node | None) -> bool:
    return isinstance(node, Element) and node.tag == "div" and not len(node) and not node.attrs


def to_lxml(dom: Element) -> lxml.html.HtmlElement:
    """Return a copy of the body, inside an `html` root."""
    import lxml.html

    # Without `huge_tree`, lxml silently drops text that is deep or very long.
    parser = lxml.html.HTMLParser(huge_tree=True, encoding="utf-8")
    markup = dom.html.encode(errors="replace")
    return lxml.html.document_fromstring(markup, parser=parser)[-1]


def to_soup(dom: Element) -> bs4.BeautifulSoup:
    import bs4

    # This parser takes the nesting as it is written.
    return bs4.BeautifulSoup(f"<html>{dom.html}</html>", "html.parser")
