"""Removes running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from pagewell.toolkit.text import ends_sentence
from pagewell_plugins.pdf.lines import Line, Sheet, body_size

#: A margin's line stands this many font sizes clear of the body.
MIN_GAP = 1.7
MAX_MARGIN_ROWS = 2
#: The share of a page's height, at its top and at its foot, in which body text is rare.
MARGIN = 0.085
#: In points. Text there of up to this size is no heading, however small the body's is.
LARGEST_SIZE = 10.5

_PAGE = r"(?:page|pg|p|pp|seite|s|p[áa]g(?:ina)?|strona|strana|sida|side|sivu|стр(?:аница)?|صفحة)"
_OF = r"(?: ?(?:/|[^\W\d]{1,3}) ?[0-9]{1,4})?"
_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,4}(?![0-9])")
#: A page number and no more: "3", "- 3 -", "Page 3 of 9", "A-3", "2-3", "第 3 页".
_FOLIO = re.compile(
    rf"[-–—~(\[<|•· ]*(?:{_PAGE}\W*|第 ?|\w{{1,3}} ?[-–] ?)?[0-9]{{1,4}}{_OF}"
    r"(?: ?[页頁쪽].{0,9}| ?ページ)?\W*",
    re.IGNORECASE,
)
_NAMED_FOLIO = re.compile(rf"\b{_PAGE}\W{{0,2}}[0-9]{{1,4}}{_OF}|\b[0-9]+ ?(?:/|of) ?[0-9]+", re.I)
#: After a colon comes a label's value, as in "Order: 1002".
_SEPARATOR = re.compile(r"(?<![:#])\t| [-–—|•·/] ")
_ROMAN = re.compile(r"[ivx]{1,5}")
_ONLY_PAGE = re.compile(r"(?:page )?1(?: ?(?:of|/) ?1)?", re.IGNORECASE)


def without_margins(sheets: list[Sheet]) -> list[Line]:
    """Return the lines, less those at a page's edge that recur or that count the pages."""
    lines = [line for sheet in sheets for line in sheet.lines]
    size = body_size(lines)
    recurring: defaultdict[tuple[int, object], list[Line]] = defaultdict(list)
    dropped = set()
    for sheet in sheets:
        for line in _edge_lines(sheet.lines):
            _, bottom, _, top = sheet.box.turned(round(line.turns) - sheet.turns)
            is_outside = min(line.baseline - bottom, top - line.baseline) < MARGIN * (top - bottom)
            # Text on its side within the body is a chart's label.
            if line.turns != sheet.turns and not is_outside:
                continue
            if line.table or line.size > max(1.15 * size, LARGEST_SIZE * is_outside):
                continue
            if _ONLY_PAGE.fullmatch(line.text) or _ROMAN.fullmatch(line.text):
                dropped.add(line)
            is_apart = is_outside or line.size < 0.95 * size
            height = round(line.baseline / 4)
            if is_apart or not _is_sentence(line.text):
                recurring[height, line.text].append(line)
            # A page number keeps its distance from the page's position.
            for number in _page_numbers(line, is_outside, is_apart):
                recurring[height, number - line.page].append(line)
    needed = 2 if len(sheets) <= 4 else 3
    for alike in recurring.values():
        if len({line.page for line in alike}) >= needed:
            dropped.update(alike)
    return [line for line in lines if line not in dropped]


def _page_numbers(line: Line, is_outside: bool, is_apart: bool) -> set[int]:
    """Return the numbers that are set as a page's number is, rather than as part of a phrase."""
    fields = _SEPARATOR.split("".join(_spaced(line)).strip())
    ends = [fields[0], fields[-1]]
    found = [field for field in (fields if is_apart else ends) if _FOLIO.fullmatch(field)]
    if _is_sentence(line.text):
        # A footnote opens with its number too.
        found = [field for field in found if is_outside or field == fields[-1]]
    elif is_apart:
        found += _NAMED_FOLIO.findall(line.text)
        # In bold, or after one word, it is more likely a heading's: "Question 2".
        first, *rest = line.text.split()
        if len(rest) > 1 and not line.bold and (is_outside or not rest[-2].islower()):
            found += filter(str.isdecimal, (first, rest[-1]))
    return {int(number) for field in found for number in _NUMBER.findall(field)}


def _spaced(line: Line) -> Iterator[str]:
    """Yield the words, with a tab for each wide gap."""
    right = line.left
    for word in sorted(line.words, key=lambda word: word.left):
        yield ("\t" if word.left - right > 0.9 * line.size else " ") + word.text
        right = word.right


def _is_sentence(text: str) -> bool:
    return ends_sentence(text.rstrip(')"”’'))


def _edge_lines(page: list[Line]) -> Iterator[Line]:
    """A page's number may be upright beside a table on its side, so each direction has edges."""
    for turns in range(4):
        own = [line for line in page if round(line.turns) % 4 == turns]
        downwards = sorted(own, key=lambda line: -line.baseline)
        if len(own) <= MAX_MARGIN_ROWS < len(page):
            yield from own
        else:
            yield from chain(_before_gap(downwards), _before_gap(downwards[::-1]))


def _before_gap(lines: list[Line]) -> list[Line]:
    """Return the outermost row or two, if white space parts them from the rest."""
    rows = 1
    for at in range(1, len(lines)):
        gap = abs(lines[at].baseline - lines[at - 1].baseline)
        if gap > MIN_GAP * lines[at - 1].size:
            return lines[:at]
        rows += gap > lines[at].size / 2
        if rows > MAX_MARGIN_ROWS:
            break
    return []
