"""A downloaded page: decoded and parsed once, however many plugins read it."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs

from pagewell.config import Limits
from pagewell.plugins.preparing import Preparer, current, default_preparer
from pagewell.toolkit.media import HTML_TYPES, media_type_of
from pagewell.toolkit.secrets import mask_parameters
from pagewell.toolkit.text import decode

if TYPE_CHECKING:
    import bs4
    import lxml.html
    import turbohtml

STANDARD_FIELDS = ("title", "author", "published", "language", "description", "site_name")
#: Fields that fetchers and `describe` hooks give to the chain, and not to the caller.
_INTERNAL_FIELDS = ("headline", "may_be_empty", "explored")


def _lower_names(headers: Mapping[str, str]) -> Mapping[str, str]:
    return {name.lower(): value for name, value in headers.items()}


@attrs.frozen
class Page:
    """What a fetcher returns, and what extractors and classifiers read.

    Each extractor gets a page of its own, so it may edit `dom`, `tree`, `soup` and `source`.
    """

    #: The final URL, after redirects, with its tokens masked. None for HTML that came without one.
    url: str | None
    body: bytes | str = attrs.field(repr=False)
    content_type: str = "text/html"
    status_code: int | None = attrs.field(default=None, kw_only=True)
    #: The reply's headers, with names in lower case.
    headers: Mapping[str, str] = attrs.field(
        factory=dict, converter=_lower_names, kw_only=True, repr=False
    )
    #: Metadata that the fetcher knows, such as a title from a service.
    known: Mapping[str, Any] = attrs.field(factory=dict, kw_only=True, repr=False)
    #: The fetcher's own reason to call the result low quality, such as an unfinished render.
    doubt: str | None = attrs.field(default=None, kw_only=True, repr=False)
    limits: Limits = attrs.field(factory=Limits, kw_only=True, repr=False)
    _original: Page | None = attrs.field(default=None, kw_only=True, repr=False, eq=False)

    def __attrs_post_init__(self) -> None:
        # Links and metadata are made from this URL. Until it has a body, the page is the fetcher's.
        if self.url and self.body:
            object.__setattr__(self, "url", mask_parameters(self.url))
        self._prepared["by"] = self._original.preparer if self._original else current.get()

    def derive(self, html: str | bytes) -> Page:
        """Return a page of other HTML, with this URL, that is prepared as this one is."""
        with self.preparer.in_effect():
            return Page(self.url, html, limits=self.limits)

    @property
    def preparer(self) -> Preparer:
        """What runs this page's hooks. It is for the kernel's use."""
        return self._prepared.get("by") or default_preparer()

    @contextlib.contextmanager
    def prepared_by(self, preparer: Preparer) -> Iterator[None]:
        """Have pages that are made meanwhile, or derived in any thread, use this preparer."""
        before, self._prepared["by"] = self._prepared.get("by"), preparer
        try:
            with preparer.in_effect():
                yield
        finally:
            self._prepared["by"] = before

    def private_copy(self) -> Page:
        """Return a page whose trees are copies, made on demand, of this page's."""
        return attrs.evolve(self, original=self)

    @cached_property
    def media_type(self) -> str:
        """The content type, in lower case and without parameters."""
        return media_type_of(self.content_type)

    @property
    def is_html(self) -> bool:
        return self.media_type in HTML_TYPES

    @cached_property
    def text(self) -> str:
        """The body, decoded as a browser would."""
        if self._original:
            return self._original.text
        if isinstance(self.body, str):
            return self.body.removeprefix("\ufeff")
        return decode(self.body, self.content_type)

    @cached_property
    def source(self) -> turbohtml.Document:
        """The document as it was served, with its head, scripts and hidden parts."""
        if self._original:
            return copy.deepcopy(self._original.source)
        from pagewell.toolkit.parsing import parse

        return parse(self.text, self.limits)

    def select_source(self, selector: str) -> list[turbohtml.Element]:
        """Return copies of the matching elements of `source`, which spares a copy of all of it."""
        source = (self._original or self).source
        return [copy.deepcopy(element) for element in source.select(selector)]

    @cached_property
    def _prepared(self) -> dict[str, Any]:
        """What plugins make of the page. Each part is here, for them to read, while they work."""
        return {}

    @cached_property
    def notes(self) -> dict[object, Any]:
        """What plugins work out about the page and keep for later ones, under keys of their own."""
        return {}

    @property
    def dom(self) -> turbohtml.Element:
        """The `body` as a reader gets it, after the `edit_dom` hooks."""
        if (dom := self._prepared.get("dom")) is None:
            if self._original:
                dom = self._prepared["dom"] = copy.deepcopy(self._original.dom)
            else:
                from turbohtml import Element

                body = self.source.select_one("body") or Element("body")
                dom = self._prepared["dom"] = copy.deepcopy(body)
                self.preparer.edit_dom(dom, self)
        return dom

    @cached_property
    def tree(self) -> lxml.html.HtmlElement:
        """`dom` as an lxml tree."""
        from pagewell.toolkit.parsing import to_lxml

        return to_lxml((self._original or self).dom)

    @cached_property
    def soup(self) -> bs4.BeautifulSoup:
        """`dom` as a BeautifulSoup document."""
        from pagewell.toolkit.parsing import to_soup

        return to_soup((self._original or self).dom)

    @property
    def metadata(self) -> Mapping[str, Any]:
        """The standard fields, None where unknown, and any others that `describe` hooks give."""
        return {k: v for k, v in self._description().items() if k not in _INTERNAL_FIELDS}

    @property
    def headline(self) -> str | None:
        """The text of the heading that titles the page, where it has one."""
        return self._description().get("headline")

    @property
    def may_be_empty(self) -> bool:
        """Whether a `describe` hook says that the page is worth a result even without content."""
        return bool(self._description().get("may_be_empty"))

    def _description(self) -> Mapping[str, Any]:
        if self._original:
            return self._original._description()
        if self.is_html:
            _ = self.dom  # an `edit_dom` hook may itself ask for the metadata
        if (fields := self._prepared.get("fields")) is None:
            fields = self._prepared["fields"] = {**dict.fromkeys(STANDARD_FIELDS), **self.known}
            self.preparer.describe(self, fields)
        return fields
