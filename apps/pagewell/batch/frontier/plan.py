"""A crawl's plan: follows links and lists, and gives each page one row.

The rows are the only state. Each names the URLs that it was the first to find, so those without
rows are what is left to do. Aliases join their page's row when the run ends; until then, losing
one costs only its request.
"""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any, TypeAlias

from pagewell import BlockedUrlError, ConfigError, FetchError, ListUrl, NotFoundError, redact
from pagewell.batch import Output, failure_row, is_worse
from pagewell.batch.frontier.dead_ends import DeadEnds
from pagewell.batch.frontier.duplicates import content_digest, line_hashes, repeats_canonical
from pagewell.batch.frontier.links import Links
from pagewell.batch.frontier.lists import Lists
from pagewell.batch.frontier.robots_tags import RobotsTags
from pagewell.batch.frontier.scope import Scope, is_list, originals
from pagewell.batch.frontier.table import Entry, Rank, State, Table
from pagewell.toolkit.secrets import mask_parameters

Row: TypeAlias = dict[str, Any]

_MOST_TAKEN = 256
# `noindex` pages get no rows, so `max_pages` bounds them in this proportion.
_UNLISTED_PER_ROW = 10
_ALIAS_FACTS = ("final_url", "etag", "last_modified")
_LINKS = ("urls", "nofollow_urls")
_FIRST_SEEN = (Rank.LISTED, Rank.NEW)


