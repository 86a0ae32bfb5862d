"""Reads the numbers in a stream, and packs streams into a compound file."""

import struct
from collections.abc import Mapping

_SECTOR = 4096
_FREE, _END, _TABLE_SECTOR = -1, -2, -3
_HEADER = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16) + struct.pack("<5H6x", 62, 4, 0xFFFE, 12, 6)
_TABLE_PLACES = 109


def integer(data: bytes | bytearray, at: int, size: int = 4) -> int:
    if at + size > len(data):
        raise ValueError("a record is cut short")
    return int.from_bytes(data[at : at + size], "little")


def pack_streams(streams: Mapping[str, bytes | bytearray]) -> bytes:
    """Return a compound file of a few streams. Each is padded, so that none is a short stream."""
    names = sorted(streams, key=lambda name: (len(name), name.upper()))
    directory, chain, body = _entry("Root Entry", 5, _FREE, 1, _END, 0), [_END], []
    for number, name in enumerate(names, 1):
        size = max(len(streams[name]), _SECTOR)
        sectors, start = -(-size // _SECTOR), len(chain)
        sibling = number + 1 if number < len(names) else _FREE
        directory += _entry(name, 2, sibling, _FREE, start, size)
        chain += [*range(start + 1, start + sectors), _END]
        body.append(streams[name].ljust(sectors * _SECTOR, b"\0"))
    count = -(-len(chain) // (_SECTOR // 4 - 1))
    places = [*range(len(chain), len(chain) + count), *[_FREE] * (_TABLE_PLACES - count)]
    chain += [_TABLE_SECTOR] * count
    header = _HEADER + struct.pack("<118i", 1, count, 0, 0, _SECTOR, _END, 0, _END, 0, *places)
    table = struct.pack(f"<{len(chain)}i", *chain).ljust(count * _SECTOR, b"\xff")
    return b"".join([header.ljust(_SECTOR, b"\0"), directory.ljust(_SECTOR, b"\0"), *body, table])


def _entry(name: str, kind: int, sibling: int, child: int, start: int, size: int) -> bytes:
    label = f"{name}\0".encode("utf-16-le")
    return struct.pack(
        "<64sHBB3i36xiQ", label, len(label), kind, 1, _FREE, sibling, child, start, size
    )
