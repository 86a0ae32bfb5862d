"""Finds blocks of code in highlighters, editors and numbered tables."""

from __future__ import annotations

import re
import textwrap
from itertools import chain

from turbohtml import Element, Text

from pagewell import Page
from pagewell.toolkit.nodes import (
    ClassIndex,
    attribute,
    child_elements,
    first_text,
    is_crowded,
    make,
    matches,
    names_of,
    node_after,
    outermost,
    parent_of,
    remove,
    retag,
    text_nodes,
)
from pagewell.toolkit.tags import HEADINGS
from pagewell.toolkit.words import COPY_LABEL
from pagewell_plugins.prepare.code.diagrams import convert_diagrams
from pagewell_plugins.prepare.code.languages import KNOWN, language_of
from pagewell_plugins.prepare.code.text import code_text, counts_up

#: Editors and highlighters that use no `pre`, or one for each line.
_WIDGETS = (
    ":is(div, ul, table, pre, code):is(.cm-content, .CodeMirror-code, .view-lines, "
    ".ace_text-layer, .crayon-pre, .w3-code, .enlighter-raw, .react-code-lines)"
)
_WIDGET_PARTS = (
    ":is(div, ul, table, pre, code):is(.cm-gutters, .CodeMirror-gutters, .CodeMirror-measure, "
    ".margin-view-overlays, .ace_gutter, .crayon-toolbar, .enlighter, .enlighter-toolbar, "
    ".gist-meta, .react-line-numbers, .code-snippet__line-index, .pre-numbering)"
)
#: Containers whose lines are elements of this class: Doxygen's, and gitweb's files and diffs.
_LINE_CLASSES = {"fragment": "div.line", "page_body": "div.pre", "patch": "div.diff"}
#: Declarations as Doxygen and Javadoc lay them out.
_SIGNATURES = ":is(table, div):is(.memname, .member-signature, .type-signature)"
_CODE_CELL = re.compile(r"code|line-content|highlight")
_PRESERVED = re.compile(r"white-space:\s*pre|display:\s*block")
_ILLUSTRATION = "img:not([src*='.svg'], [src*=icon], [src*=copy], [class*=icon], [class*=emoji])"
_WRAPPERS = 3
_LONGEST_TOOLBAR = 80


def convert_code(body: Element, page: Page) -> None:
    classes = ClassIndex.shared(page, body)
    convert_diagrams(body, classes)
    _convert_widgets(body, classes)
    _convert_tables(body)
    _promote_code_elements(body)
    for block in outermost(body.iter_elements("pre")):
        if block.select_one(HEADINGS) and not block.select_one("code"):
            _split_at_headings(block)
            continue
        pictures = block.select("img")
        if pictures and not block.text.strip():
            block.tag = "div"
            block.strip_tags("code, pre")
            continue
        label = _drop_toolbars(block) or _drop_inner_label(block)
        language = language_of(block) or label
        text = code_text(block)
        pictures = block.select(_ILLUSTRATION) if pictures else []
        block.clear()
        block.append(make("code", text, {"class": f"language-{language}"} if language else None))
        # A fence cannot hold pictures, so they follow it.
        if pictures:
            block.insert_after(Element("div", None, list(pictures)))
        # An enclosing `code` would make the block an inline span.
        if matches(parent := block.parent, "code"):
            parent.tag = "div"


def _convert_widgets(body: Element, classes: ClassIndex) -> None:
    remove(classes.select(_WIDGET_PARTS))
    retag([*classes.select(_WIDGETS), *body.iter_elements(("xmp", "listing", "plaintext"))], "pre")
    for holder in classes.select(",".join(f"div.{name}" for name in _LINE_CLASSES)):
        _gather_lines(holder)
    for signature in classes.select(_SIGNATURES):
        if signature.tag == "table":
            words = " ".join(cell.text for cell in signature.select("td")).split()
            signature.text = re.sub(r" (?=[(),])|(?<=\() ", "", " ".join(words))
        signature.tag = "pre"


def _gather_lines(holder: Element) -> None:
    line = next(line for name, line in _LINE_CLASSES.items() if holder.has_class(name))
    if holder.select_one(f":scope > {line}"):
        for number in holder.select("a.linenr"):
            if isinstance(after := number.next_sibling, Text):
                after.data = after.data.removeprefix(" ")
        holder.remove(".ttc, a.linenr, span.lineno")
        for blank in holder.select(f":scope > {line}"):
            if blank.text.isspace():  # The space only gives an empty line its height.
                blank.clear()
        holder.tag = "pre"
        if holder.has_class("patch"):
            holder.attrs["data-language"] = "diff"


def _split_at_headings(block: Element) -> None:
    """Split a plain-text document, such as an RFC, into its headings and blocks of text."""
    block.tag = "div"
    block.strip_tags(f":has({HEADINGS})")
    run = None
    for child in list(block.children):
        if child.matches(HEADINGS):
            run = None
        elif run is None:
            run = child.wrap(Element("pre"))
        else:
            run.append(child)


