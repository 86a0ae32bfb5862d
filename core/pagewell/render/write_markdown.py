"""Write the tree as GitHub-flavoured Markdown. The library escapes; we add what it lacks."""

from __future__ import annotations

import re
import textwrap

from turbohtml import Element, Markdown, Text

from pagewell.dom.maths import FORMULA
from pagewell.dom.nodes import HEADINGS, node_before, text_nodes
from pagewell.limits import Limits
from pagewell.render.grid import Grid, Layout
from pagewell.render.tex import delimited
from pagewell.render.vocabulary import NOTE, NOTE_MARK

_ONE_LINE = f"{HEADINGS},a,code,pre,sup,sub,q"
_INNER_UNDERSCORE = re.compile(r"\\_(?<=[^\W_]\\_)(?=[^\W_])")
_LINE_END = re.compile(r"(?<! ) *+\n\s*+")
_AFTER_MARK = "\x01"
_MARK_AND_SYNTAX = re.compile(f"{_AFTER_MARK}([(:])")
_NOTE_ROOM = "    "


def write_markdown(root: Element, limits: Limits) -> str:
    """The tree is used up."""
    text = root.text
    if "\xa0" in text:
        for node in text_nodes(root):
            if "\xa0" in node.data:
                node.data = node.data.replace("\xa0", " ")
    _part_paragraphs(root)
    _embolden_terms(root)
    markdown = _Writer(root, limits).write()
    # A bracket or a colon straight after a footnote's mark would make it a link or a definition.
    markdown = _MARK_AND_SYNTAX.sub(r"\\\1", markdown).replace(_AFTER_MARK, "")
    # snake_case needs no escape. Where the page has such a backslash of its own, all are kept.
    return markdown if "\\_" in text else _INNER_UNDERSCORE.sub("_", markdown)


def _part_paragraphs(root: Element) -> None:
    """Two line breaks in a row are the end of a paragraph."""
    for line_break in root.select("br + br"):
        before = node_before(line_break)
        if isinstance(before, Element) and before.tag in ("br", "div"):
            if line_break.closest(_ONE_LINE):
                if not line_break.closest("pre"):
                    line_break.replace_with(Text(""))
                continue
            before.tag = line_break.tag = "div"


def _embolden_terms(root: Element) -> None:
    for term in list(root.iter_elements(("dt", "summary"))):
        if term.text.strip() and not term.select_one(f"strong,code,pre,table,{HEADINGS}"):
            if not term.closest("strong"):
                term.wrap_children(Element("strong"))
    for block in root.select(f"[{FORMULA}=display]"):
        if not block.closest(f"{_ONE_LINE},td,th"):
            block.wrap(Element("div"))


class _Writer:
    """Writes tables and notes apart from the rest, since the library has no spans or notes."""

    def __init__(self, root: Element, limits: Limits) -> None:
        self._root = root
        self._layout = Layout(limits, repeat=True)
        self._tables: dict[Element, str] = {}
        self._options = Markdown(
            inline=Markdown.Inline(quote_open="“", quote_close="”"),
            converters={
                "span": lambda formula, _: delimited(formula),
                "sup": _script,
                "sub": _script,
                "x-table": lambda table, _: self._tables[table],
            },
        )

    def write(self) -> str:
        for table in list(self._root.iter_elements("table")):
            self._write_table(table)
        notes = [note.extract() for note in self._root.select(f"[{NOTE}]")]
        parts = [self._root.to_markdown(self._options), *map(self._write_note, notes)]
        return "\n\n".join(filter(None, parts))

    def _write_note(self, note: Element) -> str:
        body = textwrap.indent(note.to_markdown(self._options), _NOTE_ROOM).lstrip()
        return f"[^{note.attr(NOTE)}]: {body}"

    def _write_table(self, table: Element) -> None:
        for block in table.select(f"pre,hr,blockquote,{HEADINGS}"):
            block.tag = "div"
        grid = self._layout.grid(table, self._write_cell)
        table.clear()
        table.tag = "x-table"
        table.wrap(Element("div"))
        self._tables[table] = _pipe_table(grid)

    def _write_cell(self, cell: Element) -> str:
        text = cell.text.strip()
        if text.replace(" ", "").isalnum() and not cell.select_one("*"):
            return " ".join(text.split())
        cell.tag = "div"
        markdown = cell.to_markdown(self._options).replace("|", "\\|")
        return _LINE_END.sub("<br>", markdown)


def _script(element: Element, inner: str) -> str:
    if number := element.attr(NOTE_MARK):
        return f"[^{number}]{_AFTER_MARK}"
    if not any(map(str.isalnum, element.text)) or element.text.strip().startswith("["):
        return inner
    return f"<{element.tag}>{inner}</{element.tag}>"


def _pipe_table(grid: Grid) -> str:
    if not grid.rows or not grid.rows[0]:
        return ""
    heads = grid.rows[: grid.headers]
    width = len(grid.rows[0])
    header = [
        " / ".join(dict.fromkeys(filter(None, (row[i] for row in heads)))) for i in range(width)
    ]
    rows = [header, ["---"] * width, *grid.rows[grid.headers :]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
