"""A row as a line of a results file. Users store these, so the format only ever gains keys."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from pagewell.batch.rows import Row, without_password

#: The options that shape `content`. A file holds rows of one such set.
SHAPING_OPTIONS = ("format", "links", "images", "comments", "selector")

_RESULT_TYPES = {"url": str, "content": str, "strategy": str, "quality": str, "metadata": dict}
_FAILURE_TYPES = {"url": str, "error": str, "error_type": str}
# JSON allows these unescaped, but `str.splitlines` and some editors break lines at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")
_OPENING = b'{"url": "'
_URL_TEXT = re.compile(rb'(?:[^"\\]++|\\.?)*+')
_AFTER_URL = (b'", "content": "', b'", "error": "')


def to_line(row: Row, shape: Mapping[str, Any]) -> bytes:
    stored: dict[str, Any] = {"url": None, **row}
    stored["url"] = without_password(row["url"])
    if "metadata" in stored:
        stored["metadata"] = {**stored["metadata"], "options": shape}
    text = json.dumps(stored, ensure_ascii=False)
    text = _LINE_BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return text.encode(errors="backslashreplace") + b"\n"


def from_line(line: bytes) -> dict[str, Any] | None:
    """Return the row that a line holds, if it holds one."""
    row = _json(line)
    if isinstance(row, dict):
        for types in (_RESULT_TYPES, _FAILURE_TYPES):
            if all(isinstance(row.get(key), kind) for key, kind in types.items()):
                return row
    return None


def is_torn(line: bytes, *, after_rows: bool) -> bool:
    """Whether a line is what an interrupted write leaves. Alone in a file, it must be surely so."""
    if line.endswith(b"\n") or _json(line) is not None:
        return False
    line = line.rstrip(b"\0")  # after a power cut, a file can be longer than its data
    if after_rows:
        return line[:1] in (b"{", b"")
    if not line.startswith(_OPENING):
        return bool(line) and _OPENING.startswith(line)
    url = _URL_TEXT.match(line, len(_OPENING))
    assert url
    rest = line[url.end() :]
    return any(rest[: len(after)] == after[: len(rest)] for after in _AFTER_URL)


def _json(line: bytes) -> Any:
    try:
        return json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
