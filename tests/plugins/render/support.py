"""Render a whole page, with no extractor choosing among its blocks."""

import turbohtml
from markdown_it import MarkdownIt

from pagewell import Extraction, Options, Page
from pagewell_plugins.render.passes import render

URL = "https://site.example/guides/page.html"

_READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_READER.validateLink = lambda url: True


def write(html, format="markdown", url=URL, **options):
    page = Page(url, html)
    extraction = Extraction(page.private_copy().dom)
    return render(extraction, page, Options(format=format, **options)).content


def read_back(markdown):
    """The tree that a trusting Markdown reader makes."""
    return turbohtml.parse_fragment(_READER.render(markdown))


def live_parts(tree):
    """Whatever in the tree could run code."""
    found = tree.select("script, style, iframe, object, embed, svg, form, base, meta, link")
    for element in tree.select("*"):
        for name in element.attrs:
            value = "".join((element.attr(name) or "").lower().split())
            is_address = name in ("href", "src", "action")
            if name.startswith("on") or (
                is_address and value.startswith(("javascript:", "vbscript:", "data:text"))
            ):
                found.append(element)
    return found
