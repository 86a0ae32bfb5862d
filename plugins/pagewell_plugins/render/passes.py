"""The passes that turn an extraction into output, in order."""

from __future__ import annotations

import html

from turbohtml import Element

from pagewell import Extraction, Options, Page, Rendered, strip_controls
from pagewell.toolkit.nodes import drop_invisible_characters, has_text
from pagewell.toolkit.parsing import parse
from pagewell.toolkit.tags import UNREAD
from pagewell.toolkit.threads import checkpoint
from pagewell_plugins.render import blocks, headings, inline, links, pictures, tables
from pagewell_plugins.render.anchors import Anchors
from pagewell_plugins.render.footnotes import link_footnotes
from pagewell_plugins.render.gathering import gather
from pagewell_plugins.render.tex import mark_formulas
from pagewell_plugins.render.urls import Resolver
from pagewell_plugins.render.vocabulary import drop_controls, drop_forged_marks, restrict_tags
from pagewell_plugins.render.write_html import write_html
from pagewell_plugins.render.write_markdown import write_markdown
from pagewell_plugins.render.write_text import rough_text, write_text

_PARSED_FOR_CLASSIFIERS = 10_000


def render(extraction: Extraction, page: Page, options: Options) -> Rendered:
    if extraction.elements:
        return _from_elements(extraction, page, options)
    if extraction.markdown:
        return _from_markdown(extraction.markdown, page, options)
    text = strip_controls(extraction.text)
    if options.format == "html" and text:
        return Rendered(f"<pre>{html.escape(text, quote=False)}</pre>", text)
    return Rendered(text, text)


def _from_elements(extraction: Extraction, page: Page, options: Options) -> Rendered:
    headline = page.headline
    root = gather(extraction.elements)
    resolver = Resolver(page.url, page.source if page.is_html else None, page.limits)
    anchors = Anchors(root, extraction, page) if options.format == "markdown" else None
    checkpoint()
    _normalise(root, page, resolver, options)
    checkpoint()
    if headline and (has_text(root) or root.select_one("img")):
        headings.open_with(root, headline)
    if anchors is None:
        return _write(root, page, options)
    text = rough_text(root, page.limits)
    anchors.mark()
    checkpoint()
    markdown, lines = anchors.locate(write_markdown(root, page.limits))
    return Rendered(markdown, text, {"anchors": lines} if lines else {})


def _from_markdown(markdown: str, page: Page, options: Options) -> Rendered:
    from pagewell_plugins.render.foreign_markdown import ForeignMarkdown

    resolver = Resolver(page.url, None, page.limits)
    foreign = ForeignMarkdown(page.limits, options, resolver if page.url else None)
    markdown = foreign.edited(strip_controls(markdown))
    # Parsing is slow. For classifiers, the rest of a long text may as well keep its markup.
    cut = _PARSED_FOR_CLASSIFIERS if options.format == "markdown" else len(markdown)
    document = parse(foreign.to_html(markdown[:cut]), page.limits)
    root = gather(document.select("body"))
    _normalise(root, page, resolver, options)
    if options.format != "markdown":
        return _write(root, page, options)
    return Rendered(markdown, write_text(root, page.limits) + markdown[cut:])


def _normalise(root: Element, page: Page, resolver: Resolver, options: Options) -> None:
    root.remove(UNREAD)
    drop_forged_marks(root)
    drop_invisible_characters(root)
    inline.plain_spaces(root)
    drop_controls(root)
    headings.tidy_headings(root)
    link_footnotes(root, page)
    mark_formulas(root)
    blocks.mark_callouts(root)
    pictures.resolve_pictures(root, resolver, keep=options.images)
    inline.separate_neighbours(root)
    links.resolve_links(root, resolver, keep=options.links)
    tables.unroll_layout_tables(root)
    blocks.tidy_lists(root)
    restrict_tags(root)


def _write(root: Element, page: Page, options: Options) -> Rendered:
    if options.format == "text":
        text = write_text(root, page.limits)
        return Rendered(text, text)
    text = rough_text(root, page.limits)
    return Rendered(write_html(root), text)
