"""Finds the hidden, deleted, raised and lowered text of a Word 97 file, as [MS-DOC] lays it out."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import TypeVar

from pagewell import UnsupportedContentError
from pagewell.toolkit.documents import password_error
from pagewell_plugins.formats.office.binary.container import integer, pack_streams
from pagewell_plugins.formats.office.source import SUBSCRIPT, SUPERSCRIPT, TWIN_LETTERS, Source
from pagewell_plugins.formats.office.twins import overwrite

T = TypeVar("T")

_WORD_97 = 0xC0
_ENCRYPTED, _SECOND_TABLE = 0x100, 0x200
#: Places in the header's list of tables.
_STYLES, _FOOTNOTES, _RUNS, _PARAGRAPHS, _PIECES, _ENDNOTES = 1, 2, 12, 13, 33, 46
#: Properties of a run.
_DELETED, _HIDDEN, _SCRIPT, _STYLE = 0x0800, 0x083C, 0x2A48, 0x4A30
_SCRIPTS = {1: SUPERSCRIPT, 2: SUBSCRIPT}
_AS_STYLE, _AGAINST_STYLE = 0x80, 0x81
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_PAGE = 512
_LONGEST_CHAIN = 30
#: An optional hyphen, of which the library writes nothing.
_NOTHING = 0x1F
#: The ends of cells and sections, and the marks of fields.
_STRUCTURE = (0x07, 0x0C, 0x13, 0x14, 0x15)


def prepare(streams: dict[str, bytes]) -> Source:
    main = streams["WordDocument"]
    if (flags := integer(main, 10, 2)) & _ENCRYPTED:
        raise password_error()
    if integer(main, 2, 2) < _WORD_97:
        raise UnsupportedContentError("the file is from Word 95 or earlier, which is not read")
    name = "1Table" if flags & _SECOND_TABLE else "0Table"
    tables = bytearray(streams[name])

    def place(index: int) -> slice:
        return slice(at := integer(main, 154 + 8 * index), at + integer(main, 158 + 8 * index))

    def table(index: int) -> bytes:
        return bytes(tables[place(index)])

    styles, pieces = _styles(table(_STYLES)), sorted(_pieces(table(_PIECES)))
    paragraphs = sorted(_formatted(main, table(_PARAGRAPHS), 13))
    shown, scripts = bytearray(main), []
    for run_start, run_end, changes in _formatted(main, table(_RUNS), 1):
        own = _properties(changes[1 : 1 + changes[0]] if changes else b"")
        for start, end, format_ in _overlaps(paragraphs, run_start, run_end):
            style = integer(format_, 1 if format_[0] else 2, 2) if format_ else 0
            settings = styles.get(style, {}) | styles.get(own.get(_STYLE, -1), {})
            inherited, toggle = bool(settings.get(_HIDDEN)), own.get(_HIDDEN, _AS_STYLE)
            hides = {_AS_STYLE: inherited, _AGAINST_STYLE: not inherited}.get(toggle, toggle)
            for span in _overlaps(pieces, start, end):
                if hides or own.get(_DELETED, 0) & 1:
                    _erase(shown, *span)
                elif script := _SCRIPTS.get((settings | own).get(_SCRIPT, 0)):
                    scripts.append((*span, TWIN_LETTERS[script]))
    for index in (_FOOTNOTES, _ENDNOTES):
        tables[place(index)] = _without_erased(table(index), shown, table(_PIECES))
    streams, twin = {**streams, name: bytes(tables)}, bytearray(shown)
    for each in scripts:
        overwrite(twin, *each)
    source = Source(pack_streams({**streams, "WordDocument": shown}), "doc")
    source.twin = pack_streams({**streams, "WordDocument": twin}) if scripts else None
    return source


def _erase(data: bytearray, start: int, end: int, width: int) -> None:
    for at in range(start, end, width):
        if integer(data, at, width) not in _STRUCTURE:
            data[at : at + width] = _NOTHING.to_bytes(width, "little")


def _without_erased(references: bytes, shown: bytearray, pieces: bytes) -> bytearray:
    """Move each erased reference to a note out of the text. The library finds them by position."""
    spans, position = [], 0
    for start, end, width in _pieces(pieces):
        spans.append((position, position := position + (end - start) // width, (start, width)))
    moved = bytearray(references)
    for at in range(0, (len(references) - 4) // 6 * 4, 4):
        cited = integer(references, at)
        first, _, (start, width) = spans[bisect_right(spans, cited, key=lambda span: span[0]) - 1]
        if integer(shown, start + (cited - first) * width, width) == _NOTHING:
            moved[at : at + 4] = position.to_bytes(4, "little")
    return moved


def _overlaps(
    spans: list[tuple[int, int, T]], start: int, end: int
) -> Iterator[tuple[int, int, T]]:
    """Yield the part of each of the sorted spans that lies between two offsets."""
    index = max(bisect_right(spans, start, key=lambda span: span[0]) - 1, 0)
    while index < len(spans) and spans[index][0] < end:
        first, last, detail = spans[index]
        if last > start:
            yield max(first, start), min(last, end), detail
        index += 1


def _pieces(table: bytes) -> Iterator[tuple[int, int, int]]:
    """Yield where each piece of the text starts and ends, and the width of its characters."""
    at = 0
    while table[at] == 1:
        at += 3 + integer(table, at + 1, 2)
    count, at = (integer(table, at + 1) - 4) // 12, at + 5
    for index in range(count):
        length = integer(table, at + 4 * index + 4) - integer(table, at + 4 * index)
        is_narrow, start = divmod(integer(table, at + 4 * count + 8 * index + 6), 1 << 30)
        yield (start // 2, start // 2 + length, 1) if is_narrow else (start, start + 2 * length, 2)


def _formatted(main: bytes, table: bytes, entry_size: int) -> Iterator[tuple[int, int, bytes]]:
    """Yield where each run or paragraph starts and ends, and the bytes of its format."""
    count = (len(table) - 4) // 8
    for index in range(count):
        start = integer(table, 4 * (count + 1 + index)) % (1 << 22) * _PAGE
        page = main[start : start + _PAGE]
        for entry in range(entries := integer(page, _PAGE - 1, 1)):
            at = 2 * page[4 * (entries + 1) + entry_size * entry]
            yield integer(page, 4 * entry), integer(page, 4 * entry + 4), page[at:] if at else b""


def _properties(changes: bytes) -> dict[int, int]:
    found, at = {}, 0
    while at + 2 < len(changes):
        code = integer(changes, at, 2)
        size = _OPERAND_SIZES[code >> 13] or 1 + changes[at + 2]
        found[code] = int.from_bytes(changes[at + 2 : at + 2 + size], "little")
        at += 2 + size
    return found


def _styles(table: bytes) -> dict[int, dict[int, int]]:
    """Return the properties that each style gives to its runs, with those that it inherits."""
    own, parents = {}, {}
    at, fixed = 2 + integer(table, 0, 2), integer(table, 4, 2)
    for index in range(integer(table, 2, 2)):
        style = table[at + 2 : at + 2 + integer(table, at, 2)]
        at += 2 + len(style) + len(style) % 2
        parents[index], kind = divmod(integer(style, 2, 2), 16) if style else (-1, 0)
        if kind in (1, 2):
            start = fixed + 4 + 2 * integer(style, fixed, 2)
            if kind == 1:  # a paragraph's style has the paragraph's properties first
                start += 2 + (size := integer(style, start, 2)) + size % 2
            size = int.from_bytes(style[start : start + 2], "little")
            own[index] = _properties(style[start + 2 : start + 2 + size])
    styles: dict[int, dict[int, int]] = {}
    for index in own:
        styles[index], parent = {}, index
        for _ in range(_LONGEST_CHAIN):
            styles[index], parent = own.get(parent, {}) | styles[index], parents.get(parent, -1)
    return styles
