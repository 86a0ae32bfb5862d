"""Turns the special markup of editors and site builders into ordinary HTML.

Word writes a list as paragraphs, and a manual may write tabs or a table as `div` elements. Each
module here knows one such habit and rewrites it, so that later steps meet only plain lists, tables
and text.
"""

from __future__ import annotations

from typing import ClassVar

from turbohtml import Element

from pagewell import Page, hookimpl


class Conventions:
    priority: ClassVar[int] = -250  # after `visible`, whose style rules name the original tags

    @hookimpl
    def edit_dom(self, dom: Element, page: Page) -> None:
        from pagewell.toolkit.nodes import ClassIndex
        from pagewell_plugins.prepare.conventions import (
            addresses,
            counters,
            equations,
            lists,
            sharing,
            skip_links,
            tables,
            tabs,
            tasks,
        )

        addresses.reveal_emails(dom)
        sharing.remove_share_links(dom)
        skip_links.remove_skip_links(dom)
        for picture in list(dom.iter_elements(("amp-img", "amp-anim"))):
            picture.tag = "span" if picture.select_one("img[src]") else "img"
            if picture.tag == "img":
                picture.clear()
        classes = ClassIndex.shared(page, dom)
        counters.finish_counting(dom, classes)
        tabs.label_panels(dom, classes)
        equations.join_equations(dom, classes)
        lists.gather_blocks(classes)
        tasks.mark_tasks(dom, classes)
        lists.nest_flat_lists(dom)
        lists.unwrap_sections(dom)
        tables.build_tables(dom, classes)
        tables.name_icons(dom)
