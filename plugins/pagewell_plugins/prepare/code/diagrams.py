"""Makes a block of code of the source from which a script would draw a diagram."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from urllib.parse import unquote

from turbohtml import Element

from pagewell.toolkit.nodes import (
    ClassIndex,
    attribute,
    child_elements,
    make,
    outermost,
    text_length,
)
from pagewell.toolkit.tags import HEADINGS
from pagewell.toolkit.text import strip_invisible
from pagewell_plugins.prepare.code.text import code_text

#: How a source opens in each language. Prose may start with "graph" or "pie", but not like this.
_OPENINGS = {
    "mermaid": re.compile(
        r"%%|---\s+(?:title|config):|pie\s+(?:title|showData|\")"
        r"|(?:(?:graph|flowchart)(?: +(?:TB|TD|BT|LR|RL))?|[a-z]+(?:Diagram(?:-v2)?|-beta)|C4\w+"
        r"|gitGraph:?|gantt|journey|timeline|mindmap|quadrantChart|kanban)(?: *[;\n]| .*-[->])"
    ),
    "plantuml": re.compile(r"@start[a-z]+"),
    "graphviz": re.compile(r"(?:strict )?(?:di)?graph\s++(?:\S+\s*)?\{"),
}
_LANGUAGES = (*_OPENINGS, "nomnoml", "wavedrom", "ditaa", "svgbob")
_NAME = re.compile("mermaid|uml|graphviz|diagram|kroki")
_NAMED = (
    ":is(div, section, figure, p, span, pre, code):is([class*=ermaid], [class*=uml], "
    "[class*=iagram], [class*=graphviz], [class*=kroki]), "
    "div:is(.nomnoml, .wavedrom, .ditaa, .svgbob)"
)
_MARKED = (
    "[id*=mermaid]:is(div, section, figure, p, span, pre, code), [data-mermaid], [data-plantuml], "
    "[data-diagram], [data-type=mermaid], [data-lang=mermaid], [data-language=mermaid]"
)
_UNCOMMON = ":not(div, a, span, li, p, img, ul, td, br)"
_NOT_SOURCE = f"img, a, {HEADINGS}, figcaption, table, ul, ol"
_PROSE = "p, figcaption, :has(:not(br, code))"


def convert_diagrams(body: Element, classes: ClassIndex) -> None:
    named = classes.select(_NAMED) + body.select(_MARKED)
    for tag in filter(_NAME.search, {each.tag for each in body.select(_UNCOMMON)}):
        named += body.iter_elements(tag)
    for holder in outermost(each.closest("pre") or each for each in named):
        blocks = list(_shown_sources(holder))
        for block, language in blocks:
            source = textwrap.dedent(code_text(block))
            block.tag = "pre"
            block.clear()
            block.append(make("code", source, {"class": f"language-{language}"}))
        if not blocks and not holder.select_one("img, pre"):
            _show_stored_source(holder)


def _shown_sources(holder: Element) -> Iterator[tuple[Element, str]]:
    """Find the innermost wrapper of each source, and its language."""
    waiting = [(holder, "")]
    while waiting:
        element, stated = waiting.pop()
        stated = next((n for n in _LANGUAGES if n == element.tag or element.has_class(n)), stated)
        parts = [child for child in child_elements(element) if text_length(child)]
        is_wrapper = sum(map(text_length, parts)) == text_length(element)
        if is_wrapper and element.tag != "pre" and not _are_lines(parts):
            waiting += [(part, stated) for part in parts]
        elif not element.select_one(_NOT_SOURCE):
            text = "\n".join(element.stripped_strings)
            has_lines = "\n" in element.text.strip() or element.select_one("br") is not None
            # Without its opening, only the class says that this is no caption or other prose.
            is_stated = has_lines and not element.matches(_PROSE)
            language = _language_of(text) or (stated if is_stated else "")
            if language and (has_lines or not element.matches(":is(p, li, td) > code")):
                yield element, language


def _are_lines(parts: list[Element]) -> bool:
    """Say whether these are the lines or tokens of one source, of which the first only opens it."""
    if len(parts) < 2 or parts[0].select_one("br"):
        return False
    first = parts[0].text.strip()
    return not re.search("[\n;]", first) and bool(_language_of(f"{first}\n"))


def _show_stored_source(holder: Element) -> None:
    for part in (holder, *holder.select("*")):
        for name in part.attrs:
            value = attribute(part, name)
            source = value if " " in value else unquote(value)
            if language := _language_of(source):
                source = textwrap.dedent(strip_invisible(source))
                holder.tag = "div"
                holder.append(make("pre", source, {"data-language": language}))
                return


def _language_of(source: str) -> str:
    return next((name for name, opening in _OPENINGS.items() if opening.match(source.lstrip())), "")
