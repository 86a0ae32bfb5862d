"""Prepares an OpenDocument text, spreadsheet or presentation for the library."""

import copy
from bisect import bisect_right
from collections.abc import Iterator

from lxml import etree

from pagewell.toolkit.documents import Archive, pack, parse_part, password_error, read_properties
from pagewell_plugins.formats.office.source import (
    SLIDE,
    SUBSCRIPT,
    SUPERSCRIPT,
    Source,
    marked,
    remove,
)

_OFFICE, _TEXT, _TABLE, _STYLE, _DRAW, _SLIDES = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "table", "style", "drawing", "presentation")
)
_OWN_DISPLAY = "{http://openoffice.org/2010/draw}display"
_LONGEST_CHAIN = 30
_CELLS = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")
_LIST = f"{_TEXT}list"
_REPEATS = f"{_TABLE}number-columns-repeated"


class _Styles:
    def __init__(self, *roots: etree._Element) -> None:
        self._styles = {
            (style.get(f"{_STYLE}family"), style.get(f"{_STYLE}name")): style
            for root in roots
            for style in root.iter(f"{_STYLE}style")
        }

    def setting(self, family: str, name: str | None, key: str) -> str | None:
        """Return a property of a style, or of the nearest of its parents to have it."""
        for _ in range(_LONGEST_CHAIN):
            if (style := self._styles.get((family, name))) is None:
                break
            if found := next(filter(None, (properties.get(key) for properties in style)), None):
                return found
            name = style.get(f"{_STYLE}parent-style-name")
        return None


def prepare(archive: Archive) -> Source:
    parts = archive.xml_parts()
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise password_error()
    root = parse_part(parts["content.xml"])
    styles = _Styles(parse_part(parts.get("styles.xml", b"<none/>")), root)
    body = next(root.iterfind(f"{_OFFICE}body/*"))
    source = Source(b"", "odt", read_properties(parts.get("meta.xml", b"")))
    for hidden in [element for element in body.iterdescendants() if _is_hidden(element)]:
        is_field = hidden.tag == f"{_TEXT}hidden-paragraph"
        remove(next(hidden.iterancestors(f"{_TEXT}p", f"{_TEXT}h"), hidden) if is_field else hidden)
    _apply_styles(body, styles, False, None)
    if body.tag == f"{_OFFICE}spreadsheet":
        source.format = "ods"
        source.sheets = [_prepare_sheet(each, styles) for each in body.findall(f"{_TABLE}table")]
    elif body.tag == f"{_OFFICE}presentation":
        source.format = "odp"
        source.slides = [_mark_slide(each, styles) for each in body.findall(f"{_DRAW}page")]
    source.data = pack(parts | {"content.xml": etree.tostring(root)})
    return source


def _is_hidden(element: etree._Element) -> bool:
    """Say whether it is a comment, a slide's number, or a part that is not shown."""
    if element.tag == f"{_TEXT}section":
        return "true" in element.get(f"{_TEXT}is-hidden", "") or (
            element.get(f"{_TEXT}display") == "none"
        )
    return (
        element.tag in (f"{_OFFICE}annotation", f"{_TEXT}tracked-changes")
        or element.get(f"{_TEXT}is-hidden") == "true"
        or "none" in (element.get(f"{_DRAW}display"), element.get(_OWN_DISPLAY))
        or element.get(f"{_SLIDES}class") == "page-number"
    )


def _apply_styles(
    element: etree._Element, styles: _Styles, hides: bool, script: str | None
) -> None:
    """Empty the text that its style hides, and mark that which it raises or lowers."""
    if name := element.get(f"{_TEXT}style-name"):
        family = "text" if element.tag in (f"{_TEXT}span", f"{_TEXT}a") else "paragraph"
        if display := styles.setting(family, name, f"{_TEXT}display"):
            hides = display == "none"
        if position := styles.setting(family, name, f"{_STYLE}text-position"):
            height = position.split(" ")[0]
            lowered = height == "sub" or height.startswith("-")
            script = (SUBSCRIPT if lowered else SUPERSCRIPT) if height.strip("-0%.") else None
    if element.tag == f"{_TEXT}note":
        script = None

    def shown(text: str | None) -> str | None:
        return None if hides else marked(text and text.replace(SLIDE, ""), script)

    element.text = shown(element.text)
    for child in list(element):
        child.tail = shown(child.tail)
        if hides and child.tag == f"{_TEXT}note":
            remove(child)
        else:
            _apply_styles(child, styles, hides, script)


def _mark_slide(page: etree._Element, styles: _Styles) -> bool:
    """Put a page with a mark before the slide, and return whether the slide is shown."""
    page.addprevious(holder := etree.Element(page.tag))
    for tag in (f"{_DRAW}frame", f"{_DRAW}text-box", f"{_TEXT}p"):
        holder = etree.SubElement(holder, tag)
    holder.text = SLIDE
    # LibreOffice starts a new list, with an empty item, for each change of level.
    for listed in list(page.iter(_LIST)):
        before = listed.getprevious()
        is_deeper = len(listed) and len(listed[0]) and listed[0][0].tag == _LIST
        if is_deeper and before is not None and before.tag == _LIST and len(before):
            before[-1].extend(listed[0])
            before.extend(listed[1:])
            remove(listed)
    style = page.get(f"{_DRAW}style-name")
    return styles.setting("drawing-page", style, f"{_SLIDES}visibility") != "hidden"


def _prepare_sheet(table: etree._Element, styles: _Styles) -> str | None:
    """Empty the hidden cells and return the sheet's name, or remove a hidden sheet."""
    if styles.setting("table", table.get(f"{_TABLE}style-name"), f"{_TABLE}display") == "false":
        remove(table)
        return None
    # Columns are hidden from each edge with an even index up to the next edge.
    edges: list[int] = []
    at = 0
    for column in table.iter(f"{_TABLE}table-column"):
        start, at = at, at + int(column.get(_REPEATS, 1))
        if _is_collapsed(column):
            edges[-1:] = [at] if edges[-1:] == [start] else [*edges[-1:], start, at]
    for row in table.iter(f"{_TABLE}table-row"):
        if _is_collapsed(row):
            hidden = [c for c in row if int(c.get(f"{_TABLE}number-rows-spanned", 1)) == 1]
        else:
            hidden = list(_cells_within(row, edges)) if edges else []
        # A format can hide a value, and the library would write the value in place of no text.
        hidden += (cell for cell in row if len(cell) == 1 and not (len(cell[0]) or cell[0].text))
        for cell in hidden:
            cell[:] = []
            for name in [name for name in cell.attrib if name.startswith(_OFFICE)]:
                del cell.attrib[name]
    return table.get(f"{_TABLE}name", "")


def _is_collapsed(line: etree._Element) -> bool:
    return line.get(f"{_TABLE}visibility", "visible") != "visible"


def _cells_within(row: etree._Element, edges: list[int]) -> Iterator[etree._Element]:
    """Yield the cells that lie wholly in hidden columns. A repeated cell is split at each edge."""
    at, cell = 0, next(row.iterchildren(*_CELLS), None)
    while cell is not None and (place := bisect_right(edges, at)) < len(edges):
        repeats, room = int(cell.get(_REPEATS, 1)), edges[place] - at
        if repeats > room and len(cell):
            cell.addnext(rest := copy.deepcopy(cell))
            rest.set(_REPEATS, str(repeats - room))
            cell.set(_REPEATS, str(repeats := room))
        if place % 2 and int(cell.get(f"{_TABLE}number-columns-spanned", 1)) <= room:
            yield cell
        at, cell = at + repeats, cell.getnext()
