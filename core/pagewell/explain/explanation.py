"""Watches a call from inside the chain, and sets the result beside the page it came from."""

from __future__ import annotations

import copy

import attrs
import turbohtml

from pagewell import Attempt, Extraction, FetchError, FetchResult, Page, hookimpl
from pagewell.explain.alignment import mark_kept, words_of
from pagewell.explain.parts import Part, divide
from pagewell.explain.selectors import Selectors


@attrs.frozen(kw_only=True)
class Explanation:
    source: str
    outcome: FetchResult | FetchError
    attempts: list[Attempt]
    #: The page's URL, for a rule to match. None for a file whose URL was not given.
    url: str | None = None
    #: The page's text, marked kept or dropped. None unless an HTML page was read.
    page: Part | None = None
    selectors: Selectors | None = None

    @property
    def hosts(self) -> list[str]:
        contacted = (host for attempt in self.attempts for host in attempt.get("hosts", ()))
        return list(dict.fromkeys(contacted))


class Witness:
    """A plugin that changes nothing. Pass it to `Fetch`, make one call, then ask it to explain."""

    name = "explain"
    priority = -1

    def __init__(self) -> None:
        self._dom: turbohtml.Element | None = None
        self._judged: list[tuple[Page, turbohtml.Element | None, str]] = []

    @hookimpl
    def edit_dom(self, dom: turbohtml.Element) -> None:
        self._dom = copy.deepcopy(dom)  # before any rule removes from it

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> None:
        self._judged.append((page, self._dom if page.is_html else None, extraction.text))

    def explain(self, source: str, outcome: FetchResult | FetchError) -> Explanation:
        if isinstance(outcome, FetchError):
            steps, content = outcome.attempts, ""
        else:
            steps, content = outcome["metadata"]["attempts"], outcome["content"]
        steps[:] = [step for step in steps if step["plugin"] != self.name]
        explanation = Explanation(source=source, outcome=outcome, attempts=steps)
        if not self._judged:
            return explanation
        page, dom, text = self._winner(content)
        if dom is None or (whole := divide(dom)) is None:
            return explanation
        mark_kept(list(whole.blocks()), text if content else "", page.headline)
        return attrs.evolve(explanation, url=page.url, page=whole, selectors=Selectors(dom))

    def _winner(self, content: str) -> tuple[Page, turbohtml.Element | None, str]:
        """Of all that was judged, return what the content was made from."""
        final = set(words_of(content))

        def likeness(text: str) -> int:
            words = set(words_of(text))
            return len(words & final) - 2 * len(words - final)

        return max(self._judged, key=lambda judged: likeness(judged[2]))
