"""Stops asking for kinds of URL that lead nowhere, and takes them up again if one does.

A page is dull if it says nothing new, or is `noindex`. Each kind of URL has a number of tries, and
gets them back when a page of that kind, or one that its dull pages lead to, is not dull.
"""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pagewell import redact
from pagewell.batch.frontier.novelty import Novelty
from pagewell.batch.frontier.scope import Scope
from pagewell.batch.frontier.table import Entry, Rank, State, Table

# The tries of a kind that has given nothing but `noindex` pages.
_NOINDEX_TRIES = 10
# The tries of a kind that dull pages link to: if they are of that kind themselves, and if not.
_CHAIN_TRIES = 12
_BRANCH_TRIES = 40
_PROVEN_TRIES = 100
_KINDS_CARRIED = 8
_MOST_PIECES = 12
_NUMBERED = re.compile(r"(?<![^/])[^/\d]*\d[^/]*")
_BEFORE_SEPARATOR = re.compile(r"(?=[-/+,;])")
_WHY = {
    "action": "as such links may log out, or act for the user",
    "nofollow": "because of nofollow",
    "noindex": "as such links gave only noindex pages",
    "repeats": "as such links led only to pages that say nothing new",
}


class DeadEnds:
    """A kind is a pattern of URLs, after the reason that its URLs would be set aside for."""

    def __init__(self, table: Table, scope: Scope) -> None:
        self._table, self._scope, self._novelty = table, scope, Novelty()
        self._tries: Counter[str] = Counter()
        #: Whether each kind has said something new after its first page, which may be a template.
        self._proven: dict[str, bool] = {}
        #: The kinds that have given something other than `noindex` pages.
        self._indexed: set[str] = set()
        #: The stored row that lists what an earlier run did not follow.
        self._earlier: Mapping[str, Any] = {}

    def lets_through(self, entry: Entry) -> bool:
        """Spend a try on a link, or else set it aside."""
        limits = {}
        if (kind := _sibling_kind(entry.url)) not in self._indexed:
            limits[kind] = _NOINDEX_TRIES
        if entry.via:
            kind = self._chain_kind(entry.url)
            is_chain = kind in entry.via.split() or kind.endswith("+")
            branch_tries = _PROVEN_TRIES if self._proven.get(kind) else _BRANCH_TRIES
            limits[kind] = _CHAIN_TRIES if is_chain else branch_tries
        spent = [kind for kind, limit in limits.items() if self._tries[kind] >= limit]
        if spent and not self._is_asked_for(entry.url):
            self._table.mark(entry.url, State.SET_ASIDE, reason=spent[0])
            return False
        self._tries.update(limits.keys())
        return True

    def via(self, url: str) -> str:
        return entry.via if (entry := self._table.get(url)) else ""

    def note_page(self, row: Mapping[str, Any]) -> str:
        """Learn from a page, and return the `via` of its links."""
        url = row["url"]
        self.note_indexed(url)
        proven = self._proven.get(kind := _numbered_kind(url))
        if not self._novelty.is_new(row):
            self._proven[kind] = bool(proven)
            return self._onward(url, self._chain_kind(url))
        self._proven[kind] = proven is not None
        if proven is False:
            self._table.take_up_all(kind)
        if via := self.via(url):
            self._credit({*via.split(), self._chain_kind(url)})
        return ""

    def note_unlisted(self, url: str) -> str:
        """Return the `via` of the links on a `noindex` page."""
        return self._onward(url, _sibling_kind(url), self._chain_kind(url))

    def note_indexed(self, url: str) -> None:
        self._indexed.add(kind := _sibling_kind(url))
        self._credit([kind])

    def note_failure(self, url: str) -> None:
        """Give back a failed URL's tries, since it tells nothing of the others of its kind."""
        self._credit([_sibling_kind(url), *([self._chain_kind(url)] if self.via(url) else [])])

    def note_nofollow(self, url: str) -> None:
        if not self._is_asked_for(url):
            self._table.mark(url, State.SET_ASIDE, reason="nofollow")

    def note_action(self, url: str) -> None:
        self._table.mark(url, State.SET_ASIDE, reason="action")

    def take_in(self, row: Mapping[str, Any]) -> None:
        """Learn what a stored row knows, so that another run goes as far and no further."""
        if "content" in row:
            self.note_indexed(row["url"])
        self._credit(row.get("via", "").split())
        self._earlier = row if "not_followed" in row else self._earlier

    def restore(self) -> None:
        """Set aside what an earlier run did. Kinds of `noindex` pages are learnt anew."""
        for url, reason in self._earlier.get("not_followed", {}).items():
            if not self._table.get(url):
                self._table.add(url, Rank.NEW, 1)
            entry = self._table.get(url)
            stands = reason == "repeats" or (reason == "nofollow" and self._scope.robots)
            is_new = entry and (entry.state, entry.rank) == (State.WAITING, Rank.NEW)
            if stands and is_new and not self._is_asked_for(url):
                self._table.mark(url, State.SET_ASIDE, reason=reason)

    def record(self) -> dict[str, Any]:
        """Return the keys of a row that say what was not followed, and under which patterns."""
        links = {url: kind.partition(":")[0] for url, kind in self._table.not_followed().items()}
        return {"not_followed": links, "include": list(self._scope.include) if links else []}

    def notes(self) -> Iterator[str]:
        record = self.record()["not_followed"]
        for reason, why in _WHY.items():
            if urls := [url for url in record if record[url] == reason]:
                links = "1 link was" if len(urls) == 1 else f"{len(urls):,} links were"
                more = " and others" if urls[1:] else ""
                yield f"{links} not followed, {why}: {redact(urls[0])}{more}"
        if "action" in record.values():
            yield "a link that may act is taken up only by an --include that spells out its address"
        if record:
            yield "the first row lists those links in not_followed, and --include takes them up"

    def _is_asked_for(self, url: str) -> bool:
        patterns = self._earlier.get("include", ())
        return bool(self._earlier) and self._scope.is_newly_included(url, patterns)

    def _credit(self, kinds: Iterable[str]) -> None:
        for kind in kinds:
            if self._tries[kind] >= _NOINDEX_TRIES:
                self._table.take_up_all(kind)
            # It gets back more than the one try that it took, so a fruitful kind gains pace.
            self._tries[kind] = min(self._tries[kind] - 2, 0)

    def _onward(self, url: str, *kinds: str) -> str:
        latest_first = dict.fromkeys([*kinds, *self.via(url).split()])
        return " ".join(itertools.islice(latest_first, _KINDS_CARRIED))

    def _chain_kind(self, url: str) -> str:
        """Return the kind of a URL whatever its numbers, its values and the filters it combines."""
        origin, path, _ = _parts(url)
        bare = path.rstrip("/")
        pieces = _BEFORE_SEPARATOR.split(bare, _MOST_PIECES)[1:]
        # `/tag/a/b`, `/tag/a+b` and `/tag/a-b` combine filters if there is a `/tag/b`.
        for start, end in itertools.combinations(range(len(pieces)), 2):
            head, tail = "".join(pieces[:start]), "".join(pieces[end:])[1:] + path[len(bare) :]
            if not _NUMBERED.search(pieces[start]) and self._table.get(f"{origin}{head}/{tail}"):
                return f"repeats:{head}/+"
        return _numbered_kind(url)


def _numbered_kind(url: str) -> str:
    _, path, query = _parts(url)
    return f"repeats:{_NUMBERED.sub('0', path)}{'?' if query else ''}"


def _sibling_kind(url: str) -> str:
    """Return the kind of a URL whatever its last name, or the values of its parameters."""
    _, path, query = _parts(url)
    names = sorted({pair.partition("=")[0] for pair in query.split("&")})
    folder, _, name = path.rstrip("/").rpartition("/")
    # A script's name tells what it does. Any other last name is one page among its siblings.
    script = name if query and "." in name else "*"
    return f"noindex:{folder}/{script}?{'&'.join(names)}"


def _parts(url: str) -> tuple[str, str, str]:
    """Split a URL into its origin, its path with any route, and its query."""
    address, _, query = url.partition("?")
    origin = "/".join(address.split("/", 3)[:3])
    return origin, address.removeprefix(origin), query
