"""A crawl's plan: which URL to ask for next, and what to make of each answer.

The rows are the only state. Each names the URLs that it was the first to find, so those without
rows are what is left to do.
"""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any

from pagewell import BlockedUrlError, ConfigError, FetchError, ListUrl, redact
from pagewell.batch import Output, failure_row, is_worse
from pagewell.batch.frontier.links import Links
from pagewell.batch.frontier.login import Login
from pagewell.batch.frontier.pages import Pages, Row, loaded
from pagewell.batch.frontier.scope import Scope, is_list, originals
from pagewell.batch.frontier.table import Entry, Rank, State, Table

_MOST_TAKEN = 256
# `noindex` pages get no rows, so `max_pages` bounds them in this proportion.
_UNLISTED_PER_ROW = 10
_FIRST_SEEN = (Rank.LISTED, Rank.NEW)


class CrawlPlan:
    def __init__(self, scope: Scope, output: Output, login: Login) -> None:
        self._login = login
        self._scope, self._output, self._table = scope, output, Table(output.db)
        #: The jobs that the scheduler has, by the URL that is asked for.
        self._taken: dict[str, Entry] = {}
        self._settled = asyncio.Event()
        #: Where the start led in an earlier run, and the links that it had.
        self._start_page: tuple[str, list[str]] | None = None
        self._links = Links(scope, self._table, output.tally.unread)
        self._pages = Pages(scope, self._table, output, self._links, self._is_taken)
        self._dead_ends, self._tags = self._pages.dead_ends, self._pages.tags
        #: Whether a refresh has its scope from the earlier rows.
        self._keeps_scope = False
        self._must_amend = output.refresh

    def resume(self, row: Row, again: bool) -> bool:
        if "pruned" in row:
            return not self._scope.admits(row["url"])
        if "depth" not in row:
            raise ConfigError(
                f"the row of {redact(row['url'])} is a batch's, so its links are unknown; "
                "pass --refresh, or choose another output"
            )
        row, table, tally = loaded(row), self._table, self._output.tally
        self._take_in(row, Rank.NEW)
        self._links.take_found(row)
        # A start that led nowhere is tried again, since the user may have mended the cause.
        dead_end = row.get("quality") != "high" and not row.get("found") and "previous" not in row
        if again or (dead_end and self._is_start(row)):
            return False
        self._pages.note_row(row)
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
        row = loaded(row)
        if self._scope.spell(row["url"]):
            self._take_in(row, Rank.EARLIER_OTHER if "error" in row else Rank.EARLIER_RESULT)
            if not self._output.prune:  # or else its links count only if the page stays
                self._links.take_found(row)
        # A start that led nowhere, or to a wall, had not found its scope.
        quality = row.get("quality")
        led_on = row.get("found") and (row["url"] == self._scope.start or quality != "low")
        if self._is_start(row) and (led_on or ("found" in row and quality == "high")):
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
        if url != scope.start:
            keywords["check_redirect"] = self._login.redirect_check(url)
        elif self._keeps_scope and "content" in self._output.earlier(url):
            keywords["check_redirect"] = scope.check_redirect
        elif self._keeps_scope:
            keywords["check_redirect"] = scope.check_site
        earlier = self._output.earlier(url) or self._pages.as_alias(url)
        if earlier and "error" not in earlier and "found" not in earlier:
            earlier = {**earlier, "metadata": {}}  # its links are unknown, so it must be read
        keywords |= self._login.keywords
        return {**keywords, "list_urls": True, **self._output.revalidating(earlier)}

    def settle(self, row: Row) -> None:
        entry = self._taken.pop(row["url"])
        row = {**self._scope.credentials.hide(row), "url": entry.url}
        if entry.rank == Rank.LIST:
            self._settle_list(row)
        elif self._table.state(entry.url) == State.TAKEN:  # or a redirect has brought it already
            self._login.note_answer(row)
            self._settle_page({**row, "depth": entry.depth})
        self._pages.release(entry.url)
        self._count()
        self._settled.set()

    def finish(self) -> Callable[[Row], Row | None] | None:
        self._pages.release()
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
        tally.notes += [*self._tags.notes(), *self._dead_ends.notes(), *self._login.notes()]
        record = self._dead_ends.record()

        def amended(row: Row) -> Row | None:
            """Give a row its aliases, and the file's first row the links that were not followed."""
            if "pruned" in row:
                return row
            state = self._table.state(url := loaded(row)["url"])
            if "error" in row and state in (State.ALIAS, State.UNLISTED):
                return None  # a failure from before the URL was found to need no row
            added = {"aliases": self._table.aliases_of(url), **record}
            record.update(dict.fromkeys(record))
            return {key: value for key, value in (row | added).items() if value or key not in added}

        has_more = self._table.counts[State.ALIAS] or record["not_followed"]
        return amended if self._must_amend or has_more else None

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
                self._pages.release(entry.url)
                continue
            rows = sum(self._table.counts[s] for s in (State.TAKEN, State.FAILED, State.READ))
            rows = max(rows, self._table.counts[State.UNLISTED] // _UNLISTED_PER_ROW)
            # At the limit, lists are still read until they show that pages are missing.
            if entry.rank in _FIRST_SEEN and rows >= self._scope.max_pages:
                break
            if self._login.forbids(entry):
                self._dead_ends.note_action(entry.url)
            elif entry.rank != Rank.NEW or self._dead_ends.lets_through(entry):
                return entry
            self._pages.release(entry.url)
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

    def _is_taken(self, url: str) -> bool:
        return self._scope.reveal(url) in self._taken

    def _is_start(self, row: Row) -> bool:
        urls = (known["url"] for known in (row, *row.get("aliases", ())))
        return any(self._scope.start in (url, self._scope.respell(url)) for url in urls)

    def _take_in(self, row: Row, rank: Rank) -> None:
        """Learn the URLs that a stored row knows of."""
        table, depth = self._table, row.get("depth", 1)
        self._scope.keep_spelling(row["url"])
        table.add(row["url"], rank, depth)
        self._dead_ends.take_in(row)
        self._login.take_in(row)
        self._must_amend |= "not_followed" in row
        for alias in row.get("aliases", ()):
            table.add(alias["url"], max(rank, Rank.EARLIER_OTHER), alias["depth"])
            table.set_alias(row["url"], alias)

    def _begin(self, final_url: str, links: list[str], lists: Iterable[str] = ()) -> None:
        if not self._keeps_scope:
            self._scope.settle(final_url, links)
        if self._scope.depth is None:  # a sitemap has no depths
            self._links.take_lists([*self._scope.lists(), *lists])

    def _settle_list(self, row: Row) -> None:
        self._table.mark(row["url"], State.PASSED)
        if "error" in row:
            return self._links.note_failed_list(row)
        if row["url"] == self._scope.start:
            self._scope.settle(row["metadata"]["final_url"], [])
        self._links.take_listed(row["metadata"]["urls"])
        return self._links.take_lists(row["metadata"]["lists"])

    def _settle_page(self, row: Row) -> None:
        url, table, scope = row["url"], self._table, self._scope
        if "error" in row:
            self._dead_ends.note_failure(url)
            if url == scope.start:
                self._output.tally.unread[redact(url)] = row["error"]
            page, alias = table.alias(url) or ("", {})
            has_row = table.state(page) == State.READ or "content" in self._output.earlier(page)
            if has_row and row["error_type"] != "NotFoundError":
                return self._pages.make_alias(url, page, alias)
            return self._pages.write(row)
        # A download's final URL has no fragment, and so has lost any route.
        final, route = row["metadata"]["final_url"], url.partition("#")[2]
        final = f"{final}#{route}" if route and "#" not in final else final
        lists = row["metadata"].pop("lists", ())
        landed, final = final, scope.spell(final) or url
        if cause := self._refusal(row, final):
            return self._settle_page({**failure_row(url, cause), "depth": row["depth"]})
        if url == scope.start:
            links, tally = row["metadata"].get("urls", []), self._output.tally
            if row["quality"] == "low" and not row["cached"] and not links:
                tally.notes.append(f"the start has no links: {row['metadata']['reason']}")
            self._begin(landed, links + self._output.earlier(final).get("found", []), lists)
            self._tags.note_start(row)
            final = scope.spell(landed) or url  # the site's own origin is known only now
        if scope.is_masked(final):  # so the page stays under the URL that led to it
            return self._pages.place(row)
        # Any other URL may be from a batch's row, and so spelt in another way.
        same = final == (url if url == scope.start else scope.spell(url))
        return self._pages.place(row) if same else self._pages.settle_redirect(row, final)

    def _refusal(self, row: Row, final: str) -> FetchError | None:
        """Return why a result, and so its links, must not be taken for the page asked for."""
        url, scope, output = row["url"], self._scope, self._output
        page = (self._table.alias(url) or [url])[0]
        moved = f"it redirects to {redact(final)}" if final != scope.spell(url) else ""
        if is_worse(output.earlier(url) or output.earlier(page), row, force=output.force):
            return FetchError(": ".join(filter(None, [moved, row["metadata"].get("reason")])))
        may_leave = final == page or (url == scope.start and not self._keeps_scope)
        if moved and not may_leave and not scope.admits(final):
            return BlockedUrlError(f"{moved}, but that is outside {scope.description}")
        return None

    def _count(self) -> None:
        counts, tally = self._table.counts, self._output.tally
        expected = tally.finished + counts[State.WAITING] + counts[State.TAKEN]
        tally.total = max(tally.finished, min(expected, self._scope.max_pages))
