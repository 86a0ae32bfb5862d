"""Rewrites as plain HTML what generators, editors and platforms write in ways of their own."""

from __future__ import annotations

from typing import ClassVar

from turbohtml import Element

from pagewell import hookimpl


class Conventions:
    priority: ClassVar[int] = -250  # after `visible`, whose style rules name the original tags

    @hookimpl
    def edit_dom(self, dom: Element) -> None:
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
        counters.finish_counting(dom)
        tabs.label_panels(dom)
        equations.join_equations(dom)
        lists.gather_blocks(dom)
        tasks.mark_tasks(dom)
        lists.nest_flat_lists(dom)
        lists.unwrap_sections(dom)
        tables.build_tables(dom)
        tables.name_icons(dom)
