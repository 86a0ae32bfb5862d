"""Reduces each block of code, whatever widget shows it, to `<pre><code class="language-x">`."""

from __future__ import annotations

from typing import ClassVar

from turbohtml import Element

from pagewell import Page, hookimpl


class Code:
    priority: ClassVar[int] = -200

    @hookimpl
    def edit_dom(self, dom: Element, page: Page) -> None:
        from pagewell_plugins.prepare.code.blocks import convert_code

        convert_code(dom, page)