class CrawlPlan:
    def __init__(self, scope: Scope, output: Output) -> None:
        self._scope, self._output, self._table = scope, output, Table(output.db)
        self._dead_ends, self._tags = DeadEnds(self._table, scope), RobotsTags(scope)
        #: The jobs that the scheduler has, by the URL that is asked for.
        self._taken: dict[str, Entry] = {}
        self._settled = asyncio.Event()
        #: Where the start led in an earlier run, and the links that it had.
        self._start_page: tuple[str, list[str]] | None = None
        self._lists = Lists(scope, self._table, output.tally)
        self._links = Links(scope, self._table, self._lists)
        #: Whether a refresh has its scope from the earlier rows.
        self._keeps_scope = False
        self._must_amend = output.refresh
        self._record: Row = {}

    def resume(self, row: Row, again: bool) -> bool:
        if "pruned" in row:
            return not self._scope.admits(row["url"])
        if "depth" not in row:
            raise ConfigError(
                f"the row of {redact(row['url'])} is a batch's, so its links are unknown; "
                "pass --refresh, or choose another output"
            )
        row, table, tally = _loaded(row), self._table, self._output.tally
        self._take_in(row, Rank.NEW)
        self._links.take_found(row)
        # A start that led nowhere is tried again, since the user may have mended the cause.
        dead_end = row.get("quality") != "high" and not row.get("found") and "previous" not in row
        if again or (dead_end and self._is_start(row)):
            return False
        self._note_row(row)
        tally.earlier_failures += "error" in row
        tally.earlier_results += "error" not in row
        for alias in row.get("aliases", ()):
            if table.state(alias["url"]) == State.WAITING:
                table.mark(alias["url"], State.ALIAS)
        if self._is_start(row):
            self._start_page = row["url"], row.get("found", [])
            self._tags.note_start(row)
        return True

    def recall(self, row: Row) -> None:
        row = _loaded(row)
        if self._scope.spell(row["url"]):
            self._take_in(row, Rank.EARLIER_OTHER if "error" in row else Rank.EARLIER_RESULT)
            if not self._output.prune:  # or else its links count only if the page stays
                self._links.take_found(row)
        # A start that led nowhere, or to a wall, had not found its scope.
        led_on = row.get("found") and (row["url"] == self._scope.start or not _is_low(row))
        if self._is_start(row) and (led_on or ("found" in row and row.get("quality") == "high")):
            self._scope.settle(row["url"], row["found"])
            self._tags.note_start(row)
            self._keeps_scope = True

    def jobs(self) -> AsyncIterator[str]:
        start = self._scope.start
        self._table.add(start, Rank.LIST if is_list(start) else Rank.START, 0)
        if self._start_page:
            self._begin(*self._start_page)
        self._output.site_prunes = not self._keeps_scope
        self._dead_ends.restore()
        self._count()
        return self._jobs()

    def keywords(self, url: str) -> dict[str, Any]:
        keywords: dict[str, Any] = {"headers": self._scope.credentials.headers_for(url)}
        if isinstance(url, ListUrl):
            return keywords
        url, scope = self._taken[url].url, self._scope
        if url != scope.start or (self._keeps_scope and "content" in self._earlier(url)):
            keywords["check_redirect"] = scope.check_redirect
        elif self._keeps_scope:
            keywords["check_redirect"] = scope.check_site
        earlier = self._output.earlier(url) or self._as_alias(url)
        if earlier and "error" not in earlier and "found" not in earlier:
            earlier = {**earlier, "metadata": {}}  # its links are unknown, so it must be read
        return {**keywords, "list_urls": True, **self._output.revalidating(earlier)}

    def settle(self, row: Row) -> None:
        entry = self._taken.pop(row["url"])
        row = {**self._scope.credentials.hide(row), "url": entry.url}
        if entry.rank == Rank.LIST:
            self._settle_list(row)
        elif self._table.state(entry.url) == State.TAKEN:  # or a redirect has brought it already
            self._settle_page({**row, "depth": entry.depth})
        self._release(entry.url)
        self._count()
        self._settled.set()

    def finish(self) -> Callable[[Row], Row | None] | None:
        while row := self._table.release():
            self._place(row, may_hold=False)
        tally, scope = self._output.tally, self._scope
        tally.total = tally.finished
        left = 0
        while entry := self._table.next_waiting():
            left += entry.rank != Rank.LIST and self._is_wanted(entry)
            self._table.mark(entry.url, State.PASSED)
        if left:
            tally.notes.append(
                f"stopped at the limit of {scope.max_pages:,} pages, with {left:,} more found. "
                "Run it again with a higher --max-pages to go on"
            )
        elif self._table.counts[State.READ] == 1 and self._links.outside and scope.depth is None:
            tally.notes.append(
                f"only one page was found in {scope.description}. For the others that it links "
                "to, start from a folder above it, or pass --include"
            )
        tally.notes += [*self._tags.notes(), *self._dead_ends.notes()]
        self._record = self._dead_ends.record()
        return self._amended if self._must_amend or self._record["not_followed"] else None

    async def _jobs(self) -> AsyncIterator[str]:
        while (entry := self._next()) or self._taken:
            if entry is None:
                self._settled.clear()
                await self._settled.wait()
                continue
            self._table.mark(entry.url, State.TAKEN)
            self._taken[url := self._scope.reveal(entry.url)] = entry
            yield ListUrl(url) if entry.rank == Rank.LIST else url

    def _next(self) -> Entry | None:
        while len(self._taken) < _MOST_TAKEN and (entry := self._table.next_waiting()):
            if self._taken and not self._may_run_beside(entry, next(iter(self._taken.values()))):
                break
            if not self._is_wanted(entry):
                self._table.mark(entry.url, State.PASSED)
                self._release(entry.url)
                continue
            rows = sum(self._table.counts[s] for s in (State.TAKEN, State.FAILED, State.READ))
            rows = max(rows, self._table.counts[State.UNLISTED] // _UNLISTED_PER_ROW)
            # At the limit, lists are still read until they show that pages are missing.
            if entry.rank in _FIRST_SEEN and rows >= self._scope.max_pages:
                break
            if entry.rank != Rank.NEW or self._dead_ends.lets_through(entry):
                return entry
            self._release(entry.url)
        return None

    def _may_run_beside(self, entry: Entry, other: Entry) -> bool:
        # Under a limit of depth, levels go in turn, so that each page is found by its shortest way.
        level = self._scope.depth is None or entry.depth == other.depth
        return entry.rank == other.rank != Rank.LIST and level

    def _is_wanted(self, entry: Entry) -> bool:
        scope = self._scope
        if entry.url == scope.start or entry.rank == Rank.LIST:
            return True
        if scope.depth is not None and entry.depth > scope.depth:
            return False
        is_copy = entry.rank in _FIRST_SEEN and any(
            self._table.state(url) in (State.READ, State.ALIAS) for url in originals(entry.url)
        )
        return scope.admits(entry.url) and not is_copy and not scope.is_masked(entry.url)

    def _is_start(self, row: Row) -> bool:
        urls = (known["url"] for known in (row, *row.get("aliases", ())))
        return any(self._scope.start in (url, self._scope.respell(url)) for url in urls)

    def _take_in(self, row: Row, rank: Rank) -> None:
        """Learn the URLs that a stored row knows of."""
        table, depth = self._table, row.get("depth", 1)
        self._scope.keep_spelling(row["url"])
        table.add(row["url"], rank, depth)
        self._dead_ends.take_in(row)
        self._must_amend |= "not_followed" in row
        for alias in row.get("aliases", ()):
            table.add(alias["url"], max(rank, Rank.EARLIER_OTHER), alias["depth"])
            table.set_alias(row["url"], alias)

    def _as_alias(self, url: str) -> Row | None:
        """Return what an alias was before the refresh, if that still tells whether it is one."""
        page, alias = self._table.alias(url) or ("", {})
        if not page or not (row := self._output.earlier(page)) or "error" in row:
            return None
        if alias["final_url"] == row["metadata"].get("final_url"):
            return row
        entry = self._table.get(page)
        facts = {name: alias[name] for name in _ALIAS_FACTS}
        return {**row, "metadata": row["metadata"] | facts} if entry and entry.unchanged else None

    def _begin(self, final_url: str, links: list[str], lists: Iterable[str] = ()) -> None:
        if not self._keeps_scope:
            self._scope.settle(final_url, links)
        if self._scope.depth is None:  # a sitemap has no depths
            self._lists.add([*self._scope.lists(), *lists])

    def _settle_list(self, row: Row) -> None:
        self._table.mark(row["url"], State.PASSED)
        if "error" in row:
            self._lists.note_failure(row)
            return
        if row["url"] == self._scope.start:
            self._scope.settle(row["metadata"]["final_url"], [])
        self._links.take_listed(row["metadata"]["urls"])
        self._lists.add(row["metadata"]["lists"])

    def _settle_page(self, row: Row) -> None:
        url, table, scope = row["url"], self._table, self._scope
        if "error" in row:
            self._dead_ends.note_failure(url)
            if url == scope.start:
                self._output.tally.unread[redact(url)] = row["error"]
            page, alias = table.alias(url) or ("", {})
            has_row = table.state(page) == State.READ or "content" in self._earlier(page)
            if has_row and row["error_type"] != "NotFoundError":
                return self._make_alias(url, page, alias)
            return self._write(row)
        # A download's final URL has no fragment, and so has lost any route.
        final, route = row["metadata"]["final_url"], url.partition("#")[2]
        final = f"{final}#{route}" if route and "#" not in final else final
        lists = row["metadata"].pop("lists", ())
        landed, final = final, scope.spell(final) or url
        if cause := self._refusal(row, final):
            return self._settle_page({**failure_row(url, cause), "depth": row["depth"]})
        if url == scope.start:
            if _is_low(row) and not row["cached"] and not row["metadata"].get("urls"):
                self._output.tally.notes.append(
                    f"the start has no links: {row['metadata']['reason']}"
                )
            links = [*row["metadata"].get("urls", ()), *self._earlier(final).get("found", ())]
            self._begin(landed, links, lists)
            self._tags.note_start(row)
            final = scope.spell(landed) or url  # the site's own origin is known only now
        if scope.is_masked(final):  # so the page stays under the URL that led to it
            return self._place(row)
        # Any other URL may be from a batch's row, and so spelt in another way.
        same = final == (url if url == scope.start else scope.spell(url))
        return self._place(row) if same else self._settle_redirect(row, final)

    def _refusal(self, row: Row, final: str) -> FetchError | None:
        """Return why a result, and so its links, must not be taken for the page asked for."""
        url, scope = row["url"], self._scope
        page = (self._table.alias(url) or [url])[0]
        moved = f"it redirects to {redact(final)}" if final != scope.spell(url) else ""
        if is_worse(self._earlier(url) or self._earlier(page), row, force=self._output.force):
            return FetchError(": ".join(filter(None, [moved, row["metadata"].get("reason")])))
        may_leave = final == page or (url == scope.start and not self._keeps_scope)
        if moved and not may_leave and not scope.admits(final):
            return BlockedUrlError(f"{moved}, but that is outside {scope.description}")
        return None

    def _settle_redirect(self, row: Row, final: str) -> None:
        url, table = row["url"], self._table
        table.add(final, Rank.NEW, row["depth"], self._dead_ends.via(url))
        self._place({**row, "url": final}, may_hold=False, is_start=url == self._scope.start)
        is_unlisted = table.state(final) == State.UNLISTED
        if not is_unlisted:
            self._dead_ends.note_indexed(url)
        if "content" in self._earlier(url):
            # What leads to a `noindex` page, such as a login, has probably not moved.
            error = (FetchError if is_unlisted else NotFoundError)(
                f"it redirects to {redact(final)}"
            )
            return self._write({**failure_row(url, error), "depth": row["depth"]})
        if is_unlisted:
            return table.mark(url, State.UNLISTED)
        if table.state(final) == State.ALIAS and (alias := table.alias(final)):
            final = alias[0]
        return self._make_alias(url, final, _alias_of(row, []))

    def _place(self, row: Row, *, may_hold: bool = True, is_start: bool = False) -> None:
        """Give a result a row of its own, or make it an alias of the page that it repeats."""
        url, table = row["url"], self._table
        if table.state(url) in (State.READ, State.FAILED, State.ALIAS, State.UNLISTED):
            return None  # it has come already, by a redirect or without one
        has_row, is_start = "content" in self._earlier(url), is_start or url == self._scope.start
        if not is_start and self._tags.leaves_out(row, keep=has_row and not self._output.prune):
            self._output.site_prunes |= has_row
            self._follow(row, self._dead_ends.note_unlisted(url))
            table.mark(url, State.UNLISTED)
            return self._release(url)
        # A page that has a row keeps it, so that a refresh never takes content away unasked.
        may_merge = url != self._scope.start and not has_row
        page = table.page_with(content_digest(row)) if may_merge else None
        if may_merge and not page and (other := self._canonical(row)):
            if may_hold and (other.state == State.WAITING or self._is_taken(other.url)):
                return table.hold(other.url, row)
            if other.state == State.READ and repeats_canonical(row, other.url, other.line_hashes):
                page = other.url
        onward = self._dead_ends.note_page(row)
        found = self._follow(row, onward)
        row = {**row, "metadata": {k: v for k, v in row["metadata"].items() if k not in _LINKS}}
        if not onward and (via := self._dead_ends.via(url) or self._earlier(url).get("via")):
            row["via"] = via
        if page:
            before = (table.alias(url) or ("", {}))[1].get("found", [])
            return self._make_alias(url, page, _alias_of(row, before + found))
        return self._write({**row, "found": found})

    def _canonical(self, row: Row) -> Entry | None:
        url = self._scope.spell(row["metadata"].get("canonical_url") or "")
        if (
            not url
            or url == row["url"]
            or self._scope.is_masked(url)
            or not self._scope.admits(url)
        ):
            return None
        self._table.add(url, Rank.NEW, row["depth"])
        return self._table.get(url)

    def _follow(self, row: Row, via: str) -> list[str]:
        """Queue a page's new links, and return them. `via` is empty unless the page is dull."""
        followed, unwanted = self._tags.divide_links(row)
        is_news = not via and row["content"] != self._earlier(row["url"]).get("content")
        found = self._links.follow(followed, row["depth"] + 1, via, is_news=is_news)
        for url in self._links.add_unknown(unwanted, row["depth"] + 1):
            self._dead_ends.note_nofollow(url)
        return found

    def _write(self, row: Row) -> None:
        if self._output.prune:
            self._links.take_found(self._earlier(row["url"]))
        if found := self._earlier(row["url"]).get("found"):
            row["found"] = list(dict.fromkeys([*found, *row.get("found", ())]))
        if mask_parameters(row["url"]) != row["url"]:
            row["link"] = row["url"]  # the file masks `url`
        self._note_row(_loaded(self._output.write(row)))
        self._release(row["url"])

    def _earlier(self, url: str) -> Row:
        return self._output.earlier(url) or {}

    def _is_taken(self, url: str) -> bool:
        return self._scope.reveal(url) in self._taken

    def _note_row(self, row: Row) -> None:
        if "error" in row:
            self._table.mark(row["url"], State.FAILED)
        else:
            unchanged = row.get("change") == "unchanged"
            self._table.mark(row["url"], State.READ, line_hashes(row), unchanged)
            self._table.claim(content_digest(row), row["url"])

    def _make_alias(self, url: str, page: str, record: Row) -> None:
        self._table.mark(url, State.ALIAS)
        self._table.set_alias(page, record)
        self._must_amend = True
        self._release(url)

    def _release(self, canonical: str) -> None:
        while row := self._table.release(canonical):
            self._place(row, may_hold=False)

    def _amended(self, row: Row) -> Row | None:
        """Give a row its aliases, and the file's first row the links that were not followed."""
        if "pruned" in row:
            return row
        state = self._table.state(url := _loaded(row)["url"])
        if "error" in row and state in (State.ALIAS, State.UNLISTED):
            return None  # a failure from before the URL was found to need no row
        added = {"aliases": self._table.aliases_of(url), **self._record}
        self._record = dict.fromkeys(self._record)
        return {key: value for key, value in (row | added).items() if value or key not in added}

    def _count(self) -> None:
        counts, tally = self._table.counts, self._output.tally
        expected = tally.finished + counts[State.WAITING] + counts[State.TAKEN]
        tally.total = max(tally.finished, min(expected, self._scope.max_pages))


def _loaded(row: Row) -> Row:
    return {**row, "url": row.get("link", row["url"])}


def _is_low(row: Row) -> bool:
    return row.get("quality") == "low"


def _alias_of(row: Row, found: list[str]) -> Row:
    facts = {name: row["metadata"].get(name) for name in _ALIAS_FACTS}
    return {"url": row["url"], **facts, "depth": row["depth"], "found": found}
