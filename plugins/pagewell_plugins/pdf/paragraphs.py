"""Groups lines into headings, paragraphs, list items and code, by their fonts and spacing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

import attrs
from turbohtml import Element, Text

from pagewell.toolkit.text import ends_sentence, is_wide
from pagewell_plugins.pdf.grids import covered
from pagewell_plugins.pdf.lines import (
    BULLET,
    SUPERSCRIPTS,
    Cell,
    Line,
    Spans,
    Table,
    body_size,
    is_typewritten,
)

HEADING_SCALE = 1.15
MAX_HEADING_LENGTH = 150
#: Lines this much further apart than usual belong to different paragraphs.
PARAGRAPH_GAP = 1.2
#: The same, in mid-sentence or where a superscript has pushed the lines apart.
STRETCHED_GAP = 1.45
NEIGHBOURS = 6

_ENUMERATOR = re.compile(r"\s*(?:\(?(?:[0-9]{1,3}|[a-z])[.)]|\[[0-9]{1,3}\]) ")
_TICKS = tuple("✓✔✗✘☐☑☒")
_SECTION_NUMBER = re.compile(r"[0-9]{1,2}(?:\.[0-9]{1,2}){0,4}\.? \w")
_DOT_LEADER = re.compile(r"(?:\. ?){5}")

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_UNSPACED = re.compile("[\u2e80-\u9fff\uff00-\uffef]")


def to_html(lines: list[Line]) -> Element:
    """Return elements rather than markup, so that the text stays text."""
    lines = _whole_rows(lines)
    size = body_size(lines)
    if is_typewritten(lines):
        lines = [attrs.evolve(line, monospaced=False) for line in lines]
    groups = _LineGrouper(lines, size, _usual_leading(lines, size)).groups()
    words = _unbroken_words(lines)
    heading_sizes = sorted({g[0].size for g in groups if _is_heading(g, size)}, reverse=True)
    levels = {each: min(level, 6) for level, each in enumerate(heading_sizes, start=1)}
    elements: list[Element] = []
    begun = -1
    for group in groups:
        if table := group[0].table:
            parts = [(line.page, line.table) for line in group if line.table]
            elements.append(_table(parts, table.headers, begun, words))
        else:
            tag, texts = "p", _ready_lines([line.text for line in group], words)
            if _is_heading(group, size):
                is_large = group[0].size >= HEADING_SCALE * size
                tag = f"h{max(levels[group[0].size], 1 if is_large else 2)}"
            elif all(line.monospaced for line in group):
                tag, texts = "pre", _code(group)
            elif bullet := BULLET.match(texts[0]):
                tag, texts[0] = "li", texts[0][bullet.end() :]
            if not "".join(texts).strip():
                continue
            elements.append(Element(tag, children=list(_by_page(group, texts, begun))))
        begun = group[-1].page
    article = Element("article")
    for is_item, run in groupby(elements, key=lambda element: element.tag == "li"):
        children = list(run)
        article.extend([Element("ul", children=children)] if is_item else children)
    return article


def _by_page(group: list[Line], texts: list[str], begun: int) -> Iterator[Element | Text]:
    """Yield a block's text, with an anchor where each page after `begun` starts."""
    for page, own in groupby(zip(group, texts, strict=True), lambda pair: pair[0].page):
        if page > begun:
            yield _anchor(page)
        yield Text("".join(text for _, text in own))


def _anchor(page: int) -> Element:
    return Element("a", {"id": f"page={page + 1}"})


def _table(parts: list[tuple[int, Table]], headers: int, begun: int, words: set[str]) -> Element:
    """Return one table of its parts on successive pages."""
    rows: list[Element] = []
    for page, table in parts:
        for cells in _rows_under(parts[0][1], table):
            tag = "th" if len(rows) < headers else "td"
            rows.append(row := Element("tr"))
            for text, start, stop, height in cells:
                sizes = {"colspan": stop - start, "rowspan": height}
                spans = {name: str(size) for name, size in sizes.items() if size > 1}
                joined = "".join(_ready_lines(text.split("\n"), words))
                row.append(cell := Element(tag, spans, [Text(joined)]))
                if page > begun:
                    cell.insert(0, _anchor(begun := page))
    sections = {"thead": rows[:headers], "tbody": rows[headers:]}
    return Element("table", None, [Element(tag, None, own) for tag, own in sections.items() if own])


