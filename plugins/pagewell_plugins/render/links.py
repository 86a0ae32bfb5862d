"""Links that are absolute, safe, and around words rather than blocks."""

from __future__ import annotations

from turbohtml import Element

from pagewell.toolkit.nodes import attribute, first_text, has_text, unwrap
from pagewell.toolkit.tags import BLOCKS, FORMULA, HEADINGS
from pagewell_plugins.render.frames import link_frames
from pagewell_plugins.render.urls import Resolver


def resolve_links(root: Element, resolver: Resolver, *, keep: bool) -> None:
    if not keep:
        root.strip_tags("a")
        return
    root.strip_tags("a a, pre a")
    _lift_out_of_code(root)
    around_blocks = set(root.select(f"a:has({BLOCKS})"))
    for link in list(root.iter_elements("a")):
        written = link.attr("href")
        target = resolver.resolve(written) if written and written != "#" else None
        if target is None or not (has_text(link) or link.select_one("img")):
            unwrap(link)
        elif link in around_blocks:
            _move_inside(link, target)
        else:
            link.attrs["href"] = target
            link.attrs.pop("title", None)
    link_frames(root, resolver)


def _lift_out_of_code(root: Element) -> None:
    """Move links out of code, since Markdown has code in links but no links in code."""
    for link in root.select("code > a:only-child"):
        code = link.parent
        if isinstance(code, Element) and code.text == link.text:
            code.wrap(Element("a", {"href": attribute(link, "href")}))
    root.strip_tags("code a, a a")


def _move_inside(link: Element, target: str) -> None:
    """Link a card's heading, or else its first words or its picture."""
    anchor = Element("a", {"href": target})
    heading = link.select_one(HEADINGS)
    words = first_text(link)
    if heading is not None and not heading.select_one(BLOCKS):
        heading.wrap_children(anchor)
    elif words is not None:
        if words.closest(f"pre, code, [{FORMULA}]") is None:
            words.wrap(anchor)
    elif picture := link.select_one("img"):
        picture.wrap(anchor)
    link.tag = "div"
