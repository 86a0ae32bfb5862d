"""Writes CSS selectors that are short, and likely to hold on a site's other pages."""

from __future__ import annotations

import re
from collections import Counter

import turbohtml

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
_LANDMARKS = ("body", "main", "article", "nav", "aside", "header", "footer", "h1")


class Selectors:
    def __init__(self, dom: turbohtml.Element) -> None:
        self._dom = dom
        self._counts = Counter(name for element in dom.select("*") for name in _names(element))
        self._unique: dict[turbohtml.Element, str] = {dom: "body"}
        self._steps: dict[turbohtml.Element, str] = {}

    def unique(self, element: turbohtml.Element) -> str:
        """Return a selector that matches this element and no other."""
        if element not in self._unique:
            own = next((name for name in _names(element) if self._counts[name] == 1), None)
            parent = element.parent
            assert isinstance(parent, turbohtml.Element)
            self._unique[element] = own or f"{self.unique(parent)} > {self._step(element, parent)}"
        return self._unique[element]

    def kind(self, element: turbohtml.Element) -> tuple[str, list[turbohtml.Element]] | None:
        """Return a selector for the element and its like, such as a thread's replies, and them."""
        names = [name for name in _names(element) if "." in name]
        if not names or min(self._counts[name] for name in names) == 1:
            return None
        name = max(names, key=self._counts.__getitem__)
        return name, self._dom.select(name)

    def _step(self, element: turbohtml.Element, parent: turbohtml.Element) -> str:
        if element not in self._steps:
            siblings = [node for node in parent if isinstance(node, turbohtml.Element)]
            counts = Counter(name for sibling in siblings for name in _sibling_names(sibling))
            for place, sibling in enumerate(siblings, 1):
                alone = (name for name in _sibling_names(sibling) if counts[name] == 1)
                self._steps[sibling] = next(alone, f"{_tag(sibling)}:nth-child({place})")
        return self._steps[element]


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


def _sibling_names(element: turbohtml.Element) -> list[str]:
    return [name for name in dict.fromkeys([*_names(element), _tag(element)]) if name]
