"""Weighs a short page's title, words and markup against a kind of wall."""

from __future__ import annotations

import re
from functools import cached_property
from unicodedata import east_asian_width

import attrs

from pagewell import Extraction, Page
from pagewell_plugins.wall.kind import Kind

#: With no more text than this, a wall's title or markup is proof enough.
BARE_LENGTH = 300
NEXT_TO_NOTHING = 100
MAX_WHOLE_PAGE = 10_000
#: Sentences off the wall's subject that a wall may have, in characters.
MAX_OWN_TEXT = 100
#: The share of an untitled wall's text that is on its subject.
MIN_SUBJECT_SHARE = 0.7
#: How far on either side of the content's end a paywall's prompt is looked for.
PROMPT_REACH = 400
#: A heading of this many words, unless it is a wall's, names a subject of the page's own.
MIN_HEADLINE_WORDS = 3

QUOTATION = re.compile(r"[\"“„«「`][^\"“”„«»「」`\n]{1,200}[\"”“»」`]")
SENTENCE_BREAK = re.compile(r"\n|(?<=[.!?]) |(?<=[。！？])")
TITLE_BREAK = re.compile(r" [-|–—·•:/»]+ |[|｜_]")
#: Prose that reports what walls say, as an article or a help page does.
REPORTING = re.compile(
    r"\b(?:says?|saying|said|reads|means|indicates|status code|message|such as|asks?|asking"
    r"|users|visitors|readers|people)\b"
)


@attrs.frozen
class Evidence:
    text: str
    stated_title: str | None
    page: Page

    @classmethod
    def of(cls, extraction: Extraction, page: Page) -> Evidence:
        text = extraction.text
        # Extractors drop dialogs and forms, which may be all that a wall consists of.
        if page.is_html and not extraction.exact and _size(text) < NEXT_TO_NOTHING:
            whole = page.private_copy().dom.remove("nav, footer")
            if len(whole.text) < MAX_WHOLE_PAGE:
                text = max(text, "\n".join(whole.stripped_strings), key=len)
        return cls(text, extraction.metadata.get("title"), page)

    def shows(self, kind: Kind) -> bool:
        """Whether the extracted text is a wall of this kind."""
        if len(self.text) > kind.max_length:
            return False
        is_bare = self._length <= BARE_LENGTH
        if is_bare and kind.markup and self.page.is_html and self._has(kind.markup):
            return True
        said = {found[0] for s in self._sentences if (found := _said(kind, s))}
        own_text = self._own_text(kind) if said or is_bare else self._length
        if any(map(kind.title_pattern.fullmatch, self._titles)):
            return bool(said) or (is_bare and own_text <= MAX_OWN_TEXT)
        if not said or self._has_own_headline(kind):
            return False
        if is_bare:
            return own_text <= min(MAX_OWN_TEXT, self._length / 2)
        return len(said) >= 2 and own_text <= (1 - MIN_SUBJECT_SHARE) * self._length

    def page_holds_more(self, kind: Kind) -> bool:
        """Whether the page has prose that the extractor passed over for a banner or a form."""
        if not self.page.is_html or any(map(kind.title_pattern.fullmatch, self._page_titles)):
            return False
        paragraphs = (_plain(p.text[:1000]) for p in self.page.dom.select("p")[:200])
        own = (text for text in paragraphs if not kind.vocabulary_pattern.search(text))
        return sum(len(text) for text in own if len(text) > MAX_OWN_TEXT) > BARE_LENGTH

    def stops_at(self, kind: Kind) -> bool:
        """Whether the text ends in the kind's prompt, or the page goes on with one."""
        if len(self.text) > kind.max_length:
            return False
        ending = f"{self.text[-PROMPT_REACH:]}\n{self._what_follows()}"
        return any(_said(kind, sentence) for sentence in _sentences(ending))

    def _what_follows(self) -> str:
        last_words = self.text.split()[-4:]
        if not self.page.is_html or not last_words:
            return ""
        whole = " ".join(" ".join(self.page.dom.stripped_strings).split())
        _, found, rest = whole.rpartition(" ".join(last_words))
        return rest[:PROMPT_REACH] if found else ""

    def _has(self, selector: str) -> bool:
        return self.page.source.select_one(selector) is not None

    def _own_text(self, kind: Kind) -> int:
        return sum(
            _size(sentence)
            for sentence in self._sentences
            if not (kind.vocabulary_pattern.search(sentence) or _said(kind, sentence))
        )

    def _has_own_headline(self, kind: Kind) -> bool:
        headline = _plain(self.page.headline or "")
        return (
            self._length > BARE_LENGTH
            and len(headline.split()) >= MIN_HEADLINE_WORDS
            and not kind.phrase_pattern.search(headline)
        )

    @cached_property
    def _sentences(self) -> list[str]:
        return _sentences(self.text)

    @cached_property
    def _length(self) -> int:
        return sum(map(_size, self._sentences))

    @cached_property
    def _page_titles(self) -> list[str]:
        stated = (self.stated_title, self.page.metadata.get("title"))
        return _title_parts(*stated, self.page.headline)

    @cached_property
    def _titles(self) -> list[str]:
        first_line = self.text.strip().partition("\n")[0]
        return self._page_titles + _title_parts(first_line)


def _said(kind: Kind, sentence: str) -> re.Match[str] | None:
    """The kind's phrase, where the sentence addresses it to the visitor."""
    found = kind.phrase_pattern.search(sentence)
    return None if not found or REPORTING.search(sentence, endpos=found.start()) else found


def _sentences(text: str) -> list[str]:
    parts = SENTENCE_BREAK.split(QUOTATION.sub("…", text))
    return [sentence for part in parts if (sentence := _plain(part))]


def _title_parts(*titles: object) -> list[str]:
    """Each title's parts. A long part is a subject: "404 - what it is and how to mend it"."""
    parts = []
    for title in filter(None, titles):
        pieces = [
            piece.strip(" .…!?。！？") for piece in TITLE_BREAK.split(_plain(str(title)[:200]))
        ]
        parts += [p for p in pieces if all(o is p or len(o.split()) <= 5 for o in pieces)]
    return parts


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())


def _size(text: str) -> int:
    """Length in letters' worth: a Chinese, Japanese or Korean character counts as two."""
    if text.isascii():
        return len(text)
    return len(text) + sum(east_asian_width(character) == "W" for character in text)
