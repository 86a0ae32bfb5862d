"""Reads what a command was pointed at: a URL, a file, or standard input."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from pagewell import ConfigError, Fetch, FetchError, FetchResult
from pagewell.cli.options import REQUEST_KEYWORDS, Command, content_options, request_options
from pagewell.toolkit.file_types import type_by_name

# No top-level domain is spelt like these, and no host starts with a dot or a slash.
_SUFFIXES = "x?html?|txt|pdf|json|xml|csv|ya?ml|ipynb|(?:doc|xls|ppt)x?|od[tsp]|epub|rtf"
_PATH = re.compile(rf"[.~\\]|/(?!/)|[a-z]:[\\/]|[^/:.]*\.(?:{_SUFFIXES})$", re.I)


def source_options(command: Command) -> Command:
    """Give a command the arguments of `read_source`, but for the fetcher."""
    source = click.argument("source", metavar="URL|FILE|-")
    base_url = click.option(
        "--url", "base_url", metavar="URL", help="Where a file came from, to resolve its links."
    )
    return source(content_options(base_url(request_options(command))))


def is_url(source: str) -> bool:
    return source != "-" and _as_path(source) is None


def read_source(
    fetcher: Fetch, source: str, base_url: str | None = None, **keywords: Any
) -> FetchResult:
    """Fetch a URL, or extract a file or standard input."""
    if is_url(source):
        return fetcher.fetch_content(source, **keywords)
    path = _as_path(source)
    body = path.read_bytes() if path else sys.stdin.buffer.read()
    content = {name: value for name, value in keywords.items() if name not in REQUEST_KEYWORDS}
    media_type = type_by_name(path or "") or "text/html"
    try:
        result = fetcher.extract_content(body, base_url, media_type, **content)
    except FetchError as error:
        error.url = error.url or (source if path else "standard input")
        raise
    result["url"] = base_url or source
    return result


def _as_path(source: str) -> Path | None:
    if source.lower().startswith("file:"):
        from urllib.request import url2pathname

        return Path(url2pathname(urlsplit(source).path))
    if os.path.isdir(source):  # noqa: PTH112 (Path raises for a name as long as some URLs)
        if "." in source and not _PATH.match(source):
            return None  # a host that has a folder of its name, as mirroring tools leave
        raise ConfigError(f"{source} is a folder; `pagewell batch` reads those")
    if os.path.exists(source) or _PATH.match(source):  # noqa: PTH110
        return Path(source).expanduser()
    return None
