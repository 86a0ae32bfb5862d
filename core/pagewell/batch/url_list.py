"""Reads a list of URLs as people save it: one to a line, or in a spreadsheet's column."""

from __future__ import annotations

import io
import itertools
import re
from collections.abc import Iterator

from w3lib.encoding import html_to_unicode

from pagewell import ConfigError
from pagewell.batch.spreadsheet import cleaned, is_comment, is_url, names_urls, read_column

_TRAILING_COMMENT = re.compile(r"[ \t]#")
_TITLE_LINES = 10
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TABLE_SUFFIXES = (".csv", ".tsv")


def read_url_list(data: bytes, name: str = "the list", column: str | None = None) -> Iterator[str]:
    """Yield each entry of a list, or raise `ConfigError`. An entry need not be a valid URL.

    Args:
        name: The file's name, for messages. One that ends in .csv or .tsv marks a table.
        column: The heading or number of a table's URL column, where that is not plain to see.
    """
    try:
        text = _decoded(data)
        named_as_table = name.lower().endswith(_TABLE_SUFFIXES)
        cells = read_column(text, column, named_as_table=named_as_table)
        yield from _plain_entries(text) if cells is None else cells
    except ConfigError as error:
        raise ConfigError(f"{name}: {error.message}") from None


def _decoded(data: bytes) -> str:
    if data.startswith(_WORKBOOKS):
        raise ConfigError("this is a workbook or an archive; save the URLs as CSV or plain text")
    # Ctrl-Z ends the files of some DOS and Windows tools.
    text = html_to_unicode("text/plain", data)[1].rstrip("\x1a\0")
    if "\0" in text:
        raise ConfigError("this is not text; save the URLs as UTF-8, one to a line")
    return text


def _plain_entries(text: str) -> Iterator[str]:
    entries = filter(None, map(_entry, io.StringIO(text, newline=None)))
    first = list(itertools.islice(entries, _TITLE_LINES))
    # A spreadsheet's only column has a heading, and perhaps titles above that.
    above_urls = itertools.takewhile(lambda entry: not is_url(entry), first)
    skipped = max((n for n, entry in enumerate(above_urls, 1) if names_urls(entry)), default=0)
    return itertools.chain(first[skipped:], entries)


def _entry(line: str) -> str:
    if is_comment(line := cleaned(line)):
        return ""
    entry = cleaned(_TRAILING_COMMENT.split(line, 1)[0])
    if entry[:1] == entry[-1:] == '"':
        return cleaned(entry[1:-1].replace('""', '"'))
    return entry
