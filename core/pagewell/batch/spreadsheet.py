"""Tells a table from a plain list, whose URLs may hold commas too, and finds its URL column."""

from __future__ import annotations

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator

import attrs

from pagewell import ConfigError, InvalidUrlError, normalize_url

_DELIMITERS = "\t,;|"
_SAMPLE_ROWS = 200
_URL_WORDS = {"url", "uri", "link", "href", "address", "website", "site", "page", "loc", "domain"}
_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+")
_SCHEME = re.compile(r"\W{0,2}https?://", re.IGNORECASE)
# These read as bare hosts, but are numbers, or headings such as page.url.
_NOT_A_HOST = re.compile(r"\d+(?:\.\d+){1,2}|[\w.]+\.(?:url|uri|href)", re.IGNORECASE)
_STATED_DELIMITER = re.compile(r'"?sep=([^\r\n"])"?[\r\n]', re.IGNORECASE)
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"


def cleaned(text: str) -> str:
    return text.strip().strip(_INVISIBLE).strip()


def is_comment(first_cell: str) -> bool:
    return first_cell.startswith(("#", "```"))


def is_url(cell: str) -> bool:
    try:
        normalize_url(cell)
    except InvalidUrlError:
        return False
    return not _NOT_A_HOST.fullmatch(cell)


def names_urls(heading: str) -> bool:
    if "//" in heading:
        return False  # a mistyped URL, which must get its row
    words = [word.lower() for word in _WORD.findall(heading[:100])]
    return any(word in _URL_WORDS or word.removesuffix("s") in _URL_WORDS for word in words)


@attrs.frozen
class _Table:
    """The first rows of a file, split one way."""

    delimiter: str
    #: The rows above the first that holds a URL: titles, blank rows and the headings.
    top: list[list[str]]
    body: list[list[str]]

    @classmethod
    def of(cls, text: str, delimiter: str) -> _Table:
        rows = list(itertools.islice(_rows(text, delimiter, strict=False), _SAMPLE_ROWS))
        start = next((n for n, row in enumerate(rows) if _is_record(row)), len(rows))
        return cls(delimiter, rows[:start], [row for row in rows[start:] if _is_data(row)])

    @property
    def heading_index(self) -> int | None:
        """Of the rows at the top, the best named, then the fullest, then the first."""
        ranks = {
            n: (_filled(row) > 1 and any(map(names_urls, row)), _filled(row), -n)
            for n, row in enumerate(self.top)
            if _filled(row) and (_is_data(row) or row[0] == "#")
        }
        return max(ranks, key=ranks.__getitem__, default=None)

    @property
    def headings(self) -> list[str]:
        return [] if (index := self.heading_index) is None else self.top[index]

    def is_convincing(self, named_as_table: bool) -> bool:
        split = [row for row in self.body if len(row) > 1]
        if len(split) * 2 <= len(self.body):
            return not self.body and len(self.headings) > 1 and any(map(names_urls, self.headings))
        if len(self.headings) > 1 or self.delimiter == "\t":
            return True
        # Without headings, "https://host/a,b" could be one URL or two cells.
        if any(not is_url(row[0]) or _holds_words(row[1:]) for row in split):
            return named_as_table or len(split) == len(self.body)
        same_width = len({len(row) for row in self.body}) == 1
        return same_width and (named_as_table or not any(any(row[1:]) for row in split))

    def url_column(self, wanted: str | None) -> int:
        headings = [heading.casefold() for heading in self.headings]
        if wanted is not None:
            if (wanted := wanted.strip()).casefold() in headings:
                return headings.index(wanted.casefold())
            width = max(map(len, [headings, *self.body]))
            if wanted in map(str, range(1, width + 1)):
                return int(wanted) - 1
            raise ConfigError(f"there is no column {wanted!r}. {self._choices(range(width))}")
        if headings.count("url") == 1:
            return headings.index("url")
        columns = self._columns_with_urls()
        named = [n for n in columns if n < len(headings) and names_urls(self.headings[n])]
        if len(columns) > 1 and len(named) != 1:
            raise ConfigError(f"several columns hold URLs. {self._choices(columns)}")
        if not columns:
            raise ConfigError(f"no column holds URLs. {self._choices(range(len(headings)))}")
        return (named or columns)[0]

    def _columns_with_urls(self) -> list[int]:
        cells = [(n, cell) for row in self.body for n, cell in enumerate(row) if is_url(cell)]
        # A file name looks like a bare host, so those count only where nothing has a scheme.
        counts = Counter(n for n, cell in cells if _SCHEME.match(cell))
        counts = counts or Counter(n for n, _ in cells)
        most = max(counts.values(), default=0)
        return sorted(n for n, count in counts.items() if count * 2 >= most)

    def _choices(self, columns: range | list[int]) -> str:
        names = dict(enumerate(self.headings))
        listed = ", ".join(
            repr(names[n][:40]) if names.get(n) else str(n + 1) for n in columns[:20]
        )
        return f"Choose with --column from: {listed}"


def read_column(text: str, wanted: str | None, *, named_as_table: bool) -> Iterator[str] | None:
    """Return the cells of the URL column, or None if the text is not a table."""
    delimiters = _DELIMITERS
    if stated := _STATED_DELIMITER.match(text):
        delimiters, text = stated[1], text[stated.end() - 1 :]
    splits = [_Table.of(text, delimiter) for delimiter in delimiters]
    tables = [t for t in splits if stated or t.is_convincing(named_as_table)]
    if not tables and wanted is None:
        return None
    table = max(tables or splits, key=lambda t: (len(t.headings), _rows_split(t)))
    return _cells(text, table, table.url_column(wanted))


def _cells(text: str, table: _Table, column: int) -> Iterator[str]:
    headings = table.headings
    first = 0 if table.heading_index is None else table.heading_index + 1
    for row in itertools.islice(_rows(text, table.delimiter, strict=True), first, None):
        if not _is_data(row) or row == headings or column >= len(row):
            continue
        # In the last column, an unquoted delimiter can only be part of the URL.
        is_last = column == len(headings) - 1 and table.delimiter != "\t"
        spilled = is_last and any(row[column + 1 :]) and not _holds_words(row[column + 1 :])
        if cell := table.delimiter.join(row[column:]) if spilled else row[column]:
            yield cell


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline=None)
    ended = False

    def source() -> Iterator[str]:
        nonlocal ended
        yield from (line.removeprefix("\ufeff") for line in lines)
        ended = True

    reader = csv.reader(source(), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            # The reader asks for a line past the last only from inside a quoted cell.
            if ended and strict:
                raise ConfigError(f"line {line} opens a quotation that is never closed")
            yield [cleaned(cell) for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ConfigError(f"line {line} is not valid CSV: {error}") from None


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _is_data(row: list[str]) -> bool:
    numbered = len(row) > 1 and row[0][1:].isdigit()
    return any(row) and (numbered or not is_comment(row[0]))


def _is_record(row: list[str]) -> bool:
    return _is_data(row) and any(map(is_url, row))


def _holds_words(cells: list[str]) -> bool:
    return any(" " in cell.partition(" #")[0].strip() for cell in cells)


def _rows_split(table: _Table) -> int:
    return sum(len(row) > 1 and any(map(is_url, row)) for row in table.body)
