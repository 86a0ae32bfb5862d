"""Undoes content codings without ever holding more than the limit, and notices a cut stream."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable
from typing import Any

import brotli

from pagewell.errors import LimitError, NetworkError, UnsupportedContentError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ACCEPT_ENCODING = "gzip, deflate, br, zstd"

_MAX_CODINGS = 3
_STEP = 1 << 16
# Servers write these where they mean "not compressed".
_NO_CODING = {"", "identity", "none", "utf-8", "utf8", "binary", "8bit", "chunked", "aws-chunked"}


def codings_of(header: str) -> list[str]:
    """Return the codings of a Content-Encoding header, refusing any that we cannot undo."""
    names = [name.strip() for name in header.lower().split(",")]
    codings = [name for name in names if name not in _NO_CODING]
    if len(codings) > _MAX_CODINGS:
        raise LimitError(f"the reply is compressed more than {_MAX_CODINGS} times over")
    for coding in codings:
        if coding not in _DECODERS:
            raise UnsupportedContentError(f"the reply has an unknown Content-Encoding, {coding!r}")
    return codings


def decompress(data: bytes, codings: list[str], limit: int) -> bytes:
    for coding in reversed(codings):
        try:
            data = _DECODERS[coding](data, limit)
        except EOFError:
            raise NetworkError(f"the reply's {coding} stream was cut off") from None
        except (zlib.error, brotli.error, zstd.ZstdError):
            raise NetworkError(f"the reply's {coding} stream is damaged") from None
    return data


def _members(
    data: bytes, limit: int, new_decoder: Callable[[], Any], signatures: tuple[bytes, ...] = ()
) -> bytes:
    """Decode streams that follow one another. Other bytes after a whole stream are padding."""
    output = bytearray()
    position = 0
    while True:
        decoder = new_decoder()
        while not decoder.eof:
            # Small steps keep `unused_data` small, and so many tiny members linear.
            if not (piece := data[position : position + 4096]):
                raise EOFError
            position += len(piece)
            output += decoder.decompress(piece, limit + 1 - len(output))
            if len(output) > limit:
                raise LimitError.body_over(limit)
        position -= len(decoder.unused_data)
        if not data.startswith(signatures, position):
            return bytes(output)


def _gzip(data: bytes, limit: int) -> bytes:
    return _members(data, limit, lambda: zlib.decompressobj(16 + zlib.MAX_WBITS), (b"\x1f\x8b",))


def _deflate(data: bytes, limit: int) -> bytes:
    # Servers disagree on whether "deflate" has a zlib header, so browsers take both.
    has_header = len(data) > 1 and data[0] & 15 == 8 and int.from_bytes(data[:2]) % 31 == 0
    window = zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS
    return _members(data, limit, lambda: zlib.decompressobj(window))


def _zstd(data: bytes, limit: int) -> bytes:
    skippable = [bytes([first]) + b"\x2a\x4d\x18" for first in range(0x50, 0x60)]
    return _members(data, limit, zstd.ZstdDecompressor, (b"\x28\xb5\x2f\xfd", *skippable))


def _brotli(data: bytes, limit: int) -> bytes:
    decoder = brotli.Decompressor()
    output = bytearray(decoder.process(data, output_buffer_limit=_STEP))
    while len(output) <= limit and not decoder.is_finished():
        if not (piece := decoder.process(b"", output_buffer_limit=_STEP)):
            break
        output += piece
    if len(output) > limit:
        raise LimitError.body_over(limit)
    if not decoder.is_finished():
        raise EOFError
    return bytes(output)


_DECODERS = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstd}
