"""Recognises what stands in for content: bot checks, consent, login and pay walls, and errors.

Only short text is examined, and a wall's words must make up the page, so an article about
walls is not taken for one.
"""

from __future__ import annotations

from typing import ClassVar

import attrs

from pagewell import Extraction, Page, Verdict, hookimpl
from pagewell_plugins.wall.access import LOGIN, PAYWALL
from pagewell_plugins.wall.bot_check import BOT_CHECK, CHALLENGE_HEADERS
from pagewell_plugins.wall.consent import CONSENT
from pagewell_plugins.wall.error_page import ERROR_PAGE
from pagewell_plugins.wall.evidence import Evidence
from pagewell_plugins.wall.kind import Kind

KINDS = (BOT_CHECK, ERROR_PAGE, CONSENT, LOGIN)
LONGEST_WALL = max(kind.max_length for kind in (*KINDS, PAYWALL))


@attrs.frozen
class Wall:
    """Flags bot checks, consent, login and pay walls, and error pages served with 200."""

    priority: ClassVar[int] = 600

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> Verdict | None:
        if any(page.headers.get(name) for name in CHALLENGE_HEADERS):
            return _verdict(BOT_CHECK)
        if len(extraction.text) > LONGEST_WALL:
            return None
        if not (page.is_html or page.media_type.endswith("markdown")):
            return None
        evidence = Evidence.of(extraction, page)
        # What the user selected may well be a banner or a form.
        for kind in (BOT_CHECK, ERROR_PAGE) if extraction.exact else KINDS:
            if evidence.shows(kind):
                return _verdict(kind, page_at_fault=not evidence.page_holds_more(kind))
        return _verdict(PAYWALL) if not extraction.exact and evidence.stops_at(PAYWALL) else None


def _verdict(kind: Kind, page_at_fault: bool = True) -> Verdict:
    return Verdict("low", kind.reason, page_at_fault=page_at_fault)
