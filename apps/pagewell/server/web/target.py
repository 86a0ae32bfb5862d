"""Reads the page's URL and the call's options out of a request's path and query."""

from __future__ import annotations

import contextlib
import math
import re
from typing import Any
from urllib.parse import unquote, unquote_plus

import click

from pagewell import ConfigError, Fetch, FetchError
from pagewell.reading import tool_strategy

# A bare host is not taken, or /favicon.ico would be one.
_SCHEME = re.compile(r"[a-z]+(?:(?P<encoded>%3A|:%2F)|:)", re.IGNORECASE)


def read_target(path: str, query: str, fetcher: Fetch) -> tuple[str, dict[str, Any]] | None:
    """Return the URL and the options, or None if the path is no URL. Both come undecoded.

    The last parameter with an option's name and one of its values is ours. The rest go to the site
    as they were written.
    """
    url = path.lstrip("/")
    if not (scheme := _SCHEME.match(url)):
        return None
    options: dict[str, Any] = {}
    kept = []
    for parameter in reversed(query.split("&") if query else []):
        name, _, text = parameter.partition("=")
        value = None if name in options else _option(name, unquote_plus(text).strip(), fetcher)
        if value is not None:
            options[name] = value
        else:
            kept.append(parameter)
    page, mark, fragment = (unquote(url) if scheme["encoded"] else url).partition("#")
    if kept:
        page += ("&" if "?" in page else "?") + "&".join(reversed(kept))
    return page + mark + fragment, options


def _option(name: str, text: str, fetcher: Fetch) -> Any:
    """Return a parameter's value if it is an option. None loosens the operator's choices."""
    with contextlib.suppress(click.BadParameter):
        match name if text else None:
            case "links" | "images" | "comments" | "fresh":
                return click.BOOL(text)
            case "timeout" if 0 < click.FLOAT(text) < math.inf:
                return float(text)
            case "strategy" if text.lower() in ("auto", *(each.name for each in fetcher.plugins)):
                return tool_strategy(fetcher, text)
            case "format" if _is_written(text, fetcher):
                return text
            case "selector":
                return text
    return None


def _is_written(format: str, fetcher: Fetch) -> bool:
    """Say whether a format can be written, by trying, since a renderer need not list it."""
    try:
        fetcher.extract_content("A word", content_type="text/plain", format=format)
    except FetchError as error:
        return not isinstance(error, ConfigError)
    return True
