"""Finds the sheets, date formats and scripts of an Excel 97 file, as [MS-XLS] lays them out."""

import struct
from collections.abc import Iterator

from pagewell.toolkit.documents import password_error
from pagewell_plugins.formats.office.binary.container import integer, pack_streams
from pagewell_plugins.formats.office.dates import BUILT_IN, marking_format
from pagewell_plugins.formats.office.source import SUBSCRIPT, SUPERSCRIPT, TWIN_LETTERS, Source
from pagewell_plugins.formats.office.twins import overwrite

_END, _DATE_MODE, _PASSWORD, _FONT, _CONTINUE = 0x0A, 0x22, 0x2F, 0x31, 0x3C
_SHEET, _STRINGS, _FORMAT = 0x85, 0xFC, 0x41E
_SCRIPTS = {1: SUPERSCRIPT, 2: SUBSCRIPT}
_WIDE, _PHONETIC, _RICH = 1, 4, 8

_Record = tuple[int, bytearray]


def prepare(streams: dict[str, bytes]) -> Source:
    book, source = streams["Workbook"], Source(b"", "xlsx")
    records = list(_opening_records(book))
    sheets = book[sum(4 + len(body) for _, body in records) :]
    formats = dict(BUILT_IN)
    for kind, body in records:
        if kind == _DATE_MODE:
            source.counts_from_1904 = bool(body[0])
        elif kind == _SHEET:
            source.sheets.append(None if body[4] & 3 else _string(body, 7, body[6]))
        elif kind == _FORMAT:
            formats[integer(body, 0, 2)] = _string(body, 4, integer(body, 2, 2))
    records = [record for record in records if record[0] != _FORMAT]
    for number, code in formats.items():
        text = (marking_format(code, source.dates) or code).encode("utf-16-le")
        body = bytearray(struct.pack("<HHB", number, len(text) // 2, _WIDE) + text)
        records.insert(1, (_FORMAT, body))
    growth = sum(4 + len(body) for _, body in records) + len(sheets) - len(book)
    for kind, body in records:
        if kind == _SHEET:
            struct.pack_into("<I", body, 0, integer(body, 0) + growth)
    source.data = _pack(records, sheets)
    source.twin = _pack(records, sheets) if _overwrite_scripts(records) else None
    return source


def prepare_excel_95(streams: dict[str, bytes]) -> Source:
    """Find only the sheets, since the older format lays its text out in another way."""
    entries = (body for kind, body in _opening_records(streams["Book"]) if kind == _SHEET)
    names = [None if body[4] & 3 else body[7:].decode("cp1252", "replace") for body in entries]
    return Source(pack_streams(streams), "xlsx", sheets=names)


def _opening_records(book: bytes) -> Iterator[_Record]:
    """Yield the records that stand before the sheets."""
    at, kind = 0, None
    while kind != _END:
        kind, size = integer(book, at, 2), integer(book, at + 2, 2)
        if kind == _PASSWORD:
            raise password_error()
        yield kind, bytearray(book[at + 4 : at + 4 + size])
        at += 4 + size


def _pack(records: list[_Record], sheets: bytes) -> bytes:
    opening = b"".join(struct.pack("<HH", kind, len(body)) + body for kind, body in records)
    return pack_streams({"Workbook": opening + sheets})


def _string(body: bytearray, at: int, length: int) -> str:
    width, encoding = (2, "utf-16-le") if body[at] & _WIDE else (1, "latin-1")
    return body[at + 1 : at + 1 + width * length].decode(encoding, "replace")


def _overwrite_scripts(records: list[_Record]) -> bool:
    """Overwrite the letters of scripts in the shared strings, and say whether there are any."""
    fonts = [_SCRIPTS.get(integer(body, 8, 2)) for kind, body in records if kind == _FONT]
    fonts.insert(4, None)  # no font has this number
    kinds = [kind for kind, _ in records]
    if not any(fonts) or _STRINGS not in kinds:
        return False
    first = kinds.index(_STRINGS)
    last = next(at for at in range(first + 1, len(kinds)) if kinds[at] != _CONTINUE)
    strings = _Strings([body for _, body in records[first:last]])
    while not strings.is_done:
        places, runs = strings.read()
        for (start, font), (end, _) in zip(runs, [*runs[1:], (len(places), 0)], strict=False):
            if font < len(fonts) and (script := fonts[font]):
                for body, at, width in places[start:end]:
                    overwrite(body, at, at + width, width, TWIN_LETTERS[script])
    return True


class _Strings:
    """Walks the shared strings, any of which may go on in the next record."""

    def __init__(self, bodies: list[bytearray]) -> None:
        self._bodies, self._at = bodies[::-1], 8

    @property
    def is_done(self) -> bool:
        return len(self._bodies) == 1 and self._at >= len(self._bodies[0])

    def read(self) -> tuple[list[tuple[bytearray, int, int]], list[tuple[int, int]]]:
        """Return where each character of the next string lies, and where each font starts."""
        length, flags = self._number(2), self._number(1)
        runs = self._number(2) if flags & _RICH else 0
        phonetic = self._number(4) if flags & _PHONETIC else 0
        places = []
        for _ in range(length):
            if self._at >= len(self._bodies[-1]):
                flags = self._number(1)  # each record states the width afresh
            places.append((self._bodies[-1], self._at, width := 1 + (flags & _WIDE)))
            self._at += width
        fonts = [(self._number(2), self._number(2)) for _ in range(runs)]
        self._number(phonetic)
        return places, fonts

    def _number(self, size: int) -> int:
        taken = bytearray()
        while len(taken) < size:
            if self._at >= len(self._bodies[-1]):
                self._bodies.pop()
                self._at = 0
            taken += (piece := self._bodies[-1][self._at : self._at + size - len(taken)])
            self._at += len(piece)
        return int.from_bytes(taken, "little")
