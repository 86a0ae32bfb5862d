"""Reads a list of URLs as people save it: one to a line, or in a table's column.

URLs may hold commas too, so where a line can be read two ways, the reading stops.
"""

from __future__ import annotations

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator

import attrs

from pagewell import ConfigError, InvalidUrlError, normalize_url
from pagewell.toolkit.text import decode, trim

_SAMPLE_LINES = 500
_TITLE_LINES = 10
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_URL_WORDS = {"url", "uri", "link", "href", "address", "website", "site", "page", "loc", "domain"}
_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+")
# Any scheme, so that a mistyped URL is not taken for a heading.
_SCHEME = re.compile(r"[^\w#]{0,2}\w*:?//")
# These read as bare hosts, but are numbers, or headings such as page.url.
_NOT_A_HOST = re.compile(r"\d+(?:\.\d+){1,2}|[\w.]+\.(?:url|uri|href)", re.IGNORECASE)
_STATED_DELIMITER = re.compile(r'"?sep=([^\r\n"])"?$', re.IGNORECASE)
_TRAILING_COMMENT = re.compile(r"[ \t]#.*")
_COMMENTS = ("#", "```")


def entries(data: bytes, name: str, column: str | None) -> Iterator[str]:
    """Yield each entry, or raise `ConfigError`. A name that ends in .csv or .tsv marks a table."""
    lines, delimiters = _lines(data), "\t,;|"
    if stated := _STATED_DELIMITER.match(lines[0]):
        lines[0], delimiters = "\n", stated[1]
    named = name.lower().endswith((".csv", ".tsv"))
    splits = [_Table(lines, delimiter) for delimiter in delimiters]
    tables = [table for table in splits if stated or table.is_likely(named)]
    if tables or column is not None:
        best = max(tables or splits, key=lambda table: (len(table.headings), table.rows_split))
        yield from filter(None, best.entries(column))
    else:
        yield from _plain_entries(lines)


def _lines(data: bytes) -> list[str]:
    if data.startswith(_WORKBOOKS):
        raise ConfigError("this is a workbook or an archive; save the URLs as CSV or plain text")
    # Ctrl-Z ends the files of some DOS and Windows tools.
    text = decode(data).rstrip("\x1a\0")
    if "\0" in text:
        raise ConfigError("this is not text; save the URLs as UTF-8, one to a line")
    return [line.removeprefix("\ufeff") + "\n" for line in re.split(r"\r\n?|\n", text)]


def _plain_entries(lines: list[str]) -> list[str]:
    entries = []
    for line in map(trim, lines):
        entry = "" if line.startswith(_COMMENTS) else trim(_TRAILING_COMMENT.sub("", line))
        if entry[:1] == entry[-1:] == '"':
            entry = trim(entry[1:-1].replace('""', '"'))
        if entry:
            entries.append(entry)
    # A spreadsheet's only column has a heading, and perhaps titles above that.
    top = itertools.takewhile(lambda entry: not _is_url(entry), entries[:_TITLE_LINES])
    return entries[max((n for n, entry in enumerate(top, 1) if _names_urls(entry)), default=0) :]


@attrs.frozen
class _Row:
    number: int
    lines: list[str]
    cells: list[str]


