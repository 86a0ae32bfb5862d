"""Write the tree as GitHub-flavoured Markdown. The library escapes; we add what it lacks."""

from __future__ import annotations

import re
import textwrap

from turbohtml import Element, Markdown, Text

from pagewell import LimitError, Limits
from pagewell.toolkit.nodes import opened_by, parent_of, retag, text_nodes
from pagewell.toolkit.tags import BLOCKS, FORMULA, HEADINGS
from pagewell_plugins.render import emphasis
from pagewell_plugins.render.anchors import unmarked
from pagewell_plugins.render.blocks import spell_out_letters
from pagewell_plugins.render.breaks import ONE_LINE, tidy_line_breaks
from pagewell_plugins.render.grid import Grid, GridMaker
from pagewell_plugins.render.inline import drop_empty_emphasis, tidy_emphasis
from pagewell_plugins.render.tex import delimited
from pagewell_plugins.render.vocabulary import NOTE, NOTE_MARK, task_mark

# The library's escapes that defeat a search, of text that could not parse as Markdown anyway.
# An anchor's marker, which ends in \x08, always follows a letter or a digit.
_NEEDLESS_ESCAPE = re.compile(
    r"""\\(?:
        (?<=(?:[^\W_]|\x08)\\)(?=_[^\W_])       # snake_case
      | (?<=\d\\)(?=[.)][^\x00-\x20\s])         # 6.7
      | (?<!\\\\)(?=[-+=\#]{1,6}\w)             # -5, --flag, #include
      | (?<=\w[ ]\\)(?=\*[ ]\w)                 # a * b
    )""",
    re.VERBOSE,
)
# A table's cell holds no blocks.
_ESCAPED_BLOCK_START = re.compile(r"^(\d*+)\\(?=[-+=#>.)])", re.MULTILINE)
_LINE_END = re.compile(r"(?<! ) *+\n\s*+")
# The page has no control characters left, so these hold a place until the library is done.
_AFTER_MARK, _NOTHING, _NO_ESCAPE = "\x01", "\x06", "\x0e"
_MARK_AND_SYNTAX = re.compile(f"{_AFTER_MARK}([(:])")
_DEEPEST = 8
_PLAIN_CELL = re.compile(r"[^\\`*_~\[\]<&|]*+")
_NOTE_ROOM = "    "


def write_markdown(root: Element, limits: Limits) -> str:
    """Return the tree as Markdown. The tree is used up."""
    spell_out_letters(root)
    _limit_nesting(root)
    # Each line of code repeats the margin of the lists and quotes around it.
    indented = root.select("li pre, blockquote pre, dd pre")
    if sum(block.text.count("\n") for block in indented) > limits.max_elements:
        raise LimitError.past("max_elements", "the page has too many lines of code")
    if root.select_one("br"):
        drop_empty_emphasis(root)
        tidy_line_breaks(root)
    for block in root.select(f"[{FORMULA}=display]"):
        if not block.closest(f"{ONE_LINE},td,th"):
            block.wrap(Element("div"))
    for term in list(root.iter_elements(("dt", "summary"))):
        if not term.select_one(f"strong,code,{BLOCKS}"):
            term.wrap_children(Element("strong"))
    tidy_emphasis(root)
    _mark_own_backslashes(root)
    _keep_spaces_after_breaks(root)
    markdown = _NEEDLESS_ESCAPE.sub("", _Writer(root, limits).write()).replace(_NO_ESCAPE, "")
    # A bracket or a colon straight after a footnote's mark would make it a link or a definition.
    markdown = _MARK_AND_SYNTAX.sub(r"\\\1", markdown).replace(_AFTER_MARK, "")
    markdown = emphasis.resolve(markdown)
    markdown = markdown.replace(_NOTHING, "").rstrip()
    return markdown.removesuffix("\n\n---")  # it parted the content from a footer


def _mark_own_backslashes(root: Element) -> None:
    """Mark the text's own backslashes, which in code would pass for the library's escapes."""
    for text in text_nodes(root) if "\\" in root.text else ():
        if "\\" in text.data and (parent := parent_of(text)) and parent.attr(FORMULA) is None:
            text.data = _as_no_escapes(text.data)


def _keep_spaces_after_breaks(root: Element) -> None:
    """Keep the space at the end of emphasis with a line break, which the library would drop."""
    for element in root.select(":is(strong, em, del, sup, sub):has(br)"):
        gap = " " if element.text[-1:].isspace() else ""
        element.insert_after(Text(f"{_NO_ESCAPE}{gap}"))


def _as_no_escapes(text: str) -> str:
    return text.replace("\\", f"\\{_NO_ESCAPE}")


def _limit_nesting(root: Element) -> None:
    """Flatten the deepest lists and quotes, whose text Markdown parsers would drop."""
    depths: dict[object, int] = {}
    for container in list(root.iter_elements(("ul", "ol", "blockquote"))):
        outer = next((depths[each] for each in container.ancestors if each in depths), 0)
        depths[container] = outer + 1
        if outer >= _DEEPEST:
            retag([container, *container.select(":scope > li")], "div")


class _Writer:
    """Writes tables and notes apart from the rest, since the library has no spans or notes."""

    def __init__(self, root: Element, limits: Limits) -> None:
        self._root = root
        self._layout = GridMaker(limits, repeat=True)
        self._tables: dict[Element, str] = {}
        self._options = Markdown(
            inline=Markdown.Inline(quote_open="“", quote_close="”"),
            converters={
                **emphasis.CONVERTERS,
                "span": lambda formula, _: _as_no_escapes(delimited(formula)),
                "input": lambda box, _: task_mark(box),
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
        retag(table.select(f"pre,hr,blockquote,{HEADINGS}"), "div")
        grid = self._layout.grid(table, self._write_cell)
        table.clear()
        table.tag = "x-table"
        table.wrap(Element("div"))
        markdown = _pipe_table(grid)
        if markdown and table.closest("li"):
            # The library sets an item's blocks tight, but a table needs blank lines around it.
            opening = "" if any(e.tag == "li" for e in opened_by(table)) else f"{_NOTHING}\n"
            markdown = f"{opening}{markdown}\n{_NOTHING}"
        self._tables[table] = markdown

    def _write_cell(self, cell: Element) -> str:
        text = cell.text.strip()
        if _PLAIN_CELL.fullmatch(text) and not cell.select_one("*"):
            return " ".join(text.split())
        cell.tag = "div"
        markdown = cell.to_markdown(self._options).replace("|", "\\|")
        return _LINE_END.sub("<br>", _ESCAPED_BLOCK_START.sub(r"\1", markdown))


def _script(element: Element, inner: str) -> str:
    if number := element.attr(NOTE_MARK):
        return f"[^{number}]{_AFTER_MARK}"
    if not any(map(str.isalnum, element.text)) or element.text.strip().startswith("["):
        return inner
    return f"<{element.tag}>{inner}</{element.tag}>"


def _pipe_table(grid: Grid) -> str:
    if not grid.rows or not grid.rows[0]:
        return ""
    columns = (filter(None, column[: grid.headers]) for column in zip(*grid.rows, strict=True))
    header = [" / ".join({unmarked(text): text for text in heads}.values()) for heads in columns]
    rows = [header, ["---"] * len(header), *grid.rows[grid.headers :]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
