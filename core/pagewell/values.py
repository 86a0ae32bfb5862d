"""The values that pass between the chain and its plugins."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypeAlias, TypedDict

import attrs

if TYPE_CHECKING:
    import bs4
    import lxml.html
    import turbohtml

Format: TypeAlias = Literal["markdown", "text", "html"]
AnyElement: TypeAlias = "turbohtml.Node | lxml.html.HtmlElement | bs4.Tag"


@attrs.frozen(kw_only=True)
class Options:
    """What the caller asked for, beside the URL."""

    strategy: str = "auto"
    format: Format = "markdown"
    links: bool = True
    images: bool = True
    #: Keep readers' comments under an article.
    comments: bool = False
    #: A CSS selector that names the content.
    selector: str | None = None


@attrs.frozen(kw_only=True)
class Route:
    """How one URL is to be fetched."""

    #: The fetcher that the automatic chain starts with. The others follow in their usual order.
    first_fetcher: str | None = None
    #: Do not ask the server for Markdown, as when selectors are to be applied.
    needs_html: bool = False


def _as_elements(chosen: AnyElement | Iterable[AnyElement] | None) -> tuple[AnyElement, ...]:
    if chosen is None:
        return ()
    if isinstance(chosen, str):
        raise TypeError("Extraction takes elements; pass a string as text= or markdown=")
    # Elements are iterable too; in all three libraries only they can `find`.
    return (chosen,) if hasattr(chosen, "find") else tuple(chosen)  # type: ignore[return-value]


@attrs.frozen
class Extraction:
    """An extractor's answer: `elements` for the core to render, or finished `markdown` or `text`.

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
    #: JSON values to lay over the page's metadata.
    metadata: Mapping[str, Any] = attrs.field(factory=dict, kw_only=True)


@attrs.frozen
class Verdict:
    """A classifier's opinion. The first one given stands; with none, quality is high."""

    quality: Literal["high", "low"] = attrs.field(validator=attrs.validators.in_(("high", "low")))
    #: Why quality is low, and what to try.
    reason: str | None = None
    #: The page itself is at fault (a wall, a shell), so another extractor would do no better.
    page_at_fault: bool = attrs.field(default=False, kw_only=True)


@attrs.frozen
class Rendered:
    """A renderer's answer, where it has the plain text at hand and so spares a second rendering."""

    content: str
    text: str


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
