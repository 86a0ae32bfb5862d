"""Decides whether a page lacks its content, and puts the recovered content in."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable
from functools import cache

from turbohtml import Document, Element

from pagewell.toolkit.nodes import flat_text, remove, text_length
from pagewell.toolkit.tags import FURNITURE
from pagewell_plugins.prepare.recovery.embedded import (
    from_json_ld,
    from_preloaded_thread,
    from_state,
    parse_as,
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
    own = cache(lambda: list(copy.deepcopy(body).remove(_FURNITURE).stripped_strings))
    for read in (_from_noscript, from_preloaded_thread, from_json_ld):
        if (content := read(source)) and _adopt(content, body, own(), clean):
            return
    if _lists_things(body) or sum(map(len, own())) > _MOST_OWN_TEXT:
        return
    if content := from_state(source):
        _adopt(content, body, own(), clean)


def _has_plenty(body: Element) -> bool:
    total = 0
    for length in map(len, body.stripped_strings):
        if length >= _SENTENCE and (total := total + length) > _PLENTY:
            return True
    return False


def _lists_things(body: Element) -> bool:
    """Say whether the page has so many short lines that it is a listing, and no shell."""
    main = body.select_one("main")
    return main is not None and text_length(main) > _PLENTY


def _from_noscript(source: Document) -> Element | None:
    fallbacks = (each.text for each in source.select("body noscript"))
    kept = [f"<div>{markup}</div>" for markup in fallbacks if _is_content(markup)]
    return parse_as("div", "".join(kept)) if kept else None


def _is_content(markup: str) -> bool:
    text = " ".join(_TAG.sub(" ", markup).split())
    return len(text) > _LONGEST_NOTICE or (len(text) > _SENTENCE and not _NOTICE.search(text))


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
    beside = shown - sum(map(len, teaser))
    if beside > _MOST_OWN_TEXT or len(text) < max(_LEAST_RECOVERED, 2 * shown):
        return False
    remove(p for p in body.select("p") if any(line in teaser for line in p.stripped_strings))
    _place(content, body)
    return True


def _place(content: Element, body: Element) -> None:
    headline, shown = content.select_one("h1"), body.select_one("h1")
    if headline and shown and flat_text(headline) == flat_text(shown):
        headline.extract()
    home = body.select_one("main, [role=main]") or (shown and shown.closest("article")) or body
    if footer := home.select_one(":scope > footer"):
        footer.insert_before(content)
    else:
        home.append(content)
