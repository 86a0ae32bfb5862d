"""Reports content that is an app shell."""

from typing import ClassVar

import attrs

from pagewell import Extraction, Page, Verdict, hookimpl


@attrs.frozen
class Shell:
    priority: ClassVar[int] = 620

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> Verdict | None:
        if (
            page.is_html
            and len(extraction.text) < 200
            and "enable javascript" in (extraction.text.lower())
        ):
            return Verdict("low", "the content is an app shell")
        return None
