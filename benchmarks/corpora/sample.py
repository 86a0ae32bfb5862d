"""A labelled page, and the site that it belongs to."""

from __future__ import annotations

import gzip
import json
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

import attrs
import turbohtml

from pagewell.toolkit.tags import BLOCKS

#: For files that were saved as UTF-8, whatever their markup still says.
UTF8_HTML = "text/html; charset=utf-8"

_ARCHIVED = re.compile(r"^https?://web\.archive\.org/web/\w+/")
_SECOND_LEVELS = frozenset({"ac", "co", "com", "edu", "gov", "gv", "ne", "net", "or", "org"})


@attrs.frozen(kw_only=True)
class Sample:
    """One labelled page."""

    corpus: str
    name: str
    path: Path
    url: str | None
    #: Pages of one site are never split between training and scoring.
    site: str
    page_type: str = "article"
    content_type: str = "text/html"
    #: The whole content, where the corpus gives it.
    text: str | None = attrs.field(default=None, repr=False)
    #: Snippets that the content has, and that it lacks.
    wanted: Sequence[str] = attrs.field(default=(), repr=False)
    unwanted: Sequence[str] = attrs.field(default=(), repr=False)
    #: What must not be lost: a thread's posts, or the blocks of a page of documentation.
    parts: Sequence[str] = attrs.field(default=(), repr=False)
    #: A selector of the content, where the page's markup is its label.
    selector: str | None = None
    #: Text that may be kept or dropped.
    optional: str = attrs.field(default="", repr=False)
    #: Ways to write a product's price.
    prices: Sequence[str] = ()
    title: str | None = None
    author: str | list[str] | None = None
    date: str | None = None

    def read(self) -> bytes:
        data = self.path.read_bytes()
        if self.path.suffix == ".json":
            return str(json.loads(data)["html"]).encode()
        return gzip.decompress(data) if self.path.suffix == ".gz" else data


def site_of(url: str) -> str:
    """Return the name that a site's hosts share: `ebay` for `www.ebay.co.uk` and `ebay.com`."""
    url = _ARCHIVED.sub("", url)
    labels = (urlsplit(url if "//" in url else f"//{url}").hostname or url).split(".")
    if len(labels) > 2 and labels[-2] in _SECOND_LEVELS:
        return labels[-3]
    return labels[-2] if len(labels) > 1 else labels[0]


def block_texts(root: turbohtml.Element) -> list[str]:
    """Cut the text where a reader sees it end: at the edges of blocks, not of inline markup."""
    root.remove("script, style")
    for element in root.select(f"{BLOCKS}, br"):
        element.insert_before(turbohtml.Text("\f"))
        element.insert_after(turbohtml.Text("\f"))
    return [text for text in root.text.split("\f") if text.strip()]
