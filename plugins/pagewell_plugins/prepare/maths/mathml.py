"""Write MathML, and MathJax's HTML rendition of it, as TeX."""

from __future__ import annotations

import re
import unicodedata

from turbohtml import Element

from pagewell.toolkit.nodes import attribute, child_elements, flat_text

_GREEK = (
    "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa "
    "λlambda μmu νnu ξxi πpi ρrho σsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma "
    "ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
)
_OPERATORS = (
    "±pm ∓mp ×times ÷div ⋅cdot ·cdot ∘circ ≠neq ≤leq ≥geq ≈approx ≡equiv ∼sim ∝propto ∞infty "
    "∂partial ∇nabla ∑sum ∏prod ∫int ∬iint ∮oint ∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap "
    "∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee →to ←leftarrow ⇒Rightarrow ⇔Leftrightarrow "
    "↦mapsto …ldots ⋯cdots ⋮vdots ⟨langle ⟩rangle ⊗otimes ⊕oplus ⋆star ℏhbar ℓell \\backslash"
)
_SYMBOLS = str.maketrans(
    {entry[0]: f"\\{entry[1:]} " for entry in f"{_GREEK} {_OPERATORS}".split()}
    | {character: f"\\{character}" for character in "{}%#&_$"}
    | {"−": "-", "′": "'", "∗": "*", "‖": "\\|", "∣": "|"}
    | dict.fromkeys("\u2061\u2062\u2063\u2064", "")
)
_ACCENTS = {
    mark: command
    for marks, command in {
        "^ˆ\u0302": "hat", "~˜\u0303": "tilde", "→\u20d7": "vec", "˙": "dot", "¨": "ddot",
        "¯ˉ‾―_": "overline", "⏞": "overbrace", "ˇ": "check", "´": "acute", "˘": "breve",
    }.items()
    for mark in marks
}  # fmt: skip
_UNDER = {"‾": "underline", "_": "underline", "⏟": "underbrace"}
_FUNCTION = re.compile(r"(?:arc)?(?:sin|cos|tan)h?|cot|sec|csc|log|ln|exp|lim|max|min|det|sup|inf")
FONTS = {"bold": "mathbf", "double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}
_LAYOUTS = {
    "mfrac": (2, r"\frac{{{0}}}{{{1}}}"),
    "mroot": (2, r"\sqrt[{1}]{{{0}}}"),
    "msub": (2, "{0}_{{{1}}}"),
    "msup": (2, "{0}^{{{1}}}"),
    "msubsup": (3, "{0}_{{{1}}}^{{{2}}}"),
    "munder": (2, "{0}_{{{1}}}"),
    "mover": (2, r"\overset{{{1}}}{{{0}}}"),
    "munderover": (3, "{0}_{{{1}}}^{{{2}}}"),
}
_TOKENS = frozenset({"mi", "mn", "mo", "ms", "mtext"})
_SILENT = frozenset({"annotation", "annotation-xml", "mphantom", "mprescripts", "none", "surd"})
_STRUCTURE = frozenset(
    {*_LAYOUTS, *_TOKENS, *_SILENT, "mrow", "msqrt", "mtable", "mtr", "mtd", "mstyle", "texatom"}
)
#: Empty cells with which KaTeX centres an equation and leaves room for its number.
_PADDING = ".mtr-glue, .mml-eqn-num"
_DEEPEST = 60


def to_tex(math: Element) -> str:
    return re.sub(r" (?![A-Za-z])(?<!\\ )", "", " ".join(_write(math, 0).split()))


def _write(element: Element, depth: int) -> str:
    kind = element.tag.removeprefix("mjx-").rpartition(":")[2]
    if kind in _SILENT:
        return ""
    # KaTeX puts whole layouts inside a token, to give them its spacing.
    if (kind in _TOKENS and not element.select_one("mi, mo, mn")) or depth > _DEEPEST:
        return _token(element, kind)
    children = _operands(element, kind)
    if not children:
        return " " if kind == "mspace" else _token(element, kind)
    parts = [_write(child, depth + 1) for child in children]
    accents = {"mover": _ACCENTS, "munder": _UNDER}.get(kind)
    if accents and (accent := accents.get(flat_text(children[-1]))):
        return rf"\{accent}{{{parts[0]}}}"
    if kind == "mfrac" and len(parts) == 2 and element.attr("linethickness") in ("0", "0px"):
        return rf"{{{parts[0]}\atop {parts[1]}}}"
    if kind in _LAYOUTS and len(parts) == _LAYOUTS[kind][0]:
        return _LAYOUTS[kind][1].format(*parts)
    return _group(element, kind, parts)


def _group(element: Element, kind: str, parts: list[str]) -> str:
    if kind == "msqrt":
        return rf"\sqrt{{{''.join(parts)}}}"
    if kind == "mtr":
        is_tagged = element.select_one(":scope > [width='50%']")  # by KaTeX's \tag
        return r"\quad ".join(filter(None, parts)) if is_tagged else " & ".join(parts)
    if kind == "mlabeledtr":
        return " & ".join(parts[1:]) + rf"\quad {parts[0]}"
    if kind == "mtable" and len(parts) > 1:
        name = "aligned" if "right" in attribute(element, "columnalign") else "matrix"
        return rf"\begin{{{name}}}" + r" \\ ".join(parts) + rf"\end{{{name}}}"
    if kind == "mfenced":
        opening, closing = element.attr("open", "("), element.attr("close", ")")
        return f"{opening}".translate(_SYMBOLS) + ",".join(parts) + f"{closing}".translate(_SYMBOLS)
    if kind == "menclose" and element.attr("notation") == "top":
        return rf"\overline{{{''.join(parts)}}}"
    return "".join(parts)


def _operands(element: Element, kind: str) -> list[Element]:
    if not element.tag.startswith("mjx-"):
        return [each for each in child_elements(element) if not each.matches(_PADDING)]
    # MathJax wraps operands in boxes of its own, and puts what is drawn higher first.
    found, waiting = [], child_elements(element)[::-1]
    while waiting:
        child = waiting.pop()
        if child.tag.removeprefix("mjx-") in _STRUCTURE:
            found.append(child)
        else:
            waiting += child_elements(child)[::-1]
    if kind == "munderover" and len(found) == 2:
        found = [found[0], *_operands(found[1], "munder")]
    orders = {"munderover": (1, 2, 0), "msubsup": (0, 2, 1), "mover": (1, 0), "mroot": (1, 0)}
    order = orders.get(kind, ())
    return [found[index] for index in order] if len(order) == len(found) else found


def _token(element: Element, kind: str) -> str:
    text = flat_text(element) or "".join(map(_drawn_character, element.select("mjx-c")))
    if kind == "mtext" and any(map(str.isalpha, text)):
        return rf"\text{{{text.translate(_SYMBOLS)}}}"
    if _FUNCTION.fullmatch(text):
        return rf"\{text} "
    if kind == "mi" and len(text) > 1 and text.isascii() and text.isalpha():
        return rf"\mathrm{{{text}}}"
    # The mathematical alphabets are ordinary letters in another font.
    plain = "".join(unicodedata.normalize("NFKC", c) if c >= "\U0001d400" else c for c in text)
    tex = plain.translate(_SYMBOLS)
    font = FONTS.get(attribute(element, "mathvariant"))
    return rf"\{font}{{{tex}}}" if font else tex


def _drawn_character(glyph: Element) -> str:
    """Return the character that MathJax names only in a class, for its style sheet to draw."""
    code = re.search(r"mjx-c(1?[\dA-F]{2,4})\b", attribute(glyph, "class"))
    return chr(int(code[1], 16)) if code else ""
