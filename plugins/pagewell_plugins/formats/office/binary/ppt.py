"""Finds the slides and scripts of a PowerPoint 97 file, as [MS-PPT] lays them out."""

import contextlib
import struct
from collections.abc import Iterator
from typing import NamedTuple

from pagewell.toolkit.documents import password_error
from pagewell_plugins.formats.office.binary.container import integer, pack_streams
from pagewell_plugins.formats.office.source import SUBSCRIPT, SUPERSCRIPT, TWIN_LETTERS, Source
from pagewell_plugins.formats.office.twins import overwrite, slide_letter

_STREAM = "PowerPoint Document"
_ENCRYPTED = 0xF3D1C4DF
_NOTES, _SLIDE_ENTRY, _SHOW, _TEXT_STYLE, _SLIDE_LIST = 0x3F1, 0x3F3, 0x3F9, 0xFA1, 0xFF0
#: The width of the characters in each kind of text record.
_WIDTHS = {0xFA0: 2, 0xFA8: 1}
_SLIDES, _NOTES_PAGES = 0, 2
_FIELDS = (0xFD8, 0xFF7, 0xFF8, 0xFF9, 0xFFA)
_GROUP, _SHAPE, _PROPERTIES, _FLAGS, _UNSEEN = 0xF003, 0xF004, 0xF00B, 0x3BF, 0x20002
_HIDDEN = 4
#: The size of each field of a style, by the bits that say that it is there.
_PARAGRAPH_FIELDS = {0xF: 2, 0x20: 4} | dict.fromkeys(
    (0x10, 0x40, 0x80, 0x100, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000), 2
)
_TABS, _AFTER_TABS = 0x100000, dict.fromkeys((0x10000, 0xE0000, 0x200000), 2)
_RUN_FIELDS = {0x40000: 4} | dict.fromkeys((0xFFFF, 1 << 16, 1 << 17, 1 << 21, 1 << 22, 1 << 23), 2)
_POSITION = 0x80000


class _Record(NamedTuple):
    kind: int
    instance: int
    start: int
    end: int


def prepare(streams: dict[str, bytes]) -> Source:
    data, user = streams[_STREAM], streams["Current User"]
    if integer(user, 12) == _ENCRYPTED:
        raise password_error()
    edit = integer(user, 16)
    offsets = _offsets(data, edit)
    document = _within(data, offsets[integer(data, edit + 24)])
    lists = {record.instance: record for record in document if record.kind == _SLIDE_LIST}
    slides = _pages(data, lists.get(_SLIDES), offsets)
    source = Source(b"", "ppt")
    for records in slides.values():
        shows = (integer(data, each.start + 10, 2) for each in records if each.kind == _SHOW)
        source.slides.append(not next(shows, 0) & _HIDDEN)
    for records in _pages(data, lists.get(_NOTES_PAGES), offsets).values():
        owners = (integer(data, each.start) for each in records if each.kind == _NOTES)
        slides.get(next(owners, 0), []).extend(records)
    twin = bytearray(data)
    for records in slides.values():
        _blank_unseen(twin, records)
    source.data = pack_streams({**streams, _STREAM: twin})
    for index, records in enumerate(slides.values()):
        _overwrite_text(twin, records, slide_letter(index))
    source.twin = pack_streams({**streams, _STREAM: twin})
    return source


def _offsets(data: bytes, edit: int) -> dict[int, int]:
    """Return where the newest copy of each object starts. Every save appends its changes."""
    offsets: dict[int, int] = {}
    while edit:
        directory = next(_within(data, integer(data, edit + 20)))
        at = directory.start
        while at < directory.end:
            count, first = divmod(integer(data, at), 1 << 20)
            for index in range(count):
                offsets.setdefault(first + index, integer(data, at + 4 + 4 * index))
            at += 4 + 4 * count
        edit = earlier if (earlier := integer(data, edit + 16)) < edit else 0
    return offsets


def _within(data: bytes, at: int) -> Iterator[_Record]:
    """Yield the record at an offset, and every record inside it."""
    end = at + 8 + integer(data, at + 4)
    while at + 8 <= end:
        instance, version = divmod(integer(data, at, 2), 16)
        record = _Record(integer(data, at + 2, 2), instance, at + 8, at + 8 + integer(data, at + 4))
        yield record
        at = record.start if version == 0xF else record.end


def _pages(
    data: bytes, listed: _Record | None, offsets: dict[int, int]
) -> dict[int, list[_Record]]:
    """Return the records of each page in a list, by its id. The list holds some of their text."""
    pages: dict[int, list[_Record]] = {}
    records: list[_Record] = []
    for record in _within(data, listed.start - 8) if listed else ():
        if record.kind == _SLIDE_ENTRY:
            records = list(_within(data, offsets[integer(data, record.start)]))
            pages[integer(data, record.start + 12)] = records
        records.append(record)
    return pages


def _blank_unseen(data: bytearray, records: list[_Record]) -> None:
    """Blank hidden shapes' text, and the asterisk that stands for a slide's number or date."""
    text = None
    hidden, shape, groups = range(0), range(0), {}
    for record in records:
        start, end = record.start, record.end
        if record.kind == _GROUP:
            groups[start + 8] = end
        elif record.kind == _SHAPE:  # a group's first shape speaks for all of it
            shape = range(start, groups.get(start, end))
        elif record.kind == _PROPERTIES and start not in hidden:
            listed = struct.iter_unpack("<HI", data[start : start + 6 * record.instance])
            if any(key == _FLAGS and bits & _UNSEEN == _UNSEEN for key, bits in listed):
                hidden = shape
        elif width := _WIDTHS.get(record.kind):
            text = record
            if start in hidden:
                data[start:end] = b" ".ljust(width, b"\0") * (len(data[start:end]) // width)
        elif record.kind in _FIELDS and text:
            at = text.start + int.from_bytes(data[start : start + 4], "little") * _WIDTHS[text.kind]
            if at < text.end and data[at] == ord("*"):
                data[at] = ord(" ")


def _overwrite_text(twin: bytearray, records: list[_Record], letter: str) -> None:
    start = end = width = 0
    for record in records:
        if record.kind in _WIDTHS:
            start, end, width = record.start, record.end, _WIDTHS[record.kind]
            overwrite(twin, start, end, width, letter)
        elif record.kind == _TEXT_STYLE and end > start:
            style = bytes(twin[record.start : record.end])
            with contextlib.suppress(ValueError):  # some programs write too few runs
                for first, last, script in _scripts(style, (end - start) // width):
                    span = start + first * width, min(start + last * width, end)
                    overwrite(twin, *span, width, TWIN_LETTERS[script])
            start = end


def _scripts(style: bytes, length: int) -> Iterator[tuple[int, int, str]]:
    """Yield where each script starts and ends. The paragraphs' styles stand before the runs'."""
    at = covered = 0
    while covered <= length:
        covered, bits = covered + integer(style, at), integer(style, at + 6)
        at += 10 + _size(bits, _PARAGRAPH_FIELDS)
        at += (2 + 4 * integer(style, at, 2) if bits & _TABS else 0) + _size(bits, _AFTER_TABS)
    covered = 0
    while covered < length:
        first, covered, bits = covered, covered + integer(style, at), integer(style, at + 4)
        at += 8 + _size(bits, _RUN_FIELDS)
        if bits & _POSITION:
            if height := integer(style, at, 2):
                yield first, covered, SUBSCRIPT if height & 0x8000 else SUPERSCRIPT
            at += 2


def _size(bits: int, fields: dict[int, int]) -> int:
    return sum(size for mask, size in fields.items() if bits & mask)
