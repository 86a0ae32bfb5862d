"""Finds the TeX behind KaTeX, MathJax, MathML and pictures of formulas."""

from __future__ import annotations

import re
from urllib.parse import unquote

from turbohtml import Element, Text

from pagewell.toolkit.nodes import (
    attribute,
    formula,
    is_alone,
    matches,
    node_before,
    outermost,
    replace,
)
from pagewell_plugins.prepare.maths.katex import read_katex
from pagewell_plugins.prepare.maths.mathml import to_tex

#: Few tests, because each is made on every element of every page.
_LIKELY = "[class*=katex], [class*=ath], .hurmet-tex, [data-formula]"
_WRAPPERS = (
    ".katex, .katex-display, .katex-html, .mwe-math-element, .MathJax, .MathJax_Display, "
    ".MathJax_SVG, .MathJax_CHTML, .hurmet-tex, .math-inline, .math-block, .ztext-math, "
    "[data-formula]"
)
_TEX_ATTRIBUTES = ("data-math", "data-latex", "data-tex", "data-formula", "data-entry", "alttext")
_DISPLAY = (
    "[display=block], [display=true], .katex-display, .math-block, .MathJax_Display, "
    ".mwe-math-fallback-image-display, [data-formula-type^=block]"
)
_PICTURES = (
    "img:is([class*=tex], [class*=math], [class*=formula], "
    r"[src*=tex], [src*=math], [src*='%5C'], [alt*='\\'])"
)
_PICTURE_CLASSES = frozenset(
    {"latex", "tex", "math", "ql-img-inline-formula", "formulaInl", "formulaDsp"}
)
_TEX_IN_URL = re.compile(
    r"(?:[?&](?:latex|tex|chl|math)=|latex\?|\.image\?|/(?=%5C[a-z]{2,20}%7B))([^&]+)"
)
_COMMAND = re.compile(r"\\[a-z]{2,20}\{")
_ENCLOSED = re.compile(r"\$(.+)\$|\\\[(.+)\\\]", re.DOTALL)
_DISPLAY_STYLE = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)


def convert_formulas(body: Element) -> None:
    # MathJax 2 keeps the source in a script, after whatever it has drawn.
    for script in body.select("script[type^='math/tex' i]"):
        while matches(drawn := node_before(script), "[class*=MathJax], .MJXc-display"):
            drawn.extract()
        replace(script, formula(script.text, display="display" in attribute(script, "type")))
    wrappers = filter(_is_wrapper, body.select(_LIKELY))
    for element in outermost([*wrappers, *body.iter_elements(("math", "mjx-container"))]):
        if tex := _tex_of(element).strip():
            display = element.matches(_DISPLAY) or element.select_one(_DISPLAY) is not None
            display = display or (is_alone(element) and element.matches(":is(div, dd) > *"))
            styled = _DISPLAY_STYLE.fullmatch(tex)
            replace(element, formula(styled[1] if styled else tex, display=display))
        elif element.tag == "math":
            replace(element, Text(element.text))
    for picture in body.select(_PICTURES):
        if tex := _tex_of_picture(picture):
            enclosed = _ENCLOSED.fullmatch(tex.strip())
            tex = enclosed[1] or enclosed[2] if enclosed else tex
            replace(picture, formula(tex, display=picture.has_class("formulaDsp")))


def _is_wrapper(element: Element) -> bool:
    # Spreadsheets and calculators have `data-formula` too, on a cell that shows its value.
    if element.attr("data-formula") and element.text.strip():
        return element.select_one(".katex, math, mjx-container") is not None
    return element.matches(_WRAPPERS)


def _tex_of(element: Element) -> str:
    if annotation := element.select_one("annotation[encoding*=tex i]"):
        return annotation.text
    math = element if element.tag == "math" else element.select_one("math")
    math = math or element.select_one("mjx-math")
    for holder in (element, math or element):
        for name in _TEX_ATTRIBUTES:
            if tex := holder.attr(name):
                return tex
    if math is not None:
        return to_tex(math)
    if tex := read_katex(element):
        return tex
    picture = element.select_one("img[alt]")
    return attribute(picture, "alt") if picture else ""


def _tex_of_picture(picture: Element) -> str:
    alt = attribute(picture, "alt")
    named = not _PICTURE_CLASSES.isdisjoint(attribute(picture, "class").split())
    if alt and (named or _COMMAND.search(alt)):
        return alt
    in_url = _TEX_IN_URL.search(attribute(picture, "src"))
    return unquote(in_url[1]).replace("&space;", " ") if in_url else ""
