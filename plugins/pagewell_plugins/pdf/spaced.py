"""Reads a table whose columns are parted by white space."""

import re
from itertools import accumulate, pairwise
from statistics import fmean

from pagewell_plugins.pdf.grids import (
    Column,
    Group,
    Placed,
    Span,
    cells_of,
    count_headers,
    covered,
    drawn_together,
    is_clear,
    place,
    split_band,
    unwrapped,
)
from pagewell_plugins.pdf.lines import Table
from pagewell_plugins.pdf.rows import Phrase, Row, cut
from pagewell_plugins.pdf.rules import Rules

MAX_HEADER_ROWS = 4

_SECTION = re.compile(r"[0-9A-Z]{1,2}(?:\.[0-9]{1,2})*\.?")
_ENTRY = re.compile(r"(?:\. ?){4} ?[0-9]{1,4}$")
_MARKER = re.compile(r"\W{1,3}|\(?\w{1,2}[.)]|\[\w{1,8}\]|[⁰¹²³⁴-⁹]+")


def spaced_table(rows: list[Row], rules: Rules, has_header: bool) -> Table | None:
    """Return None unless the rows line up in columns."""
    if len(columns := _columns(rows)) < 2:
        return None
    lines = [place(row, row.phrases, columns) for row in rows]
    if _is_running_text(lines, len(columns)):
        return None
    left, right = columns[0][1], columns[-1][0]
    ruled = [
        at
        for at, (above, below) in enumerate(pairwise(rows), start=1)
        if any(r.start < left and r.stop > right for r in rules.between(below.middle, above.middle))
    ]
    headers = count_headers([[line] for line in lines], has_header)
    # A wrapped cell may start above the rest of its row.
    starts = accumulate(map(len, drawn_together(lines)))
    start = max((at for at in starts if at <= headers), default=headers)
    if start and len(lines[start - 1].cells) >= max(2, len(columns) - 1):
        headers = start
    if (
        ruled
        and ruled[0] <= min(4, len(rows) / 2)
        and not any(n.values for n in lines[headers : ruled[0]])
    ):
        headers = max(headers, ruled[0])
    # The body alone knows the columns best, unless some are empty in it.
    if len(own := _columns(rows[headers:])) == len(columns):
        columns = own
    gutters = [(a[1], b[0]) for a, b in pairwise(columns)]
    head = [place(row, _headings(row, gutters), columns) for row in rows[:headers]]
    head_rows = _stacked(
        [_spread(line, head[n + 1 :], columns, rules) for n, line in enumerate(head)]
    )
    edges = [headers, *(at for at in ruled if at > headers), len(rows)]
    bands = [lines[start:stop] for start, stop in pairwise(edges)]
    split = split_band if len(bands) > 2 else unwrapped
    body = [group for band in bands for group in split(band)]
    cells = [cells_of(group, len(columns)) for group in (*head_rows, *body)]
    table = Table(cells, len(head_rows), columns)
    # Two lines of two phrases are as likely a pair of notes.
    full = sum(len({span for line in group for span in line.cells}) > 1 for group in body)
    is_enough = full > (0 if headers else 1 if len(columns) > 2 else 2)
    return table if is_enough and is_clear(table) and _is_aligned(lines[headers:]) else None


def _columns(rows: list[Row]) -> list[Column]:
    """Let the fullest rows set the columns. A phrase that then covers two of them spans them."""
    columns: list[Column] = []
    for row in sorted(rows, key=lambda row: (-len(row.phrases), row.baseline)):
        for phrase in row.phrases if len(row.phrases) > 1 else ():
            start, stop = covered(phrase.left, phrase.right, columns, slack=0)
            if stop == start:
                columns.insert(start, (phrase.left, phrase.right))
            elif stop == start + 1:
                left, right = columns[start]
                columns[start] = min(left, phrase.left), max(right, phrase.right)
    # A centred heading may miss the values under it, and an indented label those above it.
    users: list[set[int]] = [set() for _ in columns]
    for number, row in enumerate(rows):
        for phrase in row.phrases:
            start, stop = covered(phrase.left, phrase.right, columns)
            if stop == start + 1:
                users[start].add(number)
    for at in reversed(range(1, len(columns))):
        one, other = users[at - 1 : at + 1]
        is_apart = not one or not other or max(one) < min(other) or max(other) < min(one)
        is_heading = is_apart and min(max(one, default=0), max(other, default=0)) < 3
        # A justified heading has wide spaces.
        is_near = columns[at][0] - columns[at - 1][1] < 2 * rows[0].size
        is_stray = is_near and other <= one and other == {0} and len(rows) > 3
        if is_stray or (not one & other and (is_heading or at == 1)):
            columns[at - 1 : at + 1] = [(columns[at - 1][0], columns[at][1])]
            users[at - 1 : at + 1] = [one | other]
    return columns


