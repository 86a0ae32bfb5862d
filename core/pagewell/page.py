"""A downloaded page: decoded and parsed once, however many plugins read it.

The HTML services are imported on first use, which keeps `import pagewell` quick.
"""

from __future__ import annotations

import copy
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs
from w3lib.encoding import html_to_unicode

from pagewell.limits import Limits
from pagewell.media import HTML_TYPES, media_type_of

if TYPE_CHECKING:
    import bs4
    import lxml.html
    import turbohtml


def _lower_names(headers: Mapping[str, str]) -> Mapping[str, str]:
    return {name.lower(): value for name, value in headers.items()}


@attrs.frozen
class Page:
    """What a fetcher returns, and what extractors and classifiers read.

    Each extractor gets a page of its own, so it may edit `dom`, `tree`, `soup` and `source`.
    """

    #: The final URL, after redirects. None for HTML that came without one.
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
        return html_to_unicode(self.content_type, self.body)[1]

    @cached_property
    def source(self) -> turbohtml.Document:
        """The document as it was served, with its head, scripts and hidden parts."""
        if self._original:
            return copy.deepcopy(self._original.source)
        from pagewell.dom import parse

        return parse(self.text, self.limits)

    def select_source(self, selector: str) -> list[turbohtml.Element]:
        """Return copies of the matching elements of `source`, which spares a copy of all of it."""
        source = (self._original or self).source
        return [copy.deepcopy(element) for element in source.select(selector)]

    @cached_property
    def dom(self) -> turbohtml.Element:
        """The `body` as a reader gets it: with tabs and streamed parts, without hidden text."""
        if self._original:
            return copy.deepcopy(self._original.dom)
        from pagewell.dom import readable

        return readable(self.source)

    @cached_property
    def tree(self) -> lxml.html.HtmlElement:
        """`dom` as an lxml tree."""
        from pagewell.dom import to_lxml

        return to_lxml((self._original or self).dom)

    @cached_property
    def soup(self) -> bs4.BeautifulSoup:
        """`dom` as a BeautifulSoup document."""
        from pagewell.dom import to_soup

        return to_soup((self._original or self).dom)

    @cached_property
    def metadata(self) -> Mapping[str, Any]:
        """Title, author, published, language, description and site_name; None where unknown."""
        if self._original:
            return dict(self._original.metadata)
        from pagewell.metadata import read_metadata

        stated = read_metadata(self.source, self.dom, self.url) if self.is_html else {}
        return {**stated, **self.known}

    @cached_property
    def headline(self) -> str | None:
        """The text of the heading that titles the page, where it has one."""
        if self._original:
            return self._original.headline
        from pagewell.metadata import find_headline

        return find_headline(self.dom, self.metadata.get("title")) if self.is_html else None
