"""Divides a page into blocks of text, and the containers that group them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import attrs
import turbohtml

from pagewell.toolkit.tags import BLOCK_TAGS

_RUN, _NEARLY_ALL = 8, 0.9


@attrs.define(eq=False)
class Part:
    """A block, which has `text`, or a container, which has two or more `children`."""

    element: turbohtml.Element
    text: str = ""
    children: list[Part] = attrs.Factory(list)
    kept: bool = False

    @cached_property
    def length(self) -> int:
        return len(self.text) + sum(child.length for child in self.children)

    @cached_property
    def kept_length(self) -> int:
        return len(self.text) * self.kept + sum(child.kept_length for child in self.children)

    def blocks(self) -> Iterator[Part]:
        waiting = [self]
        while waiting:
            part = waiting.pop()
            waiting += reversed(part.children)
            if part.text:
                yield part

    def outermost(self, *, kept: bool) -> Iterator[Part]:
        """Yield the outermost parts that were kept, or dropped. A long run may be nearly so."""
        share = (self.kept_length if kept else self.length - self.kept_length) / self.length
        is_run = len(self.children) >= _RUN and self.element.tag != "body"
        if share >= (_NEARLY_ALL if is_run else 1):
            yield self
        else:
            for child in self.children:
                yield from child.outermost(kept=kept)


def divide(element: turbohtml.Element) -> Part | None:
    """Return the part for an element, or None if it has no text."""
    children: list[Part] = []
    run: list[str] = []

    def end_run() -> None:
        if text := " ".join("".join(run).split()):
            children.append(Part(element, text))
        run.clear()

    for node in element:
        if isinstance(node, turbohtml.Text):
            run.append(node.data)
        elif isinstance(node, turbohtml.Element):
            if node.tag in BLOCK_TAGS or next(node.iter_elements(BLOCK_TAGS), None):
                end_run()
                children += filter(None, [divide(node)])
            else:
                run.append(_inline_text(node))
    end_run()
    if len(children) > 1:
        return Part(element, children=children)
    return children[0] if children else None


def _inline_text(element: turbohtml.Element) -> str:
    nodes = (element, *element.descendants)
    return "".join(n.data if isinstance(n, turbohtml.Text) else _gap_before(n) for n in nodes)


def _gap_before(node: turbohtml.Node) -> str:
    """Return a space for an element that touches another, since those are laid out apart."""
    touches = isinstance(node.previous_sibling, turbohtml.Element) and not node.closest("pre, code")
    return " " if touches or getattr(node, "tag", None) == "br" else ""
