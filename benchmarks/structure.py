"""Checks that the Markdown, rendered by markdown-it, has the structure of `format="html"`.

python -m benchmarks.structure CORPORA [CORPUS ...]

The two must have the same code blocks, headings, list items, tables, links and pictures, in the
same order, and the same text, with no words run together. These differences are allowed, because
Markdown cannot hold them:

- A table's cell is one line, so the blocks inside it count only as text, with its items' markers.
- A table has one header row and no spans. Stacked headers may be joined, a spanning cell may be
  repeated, and empty rows and columns may go.
- Lists count only in digits, so a lettered item is a bullet that opens with its letter.
- A quotation is its text between quotation marks.
"""

from __future__ import annotations

import argparse
import html
import string
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache
from itertools import accumulate, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import lxml.html
from lxml.html import HtmlElement
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from benchmarks import corpora
from pagewell import Fetch, FetchError, NoContentError
from pagewell.toolkit.tags import BLOCK_TAGS

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
#: Notes and formulas are rendered as `format="html"` spells them.
_SPELLINGS = {
    "footnote_ref": "[{label}]",
    "footnote_reference_open": "<div>[{label}] ",
    "footnote_reference_close": "</div>",
    "math_inline": "${tex}$",
    "math_inline_double": "$${tex}$$",
    "math_block": "<p>$${tex}$$</p>",
}
_NUMERALS = dict(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        strict=True,
    )
)
_fetcher = cache(Fetch)


class _Cell(NamedTuple):
    text: str
    addresses: frozenset[str]
    #: Whether the cell starts at this place, and does not only span it.
    starts: bool = True
    is_header: bool = False


_EMPTY = _Cell("", frozenset(), starts=False)


def differences(markdown: str, markup: str) -> list[str]:
    """Say where the rendered Markdown departs from the HTML."""
    wanted, found = _parse(markup), _parse(_reader().render(markdown))
    tables = zip_longest(_take_tables(wanted), _take_tables(found), fillvalue=[])
    faults = [fault for old, new in tables if (fault := _table_difference(old, new))]
    old, new = list(_parts(wanted)), list(_parts(found))
    faults += [f"lacks {part[:100]!r}" for part in Counter(old) - Counter(new)]
    faults += [f"adds {part[:100]!r}" for part in Counter(new) - Counter(old)]
    if not faults and old != new:
        faults.append("has its parts in another order")
    if (text := _text(wanted)) != (other := _text(found)):
        at = max(next(i for i, (a, b) in enumerate(zip_longest(text, other)) if a != b) - 20, 0)
        faults.append(f"reads {other[at : at + 60]!r} for {text[at : at + 60]!r}")
    # A space that is only added, as beside a formula, does no harm.
    elif lost := _spaces(wanted) - _spaces(found):
        at = min(lost)
        faults.append(f"runs {text[:at][-20:]!r} into {text[at : at + 20]!r}")
    return faults


def check(page: bytes | str, url: str | None = None, content_type: str = "text/html") -> list[str]:
    """Extract a page in both formats, and return their differences."""
    markdown, markup = (
        _fetcher().extract_content(page, url, content_type, format=format)["content"]
        for format in ("markdown", "html")
    )
    return differences(markdown, markup)


def share_passing(pool: Executor, samples: list[corpora.Sample]) -> float:
    """Check the pages that have content, print those that fail, and return the share that pass."""
    results = list(pool.map(_check_sample, samples, chunksize=10))
    for sample, faults in zip(samples, results, strict=True):
        if faults:
            print(f"{sample.corpus}/{sample.name}: the Markdown {faults[0]} ({len(faults)} in all)")
    passed, checked = results.count([]), len(results) - results.count(None)
    print(f"structure: {passed} of {checked} pages with content pass")
    return passed / checked


def _check_sample(sample: corpora.Sample) -> list[str] | None:
    try:
        return check(sample.read(), sample.url, sample.content_type)
    except NoContentError:
        return None
    except FetchError as error:
        return [f"is missing: {error}"]


@cache
def _reader() -> MarkdownIt:
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    reader.use(footnote_plugin, inline=False, move_to_end=False)
    # As on GitHub and in Pandoc, the dollar signs of prices open no formula.
    prices = {"allow_space": False, "allow_digits": False, "allow_blank_lines": False}
    reader.use(dollarmath_plugin, allow_labels=False, double_inline=True, **prices)
    reader.normalizeLink = reader.normalizeLinkText = str
    for kind in _SPELLINGS:
        reader.add_render_rule(kind, _spell)
    return reader


def _spell(renderer: Any, tokens: list[Any], index: int, *_: Any) -> str:
    token = tokens[index]
    return _SPELLINGS[token.type].format(tex=html.escape(token.content), **token.meta)


