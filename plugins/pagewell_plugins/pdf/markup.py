"""Builds elements from blocks, so that the core renders them and their text stays text."""

from __future__ import annotations

from itertools import groupby

from turbohtml import Element, Text

from pagewell_plugins.pdf.paragraphs import Block


def to_html(blocks: list[Block]) -> Element:
    article = Element("article")
    for kind, run in groupby(blocks, key=lambda block: block.kind):
        elements = [Element(kind, children=[Text(block.text)]) for block in run]
        article.extend([Element("ul", children=elements)] if kind == "li" else elements)
    return article
