"""Calls content low quality when it was decoded with the wrong encoding."""

from __future__ import annotations

import re
from typing import ClassVar

from pagewell import Extraction, Page, Verdict, hookimpl

_FOLLOWER = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
# Undecodable bytes, or UTF-8 read as Windows-1252.
# It opens with one class of characters, which lets the search skip ahead quickly.
_DAMAGE = re.compile(
    f"[\ufffdÂ-ÅÎ-Ñ×-Ùà-ï](?:(?<=\ufffd)|(?<=[Â-Ù]){_FOLLOWER}|(?<=[à-ï]){_FOLLOWER}{{2}})"
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# A text about encodings quotes such damage on purpose.
_TOPIC = re.compile(r"mojibake|utf-?8|unicode|encoding|charset", re.IGNORECASE)
_FEWEST = 5
_SHARE_OF_NON_ASCII = 0.5
_SHARE_OF_TEXT = 0.005
_SHARE_BEYOND_QUOTING = 0.3


class Garbled:
    priority: ClassVar[int] = 630

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> Verdict | None:
        if extraction.doubt and not page.is_html:  # a file's reader knows the cause better
            return None
        text = extraction.text
        if text.isascii() or len(found := _DAMAGE.findall(text)) < _FEWEST:
            return None
        damaged = sum(map(len, found))
        least = _SHARE_BEYOND_QUOTING if _TOPIC.search(text) else _SHARE_OF_TEXT
        if damaged < max(least * len(text), _SHARE_OF_NON_ASCII * len(_NOT_ASCII.findall(text))):
            return None
        reason = f"the text is garbled in {len(found)} places, as by a wrong character encoding"
        return Verdict("low", reason, page_at_fault=True)