def _convert_tables(body: Element) -> None:
    """Turn a table of line numbers and code, in one row or a row for each line, into a block."""
    for table in body.select("table"):
        first = table.select_one("tr")
        cells = child_elements(first) if first else []
        # A diff has two columns of numbers, the old and the new.
        if len(cells) not in (2, 3) or table.select_one("table, th"):
            continue
        if not (_CODE_CELL.search(names_of(cells[-1])) or cells[-1].select_one("pre")):
            continue
        rows = [child_elements(row) for row in table.select("tr")]
        if any(len(row) != len(cells) for row in rows):
            continue
        gutters = list(zip(*rows, strict=True))[:-1]
        if all(map(_is_gutter, gutters)):
            language = language_of(cells[-1].select_one("pre") or table)
            remove(chain(*gutters))
            table.wrap(Element("pre", {"data-language": language} if language else None))


def _is_gutter(column: tuple[Element, ...]) -> bool:
    numbers = " ".join(text for cell in column for text in cell.stripped_strings).split()
    is_named = re.search("num|line|gutter", names_of(column[0])) is not None
    return counts_up(numbers) if numbers else is_named


def _promote_code_elements(body: Element) -> None:
    """Make a block of each `code` that is laid out as one."""
    unjoined: set[Element] = set()
    for code in body.select("code:is([style], [class*=block], [class*=pre], :has(> br, > div))"):
        if code.closest("pre") or code.select_one("pre") or not _is_block(code):
            continue
        run = [code] if code in unjoined else _styled_alike(code)
        unjoined.update(run)
        if any(fragment.tag == "pre" for fragment in run):
            language = language_of(code)
            listing = run[0].wrap(Element("pre", {"data-language": language}))
            for fragment in run:
                fragment.text = fragment.text.strip("\n")
                fragment.tag = "div"
                listing.append(fragment)
        else:
            if not _PRESERVED.search(attribute(code, "style")):
                _drop_layout_of_markup(code)
            code.wrap(Element("pre"))


def _drop_layout_of_markup(code: Element) -> None:
    """Remove the line ends and margin that only lay out the HTML of code outside `pre`."""
    if code.select_one("br"):
        for node in text_nodes(code):
            node.data = node.data.replace("\n", "")
    elif not code.select_one("div"):
        code.text = textwrap.dedent(code.text)


def _is_block(code: Element) -> bool:
    if code.select_one("br, div") or code.has_class("block"):
        return True
    hints = f"{attribute(code, 'style')} {attribute(code, 'class')}"
    return "\n" in code.text.strip() and bool(re.search("pre|block", hints))


def _styled_alike(code: Element) -> list[Element]:
    """Return the run of code styled like this one, into which literate tools cut a listing."""
    style = attribute(code, "class").split()[:2]
    run = [code]
    while len(style) == 2 and matches(following := node_after(run[-1]), "code, pre"):
        if attribute(following, "class").split()[:2] != style:
            break
        run.append(following)
    return run


def _drop_toolbars(block: Element) -> str:
    """Remove copy buttons, gutters and language labels from around a block. Return the label."""
    label = ""
    inner = block
    for _ in range(_WRAPPERS):
        wrapper = parent_of(inner)
        if not matches(wrapper, "div, figure, span") or is_crowded(inner, 6):
            break
        others = [child for child in child_elements(wrapper) if child != inner]
        if not all(other.tag in ("div", "span", "button", "a", "figcaption") for other in others):
            break
        for other in others:
            if other.select_one("pre") is None:
                label = _clear_toolbar(other) or label
        inner = wrapper
    return label


def _drop_inner_label(block: Element) -> str:
    """Remove and return the language that chat pages show in a bar inside the `pre`."""
    code = block.select_one("div code, div pre, div + code")
    first = first_text(block) if code else None
    if code is None or first is None or first.data.strip().lower() not in KNOWN:
        return ""
    bar = first.closest("div, code, pre")
    if bar is None or bar.tag != "div" or bar in code.ancestors or code in bar.ancestors:
        return ""
    first.extract()
    return first.data.strip().lower()


def _clear_toolbar(toolbar: Element) -> str:
    numbers = " ".join(toolbar.stripped_strings).split()
    if counts_up(numbers) and (len(numbers) > 1 or "line" in names_of(toolbar)):
        toolbar.extract()
        return ""
    label = ""
    if len(" ".join(numbers)) <= _LONGEST_TOOLBAR and not toolbar.select_one("p, [role=tab]"):
        for node in text_nodes(toolbar):
            text = node.data.strip().lower()
            if text in KNOWN or COPY_LABEL.fullmatch(text):
                label = text if text in KNOWN else label
                node.extract()
    return label
