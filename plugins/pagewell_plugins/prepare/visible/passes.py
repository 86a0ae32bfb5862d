"""Works out a page's styles once, and edits the page to read as they show it."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable

from turbohtml import Document, Element, Text

from pagewell import Page
from pagewell.toolkit.nodes import ClassIndex, attribute
from pagewell.toolkit.parsing import FLATTENED, PARSER_DEPTH, at_depth, flatten, parse_unflattened
from pagewell_plugins.prepare.visible.cascade import Cascade
from pagewell_plugins.prepare.visible.collapsed import open_buttons
from pagewell_plugins.prepare.visible.fonts import plan_fonts
from pagewell_plugins.prepare.visible.hidden import drop_hidden
from pagewell_plugins.prepare.visible.spacing import Spacing
from pagewell_plugins.prepare.visible.stylesheet import has_other_styles, read_rules

_VOID = frozenset({"br", "hr", "img", "input", "wbr", "link", "meta", "source", "embed"})


def show_as_styled(page: Page, dom: Element, clean: Callable[[Element], None]) -> None:
    root = page.source.select_one("html")
    if dom.tag != "body" or root is None or root.attr(FLATTENED) is None:
        ClassIndex.shared(page, dom, known=_apply_styles(page.source, dom))
        return
    # Flattening took away elements that rules may hide, so they are judged in the whole tree.
    source = parse_unflattened(page.text, page.limits)
    body = copy.deepcopy(source.select_one("body") or dom)
    _refill_deepest(body)
    clean(body)
    _apply_styles(source, body)
    flatten(body, page.limits.max_depth - 1)
    dom.clear()
    dom.extend(list(body.children))


def _refill_deepest(body: Element) -> None:
    """Put back into the deepest elements the text that the parser, at its limit, put after them."""
    below = (e for floor in at_depth(body, PARSER_DEPTH - 2) for e in floor.select("*"))
    for element in [each for each in below if not len(each)]:
        if isinstance(text := element.next_sibling, Text) and element.tag not in _VOID:
            element.append(text)


def _apply_styles(source: Document, body: Element) -> Iterable[str]:
    """Edit the body, and return its classes, which later plugins need not read again."""
    root = source.select_one("html")
    # Selectors may start at `html`, which a copy of the body lacks.
    is_rootless = body.parent is None
    if root and is_rootless:
        wrapper = Element("html", {name: attribute(root, name) for name in root.attrs})
        body.append(wrapper)  # or else the whole body would be copied into the wrapper's tree
        body.wrap(wrapper.extract())
    try:
        cascade = Cascade(read_rules(source), body, is_partial=has_other_styles(source))
        drop_hidden(source, body, cascade)
        # Edits are planned first and made together, because each would change what selectors match.
        for edit in (Spacing(cascade).plan(), *plan_fonts(cascade)):
            edit()
    finally:
        if is_rootless:
            body.extract()
    open_buttons(body)
    return cascade.index.by_class
