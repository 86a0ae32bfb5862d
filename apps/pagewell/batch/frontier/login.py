"""Keeps a crawl that is logged in from acting for the user, and notices when the login ends."""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pagewell import BlockedUrlError, Fetch, redact
from pagewell.batch import credential_headers
from pagewell.batch.actions import logs_out, may_act
from pagewell.batch.frontier.scope import Scope
from pagewell.batch.frontier.table import Entry, Rank
from pagewell.toolkit.cookies import EXPORT_AGAIN
from pagewell.toolkit.urls import same_origin


class Login:
    def __init__(self, scope: Scope, fetcher: Fetch) -> None:
        self._scope, self._cookies = scope, fetcher.cookies
        headers = fetcher.network.headers
        self._origins = [origin for origin in headers if credential_headers(headers[origin])]
        is_given = self._cookies or self._origins or scope.credentials.are_given
        can_list = any((p.name, p.state) == ("page_urls", "active") for p in fetcher.plugins)
        #: The keywords that have a page's `action_urls` listed.
        self.keywords = {"extra": {"page_urls": {"actions": True}}} if is_given and can_list else {}
        #: The URLs whose links offered an action, in their text or markup.
        self._offered: set[str] = set()
        self._walls = 0
        self._first_wall = ""

    def forbids(self, entry: Entry) -> bool:
        """Say whether a URL must not be asked for."""
        url = entry.url
        if self._scope.names(url) or not self._goes_to(url):
            return False
        # A sitemap tells `/api/delete` in a manual from an action, but some list every link.
        if entry.rank == Rank.LIST or (entry.rank == Rank.LISTED and "?" not in url):
            return logs_out(url)
        return url in self._offered or may_act(url)

    def redirect_check(self, url: str) -> Callable[[str], None]:
        """Return the check of a URL's redirects. It can be sent to another process."""
        if self._goes_to(url) and not may_act(url):
            return functools.partial(_check_redirect, self._scope)
        return self._scope.check_redirect

    def note_answer(self, row: Mapping[str, Any]) -> None:
        """Learn from a row, and leave in its `action_urls` only those that would get the login."""
        metadata = row.get("metadata", {})
        if offered := metadata.get("action_urls"):
            metadata["action_urls"] = offered = list(filter(self._goes_to, offered))
            self._offered.update(filter(None, map(self._scope.spell, offered)))
        if EXPORT_AGAIN.advice in (why := row.get("error") or metadata.get("reason") or ""):
            self._walls += 1
            self._first_wall = self._first_wall or f"{redact(row['url'])}: {why}"

    def take_in(self, row: Mapping[str, Any]) -> None:
        """Learn from a stored row which links an earlier run took for actions."""
        self._offered.update(
            url for url, why in row.get("not_followed", {}).items() if why == "action"
        )

    def notes(self) -> Iterator[str]:
        if self._walls:
            yield f"pages that met a wall: {self._walls:,}, first {self._first_wall}"
            yield "with new cookies, --refresh reads those pages again"

    def _goes_to(self, url: str) -> bool:
        """Say whether a request for this URL carries a login."""
        return (
            (self._scope.credentials.are_given and self._scope.on_site(url))
            or any(same_origin(origin, url) for origin in self._origins)
            or bool(self._cookies and self._cookies.new_jar().for_host(url))
        )


def _check_redirect(scope: Scope, url: str) -> None:
    scope.check_redirect(url)
    if may_act(spelt := scope.spell(url) or url) and not scope.names(spelt):
        raise BlockedUrlError("that may log out, or act for the user")