@attrs.frozen
class _LineGrouper:
    lines: list[Line]
    body_size: float
    #: The usual distance between baselines, in font sizes.
    leading: float

    def groups(self) -> list[list[Line]]:
        groups: list[list[Line]] = []
        for at, line in enumerate(self.lines):
            if groups and self._continues(groups[-1], at):
                groups[-1].append(line)
            else:
                groups.append([line])
        return groups

    def _continues(self, group: list[Line], at: int) -> bool:
        last, line = group[-1], self.lines[at]
        if last.table or line.table:
            return line.page == last.page + 1 and _is_same_table(group[0].table, line.table)
        drop = (last.baseline - line.baseline) / line.size
        starts_column = line.page != last.page or drop < 0
        if group[0].monospaced and line.monospaced:
            return starts_column or drop < 2.5 * self.leading
        if group[0].monospaced or abs(line.size - last.size) > 0.6 or BULLET.match(line.text):
            return False
        is_closed = _is_closed(last)
        if line.text.startswith(_TICKS):
            return False
        if line.bold != last.bold and not line.text[:1].islower():
            return False
        is_stretched = _continues_sentence(last, line) or any(c in SUPERSCRIPTS for c in line.text)
        gap = STRETCHED_GAP if is_stretched else PARAGRAPH_GAP
        if not starts_column and drop > gap * self.leading:
            return False
        if line.size >= HEADING_SCALE * self.body_size:
            return not starts_column and not _SECTION_NUMBER.match(line.text)
        if not self._is_full(at - 1) or (is_closed and _ENUMERATOR.match(line.text)):
            return False
        if starts_column:
            return not is_closed
        is_item = len(group) == 1 and (BULLET.match(last.text) or _ENUMERATOR.match(last.text))
        return not (is_closed and line.left > last.left + 0.8 * line.size and not is_item)

    def _is_full(self, at: int) -> bool:
        """Whether the line ended for lack of room, so that the next one carries on from it."""
        line, following = self.lines[at], self.lines[at + 1]
        width = line.right - line.left
        if _DOT_LEADER.search(line.text) or line.is_table_row:
            return False
        if line.text.endswith(("-", "\xad")):
            return True
        nearby = self.lines[max(0, at - NEIGHBOURS) : at + NEIGHBOURS]
        margin = max(n.right for n in nearby if abs(n.left - line.left) < 4 * line.size)
        next_word = following.text.lstrip().partition(" ")[0]
        letters = 2 if is_wide(next_word[:1]) else len(next_word)
        # A sentence that goes on in lower case outweighs a ragged margin.
        slack = max(8, width / line.size / 3) if _continues_sentence(line, following) else 1.5
        return width > 10 * line.size and margin - line.right < (0.6 * letters + slack) * line.size


def _is_same_table(first: Table | None, part: Table | None) -> bool:
    """Whether a table goes on from an earlier page, in its columns and with no header."""
    return bool(first and part and not part.headers and _rows_under(first, part))


def _rows_under(first: Table, part: Table) -> list[list[Cell]]:
    """Return a later part's rows, with the columns that are empty on its page. None may be new."""
    width, spans = len(first.columns), [covered(*column, first.columns) for column in part.columns]
    if len(spans) == width:
        pairs = zip(first.columns, part.columns, strict=True)
        return part.rows if all(a[0] < b[1] and b[0] < a[1] for a, b in pairs) else []
    starts = [start for start, stop in spans if start < stop]
    is_plain = all(len(row) == len(spans) for row in part.rows)
    if not is_plain or len(set(starts)) < len(spans) or 2 * len(spans) <= width:
        return []
    rows = [dict(zip(starts, (cell.text for cell in row), strict=True)) for row in part.rows]
    return [[Cell(row.get(at, ""), at, at + 1) for at in range(width)] for row in rows]


def _is_closed(line: Line) -> bool:
    return ends_sentence(line.text) or line.text.endswith((":", "”", '"'))


def _continues_sentence(line: Line, following: Line) -> bool:
    return following.text.lstrip()[:1].islower() and not _is_closed(line)


def _whole_rows(lines: list[Line]) -> list[Line]:
    """Put back together a row that PDFium broke at a gap or a change of font."""
    rows: list[list[Line]] = []
    for line in lines:
        last = rows[-1][-1] if rows else None
        size = max(line.size, last.size) if last else 0
        is_level = last and last.page == line.page and abs(last.baseline - line.baseline) < size / 2
        if last and is_level and line.left > last.right - size and not (last.table or line.table):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [
        attrs.evolve(
            max(row, key=lambda part: len(part.text)),
            text=" ".join(part.text for part in row),
            spans=Spans(span for part in row for span in part.spans),
            left=row[0].left,
            right=row[-1].right,
        )
        if len(row) > 1
        else row[0]
        for row in rows
    ]


