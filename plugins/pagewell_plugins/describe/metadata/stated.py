"""What a page states for machines: its title, meta tags, JSON-LD and own address."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import SplitResult, urlsplit

import turbohtml

from pagewell import Page
from pagewell.toolkit.nodes import attribute
from pagewell.toolkit.references import absolute_url, url_in_link_header
from pagewell_plugins.describe.metadata.json_ld import JsonLd
from pagewell_plugins.describe.metadata.text import tidy_stated

MAX_REPEATS = 50
_CATALOGUE_TYPES = frozenset(
    {"product", "productgroup", "collectionpage", "searchresultspage", "service", "itemlist"}
)
_SCOPES_OF_OTHERS = ("comment", "review", "answer", "imageobject", "videoobject", "listitem")

_CANONICAL = "link[rel~=canonical i][href]"


class Stated:
    def __init__(self, source: turbohtml.Document, url: str | None) -> None:
        self.source = source
        #: The values of the meta tags, by name.
        self.tags: dict[str, list[str]] = {}
        # A document has an index of its tags, so a query for each is quicker than one walk.
        for meta in source.select("meta[content]"):
            for name in _names_of(meta):
                self.tags.setdefault(name, []).append(attribute(meta, "content"))
        self.json_ld = JsonLd(each.text for each in source.select("script[type*='ld+json' i]"))
        titles = (t for t in source.select("title") if t.namespace is turbohtml.Namespace.HTML)
        self.title = next((tidy_stated(element.text) for element in titles), "")
        claimed = (attribute(link, "href") for link in source.select(_CANONICAL))
        #: The page's address: the one it came from, or failing that, the one it claims.
        self.address = _split(url or self.meta("og:url") or next(claimed, ""))

    def meta(self, *names: str) -> str | None:
        """Return the first value of the first of these meta tags that the page has."""
        return next(self.each_meta(*names), None)

    def each_meta(self, *names: str) -> Iterator[str]:
        """Yield the values of the meta tags with each name, property, itemprop or http-equiv."""
        values = (value for name in names for value in self.tags.get(name, ())[:MAX_REPEATS])
        return filter(None, map(tidy_stated, values))

    def is_catalogue(self) -> bool:
        """Say whether the page offers things or lists others, whose credits are not its own."""
        kind = (self.meta("og:type") or "").lower()
        if self.json_ld.has_article or kind == "article":
            return False
        is_home = self.address.path == "/" and not (self.address.query or self.address.fragment)
        return is_home or "product" in kind or not _CATALOGUE_TYPES.isdisjoint(self.json_ld.by_type)

    def work_values(self, name: str) -> Iterator[list[str]]:
        """Yield a JSON-LD property's values, from each node that describes the page."""
        return filter(None, (self.json_ld.texts(work.get(name)) for work in self.json_ld.works))

    def work_text(self, name: str) -> str | None:
        return next((values[0] for values in self.work_values(name)), None)


def describes_something_else(element: turbohtml.Element) -> bool:
    """Say whether a microdata property belongs to a comment, a customer's review or a picture."""
    scope = element.parent.closest("[itemtype]") if element.parent else None
    return bool(scope and (scope.attr("itemtype") or "").lower().endswith(_SCOPES_OF_OTHERS))


def _names_of(meta: turbohtml.Element) -> list[str]:
    name, open_graph = meta.attr("name"), meta.attr("property")
    if name and open_graph and name != open_graph:
        return [name.lower().strip(), open_graph.lower().strip()]
    if single := name or open_graph or meta.attr("http-equiv"):
        return [single.lower().strip()]
    if (properties := meta.attr("itemprop")) and not describes_something_else(meta):
        return [f"itemprop:{name}" for name in properties.lower().split()]
    return []


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url[:2000])
    except ValueError:
        return urlsplit("")


def read_canonical_url(page: Page) -> str | None:
    # Not `og:url`, which many templates set to the home page.
    link = page.source.select_one(_CANONICAL) if page.is_html else None
    if link and (url := absolute_url(page, attribute(link, "href"))):
        return url
    return url_in_link_header(page, "canonical")
