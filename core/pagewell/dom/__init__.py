"""Parse a page, and work out what a reader gets from it."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING

import turbohtml

from pagewell.dom.convert import to_lxml, to_soup

if TYPE_CHECKING:
    from pagewell.limits import Limits

__all__ = ["parse", "readable", "to_lxml", "to_soup"]


def parse(html: str, limits: Limits) -> turbohtml.Document:
    return turbohtml.parse(html, positions=False)


def readable(source: turbohtml.Document) -> turbohtml.Element:
    body = copy.deepcopy(source.select_one("body")) or turbohtml.Element("body")
    return body.remove("script, style, template, noscript, svg, [hidden]:not([role=tabpanel])")
