"""Recognises a JavaScript application that was served without its content."""

from __future__ import annotations

import re
from functools import cache
from typing import ClassVar
from unicodedata import east_asian_width

import attrs

from pagewell import Extraction, Page, Verdict, hookimpl
from pagewell_plugins.shell.phrases import DEMANDS, WAITING

#: Longer text is content, whatever it says. This keeps the check free on normal pages.
MAX_SHELL_LENGTH = 1500
MAX_NOTICE_LENGTH = 400
#: Shorter lines are labels: menu items, buttons, a copyright.
MIN_PROSE_LINE = 50
#: This much text in short lines is content too, such as a price list or a poem.
MAX_LABELS = 250
MAX_LABELS_BESIDE_DEMAND = 500
#: Less than this is too little to be content, so the markup is asked why.
NEXT_TO_NOTHING = 100

MOUNT_POINTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #q-app, #react-root, #react-app, "
    "#app-root, #application, #main-app, app-root, [ng-view], [ui-view], [data-reactroot]"
)
QUOTATION = re.compile(r"[\"“„«「`][^\"“”„«»「」`\n]{1,200}[\"”“»」`]")
UNFILLED_TEMPLATE = re.compile(r"\{\{[^{}]{1,80}\}\}")
REMEDY = '`pagewell fetch --browser` (in Python, `cdp_endpoint="local"`) renders it'


@attrs.frozen(kw_only=True)
class Shell:
    """Flags JavaScript applications that arrive without their content."""

    priority: ClassVar[int] = 620

    #: Characters of prose, notices aside, that show a page to have real content.
    min_content: int = attrs.field(default=150, validator=attrs.validators.ge(0))
    #: More phrases that mark a shell, in any case.
    phrases: list[str] = attrs.field(factory=list, hash=False)

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> Verdict | None:
        if not (page.is_html or page.media_type.endswith("markdown")):
            return None
        if self._has_content(extraction.text) and not _is_only_title(extraction, page):
            return None
        sign = self._notice_in(extraction.text)
        if not sign and page.is_html and not extraction.exact:
            sign = self._sign_in_markup(page, extraction)
        if not sign:
            return None
        if page.is_html and self._has_content(_text_outside_menus(page)):
            # The extractor missed what the page holds, so the next one may do better.
            return self._missed_content(extraction)
        reason = f"the page is a JavaScript shell ({sign}); {REMEDY}"
        return Verdict("low", reason, page_at_fault=True)

    def _missed_content(self, extraction: Extraction) -> Verdict | None:
        if notice := self._notice_in(extraction.text):
            return Verdict("low", f"only a JavaScript placeholder was found ({notice}); {REMEDY}")
        return None

    def _has_content(self, text: str) -> bool:
        if len(text) > MAX_SHELL_LENGTH:
            return True
        lines = _lines(text)
        rest = [line for line in lines if not self._notice(line)]
        # A placeholder says less than a demand does: sound pages have them too, for a widget.
        has_demand = len(rest) < len(lines) and _demand_pattern().search(text.lower())
        most_labels = MAX_LABELS_BESIDE_DEMAND if has_demand else MAX_LABELS
        return _prose(rest) >= self.min_content or sum(map(_size, rest)) > most_labels

    def _notice_in(self, text: str) -> str | None:
        phrase = next(filter(None, map(self._notice, _lines(text))), None)
        return f'it says "{phrase}"' if phrase else None

    def _notice(self, line: str) -> str | None:
        """The phrase that makes this line a notice. One in quotation marks is only mentioned."""
        if len(line) > MAX_NOTICE_LENGTH:
            return None
        said = QUOTATION.sub(" ", line.lower().replace("’", "'"))
        if found := _demand_pattern().search(said) or _placeholder_pattern().search(said):
            return found[0]
        return next((phrase for phrase in self.phrases if phrase.lower() in said), None)

    def _sign_in_markup(self, page: Page, extraction: Extraction) -> str | None:
        text = "" if _is_only_title(extraction, page) else extraction.text
        if len(UNFILLED_TEMPLATE.findall(text)) >= 2 and not page.dom.select_one("code, pre"):
            return "its templates are unfilled"
        # A short page may well carry an empty widget, so markup counts only with no prose at all.
        if _prose(_lines(text)) >= NEXT_TO_NOTHING:
            return None
        for mount in page.dom.select(MOUNT_POINTS)[:10]:
            held = " ".join(mount.text.split())
            if not held or (len(held) < MIN_PROSE_LINE and self._notice(held)):
                return "the element that its scripts fill is empty"
        if _size(text) >= NEXT_TO_NOTHING:
            return None
        fallbacks = "\n".join(tag.text[:2000] for tag in page.source.select("noscript")[:10])
        has_only_scripts = not text and page.source.select_one("script[src]")
        return self._notice_in(fallbacks) or (
            "it has scripts and no content" if has_only_scripts else None
        )


@cache
def _demand_pattern() -> re.Pattern[str]:
    return re.compile("|".join(DEMANDS))


@cache
def _placeholder_pattern() -> re.Pattern[str]:
    waiting = "|".join(WAITING)
    return re.compile(rf"(?<![a-z])(?:{waiting}) ?(?:\.\.\.|…)|^(?:loading|please wait)$")


def _is_only_title(extraction: Extraction, page: Page) -> bool:
    return len(extraction.text) < MAX_SHELL_LENGTH and (
        extraction.text == (page.metadata.get("title") or "") and not page.headline
    )


def _prose(lines: list[str]) -> int:
    return sum(size for size in map(_size, lines) if size >= MIN_PROSE_LINE)


def _text_outside_menus(page: Page) -> str:
    body = page.private_copy().dom.remove("nav, header, footer, aside, a, [role=dialog]")
    return "\n".join(body.stripped_strings)


def _lines(text: str) -> list[str]:
    return [" ".join(words) for line in text.splitlines() if (words := line.split())]


def _size(text: str) -> int:
    """Length in letters' worth: a Chinese, Japanese or Korean character counts as three."""
    if text.isascii():
        return len(text)
    return len(text) + 2 * sum(east_asian_width(character) == "W" for character in text)
