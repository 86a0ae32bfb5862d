"""Watches a call from inside the chain, and sets the result beside the page it came from."""

from __future__ import annotations

import copy

import attrs
import turbohtml

from pagewell import Attempt, FetchError, FetchResult, Page, hookimpl
from pagewell.cli.explain.alignment import mark_kept
from pagewell.cli.explain.edits import Edit, Snapshot
from pagewell.cli.explain.parts import Part, divide
from pagewell.toolkit.selectors import Selectors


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
    #: What each `edit_dom` plugin did to that page, in order.
    edits: list[Edit] = attrs.Factory(list)

    @property
    def hosts(self) -> list[str]:
        contacted = (host for attempt in self.attempts for host in attempt.get("hosts", ()))
        return list(dict.fromkeys(contacted))


class Recorder:
    """A plugin that changes nothing. Pass it to `Fetch`, make one call, then ask it to explain."""

    name = "explain"
    priority = -1  # after the bundled cleaning, and before any rule removes from the page

    def __init__(self) -> None:
        self._doms: list[tuple[Page, turbohtml.Element]] = []
        self._snapshots: list[tuple[Page, str, Snapshot]] = []
        self._page: Page | None = None
        self._text = ""

    @hookimpl
    def edit_dom(self, dom: turbohtml.Element, page: Page) -> None:
        self._doms.append((page, copy.deepcopy(dom)))

    @hookimpl
    def watch_edit(self, name: str, dom: turbohtml.Element, page: Page) -> None:
        if dom == page.dom:  # and not some markup that a plugin is cleaning before it adds it
            self._snapshots.append((page, name, Snapshot.of(dom)))

    @hookimpl
    def edit_result(self, page: Page, text: str) -> None:
        self._page, self._text = page, text

    def explain(self, source: str, outcome: FetchResult | FetchError) -> Explanation:
        if isinstance(outcome, FetchError):
            steps = outcome.attempts
        else:
            steps = outcome["metadata"]["attempts"]
        explanation = Explanation(source=source, outcome=outcome, attempts=steps)
        for page, dom in reversed(self._doms):
            if self._page is None or page is self._page:
                explanation = attrs.evolve(explanation, url=page.url, edits=self._edits(page))
                if whole := divide(dom):
                    mark_kept(list(whole.blocks()), self._text, page.headline)
                    return attrs.evolve(explanation, page=whole, selectors=Selectors(dom))
        return explanation

    def _edits(self, page: Page) -> list[Edit]:
        before, edits = Snapshot.of(page.source.select_one("body") or page.dom), []
        for name, after in ((n, s) for edited, n, s in self._snapshots if edited is page):
            edits.append(Edit.between(name, before, after))
            before = after
        return [edit for edit in edits if not edit.is_empty]
