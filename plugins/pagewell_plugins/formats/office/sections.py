"""Gives each slide and each sheet a section with a heading."""

import re
from html import escape

import anydoc

from pagewell_plugins.formats.office.source import SLIDE, Source
from pagewell_plugins.formats.office.tables import write_sheet
from pagewell_plugins.formats.office.writing import Writer

_TAG = re.compile(r"<[^>]*>")


def write_sheets(blocks: list[anydoc.Block], source: Source, writer: Writer) -> str:
    written = [
        write_sheet(writer.rows(table)) if (table := block.table) else writer.block(block)
        for block in blocks
    ]
    # The library leaves out the name of a lone sheet.
    names = [name for name in source.sheets if name is not None]
    if len(names) == 1 and blocks and blocks[0].kind != "heading":
        written.insert(0, f"<h2>{escape(names[0])}</h2>")
    return "".join(written)


def write_slides(blocks: list[anydoc.Block], source: Source, writer: Writer) -> str:
    slides: list[list[str]] = [[]]
    for html in map(writer.block, blocks):
        slides += ([] for _ in range(html.count(SLIDE)))
        if _TAG.sub("", html := html.replace(SLIDE, "")).strip():
            slides[-1].append(html)
    if len(slides) - 1 > len(source.slides) or slides[0]:
        raise ValueError("its slides cannot be told apart")
    numbered = enumerate(zip(slides[1:], source.slides, strict=False), 1)
    return "".join(_slide(n, slide) for n, (slide, is_shown) in numbered if slide and is_shown)


def _slide(number: int, blocks: list[str]) -> str:
    """Return a slide with its title first, and with the speaker's notes named as such."""
    title = next((at for at, html in enumerate(blocks) if html.startswith("<h2>")), None)
    heading = f"<h2>Slide {number}</h2>" if title is None else blocks.pop(title)
    body = "".join(blocks).replace("<blockquote>", "<blockquote><p><strong>Notes</strong></p>")
    return heading.replace("<br>", " ") + body