class _Table:
    """A file as one delimiter splits it. Its first lines decide the headings and the column."""

    def __init__(self, lines: list[str], delimiter: str) -> None:
        self._lines, self._delimiter = lines, delimiter
        rows = list(self._rows(lines[:_SAMPLE_LINES]))
        self._body = [row for row in rows if any(map(_is_url, row.cells))]
        self.rows_split = sum(len(row.cells) > 1 for row in self._body)
        top = rows[: rows.index(self._body[0])] if self._body else rows
        heading = max(top, key=_heading_rank, default=None)
        self._heading = heading if heading and _heading_rank(heading)[1] else _Row(0, [], [])
        self.headings = self._heading.cells

    def is_likely(self, named_as_table: bool) -> bool:
        if len(self.headings) > 1 and "url" in map(str.casefold, self.headings):
            return True
        if self.rows_split * 2 <= len(self._body):
            return not self._body and len(self.headings) > 1 and _heading_rank(self._heading)[0]
        if len(self.headings) > 1 or self._delimiter == "\t":
            return True
        # With no headings, a line may be one URL that holds the delimiter.
        split = [row for row in self._body if len(row.cells) > 1]
        sure = any(not _is_url(row.cells[0]) or self._url_ends(row, 0) for row in split)
        if len(split) < len(self._body):
            return sure and named_as_table
        return sure or (named_as_table and not self.headings)

    def entries(self, wanted: str | None) -> Iterator[str]:
        column = self._column(wanted)
        widths = [len(row.cells) for row in self._body if self._url_ends(row, column)]
        width = len(self.headings) if len(self.headings) > 1 else min(widths, default=column + 1)
        for row in self._rows(self._lines):
            self._require_closed_quotes(row, column, width)
            cells, filled = row.cells, [cell for cell in row.cells if cell]
            if row.number <= self._heading.number or cells == self.headings:
                continue
            if len(filled) == 1 and (_SCHEME.match(filled[0]) or len(cells) <= column):
                yield filled[0]
            elif len(cells) <= column:
                if any(map(_SCHEME.match, cells)):
                    raise ConfigError(f"line {row.number} has too few cells; mend it")
                yield self._delimiter.join(cells)  # no URL, so it gets a failure row
            elif len(cells) <= width or (wanted and not self.headings):
                yield cells[column]
            elif not _is_url(cells[column]) and any(map(_SCHEME.match, cells)):
                raise ConfigError(f"line {row.number} has too many cells; mend it")
            elif self._url_ends(row, column):
                yield cells[column]
            elif column == len(self.headings) - 1:  # the rest can only be part of the URL
                yield self._delimiter.join(cells[column:])
            else:
                raise ConfigError(
                    f"line {row.number}: the URL may or may not end before "
                    f"{self._delimiter + cells[column + 1][:40]!r}. Put it in quotation marks"
                    + ("" if self.headings else f", add headings, or pass --column {column + 1}")
                )

    def _rows(self, lines: list[str]) -> Iterator[_Row]:
        """Yield all but blank rows and comments. A quotation that is never closed ends in NUL."""
        reader = csv.reader([*lines, "\0"], delimiter=self._delimiter, skipinitialspace=True)
        done = 0
        try:
            for raw in reader:
                cells = [trim(cell) for cell in raw]
                is_comment = cells and cells[0].startswith(_COMMENTS) and not any(cells[1:])
                if any(cells) and not is_comment and done < len(lines):
                    yield _Row(done + 1, lines[done : reader.line_num], cells)
                done = reader.line_num
        except csv.Error as error:
            if lines is self._lines:  # a sample may be of a plain list
                raise ConfigError(f"line {done + 1} is not valid CSV: {error}") from None

    def _require_closed_quotes(self, row: _Row, column: int, width: int) -> None:
        """Refuse a stray quotation mark, which would swallow the rows up to the next one."""
        split = (line.replace('"', "").split(self._delimiter) for line in row.lines[1:])
        records = (c for c in split if len(c) >= width and _is_url(trim(c[column])))
        if "\0" in row.cells[-1] or "\n" in "".join(row.cells[column : column + 1]) or any(records):
            raise ConfigError(f"line {row.number} opens a quotation that is not closed; mend it")

    def _url_ends(self, row: _Row, column: int) -> bool:
        """Whether the next cell is surely no part of the URL in `column`."""
        if self._delimiter == "\t" or not any(row.cells[column + 1 :]):
            return len(row.cells) > column
        url, after = row.cells[column : column + 2]
        has_words = " " in _TRAILING_COMMENT.sub("", after).strip()
        return has_words or f"{url}{self._delimiter}{after}" not in "".join(row.lines)

    def _column(self, wanted: str | None) -> int:
        headings = [heading.casefold() for heading in self.headings]
        columns = list(range(max([len(headings), *(len(row.cells) for row in self._body)])))
        if wanted is not None:
            for names in (headings, [str(n + 1) for n in columns]):
                if wanted.strip().casefold() in names:
                    return names.index(wanted.strip().casefold())
            problem = f"there is no column {wanted.strip()!r}"
        elif headings.count("url") == 1:
            return headings.index("url")
        else:
            cells = [(n, c) for row in self._body for n, c in enumerate(row.cells) if _is_url(c)]
            # A file name looks like a bare host, so those count only where nothing has a scheme.
            counts = Counter([n for n, c in cells if _SCHEME.match(c)] or [n for n, _ in cells])
            found = sorted(n for n in counts if counts[n] * 2 >= max(counts.values()))
            named = [n for n in found if n < len(headings) and _names_urls(self.headings[n])]
            if len(named) == 1 or len(found) == 1:
                return (named or found)[0]
            problem = "several columns hold URLs" if found else "no column holds URLs"
            columns = found or columns
        labels = {n: repr(heading[:40]) for n, heading in enumerate(self.headings) if heading}
        choices = ", ".join(labels.get(n, str(n + 1)) for n in columns[:20])
        raise ConfigError(f"{problem}. Choose with --column from: {choices}")


def _heading_rank(row: _Row) -> tuple[bool, int]:
    """Rank a row above the URLs as the row of headings: by its names, then by its fullness."""
    named, filled = any(map(_names_urls, row.cells)), sum(map(bool, row.cells))
    is_comment = row.cells[0].startswith("# ") and "url" not in [c.lstrip("# ") for c in row.cells]
    is_record = not named and row.cells[0].isdigit()
    return (False, 0) if is_comment or is_record else (named and filled > 1, filled)


def _is_url(cell: str) -> bool:
    try:
        return bool(
            _SCHEME.match(cell) or (normalize_url(cell) and not _NOT_A_HOST.fullmatch(cell))
        )
    except InvalidUrlError:
        return False


def _names_urls(heading: str) -> bool:
    words = [word.lower() for word in _WORD.findall(heading[:100])]
    return any(word in _URL_WORDS or word.removesuffix("s") in _URL_WORDS for word in words)