def _is_aligned(body: list[Placed]) -> bool:
    """Whether no two values share a cell, and few rows run across the columns."""
    full = [line for line in body if len(line.row.phrases) > 1]
    joined = [line for line in full if len(line.cells) < len(line.row.phrases)]
    spanning = [line for line in full if any(stop - start > 1 for start, stop in line.cells)]
    if any(sum(p.is_value for p in line.row.phrases) > len(line.values) + 1 for line in joined):
        return False
    return 3 * max(len(joined), len(spanning)) <= len(full)


def _headings(row: Row, gutters: list[Column]) -> list[Phrase]:
    """Headings may stand closer than cells do. A title, which stands alone, stays whole."""
    return cut(row, gutters) if len(row.phrases) > 1 else row.phrases


def _spread(line: Placed, below: list[Placed], columns: list[Column], rules: Rules) -> Placed:
    """Widen each heading to the rule under it, or to the columns on which it is centred."""
    if not below or len(line.cells) >= max(len(each.cells) for each in below):
        return line
    under = rules.between(below[0].row.middle, line.row.baseline)
    spans, cells = list(line.cells), {}
    first = 1 if spans[0][0] else 0
    width, spare = divmod(len(columns) - 1, len(spans))
    shares = [(1 + n * width, 1 + (n + 1) * width) for n in range(len(spans))]
    # Headings that repeat over groups of one size need not be centred.
    repeats = [[p.text for (n, _), p in below[-1].cells.items() if a <= n < b] for a, b in shares]
    is_even = all(
        a <= start and stop <= b for (a, b), (start, stop) in zip(shares, spans, strict=True)
    )
    if is_even and not spare and len(spans) > 1 and all(each == repeats[0] for each in repeats):
        return Placed(line.row, dict(zip(shares, line.cells.values(), strict=True)))
    for at, (span, phrase) in enumerate(line.cells.items()):
        last = spans[at + 1][0] if at + 1 < len(spans) else len(columns)
        ruled = (covered(r.start, r.stop, columns) for r in under if r.passes(phrase.centre))
        fitting = (own for own in ruled if first <= own[0] <= span[0] and span[1] <= own[1] <= last)
        if span[0]:
            span = next(fitting, None) or _centred(
                phrase, span, (first, last), columns, line.row.size
            )
        cells[span], first = phrase, span[1]
    return Placed(line.row, cells)


def _centred(phrase: Phrase, own: Span, room: Span, columns: list[Column], size: float) -> Span:
    """Return the narrowest run of columns on which a phrase is centred, if it is not on its own."""

    def miss(span: Span) -> float:
        return abs((columns[span[0]][0] + columns[span[1] - 1][1]) / 2 - phrase.centre)

    left, right = columns[own[0]][0], columns[own[1] - 1][1]
    if min(abs(phrase.left - left), abs(phrase.right - right)) < 1.5:
        return own
    starts, stops = range(max(room[0], own[0] - 6), own[0] + 1), range(own[1], room[1] + 1)[:7]
    near = [(start, stop) for start in starts for stop in stops if miss((start, stop)) < size]
    return min(near, key=lambda span: span[1] - span[0], default=own)


def _stacked(lines: list[Placed]) -> list[Group]:
    """Group a header's lines into rows. One ends after a heading that spans columns."""
    groups: list[Group] = []
    for line in lines:
        spans = {span for each in groups[-1] for span in each.cells} if groups else set()
        clash = any(a != b and a[0] < b[1] and b[0] < a[1] for a in spans for b in line.cells)
        if groups and (not clash or len(groups) == MAX_HEADER_ROWS):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _is_running_text(lines: list[Placed], width: int) -> bool:
    """Whether these are columns of prose, a list, headings or a table of contents."""
    # Columns of prose are drawn one after the other. Of tables, only some with figures are.
    figures = sum(len(line.values) for line in lines)
    is_tangled = len(max(drawn_together(lines), key=len)) > max(3, 0.6 * len(lines))
    orders = [own.order for line in lines for own in line.row.lines]
    is_scattered = max(orders) - min(orders) > 2 * len(orders) + 5
    lengths = [len(phrase.words) for line in lines for phrase in line.cells.values()]
    has_figures = 2 * figures >= len(lengths) or (figures > len(lines) and fmean(lengths) < 2)
    if (is_tangled or is_scattered) and not has_figures:
        return True
    entries = [line for line in lines if any(_ENTRY.search(own.text) for own in line.row.lines)]
    if 3 * sum(len(line.values) < 3 for line in entries) > len(lines):
        return True
    labels = [line.label for line in lines if line.label]
    if not labels or (width == 2 and all(map(_MARKER.fullmatch, labels))):
        return True
    is_outline = all(map(_SECTION.fullmatch, labels)) and any("." in label for label in labels)
    if is_outline and not any(line.values - {(0, 1)} for line in lines):
        return True
    across = [span for line in lines for span in line.cells if not span[0] and span[1] == width]
    if 4 * len(across) >= len(lines) and figures <= len(lines):
        return True
    is_long = fmean(label.count(" ") for label in labels) > 3.5
    return is_long and fmean(label[0].islower() for label in labels) > 0.4
