"""Helpers for plugin authors' tests. They run one plugin on saved pages, with no network.

A page is the `Path` of a saved file, whose suffix gives its type, or HTML as text or bytes. Each
helper raises `AssertionError` if the plugin is malformed or crashes, which the chain would survive.
"""

from __future__ import annotations

import difflib
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import httpx

from pagewell import (
    Extraction,
    Fetch,
    FetchError,
    FetchResult,
    NoContentError,
    Page,
    PluginError,
    Verdict,
    ask_plugins,
    hookimpl,
)
from pagewell.toolkit.media import type_of_file
from pagewell.toolkit.urls import normalize_url

__all__ = ["SavedSite", "assert_content", "run_classifier", "run_extractor", "run_fetcher"]

Saved: TypeAlias = Path | str | bytes

# pytest then reports a failure at the caller's line.
__tracebackhide__ = True


class SavedSite(httpx.MockTransport):
    """An httpx transport that answers from saved pages, and with 404 for any other URL."""

    def __init__(self, pages: Mapping[str, Saved | httpx.Response]) -> None:
        super().__init__(self._answer)
        self._pages = {normalize_url(url): page for url, page in pages.items()}
        self.requests: list[httpx.Request] = []

    def _answer(self, request: httpx.Request) -> httpx.Response:
        self.requests.append(request)
        page = self._pages.get(normalize_url(str(request.url)), httpx.Response(404))
        if isinstance(page, httpx.Response):
            return page
        if isinstance(page, str):
            return httpx.Response(200, html=page)
        return httpx.Response(200, content=_content(page), headers={"content-type": _type(page)})


def run_extractor(
    plugin: object, page: Saved, url: str | None = None, **options: Any
) -> FetchResult | None:
    """Return what this extractor alone makes of a page, or None if it declines.

    `options` are keywords of `Fetch.extract_content`.
    """
    fetcher, name = _fetcher_with(plugin, "extract")
    options.setdefault("content_type", _type(page))
    return _unless_declined(
        name, lambda: fetcher.extract_content(_content(page), url, strategy=name, **options)
    )


def run_fetcher(
    plugin: object,
    url: str,
    pages: Mapping[str, Saved | httpx.Response] | SavedSite | None = None,
    **options: Any,
) -> FetchResult | None:
    """Return the result of this fetcher alone, or None if it declines. `pages` is its whole web.

    `options` are keywords of `Fetch.fetch_content`.
    """
    site = pages if isinstance(pages, SavedSite) else SavedSite(pages or {})
    fetcher, name = _fetcher_with(plugin, "fetch", site)
    return _unless_declined(name, lambda: fetcher.fetch_content(url, strategy=name, **options))


def run_classifier(
    plugin: object, page: Saved, url: str | None = None, **options: Any
) -> Verdict | None:
    """Return this classifier's verdict on a page's first extraction, or None if it has none."""
    fetcher, name = _fetcher_with(plugin, "classify_quality")
    others = [p.name for p in fetcher.plugins if "classify_quality" in p.hooks and p.name != name]
    alone = Fetch(config={"enable": [name], "disable": others}, plugins=[plugin])
    options.setdefault("content_type", _type(page))
    judged: list[dict[str, object]] = []

    class Recorder:
        priority = -1

        @hookimpl
        def classify_quality(self, extraction: Extraction, page: Page) -> None:
            judged.append({"extraction": extraction, "page": page})

    Fetch(config={}, plugins=[Recorder]).extract_content(_content(page), url, **options)
    try:
        verdict = ask_plugins(alone, "classify_quality", **judged[0])
    except Exception as error:
        raise AssertionError(f"the plugin {name!r} raised {error!r}") from error
    if not isinstance(verdict, Verdict | None):
        raise AssertionError(f"it must return Verdict or None, not {type(verdict).__name__}")
    return verdict


def assert_content(result: FetchResult | None, expected: Path) -> None:
    """Compare a result's content with a file. With `PAGEWELL_UPDATE=1`, write the file instead."""
    if result is None:
        raise AssertionError("the plugin declined the page")
    content = result["content"].rstrip("\n")
    if os.environ.get("PAGEWELL_UPDATE") == "1":
        expected.write_text(content + "\n", encoding="utf-8")
    if not expected.exists():
        raise AssertionError(f"{expected} does not exist; run with PAGEWELL_UPDATE=1 to write it")
    wanted = expected.read_text(encoding="utf-8-sig").rstrip("\n")
    if content != wanted:
        lines = wanted.splitlines(), content.splitlines()
        raise AssertionError(
            "\n".join(difflib.unified_diff(*lines, str(expected), "result", lineterm=""))
        )


def _content(page: Saved) -> bytes | str:
    return page.read_bytes() if isinstance(page, Path) else page


def _type(page: Saved) -> str:
    return type_of_file(page if isinstance(page, Path) else "")


def _fetcher_with(plugin: object, hook: str, site: SavedSite | None = None) -> tuple[Fetch, str]:
    name = next(p.name for p in Fetch(config={}, plugins=[plugin]).plugins if not p.distribution)
    fetcher = Fetch(
        config={"enable": [name]},
        plugins=[plugin],
        allow_private=True,  # so that no name is looked up
        transport=site or SavedSite({}),
    )
    info = next(info for info in fetcher.plugins if info.name == name)
    if info.state not in ("active", "on request"):
        raise AssertionError(f"the plugin {name!r} is {info.state}: {info.reason}")
    if info.warnings:
        raise AssertionError(f"the plugin {name!r}: {info.warnings[0]}")
    if hook not in info.hooks:
        raise AssertionError(f"the plugin {name!r} has no {hook} hook; is @hookimpl missing?")
    return fetcher, name


def _unless_declined(name: str, call: Callable[[], FetchResult]) -> FetchResult | None:
    try:
        result = call()
    except FetchError as error:
        outcomes = {attempt["outcome"] for attempt in error.attempts if attempt["plugin"] == name}
        if isinstance(error, NoContentError) and outcomes <= {"declined"}:
            return None
        if isinstance(error, PluginError) and error.__cause__:
            raise AssertionError(error.message) from error.__cause__
        raise
    own = [attempt for attempt in result["metadata"]["attempts"] if attempt["plugin"] == name]
    if failed := [attempt for attempt in own if attempt["outcome"] == "failed"]:
        raise AssertionError(failed[0]["reason"])
    return result if any(attempt["outcome"] == "ok" for attempt in own) else None
