"""Makes the page read as its styles show it: its lines, its emphasis, and no hidden text.

Hidden text is how instructions get smuggled to agents.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from turbohtml import Element

from pagewell import Page, hookimpl


class Visible:
    priority: ClassVar[int] = -300

    @hookimpl
    def edit_dom(self, dom: Element, page: Page, clean: Callable[[Element], None]) -> None:
        from pagewell_plugins.prepare.visible.passes import show_as_styled

        show_as_styled(page, dom, clean)