def _usual_leading(lines: list[Line], size: float) -> float:
    drops = Counter(
        round((above.baseline - below.baseline) / size, 1)
        for above, below in pairwise(lines)
        if above.size == below.size == size and not _is_closed(above)
    )
    return next((drop for drop, _ in drops.most_common() if 0.9 <= drop <= 2.5), 1.3)


def _is_heading(group: list[Line], size: float) -> bool:
    if len(group) > 3 or sum(len(line.text) for line in group) > MAX_HEADING_LENGTH:
        return False
    first = group[0]
    if (
        _DOT_LEADER.search(group[-1].text)
        or BULLET.match(first.text)
        or first.monospaced
        or first.table
        or not any(map(str.isalpha, first.text))
    ):
        return False
    stands_out = all(line.bold for line in group) and first.size >= size and len(group) == 1
    if first.is_table_row and first.size < HEADING_SCALE * size:
        return False
    # A heading may ask or exclaim.
    last = group[-1].text
    is_sentence = last.endswith((",", ";", ":")) or (
        ends_sentence(last) and last.rstrip()[-1] not in "!?！？؟"
    )
    return first.size >= HEADING_SCALE * size or (stands_out and not is_sentence)


def _code(group: list[Line]) -> list[str]:
    """Return lines as code, with indentation and blank lines recovered from their places."""
    pitch = 0.6 * group[0].size
    edge = min(line.left for line in group)
    drops = [above.baseline - below.baseline for above, below in pairwise(group)]
    step = min((drop for drop in drops if drop > 0), default=0)
    rows = [
        "\n" * (drop > 1.6 * step)
        + " " * min(round((line.left - edge) / pitch), 80)
        + _aligned(line, pitch)
        for line, drop in zip(group, [0, *drops], strict=True)
    ]
    return [*(f"{row}\n" for row in rows[:-1]), rows[-1]]


def _aligned(line: Line, pitch: float) -> str:
    """Return a line of code with as many spaces as each gap holds. PDFium gives one for any gap."""
    first, *rest = line.words
    if any(after.left < before.left for before, after in pairwise(line.words)):
        return line.text.lstrip()
    longest = max(line.words, key=lambda word: len(word.text))
    pitch = max((longest.right - longest.left) / max(len(longest.text), 1), 0.8 * pitch)
    text = first.text
    for before, word in zip(line.words, rest, strict=False):
        is_apart = before.text[-1:].isalnum() and word.text[:1].isalnum()
        spaces = round((word.left - before.right) / pitch - 0.1)
        text += " " * min(max(spaces, is_apart), 80) + word.text
    return text


def _unbroken_words(lines: list[Line]) -> set[str]:
    """Return the words written within one line, which tell "co-op" from "co-lour"."""
    words: set[str] = set()
    for before, line in pairwise(["", *(line.text for line in lines)]):
        found = _WORD.findall(line.lower())
        words.update(found[before.endswith("-") : len(found) - line.endswith("-")])
    return words


def _ready_lines(texts: list[str], words: set[str]) -> list[str]:
    """Return a paragraph's lines, ready to be joined. A word broken between two is made whole."""
    lines = [text.strip() for text in texts]
    return [*(_ready_to_join(a, b, words) for a, b in pairwise(lines)), lines[-1]]


def _ready_to_join(line: str, following: str, words: set[str]) -> str:
    if line.endswith("\xad"):
        return line[:-1]
    if line.endswith("-") and line[-2:-1].isalnum():
        return line if _keeps_hyphen(line, following, words) else line[:-1]
    return line if _UNSPACED.match(line[-1:]) and _UNSPACED.match(following) else f"{line} "


def _keeps_hyphen(line: str, following: str, words: set[str]) -> bool:
    last_word = line[:-1].rpartition(" ")[2]
    head, tail = _WORD.findall(last_word.lower()), _WORD.match(following.lower())
    if not head or not tail or not line[-2].isalpha() or "/" in last_word:
        return True
    if head[-1] + tail[0] in words:
        return False
    if following[0].isupper() or "-" in head[-1] or f"{head[-1]}-{tail[0]}" in words:
        return True
    return len(head[-1]) > 3 and {head[-1], tail[0]} <= words
