"""Writes CSS selectors that are short, and likely to hold on a site's other pages."""

from __future__ import annotations

import re
from collections import Counter

import turbohtml

from pagewell.toolkit.nodes import child_elements

# Long numbers mark one post or one build. Other characters would need escaping.
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{1,60}")
_GENERATED = re.compile(r"\d{3}|^(?:css|sc|jsx|svelte)-")
# Hashes and utility classes will do, but only where nothing says what the element is.
_MEANINGLESS = re.compile(
    r"[.#](?:_|[a-z]{1,2}[A-Z]{2}|\w*[a-z]\d[a-z]|(?:[mp][trblxy]?|[wh]|gap|flex|text|bg)(?:-|$))"
    r"|__\w{5}$|[A-Z][a-z]?[A-Z][a-z]?[A-Z]"
)
_NAMING_ATTRIBUTES = ("data-testid", "data-test", "itemprop", "role")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")
_MAX_SEARCHES = 50
_LANDMARKS = ("body", "main", "article", "nav", "aside", "header", "footer", "h1")

#: The counts of the names among some siblings, and the place of each sibling.
_Family = tuple[Counter[str], dict[turbohtml.Element, int]]


class Selectors:
    """Writes selectors for the elements of one tree, which must not change meanwhile."""

    def __init__(self, dom: turbohtml.Element) -> None:
        self._dom = dom
        self._counts: Counter[str] = Counter()
        self._unique: dict[turbohtml.Element, str] = {dom: "body"}
        self._families: dict[turbohtml.Element, _Family] = {}

    def unique(self, element: turbohtml.Element) -> str:
        """Return a selector that matches this element and no other."""
        if element not in self._unique:
            own = next((name for name in _names(element) if self._count(name) == 1), None)
            parent = element.parent
            assert isinstance(parent, turbohtml.Element)
            self._unique[element] = own or f"{self.unique(parent)} > {self._step(element, parent)}"
        return self._unique[element]

    def span(self, first: turbohtml.Node, last: turbohtml.Node) -> str:
        """Return a selector for two siblings and all between. Loose text needs its whole parent."""
        if not (isinstance(first, turbohtml.Element) and isinstance(last, turbohtml.Element)):
            return self.unique(_common_parent(first, last))
        if first == last:
            return self.unique(first)
        parent = _common_parent(first, last)
        children = list(parent)
        if first.parent != parent or last.parent != parent:
            return self.unique(parent)
        start, stop = children.index(first), children.index(last) + 1
        if any(isinstance(n, turbohtml.Text) and n.data.strip() for n in children[start:stop]):
            return self.unique(parent)
        low, high = (child_elements(parent).index(end) + 1 for end in (first, last))
        return f"{self.unique(parent)} > :nth-child(n+{low}):nth-child(-n+{high})"

    def kind(self, element: turbohtml.Element) -> tuple[str, list[turbohtml.Element]] | None:
        """Return a selector for the element and its like, such as a thread's replies, and them."""
        names = [name for name in _names(element) if "." in name]
        if not names or min(map(self._count, names)) == 1:
            return None
        name = max(names, key=self._count)
        return name, self._dom.select(name)

    def _count(self, name: str) -> int:
        """Count a name's elements: by a search at first, and after many, by counting all names."""
        if name not in self._counts:
            if len(self._counts) < _MAX_SEARCHES:
                self._counts[name] = len(self._dom.select(name))
            else:
                self._counts = _count_names(self._dom.select("*"))
        return self._counts[name]

    def _step(self, element: turbohtml.Element, parent: turbohtml.Element) -> str:
        if parent not in self._families:
            siblings = child_elements(parent)
            places = {sibling: place for place, sibling in enumerate(siblings, 1)}
            self._families[parent] = _count_names(siblings), places
        counts, places = self._families[parent]
        alone = (name for name in [*_names(element), _tag(element)] if counts[name] == 1)
        return next(alone, f"{_tag(element)}:nth-child({places[element]})")


def _common_parent(first: turbohtml.Node, last: turbohtml.Node) -> turbohtml.Element:
    above = set(last.ancestors)
    return next(n for n in first.ancestors if n in above and isinstance(n, turbohtml.Element))


def _count_names(elements: list[turbohtml.Element]) -> Counter[str]:
    """Count the elements that each simple selector matches."""
    counts: Counter[str] = Counter()
    for (tag, classes), n in Counter((e.tag, e.attr("class")) for e in elements).items():
        for name in {tag, *(f"{tag}.{name}" for name in (classes or "").split())}:
            counts[name] += n
    counts.update(f"#{value}" for e in elements if (value := e.attr("id")))
    for name in _NAMING_ATTRIBUTES:
        counts.update(f"[{name}={value}]" for e in elements if (value := e.attr(name)))
    return counts


def _tag(element: turbohtml.Element) -> str:
    return element.tag if _PLAIN_TAG.fullmatch(element.tag) else ""


def _is_stable(name: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and not _GENERATED.search(name)


def _names(element: turbohtml.Element) -> list[str]:
    """Return the simple selectors that match an element, the most telling first."""
    if not (tag := _tag(element)):
        return []
    names = [f"#{name}" for name in [element.attr("id") or ""] if _is_stable(name)]
    if tag in _LANDMARKS or "-" in tag:
        names.append(tag)
    classes = dict.fromkeys((element.attr("class") or "").split())
    names += [f"{tag}.{name}" for name in classes if _is_stable(name)]
    values = ((name, element.attr(name) or "") for name in _NAMING_ATTRIBUTES)
    names += [f"[{name}={value}]" for name, value in values if _is_stable(value)]
    return sorted(names, key=lambda name: bool(_MEANINGLESS.search(name)))
