"""Mirrors a file of rows as a folder of Markdown files, one for each page."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from pagewell import ConfigError, InvalidUrlError, normalize_url

_FIELDS = ("title", "author", "published", "modified", "language", "description", "content_hash")
_UNSAFE = re.compile(r"[^\w.@+=,-]+")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_PAGE_SUFFIX = re.compile(r"\.(?:x?html?|md)$", re.IGNORECASE)
# YAML takes these for line ends, or refuses them.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_PRUNED = re.compile(r'\{"url": "[^"]*", "error": (?=.*"pruned": true).*\}$')
_NAME_BYTES = 100
_PATH_BYTES = 600


def write_markdown_files(rows: Path, folder: Path, *, only_pruned: bool = False) -> int:
    """Write what differs, and delete the files of pages that are gone. Return the pages' count."""
    folder, count = folder.resolve(), 0
    spellings = _Spellings(folder)
    is_wanted = _PRUNED.match if only_pruned else str.strip
    with rows.open(encoding="utf-8-sig", errors="replace", newline="\n") as lines:
        for row in (json.loads(line) for line in lines if is_wanted(line)):
            opening = f"---\nurl: {_quoted(row['url'])}\n".encode()
            exact = _paths(folder, row["url"])
            paths = _inside(folder, map(spellings.existing, exact))
            places = (*paths, *_inside(folder, exact))
            own = next((path for path in places if _starts_with(path, opening)), None)
            if "error" not in row:
                path = own if own and own in paths else _free(folder, paths)
                _write(path, opening + _rest(row).encode(errors="replace"))
                spellings.add(path)
                count += 1
                if own and own != path:  # its old name clashed with another
                    own.unlink()
                    with contextlib.suppress(OSError):  # the folder holds other files
                        os.removedirs(own.parent)
            elif own and row["error_type"] == "NotFoundError":
                own.unlink()
    return count


class _Spellings:
    """The names in a folder, as a file system that ignores case and normalisation sees them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names: dict[Path, dict[str, str]] = {}

    def existing(self, path: Path) -> Path:
        """Return the path with each name spelt as the file or folder that is there already."""
        found = self._folder
        for name in path.relative_to(self._folder).parts:
            found /= self._names_in(found).get(_folded(name), name)
        return found

    def add(self, path: Path) -> None:
        while path != self._folder:
            self._names_in(path.parent).setdefault(_folded(path.name), path.name)
            path = path.parent

    def _names_in(self, parent: Path) -> dict[str, str]:
        if parent not in self._names:
            paths = sorted(parent.iterdir(), reverse=True) if parent.is_dir() else []
            self._names[parent] = {_folded(path.name): path.name for path in paths}
        return self._names[parent]


def _folded(name: str) -> str:
    # Windows compares in upper case, and macOS by case folding.
    return unicodedata.normalize("NFD", name).upper().casefold()


def _inside(folder: Path, paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if path.resolve().is_relative_to(folder)]


def _paths(folder: Path, url: str) -> list[Path]:
    """Return the page's plain path, then those for when another page or file has taken it."""
    try:
        parts = urlsplit(url if url.startswith("file:") else normalize_url(url))
    except (InvalidUrlError, ValueError):
        return []
    route = parts.fragment.lstrip("!") if parts.fragment.startswith(("/", "!")) else ""
    *folders, last = (parts.path.rstrip("/") + route if route else parts.path).split("/")
    host = parts.netloc.rpartition("@")[2]
    # No folder may have a file's name.
    names = [re.sub(r"(?i)\.md$", "_md", _safe(name)) for name in (host, *folders) if name]
    while len("/".join(names).encode()) > _PATH_BYTES:
        names.pop()
    name = _safe(_PAGE_SUFFIX.sub("", last) or "index")
    digest = hashlib.sha256(url.encode(errors="replace")).hexdigest()[:12]
    plain, marked = (folder.joinpath(*names, f"{name}{end}.md") for end in ("", f"-{digest}"))
    return [*([] if parts.query else [plain]), marked, folder / marked.name]


def _safe(segment: str) -> str:
    name = _UNSAFE.sub("_", unquote(segment)).encode()[:_NAME_BYTES].decode(errors="ignore")
    name = re.sub(r"^\.|\.$", "_", name)
    return f"_{name}" if _DEVICE.match(name) else name


def _starts_with(path: Path, opening: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(opening)) == opening


def _free(folder: Path, paths: list[Path]) -> Path:
    for path in paths:
        if not path.exists() and not any(parent.is_file() for parent in path.parents):
            return path
    raise ConfigError(f"{folder} holds other files in every place that a page could go")


def _write(path: Path, data: bytes) -> None:
    """Replace a file in one step, unless it is unchanged and so can keep its date."""
    if not path.exists() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        (draft := path.with_name(f".{path.name}.tmp")).write_bytes(data)
        draft.replace(path)


def _rest(row: dict[str, Any]) -> str:
    fields = {name: row["metadata"].get(name) for name in _FIELDS} | {"quality": row["quality"]}
    lines = [f"{name}: {_quoted(value)}\n" for name, value in fields.items() if value]
    return f"{''.join(lines)}---\n\n{row['content'].rstrip()}\n"


def _quoted(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
