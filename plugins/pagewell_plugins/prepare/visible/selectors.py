"""Takes a CSS selector apart: what it needs of a page, where to look for it, and its weight."""

from __future__ import annotations

import re
from typing import NamedTuple

from pagewell_plugins.prepare.visible.declarations import unescape

_IDENTIFIER = r"(?:[\w-]++|[^\x00-\x7f]|\\[\da-fA-F]{1,6}\s?|\\.)++"
_TOKEN = re.compile(rf"(?:[.#]|::?)?{_IDENTIFIER}|\[[^\]]*+\]?|[()]|[\s>+~]++")
_PLAIN = re.compile(r"[.#][\w-]++")
#: Names joined as descendants or children, which most selectors are.
_SIMPLE = re.compile(r"[\w .#>-]*+(?<=[\w-])")
_NAME = re.compile(r"[.#][\w-]++")
_PART = re.compile(r"[.#]?[\w-]++")
_ATTRIBUTE = re.compile(r"\[\s*+([a-zA-Z][\w-]*+)\s*+[\]=~|^$*]")
#: Boxes that are no element, and attributes and states that last only until a script has run.
_NEVER = re.compile(r"::|:(?:before|after|first-l|defined)|cloak\]|\.no-?js\b")
_SCANNING = re.compile(r"~|:nth|-of-type|:has", re.IGNORECASE)
_CLASS, _ID = 1 << 10, 1 << 20


class Selector(NamedTuple):
    text: str
    #: The classes and ids that a page must have, as `.name` and `#name`.
    needs: list[str]
    #: The tag, classes, ids and attributes of the styled element, as `a`, `.b`, `#c`, `[d]`.
    subject: list[str]
    specificity: int
    #: How many of its parts look along an element's siblings.
    scans: int = 0
    #: Whether one match may look through the whole page.
    is_costly: bool = False

    @classmethod
    def of_name(cls, name: str) -> Selector:
        return cls(name, [name], [name], _CLASS if name[0] == "." else _ID)

    @property
    def key(self) -> str:
        """The part of the subject that fewest elements are likely to have."""
        if len(self.subject) == 1:
            return self.subject[0]
        return max(self.subject, key=lambda part: "[.#".find(part[0]), default="*")


def read_selector(text: str) -> Selector | None:
    text = text.strip()
    if _PLAIN.fullmatch(text):
        return Selector.of_name(text)
    if text.isalnum():
        return Selector(text.lower(), [], [text.lower()], 1)
    if _SIMPLE.fullmatch(text) and "js" not in text:
        needs = _NAME.findall(text)
        subject = _PART.findall(text.rpartition(" ")[2].rpartition(">")[2])
        ids = text.count("#")
        tags = len(_PART.findall(text)) - len(needs)
        subject[0] = subject[0] if subject[0][0] in ".#" else subject[0].lower()
        return Selector(text, needs, subject, ids * _ID + (len(needs) - ids) * _CLASS + tags)
    return None if not text or _NEVER.search(text) else _take_apart(text.replace(":root", "html"))


def _take_apart(text: str) -> Selector:
    needs: list[str] = []
    subject: list[str] = []
    specificity = depth = scans = 0
    is_costly = False
    # Of the arguments of `:is()` and its like, the heaviest name counts.
    heaviest, counts = 0, True
    for token in _TOKEN.findall(text):
        first = token[0]
        weight = _ID if first == "#" else _CLASS if first in ".[:" else int(first.isalpha())
        if first not in ".#[" and _SCANNING.search(token):
            scans += 1
            is_costly = is_costly or depth > 0 or token.lower() == ":has"
        if first in "()":
            depth += 1 if first == "(" else -1
            if not depth:
                specificity, heaviest = specificity + heaviest * counts, 0
        elif depth:
            heaviest = max(heaviest, weight)
        elif first == ":":
            counts = token != ":where"
            specificity += 0 if token in (":where", ":is", ":not", ":has") else weight
        elif not weight:
            subject = []
        else:
            specificity += weight
            if first in ".#":
                token = unescape(token) if "\\" in token else token
                needs.append(token)
                subject.append(token)
            elif first != "[":
                subject.append(token.lower())
            elif name := _ATTRIBUTE.match(token):
                subject.append(f"[{name[1].lower()}]")
    return Selector(text, needs, subject, specificity, scans, is_costly)
