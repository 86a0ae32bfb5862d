"""Takes the page's main landmark."""

from typing import ClassVar

import attrs

from pagewell import Extraction, Page, hookimpl


@attrs.frozen
class Soup:
    priority: ClassVar[int] = 900

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        return Extraction(page.dom.select_one("main, article") or page.dom, confident=False)
