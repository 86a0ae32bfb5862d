"""What the readers of Word and Office files share: their result, their zips and their errors."""

import contextlib
import io
import posixpath
import zipfile
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from functools import partial
from typing import Any, TypeVar

import attrs
from lxml import etree

from pagewell import (
    Extraction,
    FetchError,
    LimitError,
    NoContentError,
    Page,
    Remedy,
    UnsupportedContentError,
)
from pagewell.toolkit.nodes import flat_text
from pagewell.toolkit.parsing import parse
from pagewell.toolkit.processes import read_in_child
from pagewell.toolkit.words import unless_placeholder

T = TypeVar("T")

#: Opens the old binary formats, and the new ones when they are encrypted.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
TICKED, UNTICKED = "☒", "☐"

_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
# The names that Office, OpenDocument and EPUB give to each field, best first.
_TEXT_FIELDS = {
    "title": ("title",),
    "author": ("initial-creator", "creator"),
    "description": ("description",),
}
_DATE_FIELDS = {"published": ("created", "creation-date", "date"), "modified": ("modified",)}


@attrs.frozen
class Document:
    html: str
    metadata: dict[str, Any]
    doubt: str | None = None


class Archive:
    """A zip whose parts are unpacked on demand. Together they may have `max_bytes`."""

    def __init__(self, data: bytes, max_bytes: int) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._max_bytes = self._room = max_bytes
        self.names = dict.fromkeys(self._zip.namelist())

    def read(self, name: str) -> bytes:
        part = self._zip.getinfo(name)
        if part.flag_bits & 1:
            raise password_error()
        self._room -= part.file_size
        if self._room < 0:
            cause = f"the file unpacks to over {self._max_bytes:,} bytes"
            raise LimitError.past("max_body_bytes", cause)
        return self._zip.open(part).read(part.file_size)

    def xml_parts(self) -> dict[str, bytes]:
        """Return the parts that hold text. Pictures and embedded files are never unpacked."""
        return {name: self.read(name) for name in self.names if name.endswith((".xml", ".rels"))}


def pack(parts: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def parse_part(part: bytes) -> etree._Element:
    root = etree.fromstring(part, _PARSER)
    etree.strip_tags(root, etree.Entity)
    return root


def related(parts: Mapping[str, bytes], name: str) -> dict[str, tuple[str, str]]:
    """Return the kind and the name of each part that an Office part refers to, by its id."""
    folder, file = posixpath.split(name)
    links = parse_part(parts.get(posixpath.join(folder, "_rels", f"{file}.rels"), b"<none/>"))
    return {
        link.get("Id", ""): (
            link.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/"),
        )
        for link in links
    }


def drawn_lines(root: etree._Element) -> list[str]:
    """Return the paragraphs of an Office drawing or diagram."""
    lines = (" ".join(_words(paragraph).split()) for paragraph in root.iter("{*}p"))
    return list(filter(None, lines))


def _words(paragraph: etree._Element) -> str:
    return "".join(each.text or " " for each in paragraph.iter("{*}t", "{*}br"))


def password_error() -> UnsupportedContentError:
    return UnsupportedContentError("the file has a password", Remedy("save a copy without one"))


@contextlib.contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    """Report any failure as damage, since the libraries have few errors of their own."""
    try:
        yield
    except (FetchError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, etree.XMLSyntaxError) and error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from None
        is_lookup = isinstance(error, LookupError | StopIteration)
        detail = f"a part is missing: {error}".strip(": ") if is_lookup else str(error)
        cause = f"the file is damaged, or is no {kind} ({detail[:200]})"
        raise UnsupportedContentError(cause) from None


def read_properties(part: bytes) -> dict[str, str]:
    """Return the metadata in a part that lists a file's properties."""
    try:
        root = parse_part(part)
    except etree.XMLSyntaxError:
        return {}
    return as_metadata(lambda name: root.findtext(f".//{{*}}{name}"))


def as_metadata(look_up: Callable[[str], str | None]) -> dict[str, str]:
    """Return metadata from a file's properties, without placeholders and impossible dates."""
    fields = {}
    for field, names in (_TEXT_FIELDS | _DATE_FIELDS).items():
        value = next(filter(None, map(look_up, names)), "").strip()
        with contextlib.suppress(ValueError):
            is_text = field in _TEXT_FIELDS
            fields[field] = (
                unless_placeholder(value) if is_text else str(date.fromisoformat(value[:10]))
            )
    return {field: value for field, value in fields.items() if value}


def read_file(read: Callable[[bytes, int], T], page: Page) -> T:
    """Call `read` with the page's bytes and `max_body_bytes`, under the caps for files."""
    data = page.body.encode(errors="replace") if isinstance(page.body, str) else page.body
    return read_in_child(partial(read, data, page.limits.max_body_bytes), page.limits)


def to_extraction(document: Document, page: Page) -> Extraction:
    body = parse(document.html, page.limits).select_one("body")
    if body is None or not body.text.strip():
        raise NoContentError(document.doubt or "the file has no text to show")
    opening = (flat_text(block) for block in body.select("body > h1:nth-child(-n+3)"))
    metadata = {"title": next(opening, None), **document.metadata}
    return Extraction(body, doubt=document.doubt, metadata=metadata)
