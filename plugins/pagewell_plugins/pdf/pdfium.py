"""Everything that touches PDFium: a file in, plain lines and metadata out.

This runs in a child process: PDFium is not thread-safe, and a small file can exhaust its memory.
"""

from __future__ import annotations

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import date
from statistics import median
from typing import Any, NamedTuple

import attrs
import pypdfium2
from pypdfium2 import raw

from pagewell import LimitError, Remedy
from pagewell.toolkit.words import unless_placeholder
from pagewell_plugins.pdf.errors import DamagedPdfError, EncryptedPdfError
from pagewell_plugins.pdf.lines import SUPERSCRIPTS, Line

#: PDFium puts one of these in place of a hyphen and the line break after it.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(f"[^\r\n{_HYPHENS}]+[{_HYPHENS}]?")
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_REPLACEMENTS = str.maketrans({**_LIGATURES, **dict.fromkeys(_HYPHENS, "-"), "\0": None})
_SCRIPTABLE = "0123456789+−-"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₋"
SCRIPT_SCALE = 0.9
_BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmbx|sfbx", re.IGNORECASE)
_MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|cm(?:sl)?tt|sftt|nimbusmon", re.I)

_INFO_KEYS = {
    "title": "Title",
    "author": "Author",
    "description": "Subject",
    "published": "CreationDate",
}
_DATE = re.compile(r"(?:D:)?([0-9]{4})([0-9]{2})([0-9]{2})")


@attrs.frozen
class Document:
    pages: list[list[Line]]
    #: How many pages have a picture and no text.
    scanned_pages: int
    metadata: dict[str, str]


class _Glyph(NamedTuple):
    along: float
    across: float
    size: float
    font: str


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
    pages, scanned, characters = [], 0, 0
    for number in range(len(file)):
        with closing(file[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > max_characters:
                raise LimitError.past(
                    "max_characters",
                    f"the PDF has too much text, past the limit of {max_characters}",
                    "plugins.pdf",
                )
            pages.append(list(_lines(text, number)))
            if not pages[-1]:
                scanned += any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return Document(pages, scanned, _metadata(file))


def _lines(text: Any, page: int) -> Iterator[Line]:
    # Read by index, as the geometry is: PDFium's own string leaves some characters out.
    codes = (raw.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
    characters = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    for match in _LINE.finditer(characters):
        visible = [match.start() + at for at, char in enumerate(match[0]) if not char.isspace()]
        if not visible:
            continue
        samples = [_glyph(text, visible[(len(visible) - 1) * part // 4]) for part in range(5)]
        size = max(round(median(glyph.size for glyph in samples), 1), 1)
        baseline = median(glyph.across for glyph in samples)
        written = _with_scripts(text, match, baseline, size)
        paired = written.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield Line(
            text=paired.translate(_REPLACEMENTS).rstrip(),
            page=page,
            left=min(glyph.along for glyph in samples),
            right=max(glyph.along for glyph in samples) + size / 2,
            baseline=baseline,
            size=size,
            bold=all(_BOLD.search(glyph.font) for glyph in samples),
            monospaced=all(_MONOSPACED.search(glyph.font) for glyph in samples),
        )


def _with_scripts(text: Any, line: re.Match[str], baseline: float, size: float) -> str:
    """Return the line with its raised and lowered digits marked, so that 10² is not 102."""

    def placed(digit: re.Match[str]) -> str:
        glyph = _glyph(text, line.start() + digit.start())
        rise = (glyph.across - baseline) / size
        if glyph.size > SCRIPT_SCALE * size or abs(rise) < 0.1:
            return digit[0]
        return (SUPERSCRIPTS if rise > 0 else SUBSCRIPTS)[_SCRIPTABLE.index(digit[0])]

    return re.sub(f"[{_SCRIPTABLE}]", placed, line[0])


def _glyph(text: Any, index: int) -> _Glyph:
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetCharOrigin(text.raw, index, x, y)
    raw.FPDFText_GetMatrix(text.raw, index, matrix)
    raw.FPDFText_GetFontInfo(text.raw, index, font, len(font), None)
    angle = math.atan2(matrix.b, matrix.a)
    measures = (
        x.value * math.cos(angle) + y.value * math.sin(angle),
        y.value * math.cos(angle) - x.value * math.sin(angle),
        abs(raw.FPDFText_GetFontSize(text.raw, index)) * math.hypot(matrix.c, matrix.d),
    )
    along, across, size = (value if math.isfinite(value) else 0.0 for value in measures)
    return _Glyph(along, across, size, font.value.decode("latin-1"))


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
