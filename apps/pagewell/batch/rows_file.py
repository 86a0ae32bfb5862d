"""The JSON Lines file that a batch appends to. It is also the only record of what is done.

Users store these files, so a row only ever gains keys.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from io import FileIO
from pathlib import Path
from typing import Any, BinaryIO

from pagewell import ConfigError, ContentOptions, Options
from pagewell.batch.rows import StoredRow, user_digest, without_password

_RESULT_TYPES = {"url": str, "content": str, "strategy": str, "quality": str, "metadata": dict}
_FAILURE_TYPES = {"url": str, "error": str, "error_type": str}
# JSON allows these unescaped, but `str.splitlines` and some editors break lines at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")
_URL_VALUE = re.compile(rb'^(\{"url": ")(?:[^"\\]++|\\.?)*+')
_ROW_STARTS = (b'{"url": "", "content": "', b'{"url": "", "error": "')
_SECONDS_BETWEEN_SYNCS = 1.0
_BLANK = b"\xef\xbb\xbf \t\r\n"


class RowsFile:
    """Holds the file's lock while open. Nothing is changed until every line has been checked."""

    def __init__(
        self, path: str | os.PathLike[str], shape: Mapping[str, Any], like: RowsFile | None = None
    ) -> None:
        """Open and lock the file. With `like`, it gets that file's permissions."""
        self._name, self._shape = os.fspath(path), shape
        self.path = Path(path).resolve()
        self._file = self._open_locked(self.path)
        self._synced_at = time.monotonic()
        if like:
            shutil.copymode(like.path, self.path)

    def close(self) -> None:
        if not self._file.closed:
            with self._file, self._named_errors():
                os.fsync(self._file.fileno())

    def rows(self) -> Iterator[tuple[int, StoredRow]]:
        """Yield each row with its offset."""
        return ((offset, row) for offset, _, row in self._lines() if row)

    def row_at(self, offset: int) -> StoredRow:
        with self._reader(offset) as reader:
            return dict(_json(reader.readline()))

    def resume(self, keep: Callable[[StoredRow], bool]) -> None:
        """Check the file, mend its end, and drop the rows not to `keep`."""
        length, ends_line, dropped = 0, True, set()
        for offset, line, row in self._lines():
            length, ends_line = offset + len(line), line.endswith(b"\n")
            if row and not keep(row):
                dropped.add(offset)
        with self._named_errors():
            if length < os.fstat(self._file.fileno()).st_size:
                self._file.truncate(length)
            if not ends_line:
                self._file.write(b"\n")
        if dropped:
            self._replace_lines(line for at, line, _ in self._lines() if at not in dropped)

    def rewrite(self, rows: Iterable[StoredRow]) -> None:
        self._replace_lines(to_line(row, self._shape) for row in rows)

    def delete(self) -> None:
        self._file.close()
        self.path.unlink(missing_ok=True)

    def append(self, row: StoredRow) -> None:
        """Hand a row to the operating system, whole or not at all."""
        rest = memoryview(to_line(row, self._shape))
        with self._named_errors():
            length = self._file.seek(0, os.SEEK_END)
            try:
                while rest:
                    rest = rest[self._file.write(rest) :]
            except OSError:
                self._file.truncate(length)
                raise
            if time.monotonic() - self._synced_at > _SECONDS_BETWEEN_SYNCS:
                os.fsync(self._file.fileno())
                self._synced_at = time.monotonic()

    def _reader(self, offset: int) -> BinaryIO:
        self._file.seek(offset)
        return os.fdopen(self._file.fileno(), "rb", closefd=False)

    def _lines(self) -> Iterator[tuple[int, bytes, StoredRow | None]]:
        """Yield each line but a torn last one, with its offset, and its row unless it is blank."""
        offset, after_rows = 0, False
        with self._reader(0) as reader:
            for number, line in enumerate(reader, 1):
                if row := _from_line(line):
                    self._require_same_shape(row, number)
                    after_rows = True
                elif _is_torn(line, after_rows=after_rows):
                    return
                elif line.strip(_BLANK):
                    remedy = "mend or delete that line" if after_rows else "choose another output"
                    raise ConfigError(
                        f"{self._name}: line {number} is not a row that `pagewell batch` wrote, "
                        f"so the file is left as it is; {remedy}"
                    )
                position = self._file.tell()
                yield offset, line, row
                self._file.seek(position)  # the caller may have read a row elsewhere
                offset += len(line)

    def _require_same_shape(self, row: dict[str, Any], number: int) -> None:
        stored = None if "error" in row else row["metadata"].get("options")
        for name, value in self._shape.items() if isinstance(stored, dict) else ():
            if stored and (made := {"extra": {}, **stored}.get(name, value)) != value:
                raise ConfigError(
                    f"{self._name}: line {number} was made with {name} = {json.dumps(made)}"
                    f", not {json.dumps(value)}; use the same options, or another output"
                )

    def _replace_lines(self, lines: Iterable[bytes]) -> None:
        """Replace the file in one step, so that a crash leaves either the old or the new."""
        descriptor, name = tempfile.mkstemp(".tmp", f".{self.path.name}.", self.path.parent)
        draft = Path(name)
        with self._named_errors(), contextlib.ExitStack() as undo:
            undo.callback(draft.unlink, missing_ok=True)
            with os.fdopen(descriptor, "wb") as writer:
                writer.writelines(lines)
                writer.flush()
                os.fsync(descriptor)
            shutil.copymode(self.path, draft)
            if sys.platform == "win32":  # where an open file can be neither moved nor replaced
                self._file.close()
                replacement = self._open_locked(draft.replace(self.path))
            else:
                replacement = undo.enter_context(self._open_locked(draft))
                draft.replace(self.path)
            undo.pop_all()
        self._file.close()
        self._file = replacement

    def _open_locked(self, path: Path) -> FileIO:
        file = FileIO(path, "a+")
        # Another run may have replaced the file between our opening it and our locking it.
        if _lock(file) and os.path.samestat(os.fstat(file.fileno()), path.stat()):
            return file
        file.close()
        raise ConfigError(f"{self._name}: another `pagewell batch` is writing to this file")

    @contextlib.contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"{error.strerror}; the rows so far are safe, and another run will resume"
            raise OSError(error.errno, message, self._name) from None


