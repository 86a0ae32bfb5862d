"""Reads a page's characters from PDFium as runs: words, or their parts where the style changes."""

from __future__ import annotations

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import groupby, pairwise, repeat
from typing import Any, NamedTuple

from pypdfium2 import raw

from pagewell_plugins.pdf.bidi import RIGHT_TO_LEFT, Glyph, spelled

#: PDFium puts one of these in place of a hyphen and the line break after it.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(f"[^\r\n{_HYPHENS}]+[{_HYPHENS}]?")
_WORD = re.compile(r"[^\s\0][\S\x1c-\x1f]*")
_INNER_DIGIT = re.compile(r".[0-9].")
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_REPLACEMENTS = str.maketrans({**_LIGATURES, **dict.fromkeys(_HYPHENS, "-"), "\0": None})
_BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmbx|sfbx", re.IGNORECASE)
_MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|cm(?:sl)?tt|sftt|nimbusmon", re.I)
_WINGDINGS = re.compile(r"wingdings(?!\W?[23])", re.IGNORECASE)
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_LAYER = "OC\0".encode("utf-16-le")


class Font(NamedTuple):
    bold: bool
    monospaced: bool
    is_embedded: bool
    is_wingdings: bool


class Style(NamedTuple):
    font: Font
    size: float
    #: The direction of writing, in quarter turns anticlockwise.
    turns: float
    is_painted: bool
    #: From 0 for black to 255 for white, as it would look on white paper.
    shade: float
    #: It belongs to a layer, which may be switched off.
    is_optional: bool


class Run(NamedTuple):
    text: str
    #: The white space before it, which is empty within a word.
    space: str
    left: float
    right: float
    baseline: float
    style: Style
    #: PDFium's object, which draws the first character.
    source: Any
    is_mapped: bool


class RunReader:
    def __init__(self, text_page: Any) -> None:
        self._text = text_page.raw
        self._styles: dict[bytes, Style] = {}
        self._fonts: dict[bytes, Font] = {}
        self._x, self._y, self._rect = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
        self._characters = _characters(text_page)

    def lines(self) -> list[list[Run]]:
        """PDFium may break a line at an exponent, or after each glyph, so such parts are joined."""
        lines: list[list[Run]] = []
        for first, *rest in self._parts_of_lines():
            last = lines[-1][-1] if lines else first
            size, gap = max(first.style.size, last.style.size), first.left - last.right
            is_level = abs(first.baseline - last.baseline) < 0.55 * size
            if lines and is_level and first.style.turns == last.style.turns and abs(gap) < size / 2:
                lines[-1] += [first._replace(space=" " * (gap > 0.13 * size)), *rest]
            else:
                lines.append([first, *rest])
        return lines

    def _parts_of_lines(self) -> Iterator[list[Run]]:
        for line in _LINE.finditer(self._characters):
            words = [word.span() for word in _WORD.finditer(self._characters, *line.span())]
            sources = [raw.FPDFText_GetTextObject(self._text, start) for start, _ in words]
            keys = [*map(bytes, sources), b""]
            runs: list[Run] = []
            end = line.start()
            for at, (start, stop) in enumerate(words):
                space, end = self._characters[end:start], stop
                style = self._styles.get(keys[at]) or self._style(start, sources[at])
                if keys[at] == keys[at + 1] or self._has_one_style(start, stop, style):
                    runs.append(self._run(start, stop, space, sources[at], style))
                else:
                    runs += self._parts(start, stop, space)
            # On a page of narrow columns, PDFium may run one row into the next.
            cuts = [at for at, (a, b) in enumerate(pairwise(runs), 1) if _is_next_row(a, b)]
            yield from (runs[a:b] for a, b in pairwise([0, *cuts, len(runs)]) if runs)

    def _has_one_style(self, start: int, stop: int, style: Style) -> bool:
        # The 2 of H2O is the only sign that the middle of that word may differ from its ends.
        digit = _INNER_DIGIT.search(self._characters, start, stop)
        places = [digit.start() + 1, stop - 1] if digit else [stop - 1]
        return all(
            self._style(at, raw.FPDFText_GetTextObject(self._text, at)) == style for at in places
        )

    def _parts(self, start: int, stop: int, space: str) -> Iterator[Run]:
        sources = {at: raw.FPDFText_GetTextObject(self._text, at) for at in range(start, stop)}
        for style, part in groupby(sources, lambda at: self._style(at, sources[at])):
            first, *rest = part
            yield self._run(first, first + len(rest) + 1, space, sources[first], style)
            space = ""

    def _run(self, start: int, stop: int, space: str, source: Any, style: Style) -> Run:
        text, is_mapped = self._characters[start:stop], True
        left, baseline = self._origin(start, style.turns)
        last, right = self._edges(stop - 1, style.turns)
        if last < left - style.size:
            left, right = last, left
        if not (text.isascii() and text.isprintable()):
            if RIGHT_TO_LEFT.search(text):
                glyphs = [self._glyph(at, style.turns) for at in range(start, stop)]
                text = spelled(glyphs)
                left, right = min(g.left for g in glyphs), max(g.right for g in glyphs)
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            text = text.translate(_REPLACEMENTS)
            is_mapped = raw.FPDFText_HasUnicodeMapError(self._text, start) != 1
        return Run(text, space, left, right, baseline, style, source, is_mapped)

    def _glyph(self, at: int, turns: float) -> Glyph:
        return Glyph(self._characters[at], self._origin(at, turns)[0], *self._edges(at, turns))

    def _origin(self, at: int, turns: float) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._text, at, self._x, self._y)
        return turned(self._x.value, self._y.value, turns)

    def _edges(self, at: int, turns: float) -> tuple[float, float]:
        raw.FPDFText_GetLooseCharBox(self._text, at, box := self._rect)
        if not turns and math.isfinite(box.left + box.right):
            return box.left, box.right
        one, other = turned(box.left, box.bottom, turns)[0], turned(box.right, box.top, turns)[0]
        return (one, other) if one < other else (other, one)

    def _style(self, at: int, source: Any) -> Style:
        if (style := self._styles.get(key := bytes(source))) is None:
            raw.FPDFText_GetMatrix(self._text, at, matrix := raw.FS_MATRIX())
            size = abs(raw.FPDFText_GetFontSize(self._text, at)) * math.hypot(matrix.c, matrix.d)
            turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
            mode = raw.FPDFTextObj_GetTextRenderMode(source)
            shade, opacity = fill_of(source)
            style = self._styles[key] = Style(
                font=self._font(raw.FPDFTextObj_GetFont(source)),
                size=round(_finite(size), 1),
                turns=round(_finite(turns), 2) % 4,
                is_painted=mode not in _UNPAINTED
                and (opacity > 0 or mode != raw.FPDF_TEXTRENDERMODE_FILL),
                shade=shade,
                is_optional=is_optional(source),
            )
        return style

    def _font(self, handle: Any) -> Font:
        if (font := self._fonts.get(key := bytes(handle))) is None:
            raw.FPDFFont_GetBaseFontName(handle, buffer := ctypes.create_string_buffer(128), 128)
            name, is_embedded = buffer.value.decode("latin-1"), raw.FPDFFont_GetIsEmbedded(handle)
            bold, monospaced = bool(_BOLD.search(name)), bool(_MONOSPACED.search(name))
            font = Font(bold, monospaced, is_embedded == 1, bool(_WINGDINGS.search(name)))
            self._fonts[key] = font
        return font


