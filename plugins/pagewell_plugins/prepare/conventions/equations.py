"""Makes one displayed formula of an equation that is laid out in parts beside its number."""

from __future__ import annotations

import re
from itertools import pairwise

from turbohtml import Element, Text

from pagewell.toolkit.nodes import ClassIndex, child_elements, formula, parent_of, retag, text_nodes
from pagewell.toolkit.tags import FORMULA

_BOXES = ":is(div, span):is([class*=quation], [class*=formula], [class~=math])"
#: Tables that say that they only lay equations out. Their numbers may lack brackets.
_LAYOUTS = ".ltx_eqn_table, .numblk, .disp-formula, .equation, .eqnarray"
_NUMBER = (
    r"(?:Eq(?:uation|n)?\.?)?(?:[A-Z]{0,2}[.-]?\d{1,4}(?:[.–-]\d{1,4}){0,3}[a-z]?['′]?|[*∗†]+)"
)
_LABEL = re.compile(rf"(?:(\()|\[)?({_NUMBER})[)\]]?")
_DELIMITED = re.compile(r"\$\$([^$]+)\$\$|\$(?=.*[\\_^=])([^$]+)\$|\\[\[(](.+)\\[\])]", re.DOTALL)
_STYLE = re.compile(r"^\\displaystyle\b\s*")
_RELATION = r"[=<>+\-,.;:]|\\(?:[lgn]eq?|approx|equiv|sim|times|cdot|to|in)\b"
_GOES_ON, _LEADS_ON = re.compile(_RELATION), re.compile(rf"(?:{_RELATION})$")
_LONGEST_LABEL = 20


def join_equations(body: Element, classes: ClassIndex) -> None:
    for box in body.select(f"table, {_BOXES}" if classes.select(_BOXES) else "table"):
        if box.tag == "table":
            _join_table(box)
        elif box.attr(FORMULA) is None and (read := _read(box, is_layout=False)) and read[1]:
            _rewrite(box, *read)


def _join_table(table: Element) -> None:
    is_layout = table.matches(_LAYOUTS)
    rows = {}
    for row in table.select(":scope > * > tr"):
        rows[row] = _read(row, is_layout=is_layout)
        if not (rows[row] or is_layout or not row.text.strip()):
            return
    labels = [read[1] for read in rows.values() if read]
    # A table of statistics has its errors in brackets, as "(0.05)".
    is_numbered = any(labels) and not any(label.startswith("0") for label in labels)
    if not (is_numbered or (labels and is_layout)) or table.select_one("th, caption"):
        return
    # The parts stay, because links lead to their ids.
    retag([table, *child_elements(table), *rows], "div")
    for row, read in rows.items():
        if read:
            _rewrite(row, *read)
        for cell in row.select(":scope > td"):
            cell.tag = "span"
            cell.append(Text(" "))


def _read(box: Element, *, is_layout: bool) -> tuple[str, str] | None:
    """Return the TeX and the number, if the box holds nothing else."""
    parts: list[str] = []
    rest = ""
    for node in text_nodes(box):
        text = node.data.strip()
        if (parent := parent_of(node)) and parent.attr(FORMULA):
            parts.append(text)
        elif delimited := _DELIMITED.fullmatch(text):
            parts.append(delimited[delimited.lastindex or 0].strip())
        elif text.startswith("\\begin{") or (parts and not rest and text in (",", ".", ";", "=")):
            parts.append(text)
        elif any(character.isalnum() or character in "()[].*∗†" for character in text):
            rest += "".join(text.split())
        elif text and parent and parent.tag != "a":  # A sign in a link is a permalink.
            return None
        if len(rest) > _LONGEST_LABEL:
            return None
    label = _LABEL.fullmatch(rest)
    if not parts or box.select_one("img, pre, code") or box.closest("pre, code"):
        return None
    if rest and not (label and (is_layout or label[1])):
        return None
    return _join([_STYLE.sub("", part) for part in parts]), label[2] if label else ""


def _join(parts: list[str]) -> str:
    """Join an equation's columns, with a gap between those that are separate statements."""
    return parts[0] + "".join(
        f" {right}" if _LEADS_ON.search(left) or _GOES_ON.match(right) else rf" \quad {right}"
        for left, right in pairwise(parts)
    )


def _rewrite(box: Element, tex: str, label: str) -> None:
    number = rf"\text{{({label})}}" if any(map(str.isalpha, label)) else f"({label})"
    box.clear()
    box.append(formula(rf"{tex} \quad {number}" if label else tex, display=True))
