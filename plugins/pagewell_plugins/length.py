"""Reports content that is short."""

from typing import ClassVar

import attrs

from pagewell import Extraction, Page, Verdict, hookimpl


@attrs.frozen
class Length:
    priority: ClassVar[int] = 640

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> Verdict | None:
        if page.is_html and len(extraction.text) < 100:
            return Verdict("low", "the content is short")
        return None
