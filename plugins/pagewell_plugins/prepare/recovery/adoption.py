"""Decides whether a page lacks its content, and puts the recovered content in."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable
from functools import cache

from turbohtml import Document, Element

from pagewell import Limits
from pagewell.toolkit.nodes import flat_text, make, text_length
from pagewell.toolkit.parsing import parse
from pagewell.toolkit.tags import FURNITURE
from pagewell_plugins.prepare.recovery.embedded import (
    Embedded,
    from_json_ld,
    from_preloaded_thread,
    from_state,
)

_FURNITURE = (
    f"{FURNITURE}, header, button, label, h1, "
    "div:is([class*=cookie i], [id*=cookie i], [class*=consent i], [class*=footer i])"
)
_TAG = re.compile(r"<[^<>]*+>")
_NOTICE = re.compile(r"javascript|\bjs\b|browser", re.IGNORECASE)
_LONGEST_NOTICE = 600
_SENTENCE = 60
#: With this much in whole sentences, a page is not looked at any closer.
_PLENTY = 2500
#: The most text of its own, beside an opening of the recovered content, that an empty page has.
_MOST_OWN_TEXT = 300
_LEAST_RECOVERED = 150


def recover_content(source: Document, body: Element, clean: Callable[[Element], None]) -> None:
    if _has_plenty(body):
        return
    own = cache(lambda: _own_text(body))
    if (content := _from_noscript(source)) and _adopt(content, body, own(), clean):
        return
    for read in (from_preloaded_thread, from_json_ld):
        if (content := _article(read(source))) and _adopt(content, body, own(), clean):
            return
    if _lists_things(body) or sum(map(len, own())) > _MOST_OWN_TEXT:
        return
    if content := _article(from_state(source)):
        _adopt(content, body, own(), clean)


def _has_plenty(body: Element) -> bool:
    total = 0
    for length in map(len, body.stripped_strings):
        if length >= _SENTENCE and (total := total + length) > _PLENTY:
            return True
    return False


def _lists_things(body: Element) -> bool:
    """A listing has its content in short lines, and so many that it is plainly no shell."""
    main = body.select_one("main")
    return main is not None and text_length(main) > _PLENTY


def _own_text(body: Element) -> list[str]:
    return list(copy.deepcopy(body).remove(_FURNITURE).stripped_strings)


def _from_noscript(source: Document) -> Element | None:
    fallbacks = (each.text for each in source.select("body noscript"))
    kept = [f"<div>{markup}</div>" for markup in fallbacks if _is_content(markup)]
    content = parse("".join(kept), Limits()).select_one("body") if kept else None
    if content is not None:
        content.tag = "div"
    return content


def _is_content(markup: str) -> bool:
    text = " ".join(_TAG.sub(" ", markup).split())
    return len(text) > _LONGEST_NOTICE or (len(text) > _SENTENCE and not _NOTICE.search(text))


def _article(embedded: Embedded | None) -> Element | None:
    if embedded is None or (article := parse(embedded.html, Limits()).select_one("body")) is None:
        return None
    article.tag = "article"
    article.attrs["itemprop"] = "articleBody"
    if embedded.title and not article.select_one("h1"):
        article.insert(0, make("h1", embedded.title))
    return article.extract()


def _adopt(
    content: Element, body: Element, own: list[str], clean: Callable[[Element], None]
) -> bool:
    """Add the content, if the page has at most a teaser of it and little else."""
    shown = sum(map(len, own))
    if shown > _PLENTY:
        return False
    clean(content)
    text = flat_text(content)
    teaser = [line for line in own if len(line) > 30 and " ".join(line.split())[:-3] in text]
    if shown - sum(map(len, teaser)) > _MOST_OWN_TEXT:
        return False
    if len(text) < max(_LEAST_RECOVERED, 2 * shown):
        return False
    for paragraph in body.select("p"):
        if any(line in teaser for line in paragraph.stripped_strings):
            paragraph.extract()
    _place(content, body)
    return True


def _place(content: Element, body: Element) -> None:
    headline, shown = content.select_one("h1"), body.select_one("h1")
    if headline and shown and flat_text(headline) == flat_text(shown):
        headline.extract()
    home = body.select_one("main, [role=main]") or (shown and shown.closest("article")) or body
    footer = next((child for child in body.select("footer") if child.parent == home), None)
    if footer is None:
        home.append(content)
    else:
        footer.insert_before(content)
