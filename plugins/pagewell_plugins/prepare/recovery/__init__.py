"""Recovers the content of a page that shows none, from `noscript` or its embedded data.

A page that shows its content gets nothing from these: to its readers they are hidden text.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from turbohtml import Element

from pagewell import Page, hookimpl


class Recovery:
    priority: ClassVar[int] = -100

    @hookimpl
    def edit_dom(self, dom: Element, page: Page, clean: Callable[[Element], None]) -> None:
        from pagewell_plugins.prepare.recovery.adoption import recover_content

        recover_content(page.source, dom, clean)
