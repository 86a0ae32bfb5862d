"""Prepares a PowerPoint or Excel file of the zipped kind for the library."""

import posixpath
import re

from lxml import etree

from pagewell.toolkit.documents import Archive, pack, parse_part, read_properties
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


def prepare(archive: Archive) -> Source:
    parts = archive.xml_parts()
    main = next(name for kind, name in _related(parts, "").values() if kind == "officeDocument")
    if main not in parts:
        raise ValueError(f"{main} is not a part that can be read")
    root = parse_part(parts[main])
    source = Source(b"", "xlsx", read_properties(parts.get("docProps/core.xml", b"")))
    if root.tag.endswith("}presentation"):
        source.format = "pptx"
        _prepare_slides(root, _related(parts, main), parts, source)
    elif root.tag.endswith("}workbook"):
        _prepare_sheets(root, _related(parts, main), parts, source)
    else:
        raise ValueError("it holds neither slides nor sheets")
    source.data = pack(parts)
    return source


def _related(parts: dict[str, bytes], name: str) -> dict[str, tuple[str, str]]:
    """Return the kind and the name of each part that this one refers to, by its id."""
    folder, file = posixpath.split(name)
    links = parse_part(parts.get(posixpath.join(folder, "_rels", f"{file}.rels"), b"<none/>"))
    return {
        link.get("Id", ""): (
            link.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/"),
        )
        for link in links
    }


def _target(entry: etree._Element, related: dict[str, tuple[str, str]]) -> str:
    return next(related[value][1] for name, value in entry.items() if name.endswith("}id"))


def _prepare_slides(
    root: etree._Element,
    related: dict[str, tuple[str, str]],
    parts: dict[str, bytes],
    source: Source,
) -> None:
    names = [_target(entry, related) for entry in root.iterfind("{*}sldIdLst/{*}sldId")]
    slides = {name: parse_part(parts[name]) for name in dict.fromkeys(names)}
    source.slides = [slides[name].get("show", "1") in _TRUE for name in names]
    for name, slide in slides.items():
        shapes = next(slide.iter("{*}spTree"))
        drawing = next(uri for uri in slide.nsmap.values() if "presentationml" in uri)
        text = drawing.replace("presentationml", "drawingml")
        mark = f'<sp xmlns="{drawing}"><txBody><p xmlns="{text}"><r><t>{SLIDE}</t></r></p></txBody></sp>'  # noqa: E501
        parts[name] = _as_shown(slide, shapes, etree.fromstring(mark))
        for kind, other in _related(parts, name).values():
            if kind in ("notesSlide", "diagramData") and other in parts:
                parts[other] = _as_shown(parse_part(parts[other]))


def _as_shown(
    root: etree._Element, shapes: etree._Element | None = None, mark: etree._Element | None = None
) -> bytes:
    for properties in root.findall(".//{*}cNvPr[@hidden]"):
        if properties.get("hidden") in _TRUE and len(around := [*properties.iterancestors()]) > 1:
            remove(around[1])
    for text in root.iter("{*}t"):
        text.text = (text.text or "").replace(SLIDE, "")
        style = text.getprevious()
        if style is not None and (height := style.get("baseline", "0")).strip("-0%"):
            text.text = marked(text.text, SUBSCRIPT if height[0] == "-" else SUPERSCRIPT)
    if shapes is not None and mark is not None:
        shapes.insert(0, mark)
    return etree.tostring(root)


def _prepare_sheets(
    root: etree._Element,
    related: dict[str, tuple[str, str]],
    parts: dict[str, bytes],
    source: Source,
) -> None:
    source.counts_from_1904 = any(e.get("date1904") in _TRUE for e in root.iter("{*}workbookPr"))
    for entry in root.iterfind("{*}sheets/{*}sheet"):
        is_shown = entry.get("state", "visible") == "visible"
        source.sheets.append(entry.get("name", "") if is_shown else None)
        if is_shown:
            part = parts[name := _target(entry, related)]
            _require_whole(part)
            if _UNCALCULATED.search(part):
                source.doubt = "the workbook was saved without the values of its formulas"
            parts[name] = _mark_scripts(_hide_flat(part))
    for kind, name in related.values():
        if kind == "sharedStrings":
            _require_whole(parts[name])
            parts[name] = _mark_scripts(parts[name])
        elif kind == "styles" and name in parts:
            parts[name] = _mark_dates(parse_part(parts[name]), source.dates)


def _require_whole(part: bytes) -> None:
    """Raise for broken XML, which the library would skip in silence. No tree is built."""
    etree.fromstring(part, etree.XMLParser(target=_Nothing(), resolve_entities=False))


class _Nothing:
    def close(self) -> None:
        return None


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
