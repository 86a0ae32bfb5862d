"""A line of text on a page, and the look of a document's ordinary lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import attrs

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"


@attrs.frozen(kw_only=True)
class Line:
    """Lengths are in points, along and across the direction of writing."""

    text: str
    page: int
    left: float
    right: float
    #: Larger is higher on the page.
    baseline: float
    size: float
    bold: bool
    monospaced: bool

    @property
    def is_table_row(self) -> bool:
        """Whether it is far wider than its letters, as a row of cells is."""
        ems = sum(1 if character >= "\u2e80" else 0.5 for character in self.text)
        return self.right - self.left > 1.5 * ems * self.size


def body_size(lines: Iterable[Line]) -> float:
    """The font size of most of the text."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)
