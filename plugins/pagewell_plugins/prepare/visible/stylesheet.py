"""Reads the rules of a page's own `style` elements that hold on a desktop screen."""

from __future__ import annotations

import re
from functools import cache

from turbohtml import Document

from pagewell import LimitError, Remedy
from pagewell.toolkit.nodes import attribute
from pagewell_plugins.prepare.visible.declarations import without_noise
from pagewell_plugins.prepare.visible.media import suits_desktop

#: A list of selectors, its declarations, and the rank of its layer.
RawRule = tuple[str, str, int]
#: The selectors of the enclosing rule, and the rank of the layer. None where nothing applies.
_Scope = tuple[str, int] | None

UNLAYERED = 1 << 30
_AT_RULE = re.compile(r"@([\w-]*)(.*)", re.DOTALL)
#: Each level of nesting can multiply a selector's length.
_MOST_NESTED_CHARACTERS = 5_000_000


def read_rules(source: Document) -> list[RawRule]:
    reader = _Reader()
    sheets = [
        style.text
        for style in source.iter_elements("style")
        if attribute(style, "type").lower() in ("", "text/css")
        and reader.suits(attribute(style, "media"))
        and not style.closest("noscript, template")
    ]
    # Components repeat their sheet for each instance. The last copy is the one that counts.
    for sheet in reversed(dict.fromkeys(reversed(sheets))):
        reader.read(sheet)
    return reader.rules


class _Reader:
    def __init__(self) -> None:
        self.rules: list[RawRule] = []
        self.suits = cache(suits_desktop)
        self._layers: dict[str, int] = {}
        self._nested_characters = 0

    def read(self, css: str) -> None:
        css = without_noise(css).replace("<!--", "").replace("-->", "")
        outer: list[_Scope] = []
        scope: _Scope = ("", UNLAYERED)
        for piece in css.split("}"):
            parts = piece.split("{")
            if len(parts) == 2 and not (scope and scope[0]) and "@" not in parts[0]:
                if scope:
                    self.rules.append((parts[0], parts[1], scope[1]))
                continue
            for opening in parts[:-1]:
                declarations, _, prelude = opening.rpartition(";")
                self._add(scope, declarations)
                outer.append(scope)
                scope = scope and self._enter(prelude.strip(), *scope)
            self._add(scope, parts[-1])
            scope = outer.pop() if outer else scope

    def _add(self, scope: _Scope, declarations: str) -> None:
        if scope and scope[0] and ":" in declarations:
            self._count(len(scope[0]))
            self.rules.append((scope[0], declarations, scope[1]))

    def _enter(self, prelude: str, parent: str, layer: int) -> _Scope:
        if not (at_rule := _AT_RULE.match(prelude)):
            return self._nest(prelude, parent) if parent else prelude, layer
        name, condition = at_rule[1].lower(), at_rule[2].strip()
        if name == "layer":
            return parent, self._layers.setdefault(condition, len(self._layers))
        if name in ("media", "container"):
            return (parent, layer) if self.suits(condition) else None
        return (parent, layer) if name == "supports" and not condition.startswith("not") else None

    def _nest(self, selectors: str, parent: str) -> str:
        self._count(len(parent) * (1 + selectors.count("&") + selectors.count(",")))
        parent = f":is({parent})" if "," in parent else parent
        return ",".join(
            each.replace("&", parent) if "&" in each else f"{parent} {each}"
            for each in split_selectors(selectors)
        )

    def _count(self, characters: int) -> None:
        self._nested_characters += characters
        if self._nested_characters > _MOST_NESTED_CHARACTERS:
            raise too_costly()


def split_selectors(selectors: str) -> list[str]:
    parts = selectors.split(",")
    if len(parts) == 1 or not ("(" in selectors or "[" in selectors):
        return parts
    whole, start, depth = [], 0, 0
    for end, part in enumerate(parts, 1):
        depth += part.count("(") + part.count("[") - part.count(")") - part.count("]")
        if depth <= 0 or end == len(parts):
            whole.append(",".join(parts[start:end]))
            start, depth = end, 0
    return whole


def too_costly() -> LimitError:
    return LimitError(
        "the page's style rules are too costly to work out which of its text is hidden",
        Remedy('to read it with its hidden text, disable the "visible" plugin', "config"),
    )
