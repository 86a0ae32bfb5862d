"""Writes the library's blocks as HTML. All of the file's text is escaped here."""

import re
from collections.abc import Callable, Iterable
from html import escape
from itertools import groupby

import anydoc

from pagewell.toolkit.documents import TICKED, UNTICKED
from pagewell_plugins.formats.office.dates import show_date
from pagewell_plugins.formats.office.source import DATE, END, SUBSCRIPT, SUPERSCRIPT, Source
from pagewell_plugins.formats.office.tables import Row, Slot, write_table

_SCRIPT = re.compile(f"([{SUPERSCRIPT}{SUBSCRIPT}])([^{SUPERSCRIPT}{SUBSCRIPT}{END}]*){END}")
_DATE = re.compile(rf"-?{DATE}([0-9]{{1,6}}) ([0-9.]{{1,30}}){END}")
_STRAY_MARKS = re.compile(f"[{SUPERSCRIPT}-{END}]")
_SEAM = re.compile(r"</(su[pb])>( ?)<\1>")
_STYLE_TAGS = ("strong", "em", "del", "code")
_LIST_TYPES = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}


class Writer:
    """Writes one document. `edit` is given each piece of text in turn, and may mark it."""

    def __init__(
        self, document: anydoc.Document, source: Source, edit: Callable[[str], str] | None
    ) -> None:
        self._source, self._edit = source, edit
        self._notes = {note.id: note for note in document.notes}
        self._cited: dict[str, int] = {}

    def blocks(self, blocks: Iterable[anydoc.Block]) -> str:
        return "".join(map(self.block, blocks))

    def block(self, block: anydoc.Block) -> str:
        if (content := block.content) is not None:
            tag = f"h{block.level}" if block.level else "p"
            return f"<{tag}>{html}</{tag}>" if (html := self._inlines(content)) else ""
        if listed := block.list:
            return self._list(listed)
        if table := block.table:
            if table.kind == "layout":
                return "".join(f"<div>{s.html}</div>" for row in self.rows(table) for s in row if s)
            return write_table(self.rows(table), table.header_rows)
        if block.kind == "block_quote":
            return f"<blockquote>{self.blocks(block.blocks or ())}</blockquote>"
        text = self.text(block.text or "")
        if block.kind == "math":
            return rf'<p class="math">\[{text}\]</p>'
        return "<hr>" if block.kind == "rule" else f"<pre>{text}</pre>"

    def rows(self, table: anydoc.Table) -> list[Row]:
        """Return the table's grid, with None where another cell spans the place."""
        return [[self._slot(place.cell) for place in row] for row in table.grid]

    def notes(self) -> str:
        """Return the notes that the text so far has cited. Those of hidden text stay out."""
        notes = (
            f'<li id="footnote-{number}">{self.blocks(self._notes[name].blocks)}</li>'
            for name, number in list(self._cited.items())
        )
        return f"<ol>{''.join(notes)}</ol>" if self._cited else ""

    def _slot(self, cell: anydoc.Cell | None) -> Slot | None:
        if cell is None:
            return None
        blocks = cell.blocks
        html = self.blocks(blocks)
        if len(blocks) == 1 and html.startswith("<p>"):
            html = html[3:-4].strip()  # half the elements, in a large sheet
        return Slot(html, cell.col_span, cell.row_span)

    def _list(self, listed: anydoc.List) -> str:
        items = listed.items
        labels = [item.marker_label for item in items]
        is_counted = listed.marker != "bullet" and not any(labels)
        written = []
        for item, label in zip(items, labels, strict=True):
            html = self.blocks(item.blocks)
            opening = len("<p>") if html.startswith("<p>") else 0
            label = f"{self.text(label)} " if label else ""
            written.append(f"<li>{html[:opening]}{label}{html[opening:]}</li>")
        if not is_counted:
            return f"<ul>{''.join(written)}</ul>"
        kind = _LIST_TYPES.get(listed.marker, "1")
        return f'<ol start="{listed.start}" type="{kind}">{"".join(written)}</ol>'

    def _inlines(self, inlines: list[anydoc.Inline]) -> str:
        written: list[str] = []
        for tags, run in groupby(inlines, _tags):
            if tags is None:
                written += map(self._inline, run)
                continue
            text = "".join(inline.text or "" for inline in run)
            html = self.text(self._edit(text) if self._edit else text)
            for tag in tags:
                html = f"<{tag}>{html}</{tag}>"
            written.append(html)
        return "".join(written)

    def _inline(self, inline: anydoc.Inline) -> str:
        if target := inline.target:
            html = self._inlines(inline.content or [])
            is_inward = target.kind == "anchor"
            return html if is_inward else f'<a href="{escape(target.value)}">{html}</a>'
        if (name := inline.note_id) and name in self._notes:
            number = self._cited.setdefault(name, len(self._cited) + 1)
            return f'<sup><a href="#footnote-{number}">[{number}]</a></sup>'
        if inline.kind == "math":
            return rf'<span class="math">\({self.text(inline.text or "")}\)</span>'
        if inline.kind == "checkbox":
            return TICKED if inline.checked else UNTICKED
        return "<br>" if inline.kind == "line_break" else ""

    def text(self, text: str) -> str:
        """Return text as HTML, with its marks carried out."""
        if not _STRAY_MARKS.search(text):
            return escape(text, quote=False).replace("\n", "<br>")
        html = escape(_DATE.sub(self._date, text), quote=False).replace("\n", "<br>")
        return _STRAY_MARKS.sub("", _SEAM.sub(r"\2", _SCRIPT.sub(_script, html)))

    def _date(self, mark: re.Match[str]) -> str:
        index, serial, source = int(mark[1]), mark[2], self._source
        if mark[0].startswith("-"):
            return f"-{serial.rstrip('0').rstrip('.')}"
        code = source.dates[index] if index < len(source.dates) else ""
        return show_date(serial, code, source.counts_from_1904)


def _script(mark: re.Match[str]) -> str:
    tag = "sup" if mark[1] == SUPERSCRIPT else "sub"
    return f"<{tag}>{mark[2]}</{tag}>"


def _tags(inline: anydoc.Inline) -> tuple[str, ...] | None:
    """Return the tags of a piece of text, or None for anything else."""
    if (style := inline.style) is None:
        return None
    flags = style.bold, style.italic, style.strike, style.code
    return tuple(tag for tag, flag in zip(_STYLE_TAGS, flags, strict=True) if flag)
