"""Tells a site's bad day from its edits, before a refresh replaces what is stored."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pagewell import ListUrl
from pagewell.batch.rows import StoredRow, site_of

_WORD = re.compile(r"[^\W_]+")
_ADDRESS = re.compile(r"/\S*")


class Review:
    """Sets each row of a refresh against the earlier one."""

    def __init__(self, pairs: Iterable[tuple[StoredRow, StoredRow]]) -> None:
        #: The URLs of pages that differed, and now say the same.
        self.alike: set[str] = set()
        #: How many of each site's pages met each fate.
        self.fates: defaultdict[str, Counter[str]] = defaultdict(Counter)
        turned: defaultdict[int, dict[str, int]] = defaultdict(dict)
        gone, added = [], set()
        for old, new in pairs:
            url, change = new["url"], new.get("change")
            if "content" not in old:
                added.add(hash(_wording(new)) if "content" in new else None)
            elif change == "gone":
                gone.append((url, hash(_wording(old))))
            elif "refresh_error" not in new:
                self.fates[site_name(url)]["answered"] += 1
                for now, before in _rewritings(old, new) if change == "changed" else ():
                    turned[now][url] = before
            elif "refresh_error" not in old:  # an old failure says nothing of today
                self.fates[site_name(url)]["failed or met a wall"] += 1
        for url, wording in gone:  # a page that has moved is not lost
            self.fates[site_name(url)]["answered" if wording in added else "vanished"] += 1
        self.alike.update(*(urls for urls in turned.values() if len(set(urls.values())) > 1))
        for url in self.alike:
            self.fates[site_name(url)].update({"answered": -1, "turned alike": 1})

    def bad_sites(self) -> dict[str, str]:
        """Return the cause for each site that has lost most of its pages."""
        causes = {site: _cause(fates, least=2) for site, fates in self.fates.items()}
        # A list may have one page a site, and the fault may be this machine's network.
        whole = sum(self.fates.values(), Counter[str]())
        if cause := _cause(whole, least=1 if whole["vanished"] else 2):
            for site, fates in self.fates.items():
                if not fates["answered"]:
                    causes[site] = causes[site] or cause
        return {site: cause for site, cause in causes.items() if cause}


class SecondLook:
    """Finds an outage that covered only part of a refresh, and would pass for deleted pages.

    The pages that seemed gone are asked for again at the end, with one that had answered.
    """

    def __init__(self) -> None:
        self._asked: dict[str, tuple[Mapping[str, Any], object]] = {}
        self._witnesses: dict[str, str] = {}
        self._gone: list[str] = []

    def note(self, row: Mapping[str, Any], keywords: Mapping[str, Any], *, is_gone: bool) -> None:
        if isinstance(url := row["url"], ListUrl) or not (site := site_of(url)):
            return
        if is_gone:
            self._gone.append(url)
            keywords = {**keywords, "earlier": None, "fresh": True}
        elif "error" in row or self._witnesses.setdefault(site, url) != url:
            return
        self._asked[url] = keywords, _answer(row)

    def urls(self) -> list[str]:
        sites = dict.fromkeys(map(site_name, self._gone))
        return [*self._gone, *filter(None, map(self._witnesses.get, sites))]

    def keywords(self, url: str) -> Mapping[str, Any]:
        return self._asked[url][0]

    def differs(self, row: Mapping[str, Any]) -> bool:
        return _answer(row) != self._asked[row["url"]][1]


def site_name(url: str) -> str:
    return site_of(url) or "the folder"


def _cause(fates: Counter[str], least: int) -> str | None:
    lost = fates.total() - fates["answered"]
    if lost < least or lost <= fates["answered"]:
        return None
    counts = (f"{count:,} {fate}" for fate, count in fates.items() if count and fate != "answered")
    return f"of {fates.total():,} checked, {' and '.join(counts)}"


def _answer(row: Mapping[str, Any]) -> object:
    return row.get("error_type") or (row["quality"], row["metadata"]["final_url"].split("?")[0])


def _rewritings(old: StoredRow, new: StoredRow) -> Iterator[tuple[int, int]]:
    """Yield digests of a page as it is and as it was: exact, and by wording if most is replaced."""
    yield hash(new["content"]), hash(old["content"])
    now, before = _wording(new), _wording(old)
    if len(now - before) > len(now & before):
        yield hash(now), hash(before)
    # A wall may have each page's own heading, and keep its opening.
    added = _wording({"content": new["content"].partition("\n")[2]}) - before
    if added and sum(map(len, before - now)) > sum(map(len, before & now)):
        yield hash(added), hash(before)


def _wording(row: StoredRow) -> frozenset[tuple[str, ...]]:
    """Return each line's words. A notice may also quote the address, the time or an id."""
    lines = _ADDRESS.sub("", row["content"]).splitlines()
    return frozenset(tuple(filter(str.isalpha, _WORD.findall(line))) for line in lines) - {()}
