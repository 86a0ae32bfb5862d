"""Leaves out the text that a reader of the page cannot see, unless it is a scan's OCR layer.

A run's colour or place only makes it a suspect. The evidence is a picture of the page.
"""

from __future__ import annotations

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, compress, product
from statistics import median
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from pagewell_plugins.pdf.glyphs import Run, fill_of, is_optional, turned
from pagewell_plugins.pdf.lines import Box

#: Shades, from 0 to 255, that are closer than this look the same.
SAME_SHADE = 12
#: Print differs from its paper by at least this much.
PRINT_CONTRAST = 90
#: In points. No reader can make out smaller text.
SMALLEST_SIZE = 1.0

_LONGEST_SIDE = 1000
_SQUARE = 2
_MOST_FILLS_A_BAND, _BAND = 200, 20
#: A font that the file does not hold may lack later characters, and then draws nothing.
_LAST_LATIN = "\xff"


class _Fill(NamedTuple):
    box: Box
    shade: float
    #: Its position in the order of drawing.
    order: int


class Canvas:
    """What is drawn on one page."""

    def __init__(self, page: Any) -> None:
        self._page, self.box = page, Box(*page.get_bbox())
        self.pictures: list[Box] = []
        self._images: list[Any] = []
        self._fills: defaultdict[float, list[_Fill]] = defaultdict(list)
        self._order: dict[bytes, int] = {}
        #: The text of forms that are clipped, faint or in a layer.
        self._enclosed: set[bytes] = set()
        count = raw.FPDFPage_CountObjects(page.raw)
        self._survey([raw.FPDFPage_GetObject(page.raw, n) for n in range(count)])

    def visible(self, lines: list[list[Run]]) -> list[list[Run]]:
        runs = list(chain.from_iterable(lines))
        painted = [run for run in runs if run.style.is_painted]
        is_layer = 2 * sum(len(run.text) for run in painted) < sum(len(run.text) for run in runs)
        inked = set(chain.from_iterable(map(_squares, painted if len(painted) < len(runs) else ())))
        # Pictures are slow to draw, and only unpainted text is judged against them.
        if not any(self._is_on_picture(run) for run in runs if not run.style.is_painted):
            for image in self._images:
                raw.FPDFPageObj_SetIsActive(image, False)
        kept = []
        for line in self._on_page(lines):
            is_clipped = _is_clipped(line[0].source)
            if not is_clipped and self._is_plain(line):
                kept.append(line)
                continue
            hidden = [
                self._is_unseen(run, is_clipped)
                if run.style.is_painted
                else not self._is_transcript(run, is_layer, inked)
                for run in line
            ]
            kept.append(_without(line, hidden) if any(hidden) else line)
        return [line for line in kept if line]

    def _on_page(self, lines: list[list[Run]]) -> Iterator[list[Run]]:
        """Text that runs off the page's side or its foot was meant to be read, and stays."""
        lowest = self.box.top
        for line in lines:
            x, y = _middle(line[0])
            reach = self.box._replace(bottom=min(lowest - 3 * line[0].style.size, self.box.bottom))
            if reach.holds(x, y) or any(self.box.holds(*_middle(run)) for run in line):
                lowest = min(lowest, y)
                yield line

    def _is_plain(self, line: list[Run]) -> bool:
        """Whether a line is ordinary ink on bare paper, as most are."""
        if self._enclosed or line[0].style.turns or _middle(line[0])[1] // _BAND in self._fills:
            return False
        return all(
            style.is_painted
            and not style.is_optional
            and style.size > SMALLEST_SIZE
            and style.shade < 255 - SAME_SHADE
            for style in {run.style for run in line}
        )

    def _is_transcript(self, run: Run, is_layer: bool, inked: set[tuple[int, int]]) -> bool:
        """Whether unpainted text lies on a scan, or on print that no other text accounts for."""
        if is_layer and self._is_on_picture(run):
            return True
        return inked.isdisjoint(_squares(run)) and median(self._contrasts(run)) > PRINT_CONTRAST

    def _is_unseen(self, run: Run, is_clipped: bool) -> bool:
        style, (x, y) = run.style, _middle(run)
        if not self.box.holds(x, y):
            return is_clipped
        if style.size <= SMALLEST_SIZE and _thickness(run.source) <= SMALLEST_SIZE:
            return self.box.top - self.box.bottom > 200
        is_suspect = is_clipped or style.is_optional or bytes(run.source) in self._enclosed
        if not (is_suspect or self._is_masked(run, x, y)) or self._is_on_picture(run):
            return False
        can_be_drawn = style.font.is_embedded or max(run.text, default="") <= _LAST_LATIN
        return can_be_drawn and max(self._contrasts(run)) < SAME_SHADE

    def _is_on_picture(self, run: Run) -> bool:
        x, y = _middle(run)
        return any(picture.holds(x, y) for picture in self.pictures)

    def _is_masked(self, run: Run, x: float, y: float) -> bool:
        """Whether a filled shape is drawn over the run, or what is under it has the same shade."""
        ground = 255.0
        for fill in reversed(self._fills.get(y // _BAND, ())):
            if fill.box.holds(x, y):
                if fill.order > self._order.get(bytes(run.source), math.inf):
                    return True
                ground = fill.shade
                break
        return abs(ground - run.style.shade) < SAME_SHADE

    def _survey(self, objects: list[Any], matrix: Any = None, is_enclosed: bool = False) -> None:
        for drawn in objects:
            kind = raw.FPDFPageObj_GetType(drawn)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self._order[bytes(drawn)] = len(self._order)
                if is_enclosed:
                    self._enclosed.add(bytes(drawn))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                raw.FPDFPageObj_GetMatrix(drawn, own := raw.FS_MATRIX())
                inner = pypdfium2.PdfMatrix.from_raw(own)
                count = raw.FPDFFormObj_CountObjects(drawn)
                self._survey(
                    [raw.FPDFFormObj_GetObject(drawn, n) for n in range(count)],
                    inner.multiply(matrix) if matrix else inner,
                    is_enclosed or _may_hide(drawn),
                )
            else:
                box = Box(*matrix.on_rect(*_bounds(drawn))) if matrix else _bounds(drawn)
                if kind == raw.FPDF_PAGEOBJ_IMAGE:
                    self.pictures.append(box)
                    self._images.append(drawn)
                if min(box.right - box.left, box.top - box.bottom) > 3:
                    self._add_fill(drawn, box)

    def _add_fill(self, drawn: Any, box: Box) -> None:
        raw.FPDFPath_GetDrawMode(drawn, mode := ctypes.c_int(), ctypes.c_int())
        if mode.value and _overlap(box, self.box):
            fill = _Fill(box, fill_of(drawn)[0], len(self._order))
            low, high = max(box.bottom, self.box.bottom), min(box.top, self.box.top)
            for band in range(int(low // _BAND), int(high // _BAND) + 1)[:1000]:
                if len(self._fills[band]) < _MOST_FILLS_A_BAND:
                    self._fills[band].append(fill)

    def _contrasts(self, run: Run) -> list[int]:
        """Return the range of shades in each row of pixels where a run's letters stand."""
        pixels, stride, scale = self._picture
        inset = 0.1 * run.style.size * (1 if len(run.text) > 2 else -0.5)
        corners = (
            turned(run.left + inset, run.baseline + 0.05 * run.style.size, -run.style.turns),
            turned(run.right - inset, run.baseline + 0.6 * run.style.size, -run.style.turns),
        )
        left, right = sorted(max(0, int((x - self.box.left) * scale)) for x, _ in corners)
        top, bottom = sorted(max(0, int((self.box.top - y) * scale)) for _, y in corners)
        if run.style.turns % 2:
            columns = range(left, min(right + 1, stride))
            rows = [pixels[top * stride + x : (bottom + 1) * stride : stride] for x in columns]
        else:
            starts = range(top * stride, (bottom + 1) * stride, stride)
            rows = [pixels[start + left : start + min(right + 1, stride)] for start in starts]
        return [max(row) - min(row) for row in rows if row] or [0]

    @cached_property
    def _picture(self) -> tuple[bytes, int, float]:
        """The page in shades of grey, the bytes in each of its rows, and the pixels in a point."""
        scale = _LONGEST_SIDE / max(self._page.get_size())
        bitmap = self._page.render(
            scale,
            -self._page.get_rotation() % 360,
            grayscale=True,
            draw_annots=False,
            may_draw_forms=False,
        )
        return bytes(bitmap.buffer), bitmap.stride, scale


def _without(line: list[Run], hidden: list[bool]) -> list[Run]:
    """Punctuation leaves too little ink to be judged, so it stays with any words that do."""
    is_word = [any(map(str.isalnum, run.text)) for run in line]
    if all(compress(hidden, is_word)) and (any(is_word) or not line[0].style.is_painted):
        return []
    kept, space = [], ""
    for run, is_hidden, word in zip(line, hidden, is_word, strict=True):
        space = run.space or space
        if not (is_hidden and word):
            kept.append(run._replace(space=space))
            space = ""
    return kept


def _middle(run: Run) -> tuple[float, float]:
    return turned((run.left + run.right) / 2, run.baseline + run.style.size / 4, -run.style.turns)


def _squares(run: Run) -> Iterator[tuple[int, int]]:
    """Yield the squares of a coarse grid that the inside of a run covers."""
    inset = min(_SQUARE, (run.right - run.left) / 2)
    across = range(int((run.left + inset) // _SQUARE), int((run.right - inset) // _SQUARE) + 1)
    up = range(
        int(run.baseline // _SQUARE), int((run.baseline + run.style.size / 2) // _SQUARE) + 1
    )
    return product(across[:200], up[:20])


def _bounds(drawn: Any) -> Box:
    edges = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPageObj_GetBounds(drawn, *edges)
    return Box(*[edge.value for edge in edges])


def _thickness(text: Any) -> float:
    """A font of drawn glyphs may state any size, so the ink is measured too."""
    box = _bounds(text)
    return min(box.right - box.left, box.top - box.bottom)


def _overlap(one: Box, other: Box) -> bool:
    is_level = one.bottom <= other.top and other.bottom <= one.top
    return is_level and one.left <= other.right and other.left <= one.right


def _may_hide(form: Any) -> bool:
    return is_optional(form) or fill_of(form)[1] < 0.1 or _is_clipped(form, wholly=False)


def _is_clipped(drawn: Any, wholly: bool = True) -> bool:
    """Whether an object, or else any of it, lies outside the region to which it is clipped."""
    box = _bounds(drawn)
    return any(
        not _overlap(box, clip) if wholly else not (clip.holds(*box[:2]) and clip.holds(*box[2:]))
        for clip in _clips(drawn)
    )


def _clips(drawn: Any) -> Iterator[Box]:
    clip, x, y = raw.FPDFPageObj_GetClipPath(drawn), ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        points = []
        for index in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
            points.append((x.value, y.value))
        if points:
            xs, ys = zip(*points, strict=True)
            yield Box(min(xs), min(ys), max(xs), max(ys))
