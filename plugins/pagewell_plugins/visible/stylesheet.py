"""Read the page's own `style` elements for simple rules that hide things.

This is no cascade. A rule counts if its selector is one class or id, perhaps with a tag or
ancestors, and no other rule could show the same elements again.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Set

from turbohtml import Document, Element

from pagewell.toolkit.nodes import ClassIndex, attribute
from pagewell_plugins.visible.styles import Look, declarations, look_of

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
# Every branch opens with a colon, which lets the search skip ahead quickly.
_HIDING = re.compile(
    r":(?=\s*+[-.01chinrstw#])(?:(?<=[y\s]:)\s*+(?:none|hidden|0?\.0|0(?![.\d]))"
    r"|(?:(?<=size:)|(?<=font:)|(?<=[^-]height:)|(?<=x-height:))\s*+(?:0(?![.\d])|1px)"
    r"|(?<=[^-]color:)\s*+transparent|\s*+(?:-\d{3}|rect\(|inset\(|scale\(0\)|translate.?\(-\d{4})"
    r"|(?<=[^-]color:)\s*+(?:white|#fff(?:fff)?);\s*+background[-a-z]*+:\s*+(?:white|#fff))",
    re.IGNORECASE,
)
_SIMPLE = re.compile(
    r"(?:[\w.#-]{1,80}+[ >]{1,3}+){0,2}[a-z\d]{0,12}+(?:([.#][A-Za-z_][\w-]{0,80}+)){1,2}"
)
_NAME = re.compile(r"[.#][\w-]+")
_ALWAYS = re.compile(r"@(?:layer|media\s+(?:all|(?:only\s+)?screen)\s*\{)")
#: Each costs a walk of the tree.
_MOST_COMPOUND_SELECTORS = 40
#: Each costs a search of the style sheet.
_MOST_NAMES_SOUGHT = 12


def hidden_by_rules(
    source: Document, body: Element, classes: ClassIndex, known: Set[str]
) -> tuple[dict[Element, Look], list[Element]]:
    """Return the elements that are always hidden, and those hidden at some screen sizes only.

    Rules for the `known` classes are skipped.
    """
    css = _page_css(source)
    used = classes.names - known if css else frozenset()
    rules = []
    for position, selectors, block in _rules_with(_HIDING, css):
        simple = dict(_simple_selectors(selectors, used))
        if simple and (look := look_of(block)) is not Look.SHOWN:
            rules += [(position, selector, name, look) for selector, name in simple.items()]
    if not rules:
        return {}, []
    matches = _match({selector for _, selector, _, _ in rules}, body, classes)
    rules = [rule for rule in rules if rule[1] in matches]
    if not rules:
        return {}, []
    conditional = _inside_conditions(css, [position for position, *_ in rules])
    always = {look for position, _, _, look in rules if position not in conditional}
    names = {name for _, _, name, _ in rules}
    names |= {f"#{id_}" for found in matches.values() for e in found if (id_ := e.attr("id"))}
    related = _rules_naming(names, css) if always else ""
    shown_again = {look: _names_shown(related, look) for look in always}
    hidden: dict[Element, Look] = {}
    variants: list[Element] = []
    for selector, name, look, sometimes in dict.fromkeys(
        (selector, name, look, position in conditional) for position, selector, name, look in rules
    ):
        for element in matches[selector]:
            if sometimes or name in shown_again[look] or _is_shown(element, shown_again[look]):
                variants.append(element)
            else:
                hidden[element] = look
    return hidden, variants


def _page_css(source: Document) -> str:
    sheets = (
        style.text
        for style in source.iter_elements("style")
        if attribute(style, "media") in ("", "all", "screen")
        and not style.closest("noscript, template, svg")
    )
    css = "\n".join(sheets)
    return _COMMENT.sub("", css) if "/*" in css else css


def _rules_with(declaration: re.Pattern[str], css: str) -> Iterator[tuple[int, str, str]]:
    """Yield the position, selectors and block of each rule that holds such a declaration."""
    end = 0
    while found := declaration.search(css, end):
        opening = css.rfind("{", end, found.start())
        floor, end = end, css.find("}", found.end())
        if end < 0:
            return
        if opening >= 0:
            start = max(css.rfind("}", floor, opening), css.rfind("{", floor, opening)) + 1
            yield opening, css[start:opening].rpartition(";")[2], css[opening + 1 : end]


def _simple_selectors(selectors: str, used: Set[str]) -> Iterator[tuple[str, str]]:
    if "(" in selectors:
        selectors = re.sub(r"\([^()]*\)", "()", selectors)
    for selector in map(str.strip, selectors.split(",")):
        if "#" not in selector and selector.rpartition(".")[2] not in used:
            continue
        if simple := _SIMPLE.fullmatch(selector):
            yield selector, simple[1]


def _match(selectors: set[str], body: Element, classes: ClassIndex) -> dict[str, list[Element]]:
    """Map each selector to the elements with text that it matches."""
    plain = {selector for selector in selectors if _NAME.fullmatch(selector)}
    pairs = [
        (f".{name}", element)
        for element in classes.having({name[1:] for name in plain if name[0] == "."})
        for name in set(attribute(element, "class").split())
    ]
    ids: dict[str, Element] = {}
    if any("#" in selector for selector in selectors):
        ids = {f"#{element.attr('id')}": element for element in body.select("[id]")}
    pairs = [pair for pair in [*pairs, *ids.items()] if pair[0] in plain]
    compound = sorted(
        selector
        for selector in selectors - plain
        if all(name in ids or name[1:] in classes.names for name in _NAME.findall(selector))
    )
    for selector in compound[:_MOST_COMPOUND_SELECTORS]:
        try:
            pairs += [(selector, element) for element in body.select(selector)]
        except ValueError:
            continue  # Browsers skip a malformed rule too.
    matches: dict[str, list[Element]] = {}
    for selector, element in pairs:
        if next(element.stripped_strings, None):
            matches.setdefault(selector, []).append(element)
    return matches


def _inside_conditions(css: str, positions: list[int]) -> set[int]:
    """Which of these ascending positions lie in a media query, or in another rule."""
    inside = set()
    depth, start, at_rule = 0, 0, -1
    for position in positions:
        depth = max(0, depth + css.count("{", start, position) - css.count("}", start, position))
        at_rule = max(at_rule, css.rfind("@", start, position))
        if depth > 1 or (depth == 1 and not _ALWAYS.match(css, at_rule, at_rule + 40)):
            inside.add(position)
        start = position
    return inside


_SHOWING = {
    Look.GONE: re.compile(
        r":(?:(?<=display:)\s*+(?!none)|(?<=visibility:)\s*visible|(?<=max-height:)\s*+(?!0))"
    ),
    Look.FADED: re.compile(r":(?:(?<=opacity:)\s*+(?:1|0?\.[1-9])|(?<=animation:))"),
    Look.TINY: re.compile(r"font-size:\s*+(?![01](?![.\d]|r?em))"),
    Look.CONCEALED: re.compile(r":(?:(?<=left:)|(?<=clip:))\s*+(?:0|auto)"),
}


def _rules_naming(names: set[str], css: str) -> str:
    """Cut a style sheet down to the rules that mention these names, where that is quicker."""
    if len(names) > _MOST_NAMES_SOUGHT:
        return css
    rules = []
    for name in names:
        end = 0
        while (found := css.find(name, end)) >= 0:
            start = max(css.rfind("}", end, found) + 1, end)
            end = css.find("}", found) + 1 or len(css)
            rules.append(css[start:end])
    return "".join(rules)


def _names_shown(css: str, look: Look) -> set[str]:
    """The classes and ids of elements that some rule shows: when open, hovered or on a phone."""
    names: set[str] = set()
    for _, selectors, block in _rules_with(_SHOWING[look], css):
        if look is Look.CONCEALED and look_of(block) is look:
            continue
        if look is Look.GONE and "none" in block.lower() and look_of(block) is look:
            continue
        for selector in selectors.split(","):
            names.update(_NAME.findall(selector.rstrip().rpartition(" ")[2]))
    return names


def _is_shown(element: Element, shown: set[str]) -> bool:
    if not declarations(attribute(element, "style")).keys().isdisjoint(("display", "opacity")):
        return True
    return f"#{element.attr('id')}" in shown
