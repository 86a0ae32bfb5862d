"""Keep one copy of what a page holds twice: for phones and desktops, or for a looping carousel."""

from __future__ import annotations

from collections import Counter

from turbohtml import Element

from pagewell.toolkit.nodes import outermost, text_length
from pagewell_plugins.prepare.visible.index import Index

#: Classes of the copy that a wide screen does not show.
_VARIANTS = frozenset(
    {f"{size}:hidden" for size in ("sm", "md", "lg", "xl", "tablet", "desktop", "dark")}
    | {f"d-{size}-none" for size in ("sm", "md", "lg", "xl")}
    | {"visible-xs", "visible-xs-block", "visible-sm", "visible-phone", "visible-mobile"}
    | {"hidden-lg", "hidden-desktop", "is-hidden-desktop", "elementor-hidden-desktop"}
    | {"hide-desktop", "hide-on-desktop", "hide-for-large", "hide-for-medium", "large-hide"}
    | {"desktop-hidden", "desktop-hide", "medium-up--hide", "large-up--hide"}
    | {"mobile-only", "only-mobile", "show-mobile", "show-on-mobile", "show-for-small-only"}
    | {"price__sale", "slick-cloned", "swiper-slide-duplicate", "cloned", "splide__slide--clone"}
)
#: Shorter text repeats by chance: a price, a count.
_SHORTEST_COPY = 20
_SHARE_REPEATED = 0.9


def variants_by_class(body: Element, index: Index) -> list[Element]:
    names = [f"[class~='{name}']" for name in index.by_class.keys() & _VARIANTS]
    named = body.select(",".join(names)) if names else []
    unspoken = body.select("[aria-hidden=true]")
    return named + [element for element in unspoken if len(element.text) > 2 * _SHORTEST_COPY]


def drop_duplicates(body: Element, variants: list[Element]) -> None:
    """Remove each variant whose text the page also has elsewhere."""
    variants = [each for each in variants if _may_be_copy(each) and body in each.ancestors]
    if not variants:
        return
    on_page = Counter(body.stripped_strings)
    # Last first, so that of two equal variants the earlier stays.
    for variant in reversed(outermost(variants)):
        own = Counter(variant.stripped_strings)
        size = sum(map(len, own))
        repeated = sum(len(text) for text, count in own.items() if on_page[text] > count)
        if size and repeated >= _SHARE_REPEATED * size:
            on_page.subtract(own)
            variant.extract()


def _may_be_copy(variant: Element) -> bool:
    if variant.tag in ("td", "th") or not (size := text_length(variant)):
        return False
    if size >= _SHORTEST_COPY:
        return True
    text = variant.text.strip()
    neighbours = (variant.previous_sibling, variant.next_sibling)
    return any(node is not None and node.text.strip() == text for node in neighbours)