def _is_next_row(last: Run, run: Run) -> bool:
    size = last.style.size
    is_back = run.left < last.left - 2 * size
    return is_back and last.baseline - run.baseline > size and run.style.turns == last.style.turns


def _characters(text_page: Any) -> str:
    """Return one character for each of PDFium's indexes, by which the geometry is read."""
    count = text_page.count_chars()
    units = (ctypes.c_ushort * (2 * count + 1))()
    written = raw.FPDFText_GetText(text_page.raw, 0, count, units) - 1
    whole = bytes(units)[: 2 * max(written, 0)].decode("utf-16-le", "replace")
    # PDFium's own string is quicker to get, but it leaves some characters out.
    if len(whole) == written == count:
        return whole
    codes = map(raw.FPDFText_GetUnicode, repeat(text_page.raw), range(count))
    return "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])


def fill_of(drawn: Any) -> tuple[float, float]:
    """Return an object's shade on white paper, and its opacity from 0 to 1."""
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)
    raw.FPDFPageObj_GetFillColor(drawn, red, green, blue, alpha)
    shade, opacity = 0.3 * red.value + 0.59 * green.value + 0.11 * blue.value, alpha.value / 255
    return 255 - (255 - shade) * opacity, opacity


def is_optional(drawn: Any) -> bool:
    for index in range(raw.FPDFPageObj_CountMarks(drawn)):
        name, length = (raw.FPDF_WCHAR * 3)(), ctypes.c_ulong()
        mark = raw.FPDFPageObj_GetMark(drawn, index)
        raw.FPDFPageObjMark_GetName(mark, name, len(_LAYER), length)
        if bytes(name) == _LAYER:
            return True
    return False


def turned(x: float, y: float, turns: float) -> tuple[float, float]:
    """Return a point of the page as distances along and across text that is so turned."""
    if turns:
        cos, sin = math.cos(turns * math.pi / 2), math.sin(turns * math.pi / 2)
        x, y = x * cos + y * sin, y * cos - x * sin
    return (x, y) if math.isfinite(x + y) else (0.0, 0.0)


def _finite(value: float) -> float:
    return value if math.isfinite(value) else 0.0
