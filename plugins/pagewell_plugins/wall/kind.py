"""The description of one kind of wall."""

from __future__ import annotations

import re
from functools import cached_property

import attrs


@attrs.frozen(kw_only=True)
class Kind:
    """Patterns are in lower case, and are compiled only once a page is short enough to suspect."""

    #: What the page is, and what to try.
    reason: str
    #: Whole titles or headings.
    titles: tuple[str, ...] = ()
    #: What such a page says to its visitor.
    phrases: tuple[str, ...]
    #: Words of the subject. Sentences without any are the page's own content.
    vocabulary: str
    #: A CSS selector for markup that only such a page has.
    markup: str | None = None
    #: No page of the kind has more text than this.
    max_length: int = 1500

    @cached_property
    def title_pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(self.titles) or "(?!)")

    @cached_property
    def phrase_pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(self.phrases))

    @cached_property
    def vocabulary_pattern(self) -> re.Pattern[str]:
        return re.compile(self.vocabulary)
