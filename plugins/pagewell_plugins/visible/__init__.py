"""Removes text that no reader sees. It is how instructions get smuggled to agents."""

from __future__ import annotations

from typing import ClassVar

from turbohtml import Element

from pagewell import Page, hookimpl


class Visible:
    priority: ClassVar[int] = -300

    @hookimpl
    def edit_dom(self, dom: Element, page: Page) -> None:
        from pagewell_plugins.visible.collapsed import label_tabs
        from pagewell_plugins.visible.hidden import drop_hidden

        drop_hidden(page.source, dom)
        label_tabs(dom)
