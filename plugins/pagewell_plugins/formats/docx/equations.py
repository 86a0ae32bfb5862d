"""Rewrites Word's equations as runs of TeX, since mammoth would drop them."""

from __future__ import annotations

import re

from lxml import etree

STYLE = "PagewellEquation"

#: `<e>` stands for the TeX of the child of that name.
_LAYOUTS = {
    "f": r"\frac{<num>}{<den>}",
    "sSup": "{<e>}^{<sup>}",
    "sSub": "{<e>}_{<sub>}",
    "sSubSup": "{<e>}_{<sub>}^{<sup>}",
    "sPre": "{}_{<sub>}^{<sup>}<e>",
    "rad": r"\sqrt[<deg>]{<e>}",
    "nary": "_{<sub>}^{<sup>} <e>",
    "func": "<fName> <e>",
    "limLow": r"\underset{<lim>}{<e>}",
    "limUpp": r"\overset{<lim>}{<e>}",
    "bar": r"\overline{<e>}",
}
_ROWS = {"m": "matrix", "eqArr": "aligned"}
_SLOT = re.compile(r"<(\w+)>")
_EMPTY_SLOT = re.compile(r"[_^]\{\}|(?<=\\sqrt)\[\]")
_SPECIAL = re.compile(r"[{}%#_$]")


def rewrite_equations(root: etree._Element) -> None:
    word = f"{{{etree.QName(root).namespace}}}"
    for equation in root.findall(".//{*}oMath"):
        tex = _EMPTY_SLOT.sub("", _tex(equation)).strip()
        around = next(equation.iterancestors("{*}oMathPara"), None)
        equation.clear()
        equation.tag = f"{word}r"
        properties = etree.SubElement(equation, f"{word}rPr")
        etree.SubElement(properties, f"{word}rStyle", {f"{word}val": STYLE})
        delimited = rf"\({tex}\)" if around is None else rf"\[{tex}\]"
        etree.SubElement(equation, f"{word}t").text = delimited if tex else ""
    etree.strip_elements(root, "{*}oMathParaPr")
    etree.strip_tags(root, "{*}oMathPara")


def _tex(element: etree._Element) -> str:
    name = etree.QName(element).localname
    if name == "t":
        return _SPECIAL.sub(r"\\\g<0>", (element.text or "").replace("\\", "∖"))
    if name == "del" or name.endswith("Pr"):
        return ""
    children = [(etree.QName(child).localname, _tex(child)) for child in element.iterchildren("*")]
    parts = [tex for tag, tex in children if not tag.endswith("Pr")]

    def setting(key: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{key}")
        return default if found is None else _SPECIAL.sub(r"\\\g<0>", "".join(found.values()))

    if name == "d":
        return setting("begChr", "(") + setting("sepChr", "|").join(parts) + setting("endChr", ")")
    if name == "acc":
        return "".join(parts) + setting("chr", "\u0302")
    if name in _ROWS:
        return rf"\begin{{{_ROWS[name]}}} " + r" \\ ".join(parts) + rf" \end{{{_ROWS[name]}}}"
    if layout := _LAYOUTS.get(name):
        if setting("type", "") == "noBar":
            layout = r"{<num> \atop <den>}"
        operator, slots = setting("chr", "∫") if name == "nary" else "", dict(children)
        return operator + _SLOT.sub(lambda slot: slots.get(slot[1], ""), layout)
    return (" & " if name == "mr" else "").join(parts)