def shape_of(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that shape `content`, as JSON holds them. A file has one such set."""
    options = Options(**keywords)
    shape = {name: getattr(options, name) for name in ("format", *ContentOptions.__annotations__)}
    return dict(json.loads(json.dumps(shape, default=str)))


def to_line(row: StoredRow, shape: Mapping[str, Any]) -> bytes:
    # A torn line is known by how it starts.
    stored: dict[str, Any] = {"url": None, "error" if "error" in row else "content": None, **row}
    stored["url"] = without_password(row["url"])
    if (
        "user_digest" not in row
        and "***@" not in row["url"]
        and (digest := user_digest(row["url"]))
    ):
        stored["user_digest"] = digest
    if "error" not in stored:
        stored["metadata"] = {**stored["metadata"], "options": shape}
    text = json.dumps(stored, ensure_ascii=False)
    text = _LINE_BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return text.encode(errors="backslashreplace") + b"\n"


def _from_line(line: bytes) -> dict[str, Any] | None:
    row = _json(line)
    if isinstance(row, dict):
        for types in (_RESULT_TYPES, _FAILURE_TYPES):
            if all(isinstance(row.get(key), kind) for key, kind in types.items()):
                return row
    return None


def _is_torn(line: bytes, *, after_rows: bool) -> bool:
    """Whether a line is what an interrupted write leaves. Alone in a file, it must be surely so."""
    if line.endswith(b"\n") or _json(line) is not None:
        return False
    line = line.rstrip(b"\0")  # after a power cut, a file can be longer than its data
    if after_rows:
        return line[:1] in (b"{", b"")
    start = _URL_VALUE.sub(rb"\1", line, count=1)
    return bool(line) and any(row.startswith(start[: len(row)]) for row in _ROW_STARTS)


def _json(line: bytes) -> Any:
    try:
        return json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None


def _lock(file: FileIO) -> bool:
    """Take a lock that the system releases when the process ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**31 - 2)  # a locked byte cannot be read, so not one near the start
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
