"""Prepares the old .doc, .xls and .ppt files for the library. Each is a set of named streams."""

import codecs
import contextlib
import io
from datetime import datetime
from typing import Any

import olefile

from pagewell import LimitError
from pagewell.toolkit.documents import as_metadata, password_error
from pagewell_plugins.formats.office.binary import doc, ppt, xls
from pagewell_plugins.formats.office.source import Source

_PREPARERS = {
    "WordDocument": doc.prepare,
    "Workbook": xls.prepare,
    "Book": xls.prepare_excel_95,
    "PowerPoint Document": ppt.prepare,
}
_STREAMS = (*_PREPARERS, "0Table", "1Table", "Data", "Current User")
_SUMMARY = "\x05SummaryInformation"
_PROPERTIES = {"title": 2, "creator": 4, "description": 6, "created": 12, "modified": 13}


def prepare(data: bytes, max_bytes: int) -> Source:
    file = olefile.OleFileIO(io.BytesIO(data))
    if file.exists("EncryptedPackage") or file.exists("EncryptedSummary"):
        raise password_error()
    names = [name for name in _STREAMS if file.exists(name)]
    if sum(map(file.get_size, names)) > max_bytes:
        raise LimitError.body_over(max_bytes)
    streams = {name: file.openstream(name).read() for name in names}
    if any(len(stream) < file.get_size(name) for name, stream in streams.items()):
        raise ValueError("a part of it is missing")
    if not (kinds := [name for name in _PREPARERS if name in streams]):
        raise ValueError("it holds nothing of Word, Excel or PowerPoint")
    source = _PREPARERS[kinds[0]](streams)
    source.metadata = _metadata(file)
    return source


def _metadata(file: "olefile.OleFileIO[str]") -> dict[str, str]:
    if not file.exists(_SUMMARY):
        return {}
    found: dict[int, Any] = file.getproperties(_SUMMARY, convert_time=True)
    encoding = "cp1252"
    with contextlib.suppress(LookupError, TypeError):
        encoding = codecs.lookup(f"cp{found[1] & 0xFFFF}").name

    def look_up(name: str) -> str | None:
        value = found.get(_PROPERTIES.get(name, 0))
        if isinstance(value, datetime):
            return value.isoformat() if value.year > 1980 else None  # an unset time is in 1601
        return value.decode(encoding, "replace") if isinstance(value, bytes) else None

    return as_metadata(look_up)
