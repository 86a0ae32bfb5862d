"""Writes the small parts of made-up pages, from the words of a real one.

The fixed phrases are model-written.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import TypeVar

import numpy as np

#: The attribute that says whether an element is content. The nearest one decides.
TARGET = "data-target"

_T = TypeVar("_T")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_WORD = re.compile(r"[\u3040-\u9fff]{2}|[^\W\d_]{2,}")
_MIN_SENTENCES = 8
_IDENTIFIERS = """get set value name size index item list node path open close read write buffer
    string count parse format type key map file error result config context length start data
    share subscribe next menu comment cookie related footer login update copy home help print"""
_MONTHS = "January Feb March Apr May June Juli août Sep October Nov diciembre"


class Writer:
    """One page's habits are chosen once, so that its repeated parts look alike."""

    def __init__(self, text: str, random: np.random.Generator) -> None:
        self.random = random
        sentences = (sentence.strip() for sentence in _SENTENCE_END.split(text[:20_000]))
        self.sentences = [each for each in dict.fromkeys(sentences) if 20 < len(each) < 300]
        self._words = _WORD.findall(text[:20_000])
        self._space = "" if text.count(" ") < len(text) / 20 else " "
        self._next = 0
        self._names_share = self.pick((0.0, 0.5, 0.9, 0.9))
        self._tags: dict[str, tuple[str, str]] = {}
        self._habits: dict[str, str] = {}
        self._clock = int(random.integers(7))

    @property
    def can_write(self) -> bool:
        return len(self.sentences) >= _MIN_SENTENCES and bool(self._words)

    def chance(self, share: float) -> bool:
        return bool(self.random.random() < share)

    def number(self, low: int, high: int) -> int:
        """Small numbers are the likelier."""
        return int(np.exp(self.random.uniform(np.log(low), np.log(high + 1))) + 1e-9)

    def pick(self, choices: Sequence[_T]) -> _T:
        return choices[self.random.integers(len(choices))]

    def one_of(self, choices: str) -> str:
        return self.pick(choices.split("|")).strip()

    def habit(self, choices: str) -> str:
        """Choose as `one_of` does, but the same each time."""
        return self._habits.setdefault(choices, self.one_of(choices))

    def maybe(self, share: float, markup: str) -> str:
        return markup if self.chance(share) else ""

    def some(self, low: int, high: int, write: Callable[[], str]) -> str:
        return " ".join(write() for _ in range(self.number(low, high)))

    def box(self, kinds: str, markup: str, *, content: bool | None = None) -> str:
        """Wrap markup in one of `kinds`, such as "nav|div.menu": the same one each time.

        A bare `span` stands for no wrapper.
        """
        if kinds not in self._tags:
            tag, _, name = self.one_of(kinds).partition(".")
            if name and not self.chance(self._names_share):
                name = self.pick(("", f"x{self.identifier()[::-1]}"))
            self._tags[kinds] = tag, f' class="{name}"' * bool(name)
        tag, attributes = self._tags[kinds]
        if tag == "span" and not attributes and content is None:
            return markup
        if content is not None:
            attributes += f' {TARGET}="{int(content)}"'
        return f"<{tag}{attributes}>{markup}</{tag}>" if markup else ""

    def sentence(self) -> str:
        self._next += 1
        if self._next <= len(self.sentences):
            return escape(self.sentences[self._next - 1])
        return f"{self.words(6, 24)}."

    def text(self, most: int = 4) -> str:
        return self.some(1, most, self.sentence)

    def words(self, low: int, high: int) -> str:
        chosen = [self.pick(self._words) for _ in range(self.number(low, high))]
        return self._space.join(chosen).capitalize()

    def identifier(self) -> str:
        parts = [self.pick(_IDENTIFIERS.split()) for _ in range(self.number(1, 3))]
        return self.pick(("_".join(parts), parts[0] + "".join(parts[1:]).title()))

    def link(self, text: str, to: str = "/") -> str:
        return f'<a href="{to}{self.identifier()}">{text}</a>'

    def links(self, low: int, high: int, longest: int, to: str = "/") -> str:
        shortest = max(longest // 3, 1)
        items = self.some(low, high, lambda: f"<li>{self.link(self.words(shortest, longest), to)}")
        return f"<ul>{items}</ul>"

    def stamp(self) -> str:
        """A time, a date or a version."""
        a, b, c = (int(self.random.integers(1, high)) for high in (13, 29, 60))
        month = _MONTHS.split()[a - 1]
        return (
            f"{b % 24:02}:{c:02}",
            f"{a}:{c:02} pm",
            f"{b} {month} 20{b:02}",
            f"{month} {b}, 20{b:02} at {a}:{c:02}",
            f"20{b:02}-{a:02}-{b:02}",
            f"{c} minutes ago",
            f"{a}.{b}.{c % 9} (20{b:02}-{a:02}-{b:02})",
        )[self._clock]