def _parse(markup: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(huge_tree=True)
    root = lxml.html.document_fromstring(f"<body>{markup}</body>", parser)
    for quotation in root.iter("q"):
        quotation.text, quotation.tail = f"“{quotation.text or ''}", f"”{quotation.tail or ''}"
    for lettered in root.findall(".//ol[@type]"):
        kind, lettered.tag = lettered.get("type"), "ul"
        for number, item in enumerate(lettered.findall("li"), int(lettered.get("start", 1))):
            label = (_roman(number) if kind in "iI" else _letters(number)) or str(number)
            item.text = f"{label.upper() if kind.isupper() else label}. {item.text or ''}"
    return root


def _letters(number: int) -> str:
    rest, last = divmod(number - 1, 26)
    return _letters(rest) + string.ascii_lowercase[last] if number else ""


def _roman(number: int) -> str:
    value = next((value for value in _NUMERALS if value <= number), 0)
    return _NUMERALS[value] + _roman(number - value) if value else ""


def _text(element: HtmlElement) -> str:
    return "".join(element.text_content().split())


def _spaces(root: HtmlElement) -> set[int]:
    """Return where words are parted, as offsets in the text without its white space."""
    for block in root.iter("br", *BLOCK_TAGS):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    return set(accumulate(map(len, root.text_content().split())))


def _markers(root: HtmlElement) -> dict[HtmlElement, str]:
    markers = dict.fromkeys(root.iter("li"), "-")
    for numbered in root.iter("ol"):
        for number, item in enumerate(numbered.findall("li"), int(numbered.get("start", 1))):
            markers[item] = f"{number}."
    return markers


def _parts(root: HtmlElement) -> Iterator[str]:
    """Describe each part by what a reader gets from it."""
    markers = _markers(root)
    for part in root.iter("pre", "li", "table", "a", "img", *_HEADINGS):
        if part.tag == "pre":
            language = part.xpath("string(code/@class)").removeprefix("language-")
            lines = (line.rstrip() for line in part.text_content().split("\n"))
            yield f"code {language}: " + "\n".join(lines).strip("\n")
        elif part.tag == "li":
            depth = sum(1 for _ in part.iterancestors("li"))
            yield f"item {'  ' * depth}{markers[part]} {_text(part)}"
        elif part.tag == "a":
            yield f"link {part.get('href')} {_text(part)}"
        elif part.tag == "img":
            yield f"picture {part.get('src')}"
        else:
            yield f"{part.tag} {_text(part)}"


def _take_tables(root: HtmlElement) -> list[list[list[_Cell]]]:
    """Return each table's grid, and leave the table empty, to mark its place."""
    tables, markers = root.findall(".//table"), _markers(root)
    for item in root.findall(".//table//li"):
        item.text = f"{markers[item]} {item.text or ''}"
    grids = list(map(_grid, tables))
    for table in tables:
        table.clear(keep_tail=True)
    return grids


def _grid(table: HtmlElement) -> list[list[_Cell]]:
    """Lay the cells out as a browser does, without the rows and columns in which nothing starts."""
    rows = table.xpath("tr | thead/tr | tbody/tr") + table.xpath("tfoot/tr")
    placed: list[dict[int, _Cell]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for element in row.xpath("td | th"):
            while left in placed[top]:
                left += 1
            addresses = frozenset(element.xpath(".//a/@href | .//img/@src"))
            is_header = element.tag == "th" or row.getparent().tag == "thead"
            cell = _Cell(_text(element), addresses, is_header=is_header)
            columns = range(left, left + int(element.get("colspan", 1)))
            height = element.get("rowspan", "1").strip()
            for y in range(top, len(rows))[: (int(height) if height.isdecimal() else 1) or None]:
                if rows[y].getparent() is row.getparent():
                    placed[y].update(dict.fromkeys(columns, cell._replace(starts=False)))
            placed[top][left] = cell if cell.text or cell.addresses else _EMPTY
    used = sorted({x for row in placed for x, cell in row.items() if cell.starts})
    grid = [[row.get(x, _EMPTY) for x in used] for row in placed]
    return [row for row in grid if any(cell.starts for cell in row)]


def _table_difference(wanted: list[list[_Cell]], found: list[list[_Cell]]) -> str | None:
    sizes = [(len(grid), len(grid[0]) if grid else 0) for grid in (wanted, found)]
    # The Markdown's first row stands for the stacked headers, if it is short of rows.
    stacked = len(wanted) - len(found) + 1
    if sizes[0][1] != sizes[1][1] or stacked < 1:
        return f"has a table of {sizes[1]} rows and columns for one of {sizes[0]}"
    for y, row in enumerate(wanted):
        for old, new in zip(row, found[max(y - stacked + 1, 0)], strict=True):
            if y < stacked > 1:
                is_joined = old.text in new.text and old.addresses <= new.addresses
                is_right = not old.starts or (is_joined and (old.is_header or not old.text))
            else:
                is_right = old[:2] == new[:2] or not (old.starts or new.starts)
            if not is_right:
                return f"has the cell {new[:2]} for {old[:2]}"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", default=corpora.ALL, metavar="corpus")
    arguments = parser.parse_args()
    samples = [each for name in arguments.names for each in corpora.load(arguments.corpora, name)]
    with ProcessPoolExecutor() as pool:
        share_passing(pool, samples)


if __name__ == "__main__":
    main()
