"""Builds the page that a browser would show from the HTML that the server sent.

Some content arrives out of place: React streams it at the end of the page, a web component keeps it
in a template, a lazy picture waits in `noscript`. This plugin moves each to where a reader sees it.
Then it removes what is never shown as text, such as scripts, styles and comments.
"""

from __future__ import annotations

import re
from typing import ClassVar

from turbohtml import Comment, Document, Element, Node, parse_fragment

from pagewell import Page, hookimpl
from pagewell.toolkit.nodes import (
    attribute,
    comments,
    drop_invisible_characters,
    is_alone,
    matches,
    node_before,
    parent_of,
    remove,
    replace,
    unwrap,
)
from pagewell.toolkit.parsing import parse
from pagewell.toolkit.tags import FORMULA, UNREAD

_SWAP_CALL = re.compile(r"""\$R[CRS]\(["']([\w:-]{1,40})["'],\s*["']([\w:-]{1,40})["']""")
_SWALLOWERS = ("iframe", "script", "textarea", "title", "video", "audio", "object", "canvas")
_SWALLOWER_TAG = re.compile(rf"<(/?)({'|'.join(_SWALLOWERS)})(?=[\s/>])[^<>]*+>", re.IGNORECASE)
#: A fallback with more is no single picture.
_MOST_PICTURE_TAGS = 50
_WITHOUT_ADDRESS = "img:not([data-src], [data-lazy-src])"
_SEGMENT_ID = re.compile(r"[\w-]{0,20}S:[\da-f]{1,8}")
_PLAYERS = ("iframe", "video", "audio")
_UNREAD_TAGS = (*UNREAD.split(", "), *_PLAYERS)


class Assembly:
    priority: ClassVar[int] = -500

    @hookimpl
    def edit_dom(self, dom: Element, page: Page) -> None:
        if dom.tag == "body" and any(map(_has_swallowed, page.source.iter_elements(_SWALLOWERS))):
            _close_self_closed(dom, page)
        if next(dom.iter_elements("template"), None):
            _place_streamed_parts(page.source, dom)
            _flatten_shadow_roots(dom)
        unread = list(dom.iter_elements(_UNREAD_TAGS))
        _place_fallback_pictures(dom, [each for each in unread if each.tag == "noscript"])
        for element in unread:
            if element.tag in _PLAYERS:
                _empty(element)
            elif element.tag == "svg" and element.closest("td, [role=cell], [role=gridcell]"):
                _keep_name(element)
            elif element.tag != "script" or not element.matches("[type^='math/tex' i]"):
                element.extract()
        remove(comments(dom))
        # Only a later plugin may say that an element is a formula.
        for forged in dom.select(f"[{FORMULA}]"):
            del forged.attrs[FORMULA]
        drop_invisible_characters(dom)


def _has_swallowed(element: Element) -> bool:
    if element.tag == "script" and not element.attr("src"):
        return False
    return "</" in element.text or element.select_one("p, div, h1, h2") is not None


def _close_self_closed(body: Element, page: Page) -> None:
    """Parse the page again with tags like `<iframe/>` closed, since HTML leaves them open."""
    html = page.text
    tags = list(_SWALLOWER_TAG.finditer(html))
    is_closed: dict[str, bool] = {}
    ends = []
    for tag in reversed(tags):
        name = tag[2].lower()
        if tag[0].endswith("/>") and not is_closed.get(name):
            ends.append((tag.end(), f"</{name}>"))
        is_closed[name] = bool(tag[1])
    pieces: list[str] = []
    start = 0
    for end, closing in reversed(ends):
        pieces += (html[start:end], closing)
        start = end
    if ends and (whole := parse("".join(pieces) + html[start:], page.limits).select_one("body")):
        body.clear()
        body.extend(list(whole.children))


def _keep_name(icon: Element) -> None:
    """Replace an icon with an empty element that has its names, for they may be a cell's value."""
    names = {name: attribute(icon, name) for name in ("aria-label", "class", "data-icon")}
    title = icon.select_one("title")
    replace(icon, Element("span", names | {"title": title.text if title else ""}))


def _empty(player: Element) -> None:
    """Remove what a frame or a player says when it cannot be shown."""
    if (stream := player.select_one("source[src]")) and not player.attr("src"):
        player.attrs["src"] = stream.attr("src")
    player.clear()


def _place_streamed_parts(source: Document, body: Element) -> None:
    """Move the content that React streams late into its slots, as its script would."""
    slots = {attribute(slot, "id"): slot for slot in body.iter_elements("template")}
    if not any(":" in name for name in slots):
        return
    slot_names = {}
    for script in source.iter_elements("script"):
        for first, second in _SWAP_CALL.findall(script.text):
            slot_names[first], slot_names[second] = second, first
    for segment in body.select("[id*='S:']"):
        name = attribute(segment, "id")
        if not _SEGMENT_ID.fullmatch(name):
            continue
        candidates = (slot_names.get(name), name.replace("S:", "B:"), name.replace("S:", "P:"))
        slot = next((slots.pop(each) for each in candidates if each in slots), None)
        if slot is not None and slot.parent is not None and segment not in slot.ancestors:
            if "P:" not in attribute(slot, "id"):
                _drop_placeholder(slot)
            slot.replace_with(segment)
            segment.unwrap()


def _drop_placeholder(slot: Element) -> None:
    """Remove what stands between a slot and the comment that closes its boundary."""
    placeholder: list[Node] = []
    depth = 0
    for sibling in slot.next_siblings:
        if isinstance(sibling, Comment) and sibling.data.startswith(("$", "/$")):
            depth += 1 if sibling.data[0] == "$" else -1
        if depth < 0:
            remove(placeholder)
        if depth < 0 or len(placeholder) > 200 or (depth == 0 and sibling.matches("template")):
            return
        placeholder.append(sibling)


def _flatten_shadow_roots(body: Element) -> None:
    """Show each host's shadow tree, with the host's own children in its slots."""
    templates = body.select("template[shadowrootmode], template[shadowroot]")
    # Innermost first. A host has one root, its first.
    for host, template in {parent_of(each): each for each in reversed(templates)}.items():
        if host is None:
            continue
        template.extract()
        light: dict[str, list[Node]] = {}
        for child in list(host.children):
            name = attribute(child, "slot") if isinstance(child, Element) else ""
            light.setdefault(name, []).append(child.extract())
        for content in list(template.children):
            host.extend(list(content.children))
        for slot in host.select("slot"):
            assigned = light.pop(attribute(slot, "name"), [])
            if any(isinstance(node, Element) or node.text.strip() for node in assigned):
                slot.clear()
                slot.extend(assigned)
            unwrap(slot)


def _place_fallback_pictures(body: Element, fallbacks: list[Element]) -> None:
    """Replace each lazy placeholder with the real picture from the `noscript` beside it."""
    for fallback in fallbacks:
        markup = fallback.text
        if "<img" not in markup or fallback.parent == body:
            continue
        placeholder = fallback if is_alone(fallback) else node_before(fallback)
        is_vacant = placeholder is fallback or matches(placeholder, _WITHOUT_ADDRESS)
        if not is_vacant or markup.count("<") > _MOST_PICTURE_TAGS:
            continue
        content = parse_fragment(markup, positions=False)
        if (picture := content.select_one("img[src]")) and placeholder and not content.text.strip():
            replace(placeholder, picture)
