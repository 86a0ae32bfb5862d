"""Gives each slide and each sheet a section with a heading."""

import re

import anydoc

from pagewell_plugins.formats.office.source import SLIDE, Source
from pagewell_plugins.formats.office.tables import write_sheet
from pagewell_plugins.formats.office.writing import Writer

_TAG = re.compile(r"<[^>]*>")


def write_sheets(blocks: list[anydoc.Block], source: Source, writer: Writer) -> str:
    # The library leaves out the name of a lone sheet, and all of a sheet that has no cells.
    names = [name for name in source.sheets if name is not None]
    sheets: dict[str, list[str]] = {name.strip(): [] for name in names}
    sheet = next(iter(sheets.values()), [])
    for block in blocks:
        html = write_sheet(writer.rows(table)) if (table := block.table) else writer.block(block)
        if block.kind == "heading":
            name = "".join(inline.text or "" for inline in block.content or ())
            sheet = sheets.setdefault(name.strip(), [])
        else:
            sheet.append(html)
    for name, lines in source.text_boxes.items():
        sheets[name.strip()] += (f"<p>{writer.text(line)}</p>" for line in lines)
    filled = {name: html for name, parts in sheets.items() if (html := "".join(parts))}
    return "".join(f"<h2>{writer.text(name)}</h2>{html}" for name, html in filled.items())


def write_slides(blocks: list[anydoc.Block], source: Source, writer: Writer) -> str:
    slides: list[list[str]] = [[]]
    for html in map(writer.block, blocks):
        slides += ([] for _ in range(html.count(SLIDE)))
        if _TAG.sub("", html := html.replace(SLIDE, "")).strip():
            slides[-1].append(html)
    # A twin marks no slide after the last that has text.
    unmarked = len(source.slides) + 1 - len(slides)
    if slides[0] or unmarked < 0 or (unmarked and not source.twin):
        raise ValueError("some of its slides cannot be read")
    numbered = enumerate(zip(slides[1:], source.slides, strict=False), 1)
    return "".join(_slide(n, slide) for n, (slide, is_shown) in numbered if slide and is_shown)


def _slide(number: int, blocks: list[str]) -> str:
    """Return a slide with its title first, and with the speaker's notes named as such."""
    title = next((at for at, html in enumerate(blocks) if html.startswith("<h2>")), None)
    heading = f"<h2>Slide {number}</h2>" if title is None else blocks.pop(title)
    body = "".join(blocks).replace("<blockquote>", "<blockquote><p><strong>Notes</strong></p>")
    return heading.replace("<br>", " ") + body
