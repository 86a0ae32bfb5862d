"""Reads a file with PDFium, as plain lines and metadata.

This runs in a child process: PDFium is not thread-safe, and a small file can exhaust its memory.
"""

from __future__ import annotations

import logging
import re
from bisect import bisect_left
from collections import Counter
from contextlib import closing, suppress
from datetime import date
from itertools import accumulate
from typing import Any

import attrs
import pypdfium2
from pypdfium2 import raw

from pagewell import LimitError, Remedy
from pagewell.toolkit.words import unless_placeholder
from pagewell_plugins.pdf.bidi import RIGHT_TO_LEFT, in_reading_order
from pagewell_plugins.pdf.errors import DamagedPdfError, EncryptedPdfError
from pagewell_plugins.pdf.forms import add_fields
from pagewell_plugins.pdf.glyphs import Run, RunReader
from pagewell_plugins.pdf.hidden import Canvas
from pagewell_plugins.pdf.lines import SUPERSCRIPTS, Line, Sheet, Spans, Word

_SCRIPTABLE = "0123456789+−-"
_RAISED = str.maketrans(_SCRIPTABLE, SUPERSCRIPTS)
_LOWERED = str.maketrans(_SCRIPTABLE, "₀₁₂₃₄₅₆₇₈₉₊₋₋")
SCRIPT_SCALE = 0.9
#: Files give a sign of Wingdings as the letter with its code, or as a private character.
_WINGDING = re.compile("[!-\xff\uf021-\uf0ff]")
_SIGNS = dict(zip("üûþýx¨oàèßç", "✓✗☑☒☒☐☐→→←←", strict=True))

_INFO_KEYS = {
    "title": "Title",
    "author": "Author",
    "description": "Subject",
    "published": "CreationDate",
}
_DATE = re.compile(r"(?:D:)?([0-9]{4})([0-9]{2})([0-9]{2})")


@attrs.frozen
class Document:
    sheets: list[Sheet]
    metadata: dict[str, str]


def read_document(body: bytes, max_pages: int, max_characters: int) -> Document:
    try:
        with closing(pypdfium2.PdfDocument(body)) as file:
            return _read(file, max_pages, max_characters)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise EncryptedPdfError(
                "the PDF is encrypted and needs a password", Remedy("decrypt it first, as qpdf can")
            ) from None
        raise DamagedPdfError(f"the PDF is damaged, or is not a PDF: {error}") from None


def _read(file: Any, max_pages: int, max_characters: int) -> Document:
    if len(file) > max_pages:
        raise LimitError.past(
            "max_pages",
            f"the PDF has {len(file)} pages, past the limit of {max_pages}",
            "plugins.pdf",
        )
    # It would advise on builds for XFA, whose fields are read well enough without one.
    logging.getLogger("pypdfium2").setLevel(logging.ERROR)
    file.init_forms()
    sheets, characters = [], 0
    for number in range(len(file)):
        with closing(file[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > max_characters:
                raise LimitError.past(
                    "max_characters",
                    f"the PDF has too much text, past the limit of {max_characters}",
                    "plugins.pdf",
                )
            sheet = _sheet(page, text, number)
            if sheet.lines and sheet.rotation != sheet.turns:
                # PDFium sorts text as it is displayed, which muddles lines that lie on their side.
                page.set_rotation(90 * sheet.turns)
                with closing(page.get_textpage()) as upright:
                    sheet = attrs.evolve(_sheet(page, upright, number), rotation=sheet.rotation)
            sheets.append(sheet)
    return Document(sheets, _metadata(file))


def _sheet(page: Any, text: Any, number: int) -> Sheet:
    canvas = Canvas(page)
    runs = canvas.visible(RunReader(text).lines())
    add_fields(runs, page, canvas.box)
    lines = [line for n, each in enumerate(runs) if (line := _line(each, number, n)).text]
    directions: Counter[int] = Counter()
    for line in lines:
        directions[round(line.turns) % 4] += len(line.text)
    turns = max(directions, key=directions.__getitem__, default=0)
    return Sheet(
        lines=lines,
        box=canvas.box.turned(turns),
        turns=turns,
        rotation=page.get_rotation() // 90,
        is_scanned=not lines and bool(canvas.pictures),
        unmapped=[run.text for line in runs for run in line if not run.is_mapped],
    )


def _line(runs: list[Run], page: int, order: int) -> Line:
    ends = list(accumulate([len(run.text) for run in runs]))
    samples = [runs[bisect_left(ends, ends[-1] * part / 4)] for part in range(5)]
    size = max(sorted([run.style.size for run in samples])[2], 1)
    baseline = sorted([run.baseline for run in samples])[2]
    spans: list[tuple[str, float, float]] = []
    text = ""
    for written, space, left, right, level, style, *_ in runs:
        if style.size <= SCRIPT_SCALE * size:
            is_attached = bool(spans) and left - spans[-1][2] < 0.2 * size
            written = _with_scripts(written, (level - baseline) / size, is_attached)
        if style.font.is_wingdings and _WINGDING.fullmatch(written):
            is_bullet = not spans and len(runs) > 1
            written = _SIGNS.get(chr(ord(written) % 256), "•" if is_bullet else written)
        text += space + written
        if spans and not space:
            opening, start, stop = spans.pop()
            written, left, right = opening + written, min(start, left), max(stop, right)
        spans.append((written, left, right))
    if not text.isascii() and RIGHT_TO_LEFT.search(text):
        text = " ".join(word.text for word in in_reading_order([*map(Word._make, spans)]))
    packed = Spans(spans)
    return Line(
        text=text.rstrip(),
        spans=packed,
        page=page,
        order=order,
        left=min(packed.lefts),
        right=max(packed.rights),
        baseline=baseline,
        size=size,
        bold=all(run.style.font.bold for run in samples),
        monospaced=all(run.style.font.monospaced for run in samples),
        turns=samples[2].style.turns,
    )


def _with_scripts(text: str, rise: float, is_attached: bool) -> str:
    """Mark the digits of small text that is raised or lowered, so that 10² is not 102."""
    if rise >= 0.1:
        return text.translate(_RAISED)
    return text.translate(_LOWERED) if rise <= -0.1 and is_attached else text


def _metadata(file: Any) -> dict[str, str]:
    fields = {}
    for field, key in _INFO_KEYS.items():
        with suppress(UnicodeDecodeError):
            value = file.get_metadata_value(key)
            fields[field] = _day(value) if field == "published" else unless_placeholder(value)
    return {field: value for field, value in fields.items() if value}


def _day(value: str) -> str:
    parts = _DATE.match(value)
    try:
        return date(*map(int, parts.groups())).isoformat() if parts else ""
    except ValueError:
        return ""
