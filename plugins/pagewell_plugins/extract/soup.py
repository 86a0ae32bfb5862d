"""The last resort: strips the site's furniture, then takes the usual content container."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import attrs

from pagewell import Extraction, Options, Page, hookimpl
from pagewell.toolkit.tags import HEADING_TAGS
from pagewell.toolkit.words import COMMENT_WORDS, FURNITURE_WORDS, name_words

if TYPE_CHECKING:
    from bs4 import Tag

CONTENT_SELECTORS = (
    "main",
    "[role=main]",
    "article",
    "#main-content",
    ".main-content",
    "#content",
    ".content",
    "#main",
)
FURNITURE_TAGS = frozenset({"nav", "footer", "aside", "sidebar", "dialog", "iframe", "button"})
FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "dialog"})
FURNITURE_NAMES = FURNITURE_WORDS | {"copyright", "filter", "filters", "facet", "facets", "reviews"}
#: A name inside these is about their content: a token, a column, a section's title.
VERBATIM_TAGS = HEADING_TAGS | {"pre", "code", "math", "th"}
#: A container must hold this share of the cleaned page, or it is a teaser or a widget.
MIN_SHARE = 0.3
MIN_MENU_LINKS = 4


@attrs.frozen(kw_only=True)
class Soup:
    """Takes the page's main landmark, less menus, adverts and comments."""

    priority: ClassVar[int] = 900

    #: CSS selectors for the content, best first.
    selectors: tuple[str, ...] = CONTENT_SELECTORS

    def __attrs_post_init__(self) -> None:
        if self.selectors != CONTENT_SELECTORS:
            _check_selectors(self.selectors)

    @hookimpl
    def extract(self, page: Page, options: Options) -> Extraction | None:
        body = page.soup.body or page.soup
        _strip_furniture(body, keep_comments=options.comments)
        lengths = _text_lengths(body)
        if not lengths[id(body)]:
            return None
        for selector in self.selectors:
            best = max(body.select(selector), key=lambda tag: lengths[id(tag)], default=None)
            is_one_of_many = (
                best is not None and best.name == "article" and _has_sibling_article(best)
            )
            if best and lengths[id(best)] >= MIN_SHARE * lengths[id(body)]:
                return Extraction(best.parent if is_one_of_many else best, confident=False)
        return Extraction(body, confident=False)


def _check_selectors(selectors: tuple[str, ...]) -> None:
    import soupsieve

    for selector in selectors:
        try:
            soupsieve.compile(selector)
        except (soupsieve.SelectorSyntaxError, NotImplementedError):
            raise ValueError(f"{selector!r}, in selectors, is not a CSS selector") from None


def _has_sibling_article(article: Tag) -> bool:
    return bool(article.find_next_sibling("article") or article.find_previous_sibling("article"))


def _strip_furniture(body: Tag, keep_comments: bool) -> None:
    lengths = _text_lengths(body)
    landmarks = _ids_with_ancestors(body.find_all(("main", "h1")))
    pending = [(child, False) for child in _child_tags(body)]
    while pending:
        tag, in_content = pending.pop()
        if tag.name in VERBATIM_TAGS:
            continue
        # A wrapper may be named for what it has beside the content: "page has-sidebar".
        is_wrapper = id(tag) in landmarks and 2 * lengths[id(tag)] > lengths[id(body)]
        if not is_wrapper and _is_furniture(tag, in_content, keep_comments):
            # Emptied, not removed: removal searches the siblings, which is quadratic in a row.
            tag.clear()
            tag.name = "span" if tag.name in ("a", "button", "iframe") else tag.name
            tag.attrs = {}
        else:
            in_content = in_content or tag.name in ("main", "article", "section")
            pending += ((child, in_content) for child in _child_tags(tag))


def _is_furniture(tag: Tag, in_content: bool, keep_comments: bool) -> bool:
    names = name_words(" ".join([*tag.get_attribute_list("class"), str(tag.get("id", ""))])[:500])
    is_comment = not names.isdisjoint(COMMENT_WORDS)
    if names & {"footnote", "footnotes"} or (tag.name in ("main", "article") and not is_comment):
        return False
    if tag.name in FURNITURE_TAGS or tag.get("role") in FURNITURE_ROLES:
        return True
    if not in_content and (tag.name == "header" or tag.get("id") in ("header", "masthead")):
        return True
    if not in_content and _is_bare_menu(tag):
        return True
    return not names.isdisjoint(FURNITURE_NAMES) or (is_comment and not keep_comments)


def _is_bare_menu(tag: Tag) -> bool:
    """Several links with no words between them, as old pages lay out their menus."""
    parts = [part for part in tag.children if not isinstance(part, str) or part.strip(" \n\t|·")]
    names = [getattr(part, "name", None) for part in parts]
    return names.count("a") >= MIN_MENU_LINKS and set(names) <= {"a", "br"} and not tag.find("p")


def _child_tags(tag: Tag) -> list[Tag]:
    return [child for child in tag.contents if child.name]  # type: ignore[attr-defined, misc]


def _ids_with_ancestors(tags: list[Tag]) -> set[int]:
    ids: set[int] = set()
    for tag in tags:
        for ancestor in tag.self_and_parents:
            if id(ancestor) in ids:
                break
            ids.add(id(ancestor))
    return ids


def _text_lengths(body: Tag) -> dict[int, int]:
    """Each tag's length of text, by `id`: a tag's own hash would serialise it."""
    lengths: dict[int, int] = {}
    for tag in reversed([body, *body.find_all(True)]):
        lengths[id(tag)] = sum(
            len(child.strip()) if isinstance(child, str) else lengths[id(child)]
            for child in tag.contents
        )
    return lengths
