"""What a batch works on: lists of URLs, and pages saved in a folder."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias
from urllib.parse import quote

import attrs

from pagewell import (
    ConfigError,
    Fetch,
    FetchError,
    FetchResult,
    Limits,
    NoContentError,
    Page,
    ask_plugins,
    normalize_url,
)
from pagewell.batch.hooks import as_fields

_SUFFIXES = (".html", ".htm", ".xhtml")
# The sitemap protocol allows this much, unpacked.
_LIST_BYTES = 50 * 1024 * 1024


@attrs.frozen
class SavedPage:
    """An HTML file to extract."""

    path: Path
    #: Where it came from, to resolve its links.
    base_url: str | None = None

    @property
    def url(self) -> str:
        return self.path.absolute().as_uri()


Job: TypeAlias = str | SavedPage


def url_of(job: Job) -> str:
    return job if isinstance(job, str) else job.url


def list_limits(fetcher: Fetch) -> Limits:
    """Return the fetcher's limits, with room for the largest sitemap."""
    limits = fetcher.limits
    return attrs.evolve(limits, max_body_bytes=max(limits.max_body_bytes, _LIST_BYTES))


def read_url_list(
    data: bytes,
    name: str = "the list",
    column: str | None = None,
    fetcher: Fetch | None = None,
    url: str | None = None,
) -> Iterator[str]:
    """Yield each entry of a list, or raise `ConfigError`. An entry need not be a valid URL.

    An entry that is a further list is a `ListUrl`, which `afetch_to_file` reads in turn.

    Args:
        name: The file's name, for messages and as a hint of its format.
        column: The heading or number of a table's URL column, where that is not plain to see.
        fetcher: Whose `list_urls` hooks read the list. By default, the installed plugins'.
        url: Where the list came from, to resolve relative entries.
    """
    fetcher = fetcher or Fetch(config={})
    try:
        page = Page(url and normalize_url(url), data, "", limits=list_limits(fetcher))
        yield from _entries(fetcher, page, name, column)
    except FetchError as error:
        raise ConfigError(f"{name}: {error.cause}", *error.remedies) from None


def read_downloaded_list(fetcher: Fetch, page: Page) -> FetchResult:
    """Return a result whose metadata has the list's `urls` and further `lists`."""
    if not page.body.strip():
        raise NoContentError("the page is empty")
    try:
        fields = as_fields(_entries(fetcher, page, page.url or ""))
    except ConfigError as error:  # the fault is the site's, so it must not end a batch
        raise NoContentError(error.cause, *error.remedies) from None
    return FetchResult(
        content="",
        url=page.url or "",
        strategy="list",
        quality="high",
        content_type=page.media_type,
        cached=False,
        elapsed_ms=0.0,
        metadata={**fields, "final_url": page.url},
    )


def _entries(fetcher: Fetch, page: Page, name: str, column: str | None = None) -> Iterable[str]:
    page = attrs.evolve(page, known={"list_name": name, "column": column})
    urls: Iterable[str] | None = ask_plugins(fetcher, "list_urls", page=page, is_list=True)
    if urls is None:
        raise ConfigError("no enabled plugin reads this list; see `pagewell plugins`")
    return urls


def saved_pages(folder: str | os.PathLike[str], base_url: str | None = None) -> Iterator[SavedPage]:
    """Yield the HTML files at any depth, but not hidden ones. `base_url` is the folder's URL."""
    root = Path(folder).resolve()
    base = base_url and normalize_url(base_url).rstrip("/")
    for parent, folders, names in os.walk(root, onerror=_raise):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            path = Path(parent, name)
            if name.lower().endswith(_SUFFIXES) and not name.startswith(".") and path.is_file():
                relative = quote(os.fsencode(path.relative_to(root).as_posix()))
                yield SavedPage(path, base and f"{base}/{relative}")


def _raise(error: OSError) -> None:
    raise error
