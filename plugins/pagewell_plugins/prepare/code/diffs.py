"""Writes out the `+` and `-` that a highlighter shows only as a colour or through its styles."""

from __future__ import annotations

import re
import textwrap
from itertools import islice

from turbohtml import Element, Text

from pagewell.toolkit.nodes import attribute, outermost, remove, text_nodes

_LIKELY = (
    "ins, del, [class*=add i], [class*=ins i], [class*=rem i], [class*=del i], [data-diff], "
    "[data-line-type]"
)
#: A whole name, so that the class of a token, such as "keyword-delete", is not taken for one.
_CHANGE = re.compile(
    r"(?:\S{0,40}(?:line|diff|code|hljs|highlight|change|cm)[-_]{0,2})?"
    r"(?:(?P<added>add(?:ed|ition)?|ins(?:ert(?:ed|ion)?)?)|removed?|del(?:et(?:ed?|ion))?)"
    r"(?:-?line)?"
)
#: How unified, normal and context diffs open a changed line.
_OWN_MARKS = {"+": ("+", ">", "!"), "-": ("-", "−", "<", "!")}
#: Stands in an empty line that has changed. The page's own control characters are gone by now.
_EMPTY = "\x03"


def read_signs(block: Element) -> str:
    """Return "+", "-" or " " for each character that is not white space, or "" if none changed."""
    changes = {element: sign for element in block.select(_LIKELY) if (sign := _sign_of(element))}
    signs: dict[Text, str] = {}
    for element in outermost(changes):
        gutters = element.select("[class*=line-n], [class*=indicator], [class*=gutter]")
        remove(gutter for gutter in gutters if gutter.text.strip() == changes[element])
        if not element.text.strip() and "line" in attribute(element, "class"):
            element.insert(0, Text(_EMPTY))
        signs |= dict.fromkeys(text_nodes(element), changes[element])
    if not signs:
        return ""
    return "".join(signs.get(node, " ") * _length(node.data) for node in text_nodes(block))


def mark_changes(text: str, signs: str) -> str:
    """Open each line with its sign, unless the text has its own."""
    lines = text.split("\n")
    remaining = iter(signs)
    marked = [row for line in lines for row in _versions(line, [*islice(remaining, _length(line))])]
    bare = textwrap.dedent("\n".join(line for _, line in marked)).split("\n")
    if not all(
        sign == " " or line.startswith(_OWN_MARKS[sign]) or line.strip() == _EMPTY
        for (sign, _), line in zip(marked, bare, strict=True)
    ):
        lines = [sign + line if line else "" for sign, line in marked]
    return "\n".join(lines).replace(_EMPTY, "")


def _sign_of(element: Element) -> str:
    names = " ".join(attribute(element, name) for name in ("class", "data-diff", "data-line-type"))
    for name in (element.tag, *names.lower().split()):
        if name in _OWN_MARKS:
            return name
        if change := _CHANGE.fullmatch(name):
            return "+" if change["added"] else "-"
    return ""


def _length(text: str) -> int:
    return sum(map(len, text.split()))


def _versions(line: str, signs: list[str]) -> list[tuple[str, str]]:
    """Return a line with its sign, or its old and new versions if it loses some of its words."""
    if len(set(signs)) == 1:
        return [(signs[0], line)]
    if "-" not in signs:
        return [(" ", line)]
    characters = list(zip(re.findall(r"\s*+\S", line.rstrip()), signs, strict=True))
    return [(sign, _without(other, characters)) for sign, other in ("-+", "+-")]


def _without(unwanted: str, characters: list[tuple[str, str]]) -> str:
    """Join the characters, each with the space before it, but for those with one sign."""
    kept, gap = [], None
    for spaced, sign in characters:
        if sign != unwanted:
            kept.append(gap + spaced[-1] if gap else spaced)
            gap = None
        elif gap is None:
            gap = spaced[:-1]
    return "".join(kept)
