"""Reads the rules of a page's own `style` elements that hold on a desktop screen."""

from __future__ import annotations

import re
from functools import cache

from turbohtml import Document

from pagewell import LimitError, Remedy
from pagewell.toolkit.nodes import attribute
from pagewell_plugins.prepare.visible.declarations import without_noise
from pagewell_plugins.prepare.visible.media import MAYBE, YES, is_supported, suits_desktop

#: The place of a layer, then of each layer inside it. The greatest wins.
Layer = tuple[int, ...]
#: A list of selectors, its declarations, its layer, and whether its conditions surely hold.
RawRule = tuple[str, str, Layer, bool]
#: The same of the enclosing rule, without declarations. None where nothing applies.
_Scope = tuple[str, Layer, bool] | None

UNLAYERED: Layer = (1 << 30,)
_LAYER_ORDER = re.compile(r"@layer\s([^;@]*+);")
_DEEPEST_LAYER = 20
_AT_RULE = re.compile(r"@([\w-]*)(.*)", re.DOTALL)
#: Each level of nesting can multiply a selector's length.
_MOST_NESTED_CHARACTERS = 5_000_000


def read_rules(source: Document) -> list[RawRule]:
    reader = _Reader()
    sheets = [
        (style.text, truth == YES)
        for style in source.iter_elements("style")
        if attribute(style, "type").lower() in ("", "text/css")
        and (truth := reader.suits(attribute(style, "media")))
        and not style.closest("noscript, template")
    ]
    # Components repeat their sheet for each instance. The last copy is the one that counts.
    for sheet in reversed(dict.fromkeys(reversed(sheets))):
        reader.read(*sheet)
    return reader.rules


def has_other_styles(source: Document) -> bool:
    """Say whether a linked sheet or a script may style the page in ways that we cannot read."""
    return source.select_one("link[rel~=stylesheet i], script:not([type*=json])") is not None


class _Reader:
    def __init__(self) -> None:
        self.rules: list[RawRule] = []
        self.suits = cache(suits_desktop)
        self._layers: dict[tuple[Layer, str], int] = {}
        self._nested_characters = 0

    def read(self, css: str, is_sure: bool) -> None:
        if "<" in (css := without_noise(css)):
            css = css.replace("<!--", "").replace("-->", "")
        outer: list[_Scope] = []
        scope: _Scope = ("", UNLAYERED, is_sure)
        stray = ""
        for piece in css.split("}"):
            # A brace too many becomes part of the next selector, and spoils it.
            parts, stray = (stray + piece).split("{"), ""
            if len(parts) == 2 and not (scope and scope[0]) and "@" not in parts[0]:
                if scope:
                    self.rules.append((parts[0], parts[1], scope[1], scope[2]))
                continue
            for opening in parts[:-1]:
                declarations, _, prelude = opening.rpartition(";")
                self._add(scope, declarations)
                self._order_layers(scope, opening)
                outer.append(scope)
                scope = scope and self._enter(prelude.strip(), *scope)
            self._add(scope, parts[-1])
            self._order_layers(scope, parts[-1])
            scope, stray = (outer.pop(), "") if outer else (scope, "}")

    def _add(self, scope: _Scope, declarations: str) -> None:
        if scope and scope[0] and ":" in declarations:
            self._count(len(scope[0]))
            self.rules.append((scope[0], declarations, scope[1], scope[2]))

    def _enter(self, prelude: str, parent: str, layer: Layer, is_sure: bool) -> _Scope:
        if not (at_rule := _AT_RULE.match(prelude)):
            return self._nest(prelude, parent) if parent else prelude, layer, is_sure
        name, condition = at_rule[1].lower(), at_rule[2].strip()
        if name == "layer":
            return parent, self._layer(condition or str(len(self._layers)), layer), is_sure
        if name in ("media", "supports"):
            truth = self.suits(condition) if name == "media" else is_supported(condition)
        else:
            truth = MAYBE * (name in ("container", "scope"))
        return (parent, layer, is_sure and truth == YES) if truth else None

    def _order_layers(self, scope: _Scope, statements: str) -> None:
        if scope and "@layer" in statements:
            for name in ",".join(_LAYER_ORDER.findall(statements)).split(","):
                self._layer(name, scope[1])

    def _layer(self, path: str, layer: Layer) -> Layer:
        for name in path.strip().split("."):
            if len(layer) > _DEEPEST_LAYER:
                raise too_costly()
            place = self._layers.setdefault((layer, name), len(self._layers))
            layer = (*layer[:-1], place, *UNLAYERED)
        return layer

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
