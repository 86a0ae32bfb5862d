"""Finds the visible heading that titles a page."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import chain, islice
from typing import NamedTuple

import turbohtml

from pagewell.toolkit.nodes import attribute, matches, names_of
from pagewell.toolkit.tags import FURNITURE
from pagewell.toolkit.text import is_wide
from pagewell_plugins.describe.metadata.text import key, tidy, words

MAX_HEADINGS = 12
MAX_LESSER_HEADINGS = 40
MAX_LENGTH = 300
#: How like the title an `h1` must be to beat a lesser heading that says it, or another `h1`.
ALIKE, RELATED = 0.5, 0.25

CONTENT = "main, article, [role=main]"
#: Doxygen's title is no heading, while its sections are `h1`.
_UNTAGGED = ".headertitle > .title, [role=heading][aria-level='1']"
_LESSER = ("h2", "h3", "h4")
_STYLED = ":is(div, p, td, span):is([class*=tit i], [id*=title i], [class*=headline i], .caption)"
_MARKS = (
    "a.headerlink, a.anchor, a.hash-link, a.header-anchor, a.anchor-link, a.permalink, "
    "[aria-hidden=true], .mw-editsection, .sr-only, [class*=visually], [class*=screen-reader], "
    ".element-invisible, button, rt, .ingroups, .mlabels, .out-of-band"
)
#: A link to a place in the page is part of the heading, unless its key is one of these.
_LINK_LABEL = re.compile(r"\d*(?:comments?)?|(?:perma(?:nent)?|direct)?link(?:to.*)?|anchor|top")
_BRANDING = re.compile(r"logo|brand(?:ing)?$|(?:site|blog)[-_]?(?:title|name)|masthead-title", re.I)
_HOME = re.compile(
    r"(?:(?:https?:)?//[^/?#]+|(?:\.\.?/)*\.{0,2})/?(?:[a-z]{2}(?:-\w\w)?/)?(?:index\.\w{3,4})?"
)
_NUMBERING = re.compile(r"^(?:\w+ )?(?:\d+|[A-Z])(?:\.\d+)*\.? ")
_SYMBOLS = " ¶§🔗"


class Heading(NamedTuple):
    element: turbohtml.Element
    text: str
    key: str


def choose_heading(
    dom: turbohtml.Element, titles: Sequence[str], endings: Set[str], is_site: Callable[[str], bool]
) -> Heading | None:
    """Return the heading that says one of the titles; failing that, the likeliest `h1`.

    `endings` are the keys of the titles' last parts, which are more often the site's name.
    """
    keys = set(map(key, titles))
    majors, banners = [], []
    for heading in _headings(dom.iter_elements("h1"), MAX_HEADINGS):
        if _is_branding(heading, says_title=heading.key in keys) or is_site(heading.text):
            continue
        if heading.key in endings and not heading.element.closest(CONTENT):
            banners.append(heading)
        elif heading.key in keys:
            return heading
        elif not heading.element.closest(FURNITURE):
            majors.append(heading)
    within_content = [heading for heading in majors if heading.element.closest(CONTENT)]
    for heading in () if within_content else _headings(dom.select(_UNTAGGED), 1):
        if likeness(heading.text, titles) >= RELATED and not is_site(heading.text):
            return heading
    rated = ((likeness(heading.text, titles), heading) for heading in majors)
    best_likeness, best = max(rated, key=lambda pair: pair[0], default=(0.0, None))
    if best_likeness >= (RELATED if best in within_content else ALIKE):
        return best
    if lesser := _lesser_heading(dom, titles, keys - endings, stands_alone=not majors + banners):
        return lesser
    if best_likeness >= RELATED:
        return best
    choices = chain(
        within_content,
        filter(_stands_outside_banner, majors),
        (h for h in banners if h.key in keys or _stands_outside_banner(h)),
    )
    return next(choices, None) or _styled_heading(dom, keys - endings)


def _lesser_heading(
    dom: turbohtml.Element, titles: Sequence[str], keys: Set[str], stands_alone: bool
) -> Heading | None:
    """Return a lesser heading that says a title, or with no `h1`, the first if it is like one."""
    first = None
    for heading in _headings(dom.iter_elements(_LESSER), MAX_LESSER_HEADINGS) if keys else ():
        says_title = heading.key in keys or key(_NUMBERING.sub("", heading.text)) in keys
        if says_title or (stands_alone and not first):
            if _is_branding(heading, says_title) or heading.element.closest(FURNITURE):
                continue
            if says_title:
                return heading
            first = heading
    return first if first and likeness(first.text, titles) >= ALIKE else None


def _styled_heading(dom: turbohtml.Element, keys: Set[str]) -> Heading | None:
    """Return a headline that only its class or id marks as one, as in older templates."""
    found = _headings(dom.select(_STYLED), MAX_LESSER_HEADINGS) if keys else ()
    own = (h for h in found if h.key in keys and not _is_branding(h, says_title=True))
    return next((heading for heading in own if not heading.element.closest(FURNITURE)), None)


def likeness(text: str, titles: Sequence[str]) -> float:
    """Return the Dice coefficient, from 0 to 1, of the text and the title most like it."""
    own = _terms(text)
    shares = (2 * len(own & other) / (len(own) + len(other)) for other in map(_terms, titles))
    return max(shares, default=0.0) if own else 0.0


def _terms(text: str) -> set[str]:
    """Return the words, or single characters in the scripts that have no spaces."""
    if text.isascii():
        return set(words(text))
    return {term for word in words(text) for term in (word if is_wide(word[-1]) else [word])}


def _headings(elements: Iterable[turbohtml.Element], limit: int) -> Iterator[Heading]:
    for element in islice(elements, limit):
        text = _text_of(element)
        if len(text) <= MAX_LENGTH and (text_key := key(text)):
            yield Heading(element, text, text_key)


def _text_of(heading: turbohtml.Element) -> str:
    whole = heading.text
    if len(whole) > 10 * MAX_LENGTH or next(heading.iter_elements(), None) is None:
        return tidy(whole).strip(_SYMBOLS)
    if heading.select_one("br, div, p, a[href^='#']") or heading.select_one(_MARKS):
        heading = copy.deepcopy(heading)
        for mark in heading.select(_MARKS):
            # Some themes wrap the whole heading in its permalink.
            if 2 * len(key(mark.text)) < len(key(whole)) or not mark.matches("a, [aria-hidden]"):
                mark.extract()
        for link in heading.select("a[href^='#']"):
            if _LINK_LABEL.fullmatch(label := key(link.text)) and label != key(whole):
                link.extract()
        for block in heading.select("br, div, p"):
            block.insert_before(turbohtml.Text(" "))
            block.insert_after(turbohtml.Text(" "))
    return tidy(heading.text).strip(_SYMBOLS)


def _is_branding(found: Heading, says_title: bool) -> bool:
    heading = found.element
    link = heading.select_one("a[href]") or heading.closest("a[href]")
    target, label = (attribute(link, "href")[:200], key(link.text[:2000])) if link else ("", "")
    # A link further in is a step in a path, as in "Struct harbour::Gauge".
    opens = label and (label.startswith(found.key) or found.key.startswith(label))
    parent = heading.parent
    holders = [heading, parent] if not says_title and matches(parent, ":not(body)") else [heading]
    is_named = any(_BRANDING.search(name) for e in holders for name in names_of(e)[:300].split())
    is_home = target and opens and _HOME.fullmatch(target)
    return bool(is_home or is_named) and not heading.closest("article")


def _stands_outside_banner(heading: Heading) -> bool:
    """Say whether an `h1` is away from the site's menu, where it would be the site's name."""
    banner = heading.element.closest("header, #header, #masthead, [role=banner]")
    return banner is None or (len(heading.text.split()) > 4 or not banner.select_one("nav, ul"))
