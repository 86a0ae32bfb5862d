"""Calls a page's content low quality when there is too little of it."""

from __future__ import annotations

from typing import ClassVar

import attrs

from pagewell import Extraction, Page, Remedy, Verdict, hookimpl
from pagewell.toolkit.text import weighted_length

#: Scripts that run, unlike those that hold data.
SCRIPTS = "script:is(:not([type]), [type=''], [type*=javascript i], [type=module])"
TRY_BROWSER = Remedy("if scripts fill the page in, try a browser", "browser")


@attrs.frozen(kw_only=True)
class Length:
    """Flags HTML and Markdown pages that yield too little text."""

    priority: ClassVar[int] = 640

    min_length: int = attrs.field(default=100, validator=attrs.validators.ge(0))

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> Verdict | None:
        # JSON, plain text and files come through whole, so brevity is no sign of a failure.
        if extraction.exact or not (page.is_html or page.media_type.endswith("markdown")):
            return None
        opening = " ".join(extraction.text.split(maxsplit=self.min_length))[: self.min_length]
        if weighted_length(opening) >= self.min_length:
            return None
        has_scripts = page.is_html and page.source.select_one(SCRIPTS)
        return Verdict(
            "low",
            f"the content is too short ({len(opening)} characters, not {self.min_length})",
            page_at_fault=not page.is_html,
            remedies=[TRY_BROWSER] if has_scripts else [],
        )
