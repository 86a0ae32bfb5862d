"""The values that pass between the chain and its plugins."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypeAlias, TypedDict

import attrs

from pagewell.remedies import Remedy

if TYPE_CHECKING:
    import bs4
    import lxml.html
    import turbohtml

AnyElement: TypeAlias = "turbohtml.Node | lxml.html.HtmlElement | bs4.Tag"


class ContentOptions(TypedDict, total=False):
    """The keywords of `extract_content`. `Options` has their meanings and defaults."""

    links: bool
    images: bool
    comments: bool
    selector: str | None
    extra: Mapping[str, Mapping[str, Any]]


class RequestOptions(ContentOptions, total=False):
    """The keywords that single fetches and batches share."""

    #: Sent to the URL's origin, and to no other.
    headers: Mapping[str, str] | None
    robots: bool | None
    #: Fetch the page even if a result is stored.
    fresh: bool


class CallOptions(RequestOptions, total=False):
    """The keywords of `fetch_content`."""

    #: Where to extract, such as a process pool. By default, in a thread.
    executor: Executor | None
    #: Told a URL and a number of seconds when its site asks to be left alone. It must not block.
    on_pause: Callable[[str, float], None] | None
    #: Put what the `list_urls` hooks find in the metadata, as `urls` and `lists`.
    list_urls: bool
    #: A result to return if the site says that its page has not changed. No store is used.
    earlier: Mapping[str, Any] | None
    #: Told each other URL before the call goes there. It may raise `BlockedUrlError`, not block.
    check_redirect: Callable[[str], None] | None


#: These need a plugin that says so, as with `takes_selector = True`.
PLUGIN_OPTIONS = ("selector", "robots", "list_urls")


@attrs.frozen(kw_only=True)
class Options:
    """What the caller asked for, beside the URL."""

    strategy: str = "auto"
    format: str = "markdown"
    #: Keep links' addresses. Their text is kept either way.
    links: bool = True
    images: bool = True
    #: Keep readers' comments under an article.
    comments: bool = False
    #: A CSS selector that names the content.
    selector: str | None = None
    #: Whether to obey robots.txt. None leaves it to the config.
    robots: bool | None = None
    #: The page's URLs are wanted too, so its HTML is asked for, which has its menus.
    list_urls: bool = False
    #: Each plugin's own options, under its name.
    extra: Mapping[str, Mapping[str, Any]] = attrs.field(factory=dict, hash=False)


@attrs.frozen(kw_only=True)
class Route:
    """How one URL is to be fetched."""

    #: An address to try first, in place of the one asked for.
    url: str | None = None
    #: The fetcher that the automatic chain starts with. The others follow in their usual order.
    first_fetcher: str | None = None
    #: Do not ask the server for Markdown, as when selectors are to be applied.
    needs_html: bool = False
    #: Options that `first_fetcher` must carry out, under its name. Any other's result is low.
    extra: Mapping[str, Mapping[str, Any]] = attrs.field(factory=dict, hash=False)


class ListUrl(str):
    """The address of a list of URLs, such as a sitemap, among the addresses of pages."""

    __slots__ = ()


def _as_elements(chosen: AnyElement | Iterable[AnyElement] | None) -> tuple[AnyElement, ...]:
    if chosen is None:
        return ()
    if isinstance(chosen, str):
        raise TypeError("Extraction takes elements; pass a string as text= or markdown=")
    # Elements are iterable too; in all three libraries only they can `find`.
    return (chosen,) if hasattr(chosen, "find") else tuple(chosen)  # type: ignore[return-value]


@attrs.frozen
class Extraction:
    """An extractor's answer: `elements` to be rendered, or finished `markdown` or `text`.

    By the time a classifier sees it, `text` always holds the content as plain text.
    """

    #: One element or several, from `page.dom`, `page.tree` or `page.soup`, in reading order.
    elements: tuple[AnyElement, ...] = attrs.field(default=(), converter=_as_elements)
    markdown: str = attrs.field(default="", kw_only=True)
    text: str = attrs.field(default="", kw_only=True)
    #: If true and no classifier objects, later extractors are skipped.
    confident: bool = attrs.field(default=True, kw_only=True)
    #: The user named this very content, so it may be short, and no later extractor is tried.
    exact: bool = attrs.field(default=False, kw_only=True)
    #: The extractor's own reason to call this low quality. No later extractor is tried.
    doubt: str | None = attrs.field(default=None, kw_only=True)
    #: These go with `doubt`, and are used as a `Verdict`'s are.
    remedies: Sequence[Remedy] = attrs.field(default=(), kw_only=True)
    fetcher_advice: str | None = attrs.field(default=None, kw_only=True)
    #: JSON values to lay over the page's metadata.
    metadata: Mapping[str, Any] = attrs.field(factory=dict, kw_only=True)


@attrs.frozen
class Verdict:
    """A classifier's opinion. The first one given stands; with none, quality is high."""

    quality: Literal["high", "low"] = attrs.field(validator=attrs.validators.in_(("high", "low")))
    #: Why quality is low.
    reason: str | None = None
    #: The page itself is at fault, so another extractor would do no better.
    page_at_fault: bool = attrs.field(default=False, kw_only=True)
    remedies: Sequence[Remedy] = attrs.field(default=(), kw_only=True)
    #: Short for a `Remedy(advice, "fetcher")` among the remedies.
    fetcher_advice: str | None = attrs.field(default=None, kw_only=True)


@attrs.frozen
class Rendered:
    """A renderer's answer, where it has the plain text at hand and so spares a second rendering."""

    content: str
    text: str
    #: JSON values that describe this very content, to lay over the page's metadata.
    metadata: Mapping[str, Any] = attrs.field(factory=dict, hash=False)


Outcome = Literal["ok", "low", "declined", "failed"]


class Attempt(TypedDict):
    """One step of the chain. `hosts` lists those that a fetcher contacted."""

    plugin: str
    hook: str
    outcome: Outcome
    reason: str | None
    elapsed_ms: float
    hosts: NotRequired[list[str]]


class FetchResult(TypedDict):
    """A page's main content, and how it was obtained."""

    content: str
    url: str
    strategy: str
    quality: Literal["high", "low"]
    content_type: str
    cached: bool
    elapsed_ms: float
    metadata: dict[str, Any]


@attrs.frozen
class Stale:
    """A store's answer: use this result if the site says that the page has not changed."""

    result: FetchResult
