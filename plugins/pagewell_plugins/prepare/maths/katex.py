"""Reads a formula of KaTeX's that has lost its MathML, from what is left of it or is drawn."""

from __future__ import annotations

import re
from collections import Counter

from turbohtml import Element

from pagewell.toolkit.nodes import attribute, child_elements, make
from pagewell_plugins.prepare.maths.mathml import FONTS, to_tex

_GAP = re.compile(r"\n[ \t]*+\n\s*+| {5,}")
_EMS = re.compile(r"(?:top|height):\s*(-?\d{1,4}(?:\.\d+)?)em")
#: KaTeX strikes a relation through with a glyph of its own font, or with a slash.
_NEGATED = {"\ue020=": r"\neq ", "\ue020": r"\not ", r"\in/": r"\notin "}
_MARKS = {
    "overline": ("mover", "‾"),
    "underline": ("munder", "‾"),
    "mover": ("mover", "⏞"),
    "munder": ("munder", "⏟"),
}
_DEEPEST = 60


def read_katex(wrapper: Element) -> str:
    """Return the TeX, or "" if the element is not KaTeX's."""
    stripped = wrapper.select_one(".katex-mathml")
    *symbols, last = _GAP.split(stripped.text.strip() if stripped else "")
    # With MathML's tags stripped, the source follows the symbols, if there was an annotation.
    if symbols and _spells(last, "".join("".join(symbols).split())):
        return last
    drawing = wrapper if wrapper.has_class("katex-html") else wrapper.select_one(".katex-html")
    if drawing is None:
        return " ".join([*symbols, last])
    tag = drawing.select_one(":scope > [class$=tag]")
    number = to_tex(_read(tag.extract(), 0)) if tag else ""
    tex = to_tex(_read(drawing, 0))
    for drawn, command in _NEGATED.items():
        tex = tex.replace(drawn, command)
    return rf"{tex}\quad {number}" if number else tex


def _spells(source: str, symbols: str) -> bool:
    letters = Counter(re.findall("[A-Za-z0-9]", symbols))
    return len(source) >= len(symbols) and letters <= Counter(source)


def _node(tag: str, *children: Element, **attributes: str) -> Element:
    return Element(tag, attributes, list(children))


def _read(box: Element, depth: int) -> Element:
    """Rebuild the MathML from which a box was laid out."""
    names = {name.removeprefix("katex-") for name in attribute(box, "class").split()}
    if "transparent" in attribute(box, "style"):
        return _node("mphantom")
    if names & {"text", "mop"} and not box.select_one(".vlist"):
        return make("mtext" if "text" in names else "mi", box.text)
    if depth > _DEEPEST:
        return make("mn", box.text)
    if "mtable" in names:
        return _table(box, depth)
    if stack := box.select_one(":scope > .vlist-t"):
        return _stacked(box, names, stack, depth)
    font = next(({"mathvariant": font} for font, name in FONTS.items() if name in names), None)
    parts = [
        _read(child, depth + 1) if isinstance(child, Element) else make("mn", child.text, font)
        for child in box.children
    ]
    return _node("mrow", *parts)


def _layers(stack: Element) -> list[Element]:
    """Return the boxes of a stack, from the lowest, but in a table from the top."""
    layers = stack.select_one(".vlist")
    return child_elements(layers) if layers else []


def _stacked(box: Element, names: set[str], stack: Element, depth: int) -> Element:
    layers = _layers(stack)
    written = [layer for layer in layers if layer.text.strip()]
    parts = [_read(layer, depth + 1) for layer in written]
    if not parts:
        return _node("mrow")
    if "mfrac" in names:
        return _node("mfrac", *parts[::-1], linethickness="1" if len(layers) > 2 else "0")
    if "msupsub" in names:
        # A stack that reaches below the line has a second row.
        single = "msub" if stack.has_class("vlist-t2") else "msup"
        return _node("msubsup" if len(parts) > 1 else single, _node("mrow"), *parts)
    if "sqrt" in names:
        index = box.select_one(":scope > [class$=root]")
        return _node("mroot", *parts, _read(index, depth + 1)) if index else _node("msqrt", *parts)
    return _decorated(names, layers, parts)


def _decorated(names: set[str], layers: list[Element], parts: list[Element]) -> Element:
    """Read what stands over and under a base. Lines, braces and arrows have no text."""
    if "accent" in names:
        drawn = "→" if layers[-1].select_one("[class$=overlay]") else "^"
        return _node("mover", parts[0], make("mo", layers[-1].text.strip() or drawn))
    if "x-arrow" in names:
        return _node("mover", make("mo", "→"), _node("mrow", *parts))
    if len(parts) == 1 and (name := next(iter(names & _MARKS.keys()), None)):
        tag, mark = _MARKS[name]
        return _node(tag, parts[0], make("mo", mark))
    if len(parts) > 1 and names & {"op-limits", "munder", "mover"}:
        # Limits are set smaller than their base.
        if not layers[0].select_one(":scope > [class*=sizing]"):
            return _node("mover", *parts)
        return _node("munderover" if parts[2:] else "munder", parts[1], parts[0], *parts[2:])
    return _node("mrow", *parts)


def _table(box: Element, depth: int) -> Element:
    """Read a table that is drawn column by column. The cells of a row are at one height."""
    columns = box.select(":scope > [class*=col-align]")
    rows: dict[float, Element] = {}
    for column in columns:
        for place, cell in enumerate(_layers(column)):
            styles = (attribute(each, "style") for each in (cell, *child_elements(cell)[:1]))
            offsets = [float(found[1]) for style in styles if (found := _EMS.search(style))]
            row = rows.setdefault(round(sum(offsets), 1) if offsets else place, _node("mtr"))
            row.append(_node("mtd", _read(cell, depth + 1)))
    is_aligned = bool(columns) and columns[0].has_class("col-align-r")
    return _node("mtable", *rows.values(), columnalign="right" if is_aligned else "center")
