"""Finds the visible heading that titles a page."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import attrs
import turbohtml

from pagewell.toolkit.tags import FURNITURE
from pagewell.toolkit.text import is_wide
from pagewell_plugins.metadata.text import key, tidy, words

MAX_HEADINGS = 12
MAX_LESSER_HEADINGS = 40
MAX_LENGTH = 300
#: How like the title an `h1` must be to beat a lesser heading that says it, or another `h1`.
ALIKE, RELATED = 0.5, 0.25

_MARKS = (
    "a.headerlink, a.anchor, a.hash-link, a.header-anchor, a.anchor-link, a.permalink, "
    "a[href^='#'], [aria-hidden=true], .mw-editsection, .sr-only, [class*=visually], "
    "[class*=screen-reader], .element-invisible, button, rt"
)
_BRANDING = re.compile(r"logo|brand(?:ing)?$|(?:site|blog)[-_]?(?:title|name)|masthead-title", re.I)
_HOME = re.compile(
    r"(?:(?:https?:)?//[^/?#]+)?/?(?:[a-z]{2}(?:-\w\w)?/)?(?:index\.\w{3,4})?|\.{1,2}/"
)
_SYMBOLS = " ¶§🔗"


@attrs.frozen
class Heading:
    element: turbohtml.Element
    text: str
    key: str


def choose_heading(dom: turbohtml.Element, titles: Sequence[str]) -> Heading | None:
    """The heading that says one of the titles; failing that, the likeliest `h1`."""
    keys = set(map(key, titles))
    majors = []
    for heading in _headings(dom, ("h1",), MAX_HEADINGS):
        if not _is_branding(heading.element, says_title=heading.key in keys):
            if heading.key in keys:
                return heading
            majors.append(heading)
    majors = [heading for heading in majors if not _is_furniture(heading.element)]
    best = max(majors, key=lambda heading: likeness(heading.text, titles), default=None)
    if best and likeness(best.text, titles) >= ALIKE:
        return best
    for heading in _headings(dom, ("h2", "h3"), MAX_LESSER_HEADINGS) if keys else ():
        if heading.key in keys and not (
            _is_branding(heading.element, says_title=True) or _is_furniture(heading.element)
        ):
            return heading
    if best and likeness(best.text, titles) >= RELATED:
        return best
    within_content = (h for h in majors if h.element.closest("main, article, [role=main]"))
    return next(within_content, None) or next(filter(_stands_outside_banner, majors), None)


def likeness(text: str, titles: Sequence[str]) -> float:
    """The Dice coefficient, from 0 to 1, of the text and the title most like it."""
    own = _terms(text)
    shares = (2 * len(own & other) / (len(own) + len(other)) for other in map(_terms, titles))
    return max(shares, default=0.0) if own else 0.0


def _terms(text: str) -> set[str]:
    """Words, or single characters in the scripts that have no spaces."""
    return {term for word in words(text) for term in (word if is_wide(word[-1]) else [word])}


def _headings(dom: turbohtml.Element, tags: tuple[str, ...], limit: int) -> Iterator[Heading]:
    for element in islice(dom.iter_elements(tags), limit):
        text = _text_of(element)
        if len(text) <= MAX_LENGTH and (text_key := key(text)):
            yield Heading(element, text, text_key)


def _text_of(heading: turbohtml.Element) -> str:
    whole = heading.text
    if len(whole) > 10 * MAX_LENGTH or next(heading.iter_elements(), None) is None:
        return tidy(whole).strip(_SYMBOLS)
    if heading.select_one("br, div, p") or heading.select_one(_MARKS):
        heading = copy.deepcopy(heading)
        for mark in heading.select(_MARKS):
            # Some themes wrap the whole heading in its permalink.
            if 2 * len(key(mark.text)) < len(key(whole)) or not mark.matches("a, [aria-hidden]"):
                mark.extract()
        for block in heading.select("br, div, p"):
            block.insert_before(turbohtml.Text(" "))
            block.insert_after(turbohtml.Text(" "))
    return tidy(heading.text).strip(_SYMBOLS)


def _is_branding(heading: turbohtml.Element, says_title: bool) -> bool:
    link = heading.select_one("a[href]") or heading.closest("a[href]")
    target = (link.attr("href") or "")[:200] if link else ""
    if target and _HOME.fullmatch(target) and link and key(link.text[:2000]):
        return not heading.closest("article")
    parent = heading.parent
    holders = [heading, parent] if isinstance(parent, turbohtml.Element) else [heading]
    for holder in holders[: 1 if says_title else 2]:
        names = f"{holder.attr('class') or ''} {holder.attr('id') or ''}"[:300].split()
        if holder.tag != "body" and any(map(_BRANDING.search, names)):
            return not heading.closest("article")
    return False


def _is_furniture(heading: turbohtml.Element) -> bool:
    return heading.closest(FURNITURE) is not None


def _stands_outside_banner(heading: Heading) -> bool:
    """An `h1` unlike the title, beside the site's menu, is the site's name."""
    banner = heading.element.closest("header, #header, #masthead, [role=banner]")
    return banner is None or (len(heading.text.split()) > 4 or not banner.select_one("nav, ul"))
