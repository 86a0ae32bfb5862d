"""Finds the lines of the Markdown that a page's ids name, so that a URL's fragment has a place.

A marker goes into the first word of each target, where it affects no escape or delimiter. It is
taken out again once the Markdown is written.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from turbohtml import Element, Node, Text

from pagewell import Extraction, Page
from pagewell.toolkit.nodes import matches, node_after, node_before, text_nodes
from pagewell.toolkit.tags import FORMULA, HEADINGS
from pagewell_plugins.render.vocabulary import NOTE

_NAMED = "[id]:not(input, button, select, textarea, iframe, svg, svg *), a[name]"
_BARE_ANCHORS = "a[name], [id]:is(a, span):empty"
_TITLES = f"dt,{HEADINGS}"
#: A link to one of these, such as a post, means all of it.
_BOXES = frozenset({"article", "div", "li", "aside", "blockquote", "figure", "table", "tr"})
#: A letter, or a digit late in a number such as 1.2. Entities and addresses must stay whole.
_PLAIN_SPOT = re.compile(r"([^\W\d_]|\d(?<=\d[.:/-]\d))")
_SPOT = re.compile(rf"&#?\w++|\S{{0,20}}://\S*+|{_PLAIN_SPOT.pattern}")
#: A document's page may start in the middle of a line, or hold only numbers.
_PAGE = "a[id^='page=']:empty"
_END_OF_NUMBER = re.compile(r"\d(?![\d.)])")
# The page has no control characters left.
_MARKER = re.compile("\x07([0-9]+)\x08")
_MOST_IDS, _LONGEST_ID = 50_000, 500
#: How many nodes are searched for a target's first words.
_REACH = 80
_BLANK_LINES_ABOVE = 2


class Anchors:
    """Made before the tree is tidied, since that unwraps many of the elements with ids."""

    def __init__(self, root: Element, extraction: Extraction, page: Page) -> None:
        self._root = root
        self._markers: dict[Text, int] = {}
        self._places: dict[str, tuple[int, int | None, bool]] = {}
        #: For an id in code, how many lines it lies below its marker.
        self._below: dict[str, int] = {}
        #: For a page that starts within a block, how many characters before its marker it does.
        self._before: dict[str, int] = {}
        self._targets = _targets(root, _NAMED)
        if page.is_html:
            is_body = getattr(extraction.elements[0], "tag", None) == "body"
            self._adopt(named_in(page.dom, _BARE_ANCHORS if is_body else _NAMED))
            self._adopt_from_code(page)
        else:
            self._find_pages()

    def _find_pages(self) -> None:
        for name, anchor in named_in(self._root, _PAGE).items():
            texts = (node for node in islice(anchor.following, _REACH) if isinstance(node, Text))
            if first := next((text for text in texts if _any_spot(text.data)), None):
                self._targets[name] = (anchor, first)
                if anchor.previous_sibling is not None and anchor.next_sibling == first:
                    self._before[name] = _any_spot(first.data) or 0

    def _adopt(self, named: dict[str, Element]) -> None:
        """Give the wrappers and bare anchors that were not extracted to the next kept text."""
        lost = {name: element for name, element in named.items() if name not in self._targets}
        if not lost:
            return
        kept: dict[str, Text | None] = {}
        for text in text_nodes(self._root):
            data = text.data
            kept[data] = None if data in kept else text  # A repeated text names no one place.
        for name, element in lost.items():
            nodes = _onward(element) if element.matches(_BARE_ANCHORS) else element.descendants
            if found := next(filter(None, (kept.get(t.data) for t in _words(nodes))), None):
                self._targets[name] = (element, found)

    def _adopt_from_code(self, page: Page) -> None:
        """Add the ids in code, which only `page.source` has. Only a listing's lines count."""
        blocks = {pre.text: pre for pre in self._root.iter_elements("pre")}
        if not blocks or not (sources := page.source.select("pre:has([id], a[name])")):
            return
        longest = max(blocks, key=len)
        listing = longest if len(longest) * 2 > len(self._root.text.strip()) else None
        lines = listing.count("\n") if listing else None
        for source in sources:
            code = own = source.text.lstrip("\n").rstrip()
            is_gutter = own.count("\n") == lines and "".join(own.split()).isdecimal()
            if listing and (is_gutter or (code not in blocks and len(code) >= len(listing))):
                code = listing
            block = blocks.get(code)
            first = None if block is None else next(_words(block.descendants), None)
            if block is None or first is None or first.data != code:
                continue
            above = code.count("\n", 0, _spot(code))
            for name, line in _lines_of_ids(source, own if is_gutter else code).items():
                is_wanted = code == listing or not name[-1].isdigit()
                if is_wanted and name not in self._targets and len(self._targets) < _MOST_IDS:
                    self._targets[name], self._below[name] = (block, first), line - above

    def mark(self) -> None:
        # Footnotes that the extractor left out have been brought back.
        if self._root.select_one(f"[{NOTE}]"):
            self._targets |= _targets(self._root, f"[{NOTE}] :is({_NAMED})")
        for name, (element, first) in self._targets.items():
            is_kept = self._root in element.ancestors
            if first is None or self._root not in first.ancestors:
                first = next(_words(_onward(element)), None) if is_kept else None
            if first is None:
                continue
            last, is_term = _extent(element if is_kept else None, first)
            after = None if last is None else self._marker(next(_words(last.following), None))
            self._places[name] = (self._marker(first), after, is_term)
        for text, number in self._markers.items():
            if (at := _any_spot(data := text.data)) is not None:
                text.data = f"{data[:at]}\x07{number}\x08{data[at:]}"

    def _marker(self, text: Text | None) -> int:
        """Return the number of a text's marker, or 0 for the end of the content."""
        return 0 if text is None else self._markers.setdefault(text, len(self._markers) + 1)

    def locate(self, marked: str) -> tuple[str, dict[str, Any]]:
        """Return the Markdown without its markers, and the value of `metadata["anchors"]`."""
        pieces = _MARKER.split(marked)
        lines: dict[int | None, int] = {}
        openings: dict[int, str] = {}
        line, opening = 0, ""
        for before, number in zip(pieces[::2], pieces[1::2], strict=False):
            line += before.count("\n")
            lines.setdefault(int(number), line)
            if self._before:
                opening = (opening + before).rpartition("\n")[2]
                openings.setdefault(int(number), opening)
        lines[0] = line + pieces[-1].count("\n") + 1
        anchors: dict[str, Any] = {}
        for name, (first, after, is_term) in self._places.items():
            if (start := lines.get(first)) is None:
                continue
            if name in self._before:
                column = max(0, len(openings[first]) - self._before[name])
                escapes = openings[first].count("\\", max(0, column - 1))
                anchors[name] = [start, start + 1, max(0, column - escapes)]
            elif (stop := lines.get(after, 0)) <= start:
                anchors[name] = start + self._below.get(name, 0)
            else:
                anchors[name] = [start, stop, "term"] if is_term else [start, stop]
        return "".join(pieces[::2]), anchors


