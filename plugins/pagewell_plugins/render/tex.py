"""Find the TeX that a page leaves in its text for a script to render, and write TeX safely."""

from __future__ import annotations

import re

from turbohtml import Element, Node, Text

from pagewell.toolkit.nodes import formula, parent_of, text_nodes
from pagewell.toolkit.tags import FORMULA

_DELIMITED = re.compile(
    r"\$\$(?P<display>[^$]++)\$\$"
    r"|\\\[(?P<bracketed>(?:[^\\]|\\[^\[\]])++)\\\]"
    r"|\\\((?P<inline>(?:[^\\]|\\[^()])++)\\\)"
    r"|(?<![\w$\\])\$(?P<dollar>[^\s$][^$]*+)(?<!\s)\$(?![\w$])"
    r"|(?P<whole>\\begin\{(?:equation|align|gather|eqnarray)\*?\}"
    r"(?:[^\\]|\\(?!(?:begin|end)\{(?:equation|align|gather|eqnarray)))*+\\end\{\w+\*?\})"
)
_LOOKS_LIKE_TEX = re.compile(r"\\[A-Za-z]{2}|[_^][{\w]|^\s*[A-Za-z](?:\s*$|[\s(]*[=<>+(])")
_SCRIPT_AFTER_DOLLAR = re.compile(r"\$[^$_^]{0,200}+[_^]")
_COMMENT = re.compile(r"(?<!\\)%[^\n]*\n")
# Spaces mean nothing to TeX, and keep Markdown from reading a tag, a link or an entity.
_LIVE = re.compile(r"<(?=\S)|\](?=[(\[:])|&(?=#?\w+;)")


def mark_formulas(root: Element) -> None:
    """Make formulas of the TeX in the text, which escaping would mangle."""
    text = root.text
    if "\\" not in text and not _SCRIPT_AFTER_DOLLAR.search(text):
        return
    for node in text_nodes(root):
        parent = parent_of(node) if "$" in node.data or "\\" in node.data else None
        if parent and not parent.closest(f"pre, code, kbd, samp, tt, [{FORMULA}]"):
            _split(node, certain=parent.matches(".math, .arithmatex"))


def _split(node: Text, *, certain: bool) -> None:
    text, end = node.data, 0
    parts: list[Node] = []
    for found in _DELIMITED.finditer(text):
        tex, display = found[found.lastgroup or 0], found.lastgroup not in ("inline", "dollar")
        if certain or _LOOKS_LIKE_TEX.search(tex):
            parts += [Text(text[end : found.start()]), formula(tex, display=display)]
            end = found.end()
    if parts:
        node.replace_with(*parts, Text(text[end:]))


def delimited(element: Element) -> str:
    """Write a formula between dollar signs, on one line, with nothing that Markdown would run."""
    tex = " ".join(_COMMENT.sub(" ", element.text).split())
    tex = _LIVE.sub(r"\g<0> ", tex).replace("`", "‘")
    tex = re.sub(r"(?<!\\)\$", r"\\$", tex).rstrip("\\ ")
    fence = "$$" if element.attr(FORMULA) == "display" else "$"
    return f"{fence}{tex}{fence}" if tex else ""
