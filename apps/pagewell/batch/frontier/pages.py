"""Gives each page that a crawl has read one row, and its other addresses as aliases.

Aliases join their page's row when the run ends. Until then, losing one costs only its request.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from pagewell import FetchError, NotFoundError, redact
from pagewell.batch import Output, failure_row
from pagewell.batch.frontier.dead_ends import DeadEnds
from pagewell.batch.frontier.duplicates import content_digest, line_hashes, repeats_canonical
from pagewell.batch.frontier.links import Links
from pagewell.batch.frontier.robots_tags import RobotsTags
from pagewell.batch.frontier.scope import Scope
from pagewell.batch.frontier.table import Entry, Rank, State, Table
from pagewell.toolkit.secrets import mask_parameters

Row: TypeAlias = dict[str, Any]

_ALIAS_FACTS = ("final_url", "etag", "last_modified")
_LINKS = ("urls", "nofollow_urls", "action_urls")


class Pages:
    def __init__(
        self, scope: Scope, table: Table, output: Output, links: Links, busy: Callable[[str], bool]
    ) -> None:
        self._scope, self._table, self._output, self._links = scope, table, output, links
        self.dead_ends, self.tags, self._is_taken = DeadEnds(table, scope), RobotsTags(scope), busy

    def as_alias(self, url: str) -> Row | None:
        """Return what an alias was before the refresh, if that still tells whether it is one."""
        page, alias = self._table.alias(url) or ("", {})
        if not page or not (row := self._output.earlier(page)) or "error" in row:
            return None
        if alias["final_url"] == row["metadata"].get("final_url"):
            return row
        entry = self._table.get(page)
        facts = {name: alias[name] for name in _ALIAS_FACTS}
        return {**row, "metadata": row["metadata"] | facts} if entry and entry.unchanged else None

    def settle_redirect(self, row: Row, final: str) -> None:
        url, table = row["url"], self._table
        table.add(final, Rank.NEW, row["depth"], self.dead_ends.via(url))
        self.place({**row, "url": final}, may_hold=False, is_start=url == self._scope.start)
        is_unlisted = table.state(final) == State.UNLISTED
        if not is_unlisted:
            self.dead_ends.note_indexed(url)
        if "content" in self._output.earlier(url):
            # What leads to a `noindex` page, such as a login, has probably not moved.
            kind = FetchError if is_unlisted else NotFoundError
            error = kind(f"it redirects to {redact(final)}")
            return self.write({**failure_row(url, error), "depth": row["depth"]})
        if is_unlisted:
            return table.mark(url, State.UNLISTED)
        if table.state(final) == State.ALIAS and (alias := table.alias(final)):
            final = alias[0]
        return self.make_alias(url, final, _alias_of(row, []))

    def place(self, row: Row, *, may_hold: bool = True, is_start: bool = False) -> None:
        """Give a result a row of its own, or make it an alias of the page that it repeats."""
        url, table, earlier = row["url"], self._table, self._output.earlier(row["url"])
        if table.state(url) in (State.READ, State.FAILED, State.ALIAS, State.UNLISTED):
            return None  # it has come already, by a redirect or without one
        has_row, is_start = "content" in earlier, is_start or url == self._scope.start
        if not is_start and self.tags.leaves_out(row, keep=has_row and not self._output.prune):
            self._output.site_prunes |= has_row
            self._follow(row, self.dead_ends.note_unlisted(url))
            table.mark(url, State.UNLISTED)
            return self.release(url)
        # A page that has a row keeps it, so that a refresh never takes content away unasked.
        may_merge = url != self._scope.start and not has_row
        page = table.page_with(content_digest(row)) if may_merge else None
        if may_merge and not page and (other := self._canonical(row)):
            if may_hold and (other.state == State.WAITING or self._is_taken(other.url)):
                return table.hold(other.url, row)
            if other.state == State.READ and repeats_canonical(row, other.url, other.line_hashes):
                page = other.url
        onward = self.dead_ends.note_page(row)
        found = self._follow(row, onward)
        row = {**row, "metadata": {k: v for k, v in row["metadata"].items() if k not in _LINKS}}
        if not onward and (via := self.dead_ends.via(url) or earlier.get("via")):
            row["via"] = via
        if page:
            before = (table.alias(url) or ("", {}))[1].get("found", [])
            return self.make_alias(url, page, _alias_of(row, before + found))
        return self.write({**row, "found": found})

    def make_alias(self, url: str, page: str, record: Row) -> None:
        self._table.mark(url, State.ALIAS)
        self._table.set_alias(page, record)
        self.release(url)

    def write(self, row: Row) -> None:
        earlier = self._output.earlier(row["url"])
        if self._output.prune:
            self._links.take_found(earlier)
        if found := earlier.get("found"):
            row["found"] = list(dict.fromkeys([*found, *row.get("found", ())]))
        if mask_parameters(row["url"]) != row["url"]:
            row["link"] = row["url"]  # the file masks `url`
        self.note_row(loaded(self._output.write(row)))
        self.release(row["url"])

    def note_row(self, row: Row) -> None:
        if "error" in row:
            self._table.mark(row["url"], State.FAILED)
        else:
            unchanged = row.get("change") == "unchanged"
            self._table.mark(row["url"], State.READ, lines=line_hashes(row), unchanged=unchanged)
            self._table.claim(content_digest(row), row["url"])

    def release(self, canonical: str | None = None) -> None:
        """Place the pages that waited for this canonical URL, or for any."""
        while row := self._table.release(canonical):
            self.place(row, may_hold=False)

    def _canonical(self, row: Row) -> Entry | None:
        scope = self._scope
        url = scope.spell(row["metadata"].get("canonical_url") or "")
        if not url or url == row["url"] or scope.is_masked(url) or not scope.admits(url):
            return None
        self._table.add(url, Rank.NEW, row["depth"])
        return self._table.get(url)

    def _follow(self, row: Row, via: str) -> list[str]:
        """Queue a page's new links, and return them. `via` is empty unless the page is dull."""
        followed, unwanted = self.tags.divide_links(row)
        # These stay out of `found`, from which a resumed crawl would take them without their text.
        actions = dict.fromkeys(row["metadata"].get("action_urls", ()))
        followed = [link for link in followed if link not in actions]
        self._links.add_unknown(actions, row["depth"] + 1)
        is_news = not via and row["content"] != self._output.earlier(row["url"]).get("content")
        found = self._links.follow(followed, row["depth"] + 1, via, is_news=is_news)
        for url in self._links.add_unknown(unwanted, row["depth"] + 1):
            self.dead_ends.note_nofollow(url)
        return found


def loaded(row: Row) -> Row:
    """Return a stored row under the URL that is asked for, which the file may have masked."""
    return {**row, "url": row.get("link", row["url"])}


def _alias_of(row: Row, found: list[str]) -> Row:
    facts = {name: row["metadata"].get(name) for name in _ALIAS_FACTS}
    return {"url": row["url"], **facts, "depth": row["depth"], "found": found}
