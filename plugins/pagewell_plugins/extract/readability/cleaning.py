"""Marks what is not content: the site's furniture before scoring, and clutter after it."""

from __future__ import annotations

from itertools import islice

from pagewell.toolkit.tags import HEADING_TAGS
from pagewell.toolkit.words import COMMENT_WORDS, FURNITURE_WORDS
from pagewell_plugins.extract.readability.boxes import Box


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: Dropped before scoring.
FURNITURE = FURNITURE_WORDS | _words("banner header masthead")
#: Dropped even when a page seems to have nothing else.
NEVER_CONTENT = _words("cookie cookies consent gdpr footer modal popup")
NOTES = _words("footnote footnotes callout admonition")
#: A furniture word beside one of these may name a wrapper: "content-with-sidebar".
WRAPPER_WORDS = _words("article body column content main")
POSITIVE = _words("article body content entry hentry main page post text blog story prose")
#: Weigh against a candidate, and mark clutter inside the chosen content.
NEGATIVE = (
    FURNITURE
    | COMMENT_WORDS
    | _words("contact foot meta promo shopping tags widget byline bio toc tools login")
    | _words("author cta gallery slideshow rating copyright credit")
)
FURNITURE_TAGS = _words("nav footer aside dialog")
FURNITURE_ROLES = _words(
    "navigation menu menubar banner complementary contentinfo dialog alertdialog search"
)
CONTROLS = _words("button input label")

CONTAINERS = frozenset({"div", "section", "ul", "ol", "form", "fieldset", "header", "table"})
STRUCTURE = HEADING_TAGS | {"pre", "math", "tr", "td", "th", "thead", "tbody", "dt", "dd"}
MIN_WRAPPER_PROSE = 1500
MIN_ARTICLE_PROSE = 150
#: Whatever it is called, a box with this share of the page's prose and its headline is content.
MAIN_SHARE = 0.5
#: A container with this many commas is prose, however many links it has.
PROSE_COMMAS = 10
MAX_LINK_DENSITY = 0.5


def drop_furniture(boxes: list[Box], trust_names: bool) -> None:
    """Drop menus, footers, banners and the like."""
    body = boxes[0]
    for box in body.walk():
        if box is body or box.tag == "main" or _is_note(box):
            continue
        is_major = box.prose > MAIN_SHARE * body.prose
        if box.has_h1 and is_major:
            continue
        if box.tag in FURNITURE_TAGS or box.element.get("role") in FURNITURE_ROLES:
            box.dropped = trust_names or not is_major or box.tag != "aside"
        elif _is_judged_by_name(box):
            if "header" in box.names and _opens_content(box):
                box.names -= {"header"}
            box.dropped = _is_named_furniture(box, trust_names, is_major)


def _opens_content(header: Box) -> bool:
    """A section's header has its heading or its summary. The site's has a logo and links."""
    return header.link_density < 0.25 and (bool(header.prose) or _wraps_heading(header))


def _is_judged_by_name(box: Box) -> bool:
    return bool(box.names) and box.is_block and box.tag not in STRUCTURE


def _is_named_furniture(box: Box, trust_names: bool, is_major: bool) -> bool:
    named = box.names & (FURNITURE if trust_names else NEVER_CONTENT)
    if not named or (box.has_data and box.link_density <= 0.2):
        return False
    if box.names & WRAPPER_WORDS and box.prose and not named & NEVER_CONTENT:
        return False
    # "sidebar-layout" may be the wrapper around both the sidebar and the article.
    return not (is_major and named == {"sidebar"} and box.prose >= MIN_WRAPPER_PROSE)


def drop_discussion(boxes: list[Box]) -> list[Box]:
    """Drop and return readers' comments, unless nothing precedes them: then they are a thread."""
    body = boxes[0]
    discussion: list[Box] = []
    opening = 0
    for box in body.walk():
        if discussion and discussion[-1].holds(box):
            continue
        is_wrapper = box is body or (box.has_h1 and box.prose > MAIN_SHARE * body.prose)
        if _is_judged_by_name(box) and box.names & COMMENT_WORDS and not is_wrapper:
            discussion.append(box)
        elif box.is_paragraph:
            opening += box.run_length
    if opening < MIN_ARTICLE_PROSE < sum(box.prose for box in discussion):
        for box in boxes:
            box.names -= COMMENT_WORDS
        return []
    for box in discussion:
        box.dropped = True
    return discussion


def drop_clutter(root: Box, best: Box, trust_names: bool) -> None:
    """Drop link lists, forms and widgets inside the chosen content."""
    in_table_until = -1
    for box in root.walk():
        if box is root or box.holds(best):
            continue
        if box.tag in CONTROLS:
            box.dropped = box.tag != "input" and not (box.parent and box.parent.tag in HEADING_TAGS)
        elif box.tag == "table" and _is_data_table(box):
            in_table_until = max(in_table_until, box.last_index)
        elif box.index > in_table_until and not box.has_data and not _is_note(box):
            box.dropped = _is_clutter(box, root, trust_names)


def _is_clutter(box: Box, root: Box, trust_names: bool) -> bool:
    if box.tag not in CONTAINERS and box.tag != "p":
        return False
    is_minor = box.prose < 0.25 * root.prose or not box.prose
    if trust_names and is_minor and box.names & NEGATIVE:
        return True
    if box.tag == "form":
        return is_minor
    if box.tag == "p" or box.commas >= PROSE_COMMAS or _is_linked_heading(box):
        return False
    return box.link_density > MAX_LINK_DENSITY and not (box.parent and box.parent.tag == "li")


def _is_linked_heading(box: Box) -> bool:
    return any(child.tag in HEADING_TAGS and child.length == box.length for child in box.children)


def _wraps_heading(box: Box) -> bool:
    parts = islice(box.walk(), 10)
    return any(part.tag in HEADING_TAGS and 2 * part.length > box.length for part in parts)


def _is_data_table(table: Box) -> bool:
    rows = sum(len(part.children) for part in table.children)
    return table.has_data or (
        rows > 2 and table.prose < table.length / 2 and table.link_density < 0.8
    )


def _is_note(box: Box) -> bool:
    """Footnotes and callouts are content, though they sit in an `aside` or a `footer`."""
    role = box.element.get("role", "")
    return role.startswith(("doc-", "note")) or not box.names.isdisjoint(NOTES)
