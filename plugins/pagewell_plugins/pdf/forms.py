"""Puts what has been filled in on a form beside its label. It is no part of the page's text."""

import ctypes
from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw

from pagewell.toolkit.documents import TICKED, UNTICKED
from pagewell_plugins.pdf.glyphs import Run
from pagewell_plugins.pdf.lines import Box

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKABLE = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_WRITTEN = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def add_fields(lines: list[list[Run]], page: Any, sheet: Box) -> None:
    """Add each field to the nearest line that is level with it, or else after the nearest line."""
    for text, drawn in _fields(page) if page.formenv and lines else ():
        if not sheet.holds((drawn.left + drawn.right) / 2, (drawn.bottom + drawn.top) / 2):
            continue
        box = drawn.turned(round(lines[0][0].style.turns))
        (drop, _), at = min((_distance(line, box), at) for at, line in enumerate(lines))
        line = lines[at]
        field = line[0]._replace(text=text, space=" ", left=box.left, right=box.right)
        if drop:
            is_below = box.top < field.baseline
            lines.insert(at + is_below, [field._replace(space="", baseline=box.bottom)])
        else:
            line[0] = line[0]._replace(space=" ")
            line.insert(sum(run.right < (box.left + box.right) / 2 for run in line), field)
            line[0] = line[0]._replace(space="")


def _distance(line: list[Run], box: Box) -> tuple[float, float]:
    middle = line[0].baseline + line[0].style.size / 3
    across = max(box.bottom - middle, middle - box.top, 0)
    return across, max(box.left - line[-1].right, line[0].left - box.right, 0)


def _fields(page: Any) -> Iterator[tuple[str, Box]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        field = raw.FPDFPage_GetAnnot(page, index)
        raw.FPDFAnnot_GetRect(field, rect := raw.FS_RECTF())
        text = "" if raw.FPDFAnnot_GetFlags(field) & _UNSEEN else _shown(page.formenv, field)
        raw.FPDFPage_CloseAnnot(field)
        if text and min(rect.right - rect.left, rect.top - rect.bottom) > 3:
            yield text, Box(rect.left, rect.bottom, rect.right, rect.top)


def _shown(form: Any, field: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, field)
    if kind in _TICKABLE:
        return TICKED if raw.FPDFAnnot_IsChecked(form, field) else UNTICKED
    is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, field) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    if kind not in _WRITTEN or is_secret:
        return ""
    options = range(raw.FPDFAnnot_GetOptionCount(form, field))
    chosen = (at for at in options if raw.FPDFAnnot_IsOptionSelected(form, field, at))
    labels = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, field, at) for at in chosen)
    return labels or _string(raw.FPDFAnnot_GetFormFieldValue, form, field)


def _string(get: Any, *arguments: Any) -> str:
    size = get(*arguments, None, 0)
    get(*arguments, units := (ctypes.c_ushort * (size // 2))(), size)
    return " ".join(bytes(units).decode("utf-16-le", "replace").replace("\0", "").split())
