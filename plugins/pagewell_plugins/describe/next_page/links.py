"""Finds the link whose label and address both say that it leads to the next page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import turbohtml

from pagewell import Page
from pagewell.toolkit.nodes import attribute
from pagewell.toolkit.references import absolute_url, url_in_link_header
from pagewell.toolkit.urls import without_fragment
from pagewell_plugins.describe.next_page.addresses import Address, Counter, Step, step_between

MAX_LINKS, MAX_CANDIDATES, MAX_LABEL, MAX_URL = 600, 40, 40, 2000

_NEXT = re.compile(
    r"next|older|(?:load|show) more|^more$|continue|weiter|nächste|suivant|siguiente|próxim"
    r"|seguinte|successiv|avanti|volgende|nästa|næste|neste|następn|další|sonraki|след|далее"
    r"|впер[её]д|下一?[页頁]|后一?页|次|다음|التالي|^[›»>→❯]{1,2}$"
)
_SAYS_PAGE = re.compile(r"page\b|seite|p[aá]gina|sida|stron|sayfa|страниц|[页頁]|ページ|페이지")
_NUMBER = re.compile(r"(?:page|seite|p[aá]gina|第)?[\s\[]*([0-9]{1,5})[\]页]?")
#: Every later page has a short number in its address.
_NUMBERED = re.compile(r"[0-9](?<![0-9]{6})(?:[-/&.;?]|$)")
_WORD = re.compile(r"[A-Za-z0-9]+")
_PAGE_ENDING = re.compile(r"(?:/(?:page|seite|pagina|p)?[-/]?\d{1,3})?/?(?:\.\w{3,5})?$")
_ARTICLE = "meta[property='og:type'][content=article]"
#: Under an article, these have pagers of their own.
_APPENDED = (
    ":is(div, section, nav, ul):is([class*=comment-pag], [class*=comments-pag], #comments, "
    "[class*=related], [class*=article-list], [class*=post-list])"
)


class Link(NamedTuple):
    href: str
    #: The page number that the link shows, or None if it says "next" instead.
    number: int | None
    says_page: bool


def find_next_url(page: Page) -> str | None:
    return _stated_in_header(page) or (_shown_in_pager(page) if page.is_html else None)


def _stated_in_header(page: Page) -> str | None:
    """APIs page by this header, often with a cursor, so its address needs no number."""
    url = url_in_link_header(page, "next")
    if not (url and page.url):
        return None
    is_same_host = Address.of(url).host == Address.of(page.url).host
    return url if is_same_host and without_fragment(url) != without_fragment(page.url) else None


def _shown_in_pager(page: Page) -> str | None:
    own = [url for url in (page.url, page.metadata.get("canonical_url")) if url]
    own = [url for url in dict.fromkeys(own) if len(url) <= MAX_URL]
    links = list(islice(dict.fromkeys(_links(page.source, own)), MAX_CANDIDATES)) if own else []
    places = [Address.of(url) for each in own if links and (url := absolute_url(page, each))]
    if not places:
        return None
    here = places[0]
    # Many sites give the first page as the canonical address of every page.
    if step_between(places[-1], here):
        places = [here]
    numbers = {link.number for link in links}
    found = []
    for link in links:
        url = absolute_url(page, link.href)
        if url and (there := Address.of(url)).host == here.host and there != here:
            step = next(filter(None, (step_between(place, there) for place in places)), None)
            if step and _is_one_on(step, link, numbers):
                found.append((step.new, without_fragment(url)))
    return min(found, key=lambda each: each[0])[1] if found else None


def _is_one_on(step: Step, link: Link, numbers: set[int | None]) -> bool:
    if step.counter is Counter.OFFSET:
        return step.new > (step.old or 0) and link.number != 1
    if step.old is None:
        if step.counter is Counter.PAGE and step.new == 1:
            return link.number == 2 or (link.says_page and 1 not in numbers)  # Counted from 0.
        is_next = link.number is None and (step.counter is not Counter.SUFFIX or link.says_page)
        return step.new == 2 and (link.number == 2 or is_next)
    if step.new != step.old + 1:
        return False
    # Posts and chapters are numbered too, but only pages have a row of numbers.
    is_in_row = link.number == step.new and (step.old <= 2 or step.old - 1 in numbers)
    return step.counter is Counter.PAGE or is_in_row


def _links(source: turbohtml.Document, own: list[str]) -> Iterator[Link]:
    for element in source.select("link[rel~=next i]"):
        yield Link(attribute(element, "href"), None, says_page=False)
    # A later page's address repeats this one's name, which spares reading most links.
    names = "".join(f"[href*='{name}' i], " for name in set(map(_name_in, own)))
    selector = f"a:is({names}[href^='?'], [href^=page], [rel~=next])"
    for element in source.select(selector)[:MAX_LINKS]:
        href = attribute(element, "href")
        if not _NUMBERED.search(without_fragment(href)):
            continue
        if len(text := element.text.strip().lower()) > MAX_LABEL:
            continue
        number = _NUMBER.fullmatch(text)
        label = f"{text} {attribute(element, 'title')} {attribute(element, 'aria-label')}".lower()
        marks = f"{attribute(element, 'rel')} {attribute(element, 'class')}".lower()
        if not (number or "next" in marks or _NEXT.search(label.strip())):
            continue
        if not (element.closest(_APPENDED) and source.select_one(_ARTICLE)):
            yield Link(href, int(number[1]) if number else None, bool(_SAYS_PAGE.search(label)))


def _name_in(url: str) -> str:
    """Return the longest word in the last segment of the path, but for a page number."""
    path = "/".join(re.split("[?#]", url)[0].split("/")[3:])
    segment = _PAGE_ENDING.sub("", f"/{path}", count=1).rpartition("/")[2]
    return max(_WORD.findall(segment), key=len, default="page")
