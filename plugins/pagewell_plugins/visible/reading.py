"""Works out a page's styles once, and edits the page to read as they show it."""

from __future__ import annotations

from turbohtml import Document, Element

from pagewell.toolkit.nodes import ClassIndex, attribute
from pagewell_plugins.visible.cascade import Cascade
from pagewell_plugins.visible.collapsed import label_tabs, open_buttons
from pagewell_plugins.visible.fonts import plan_fonts
from pagewell_plugins.visible.hidden import drop_hidden
from pagewell_plugins.visible.layout import Layout
from pagewell_plugins.visible.stylesheet import read_rules


def show_as_styled(source: Document, body: Element) -> None:
    sheet = read_rules(source)
    root = source.select_one("html")
    # Selectors may start at `html`, which a copy of the body lacks.
    is_rootless = body.parent is None
    if root and is_rootless:
        body.wrap(Element("html", {name: attribute(root, name) for name in root.attrs}))
    try:
        classes = ClassIndex(body)
        cascade = Cascade(sheet, body, classes)
        drop_hidden(source, body, cascade, classes)
        layout = Layout(cascade)
        layout.plan()
        apply_fonts = plan_fonts(cascade)
        layout.apply()
        apply_fonts()
    finally:
        if is_rootless:
            body.extract()
    label_tabs(body)
    open_buttons(body)