def unmarked(text: str) -> str:
    """Return the text without its markers, for a writer that measures or compares it."""
    return _MARKER.sub("", text) if "\x07" in text else text


def _targets(root: Element, selector: str) -> dict[str, tuple[Element, Text | None]]:
    """Return each name's element, and the first text that can take its marker."""
    named = named_in(root, selector).items()
    return {name: (element, next(_words(_onward(element)), None)) for name, element in named}


def named_in(root: Element, selector: str = _NAMED) -> dict[str, Element]:
    """Return the first element with each id or name, to which a browser would go."""
    named: dict[str, Element] = {}
    for element in root.select(selector)[:_MOST_IDS]:
        for name in _names(element):
            named.setdefault(name, element)
    return named


def _names(element: Element) -> list[str]:
    names = (element.attr("id"), element.attr("name") if element.tag == "a" else None)
    return [name for name in names if name and len(name) <= _LONGEST_ID]


def _lines_of_ids(source: Element, code: str) -> dict[str, int]:
    """Return the line of `code` for each id, if `source` is where the code came from."""
    wanted, lines = code.split("\n"), source.text.replace("\xa0", " ").split("\n")
    # The source may have a gutter before each line, and blank lines before the first.
    for skipped in range(_BLANK_LINES_ABOVE + 1):
        pairs = zip(lines[skipped:], wanted, strict=False)
        if all(line.rstrip().endswith(own.rstrip()) for line, own in pairs):
            break
    else:
        return {}
    found: dict[str, int] = {}
    line = -skipped
    for node in source.descendants:
        if isinstance(node, Text):
            line += node.data.count("\n")
        elif isinstance(node, Element) and 0 <= line < len(wanted):
            found |= {name: line for name in _names(node) if name not in found}
    return found


def _onward(element: Element) -> Iterator[Node]:
    """Yield the nodes from an anchor on, or from the start of its heading or term."""
    element = element.closest(_TITLES) or element
    return chain(element.descendants, element.following)


def _words(nodes: Iterable[Node]) -> Iterator[Text]:
    """Yield the texts that can take a marker."""
    for node in islice(nodes, _REACH):
        if isinstance(node, Text) and _spot(node.data) and not matches(node.parent, f"[{FORMULA}]"):
            yield node


def _spot(text: str) -> int | None:
    if text.isspace():
        return None
    match = (_SPOT if "&" in text or "://" in text else _PLAIN_SPOT).search(text)
    while match and not match[1]:
        match = _SPOT.search(text, match.end())
    return match.end() if match else None


def _any_spot(text: str) -> int | None:
    """Return a text's spot, or else the end of a number that cannot be a list's marker."""
    return _spot(text) or ((match := _END_OF_NUMBER.search(text)) and match.end())


def _extent(element: Element | None, first: Text) -> tuple[Node | None, bool]:
    """Return the last node of a target that ends somewhere, and whether it opens a definition."""
    title = first.closest(_TITLES)
    if title is not None and title.tag != "dt":
        return None, False
    if element is not None and element.tag in _BOXES:
        return element, False
    if title is None or (last := _end_of_definition(title)) is None:
        return None, False
    return last, not matches(node_before(title), "dt")


def _end_of_definition(term: Element) -> Node | None:
    """Return the last `dd` of a term, which may share it with the next few terms."""
    last, node = None, node_after(term)
    for _ in range(_REACH):
        if not matches(node, "dd" if last else "dd, dt"):
            break
        last = node if node.tag == "dd" else None
        node = node_after(node)
    return last
