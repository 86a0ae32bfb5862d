"""Prepares a PowerPoint or Excel file of the zipped kind for the library."""

import re
from xml.parsers import expat

from lxml import etree

from pagewell import NoContentError, UnsupportedContentError
from pagewell.toolkit.documents import (
    Archive,
    drawn_lines,
    pack,
    parse_part,
    read_properties,
    related,
)
from pagewell_plugins.formats.office.dates import BUILT_IN, marking_format
from pagewell_plugins.formats.office.source import (
    SLIDE,
    SUBSCRIPT,
    SUPERSCRIPT,
    Source,
    marked,
    remove,
)

_TRUE = ("1", "true")
_SCRIPTS = {"superscript": SUPERSCRIPT, "subscript": SUBSCRIPT}
_UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[ >][^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_NO_SIZE = re.compile(rb' (?:ht|width)="0(?:\.0*)?"')

_Links = dict[str, tuple[str, str]]


def prepare(archive: Archive) -> Source:
    parts = archive.xml_parts()
    if not (main := dict(related(parts, "").values()).get("officeDocument")):
        raise ValueError("it is a zip of other files")
    if main.endswith(".bin"):
        raise UnsupportedContentError("a binary workbook (.xlsb) is not read")
    root = parse_part(parts[main])
    source = Source(b"", "xlsx", read_properties(parts.get("docProps/core.xml", b"")))
    if (kind := etree.QName(root).localname) == "presentation":
        source.format = "pptx"
        _prepare_slides(root, related(parts, main), parts, source)
    elif kind == "workbook":
        _prepare_sheets(root, related(parts, main), parts, source)
    else:
        raise ValueError("it holds neither slides nor sheets")
    source.data = pack(parts)
    return source


def _target(entry: etree._Element, links: _Links) -> str:
    return next(links[value][1] for name, value in entry.items() if name.endswith("}id"))


def _prepare_slides(
    root: etree._Element,
    links: _Links,
    parts: dict[str, bytes],
    source: Source,
) -> None:
    names = [_target(entry, links) for entry in root.iterfind("{*}sldIdLst/{*}sldId")]
    slides = {name: parse_part(parts[name]) for name in dict.fromkeys(names)}
    source.slides = [slides[name].get("show", "1") in _TRUE for name in names]
    if not names:
        raise NoContentError("the presentation has no slides")
    for name, slide in slides.items():
        holder = next(_as_shown(slide).iter("{*}spTree"))
        shapes = str(holder.tag).removesuffix("spTree")
        holder.insert(0, etree.Element(f"{shapes}sp"))
        holder = holder[0]
        text = shapes.replace("presentationml", "drawingml")
        for tag in (f"{shapes}txBody", f"{text}p", f"{text}r", f"{text}t"):
            holder = etree.SubElement(holder, tag)
        holder.text = SLIDE
        parts[name] = etree.tostring(slide)
        for kind, other in related(parts, name).values():
            if kind in ("notesSlide", "diagramData") and other in parts:
                parts[other] = etree.tostring(_as_shown(parse_part(parts[other])))


def _as_shown(root: etree._Element) -> etree._Element:
    """Remove a drawing's hidden shapes, and mark its scripts."""
    for properties in root.findall(".//{*}cNvPr[@hidden]"):
        if properties.get("hidden") in _TRUE and len(around := [*properties.iterancestors()]) > 1:
            remove(around[1])
    for text in root.iter("{*}t"):
        text.text = (text.text or "").replace(SLIDE, "")
        style = text.getprevious()
        if style is not None and (height := style.get("baseline", "0")).strip("-0%"):
            text.text = marked(text.text, SUBSCRIPT if height[0] == "-" else SUPERSCRIPT)
    return root


def _prepare_sheets(
    root: etree._Element,
    links: _Links,
    parts: dict[str, bytes],
    source: Source,
) -> None:
    source.counts_from_1904 = any(e.get("date1904") in _TRUE for e in root.iter("{*}workbookPr"))
    for entry in root.iterfind("{*}sheets/{*}sheet"):
        is_shown = entry.get("state", "visible") == "visible"
        source.sheets.append(entry.get("name", "") if is_shown else None)
        if is_shown:
            part = parts[name := _target(entry, links)]
            _require_whole(part)
            if _UNCALCULATED.search(part):
                source.doubt = "the workbook was saved without the values of its formulas"
            parts[name] = _mark_scripts(_hide_flat(part))
            source.text_boxes[entry.get("name", "")] = _text_boxes(parts, name)
    for kind, name in links.values():
        if kind == "sharedStrings":
            _require_whole(parts[name])
            parts[name] = _mark_scripts(parts[name])
        elif kind == "styles" and name in parts:
            parts[name] = _mark_dates(parse_part(parts[name]), source.dates)


def _text_boxes(parts: dict[str, bytes], sheet: str) -> list[str]:
    """Return the lines of a sheet's shapes and charts, which the library leaves out."""
    names = [name for kind, name in related(parts, sheet).values() if kind == "drawing"]
    links = [link for name in names for link in related(parts, name).values()]
    names += (name for kind, name in links if kind in ("chart", "diagramData"))
    drawings = [_as_shown(parse_part(parts[name])) for name in names if name in parts]
    for drawing in drawings:
        etree.strip_elements(drawing, "{*}Fallback")
    return [line for drawing in drawings for line in drawn_lines(drawing)]


def _require_whole(part: bytes) -> None:
    """Raise for broken XML, which the library would skip in silence. No tree is built."""
    expat.ParserCreate().Parse(part, True)


def _hide_flat(part: bytes) -> bytes:
    """Hide the rows of no height and the columns of no width."""
    if not _NO_SIZE.search(part):
        return part
    root = parse_part(part)
    for line in root.iter("{*}row", "{*}col"):
        if float(line.get("ht") or line.get("width") or 1) == 0:
            line.set("hidden", "1")
    return etree.tostring(root)


def _mark_scripts(part: bytes) -> bytes:
    if b"vertAlign" not in part:
        return part
    root = parse_part(part)
    for run in root.iter("{*}r"):
        position, text = run.find("{*}rPr/{*}vertAlign"), run.find("{*}t")
        if position is not None and text is not None:
            text.text = marked(text.text, _SCRIPTS.get(position.get("val", "")))
    return etree.tostring(root)


def _mark_dates(root: etree._Element, dates: list[str]) -> bytes:
    space = f"{{{etree.QName(root).namespace}}}"
    if (formats := root.find(f"{space}numFmts")) is None:
        root.insert(0, formats := etree.Element(f"{space}numFmts"))
    defined = {entry.get("numFmtId") for entry in formats}
    for number, code in BUILT_IN.items():
        if str(number) not in defined:
            etree.SubElement(formats, f"{space}numFmt", numFmtId=str(number), formatCode=code)
    for entry in formats:
        if marking := marking_format(entry.get("formatCode", ""), dates):
            entry.set("formatCode", marking)
    return etree.tostring(root)
