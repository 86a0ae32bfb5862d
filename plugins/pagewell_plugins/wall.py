"""Reports content that is a bot check."""

from typing import ClassVar

import attrs

from pagewell import Extraction, Page, Verdict, hookimpl


@attrs.frozen
class Wall:
    priority: ClassVar[int] = 600

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> Verdict | None:
        if page.is_html and "cf-mitigated" in (page.headers):
            return Verdict("low", "the content is a bot check")
        return None
