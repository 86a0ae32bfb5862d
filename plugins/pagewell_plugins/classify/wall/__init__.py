"""Recognises what stands in for content: bot checks, consent, login and pay walls, and errors.

A wall is known by its structure or by its words. Either must make up the page, so an article
with a login box, or about walls, is not taken for one.
"""

from __future__ import annotations

from typing import ClassVar

import attrs

from pagewell import Extraction, Page, Verdict, hookimpl
from pagewell.toolkit.text import weighted_length
from pagewell_plugins.classify.wall.kinds import (
    BOT_CHECK,
    CHALLENGE_HEADERS,
    CONSENT,
    ERROR_PAGE,
    LOGIN,
    PAYWALL,
    WallKind,
)
from pagewell_plugins.classify.wall.outline import Outline
from pagewell_plugins.classify.wall.structure import is_paid_teaser, kind_by_structure
from pagewell_plugins.classify.wall.wording import plain, sentences, title_parts

KINDS = (BOT_CHECK, ERROR_PAGE, CONSENT, LOGIN)
LONGEST_WALL = max(kind.max_length for kind in (*KINDS, PAYWALL))

#: With no more text than this, a wall's title or markup is proof enough.
BARE_LENGTH = 300
#: With less extracted text than this, the whole page is examined instead.
MIN_EXTRACTED = 100
MAX_WHOLE_PAGE = 10_000
#: Sentences off the wall's subject that a wall may have, in characters.
MAX_OFF_TOPIC = 100
#: The share of an untitled wall's text that is on its subject.
MIN_SUBJECT_SHARE = 0.7
#: How far on either side of the content's end a paywall's prompt is looked for.
PROMPT_REACH = 400
#: A heading of this many words, unless it is a wall's, names a subject of the page's own.
MIN_HEADLINE_WORDS = 3


@attrs.frozen
class Wall:
    """Flags bot checks, consent, login and pay walls, and error pages served with 200."""

    priority: ClassVar[int] = 600

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> Verdict | None:
        if any(page.headers.get(name) for name in CHALLENGE_HEADERS):
            return _verdict(BOT_CHECK)
        is_short = len(extraction.text) <= LONGEST_WALL
        is_whole_page = page.is_html and not extraction.exact
        outline = Outline(page)
        if is_whole_page and (built_as := kind_by_structure(outline, is_short)):
            return _verdict(built_as)
        if is_whole_page and is_short and is_paid_teaser(outline, extraction.text):
            return _verdict(PAYWALL)
        if not is_short or not (page.is_html or page.media_type.endswith("markdown")):
            return None
        short_page = ShortPage(extraction, page)
        # What the user selected may well be a banner or a form.
        for kind in (BOT_CHECK, ERROR_PAGE) if extraction.exact else KINDS:
            if short_page.is_wall(kind):
                return _verdict(kind, page_at_fault=not short_page.has_other_prose(kind))
        is_cut_off = not extraction.exact and short_page.ends_in_prompt(PAYWALL)
        return _verdict(PAYWALL) if is_cut_off else None


def _verdict(kind: WallKind, page_at_fault: bool = True) -> Verdict:
    return Verdict("low", kind.reason, page_at_fault=page_at_fault, remedies=kind.remedies)


class ShortPage:
    """Compares a page's title, words and markup with each kind of wall."""

    def __init__(self, extraction: Extraction, page: Page) -> None:
        self.page, self.text = page, extraction.text
        # Extractors drop dialogs and forms, which may be all that a wall consists of.
        if page.is_html and not extraction.exact and weighted_length(self.text) < MIN_EXTRACTED:
            whole = page.private_copy().dom.remove("nav, footer")
            if len(whole.text) < MAX_WHOLE_PAGE:
                self.text = max(self.text, "\n".join(whole.stripped_strings), key=len)
        self._sentences = sentences(self.text)
        self._length = sum(map(weighted_length, self._sentences))
        stated = (extraction.metadata.get("title"), page.metadata.get("title"))
        self._page_titles = title_parts(*stated, page.headline)
        self._titles = self._page_titles + title_parts(self.text.strip().partition("\n")[0])

    def is_wall(self, kind: WallKind) -> bool:
        """Say whether the extracted text is a wall of this kind."""
        if len(self.text) > kind.max_length:
            return False
        is_bare = self._length <= BARE_LENGTH
        markup = kind.markup if is_bare and self.page.is_html else None
        if markup and self.page.source.select_one(markup):
            return True
        phrases = set(filter(None, map(kind.find_phrase, self._sentences)))
        off_topic = self._off_topic_length(kind) if phrases or is_bare else self._length
        if kind.is_titled(self._titles):
            return bool(phrases) or (is_bare and off_topic <= MAX_OFF_TOPIC)
        if is_bare or not phrases:
            return bool(phrases) and off_topic <= min(MAX_OFF_TOPIC, self._length / 2)
        headline = plain(self.page.headline or "")
        is_long = len(headline.split()) >= MIN_HEADLINE_WORDS
        if is_long and not kind.find_phrase(headline, even_reported=True):
            return False
        return len(phrases) >= 2 and off_topic <= (1 - MIN_SUBJECT_SHARE) * self._length

    def has_other_prose(self, kind: WallKind) -> bool:
        """Say whether the page has prose that the extractor passed over for a banner or a form."""
        if not self.page.is_html or kind.is_titled(self._page_titles):
            return False
        paragraphs = (plain(p.text[:1000]) for p in self.page.dom.select("p")[:200])
        own = (text for text in paragraphs if not kind.is_subject_of(text))
        return sum(len(text) for text in own if len(text) > MAX_OFF_TOPIC) > BARE_LENGTH

    def ends_in_prompt(self, kind: WallKind) -> bool:
        """Say whether the text ends in the kind's prompt, or the page goes on with one."""
        if len(self.text) > kind.max_length:
            return False
        ending = f"{self.text[-PROMPT_REACH:]}\n{self._what_follows()}"
        return any(map(kind.find_phrase, sentences(ending)))

    def _what_follows(self) -> str:
        last_words = self.text.split()[-4:]
        if not self.page.is_html or not last_words:
            return ""
        whole = " ".join(" ".join(self.page.dom.stripped_strings).split())
        _, found, rest = whole.rpartition(" ".join(last_words))
        return rest[:PROMPT_REACH] if found else ""

    def _off_topic_length(self, kind: WallKind) -> int:
        others = (s for s in self._sentences if not (kind.is_subject_of(s) or kind.find_phrase(s)))
        return sum(map(weighted_length, others))
