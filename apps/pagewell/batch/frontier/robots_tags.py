"""Honours `noindex` and `nofollow`, unless they would leave nothing to crawl."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from pagewell.batch.frontier.scope import Scope


class RobotsTags:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._start_is_noindex = False
        self._left_out = self._kept = 0

    def note_start(self, row: Mapping[str, Any]) -> None:
        self._start_is_noindex = "noindex" in row.get("metadata", {}).get("robots", ())

    def leaves_out(self, row: Mapping[str, Any], *, keep: bool) -> bool:
        """Whether a page is to have no row. `keep` says that it keeps the one it has."""
        says_so = "noindex" in self._rules(row)
        self._kept += says_so and keep
        self._left_out += says_so and not keep
        return says_so and not keep

    def divide_links(self, row: Mapping[str, Any]) -> tuple[list[str], list[str]]:
        """Return the links of a page that may be followed, and those that may not."""
        links = row["metadata"].get("urls", [])
        if "nofollow" in self._rules(row):
            # What a page without a row hides is not worth recording.
            return [], [] if "noindex" in self._rules(row) else links
        unwanted = row["metadata"].get("nofollow_urls", []) if self._scope.robots else []
        marked = set(unwanted)
        return [link for link in links if link not in marked], unwanted

    def notes(self) -> Iterator[str]:
        if self._left_out:
            yield f"pages left out as noindex: {self._left_out:,}. --no-robots takes them"
        if self._kept:
            yield f"pages that say noindex, but keep their rows: {self._kept:,}. --prune drops them"

    def _rules(self, row: Mapping[str, Any]) -> list[str]:
        url, metadata = row["url"], row["metadata"]
        # On a site that is noindex throughout, a page's edit form and its diffs still are views.
        is_view = url.count("&") > self._scope.start.count("&")
        is_view = is_view and self._scope.spell(metadata.get("canonical_url") or "") != url
        applies = self._scope.robots and (is_view or not self._start_is_noindex)
        return list(metadata.get("robots", ())) if applies else []
