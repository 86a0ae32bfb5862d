"""The hooks. An implementation takes only the arguments that it needs.

A hook returns None for "not mine" and raises for "tried and failed".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    import click
    import turbohtml

    from pagewell.errors import HttpStatusError
    from pagewell.net.reply import Reply
    from pagewell.page import Page
    from pagewell.request import Request
    from pagewell.toolkit.cookies import CookieSource
    from pagewell.values import Extraction, FetchResult, Options, Rendered, Route, Stale, Verdict

hookspec = pluggy.HookspecMarker("pagewell")
hookimpl = pluggy.HookimplMarker("pagewell")

#: Only these may be `async def`.
ASYNC_HOOKS = (
    "fetch",
    "fetch_parts",
    "check_url",
    "find_redirect",
    "lookup_result",
    "store_result",
)


@hookspec
def fetch(request: Request) -> Page | None:
    """Obtain the page at `request.url`, within `request.remaining` seconds."""


@hookspec
def fetch_parts(page: Page, request: Request) -> Page | None:
    """Download what a fetched page needs, and return a page to extract in its place."""


@hookspec
def extract(page: Page, options: Options) -> Extraction | None:
    """Choose the main content of a page whose type is among the plugin's `media_types`."""


@hookspec
def classify_quality(extraction: Extraction, page: Page) -> Verdict | None:
    """Judge an extraction. The page is shared: read it, but do not edit its trees."""


@hookspec
def edit_dom(
    dom: turbohtml.Element, page: Page, clean: Callable[[turbohtml.Element], None]
) -> None:
    """Change an HTML page's body in place, before any extractor reads it.

    `clean` makes the earlier plugins' edits to an element that is about to be added.
    """


@hookspec
def watch_edit(name: str, dom: turbohtml.Element, page: Page) -> None:
    """Look at the body after the `edit_dom` hook of the plugin `name`. Do not change it."""


@hookspec
def describe(page: Page, options: Options) -> Mapping[str, Any] | None:
    """Return fields for `page.metadata`. For each, the first value that is not None stands."""


@hookspec
def render(
    extraction: Extraction, page: Page, options: Options, render_as: Callable[[str], str]
) -> str | Rendered | None:
    """Write the content in `options.format`. `render_as` gives it in another format."""


@hookspec
def edit_result(result: FetchResult, page: Page, options: Options, text: str) -> None:
    """Change the chosen result in place, before it is stored. `text` is what was classified."""


@hookspec
def detect_type(head: bytes, url: str | None, headers: Mapping[str, str]) -> str | None:
    """Return the true media type, if the label is missing, generic or wrong. It must not block."""


@hookspec
def explain_status(reply: Reply) -> HttpStatusError | None:
    """Say what an error status means, with `reply.as_error`. It must not block."""


@hookspec
def find_redirect(page: Page) -> str | None:
    """Return the address that a downloaded page sends its reader on to."""


@hookspec
def check_url(url: str, request: Request) -> None:
    """Raise `BlockedUrlError` to refuse a URL. Called for the first URL and for each redirect."""


@hookspec
def load_cookies(source: str | None) -> CookieSource | None:
    """Return the user's cookies, once for each `Fetch`. `source` is the setting `cookies`."""


@hookspec
def route(url: str, options: Options) -> Route | None:
    """Say how this URL is to be fetched. The first answer stands. It must not block."""


@hookspec
def lookup_result(key: str, url: str) -> FetchResult | Stale | None:
    """Return the stored result for `key`, a digest of everything that shapes a result."""


@hookspec
def store_result(key: str, url: str, result: FetchResult) -> None:
    """Keep a result. Only those of high quality are offered, each as a copy."""


@hookspec
def add_hookspecs() -> object:
    """Return a class or a module of your own hooks, each marked with `@hookspec`."""


@hookspec
def register_commands(cli: click.Group) -> None:
    """Add subcommands to the command line."""
