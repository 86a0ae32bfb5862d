"""Builds small office files. Every word that must stay out starts with SECRET.

LibreOffice saved the three binary files in files/, from documents with the same content as these.
"""

import io
import zipfile
from pathlib import Path

from pagewell import Fetch

OOXML = "http://schemas.openxmlformats.org"
LINKS = f"{OOXML}/officeDocument/2006/relationships"
DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
NAMES = "<dc:title>Tidé report</dc:title><dc:creator>Ana Ruíz</dc:creator>"
SLIDE_SPACES = (
    f'xmlns:p="{OOXML}/presentationml/2006/main" xmlns:a="{OOXML}/drawingml/2006/main" '
    f'xmlns:r="{LINKS}"'
)
SHEET_SPACES = f'xmlns="{OOXML}/spreadsheetml/2006/main" xmlns:r="{LINKS}"'
OPEN_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name.replace("draw", "drawing")}:1.0"'
    for name in ("office", "text", "style", "table", "draw", "presentation")
)
OPEN_STYLES = """
<style:style style:name="up" style:family="text">
  <style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="down" style:family="text">
  <style:text-properties style:text-position="-33% 58%"/></style:style>
<style:style style:name="unseen" style:family="text">
  <style:text-properties text:display="none"/></style:style>
<style:style style:name="heir" style:family="text" style:parent-style-name="unseen"/>
<style:style style:name="unseen" style:family="paragraph">
  <style:text-properties text:display="none"/></style:style>
<style:style style:name="unseen" style:family="table">
  <style:table-properties table:display="false"/></style:style>
<style:style style:name="unseen" style:family="drawing-page">
  <style:drawing-page-properties presentation:visibility="hidden"/></style:style>"""


def read(data, format="markdown", content_type="", **limits):
    fetcher = Fetch(config={"limits": limits})
    return fetcher.extract_content(data, content_type=content_type, format=format)


def saved(name):
    return (Path(__file__).parent / "files" / name).read_bytes()


def archive(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, part in parts.items():
            zipped.writestr(name, part)
    return file.getvalue()


def edited(data, **changes):
    """Return the zip with other parts. None removes one."""
    old = zipfile.ZipFile(io.BytesIO(data))
    parts = {name: old.read(name) for name in old.namelist()} | changes
    return archive({name: part for name, part in parts.items() if part is not None})


def links(*targets):
    entries = "".join(
        f'<Relationship Id="r{number}" Type="{LINKS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets)
    )
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{entries}</Relationships>'


def package(main, parts):
    opening = {"[Content_Types].xml": "<Types/>", "_rels/.rels": links(("officeDocument", main))}
    return archive(opening | parts | {"docProps/core.xml": f"<core {DC}>{NAMES}</core>"})


def run(text, baseline=0):
    return f'<a:r><a:rPr baseline="{baseline}"/><a:t>{text}</a:t></a:r>'


def shape(runs, role="", hidden=0):
    place = f'<p:ph type="{role}"/>' if role else ""
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="2" name="" hidden="{hidden}"/><p:nvPr>{place}</p:nvPr>'
        f"</p:nvSpPr><p:txBody><a:p>{runs}</a:p></p:txBody></p:sp>"
    )


def slide(*shapes, show=1, tag="sld"):
    tree = f"<p:cSld><p:spTree>{''.join(shapes)}</p:spTree></p:cSld>"
    return f'<p:{tag} {SLIDE_SPACES} show="{show}">{tree}</p:{tag}>'


def pptx(*slides, notes=()):
    numbers = range(len(slides))
    entries = "".join(f'<p:sldId id="{256 + n}" r:id="r{n}"/>' for n in numbers)
    parts = {
        "ppt/presentation.xml": f"<p:presentation {SLIDE_SPACES}><p:sldIdLst>{entries}"
        "</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": links(*(("slide", f"s{n}.xml") for n in numbers)),
    }
    parts |= {f"ppt/s{n}.xml": slides[n] for n in numbers}
    for n, note in enumerate(notes):
        parts[f"ppt/_rels/s{n}.xml.rels"] = links(("notesSlide", f"n{n}.xml"))
        parts[f"ppt/n{n}.xml"] = slide(shape(run(note), "body"), tag="notes")
    return package("ppt/presentation.xml", parts)


def cell(value):
    """Text, runs, a number, a number with its style's index, or a whole cell."""
    if isinstance(value, str):
        inside = value if value.startswith("<r>") else f"<t>{value}</t>"
        return value if value.startswith("<c ") else f'<c t="inlineStr"><is>{inside}</is></c>'
    number, style = value if isinstance(value, tuple) else (value, 0)
    return f'<c s="{style}"><v>{number}</v></c>'


def row(*values, attributes=""):
    return f"<row {attributes}>{''.join(map(cell, values))}</row>"


def sheet(*rows, before="", after=""):
    data = f"<sheetData>{''.join(rows)}</sheetData>"
    return f"<worksheet {SHEET_SPACES}>{before}{data}{after}</worksheet>"


def xlsx(sheets, formats=(), states=None, settings=""):
    entries = "".join(
        f'<sheet name="{name}" state="{(states or {}).get(name, "visible")}" r:id="r{n}"/>'
        for n, name in enumerate(sheets)
    )
    ids = [code if isinstance(code, int) else 170 + n for n, code in enumerate(formats)]
    codes = "".join(
        f"<numFmt numFmtId='{number}' formatCode='{code}'/>"
        for number, code in zip(ids, formats, strict=True)
        if number != code
    )
    styles = "".join(f'<xf numFmtId="{number}"/>' for number in (0, *ids))
    targets = [("worksheet", f"/xl/s{n}.xml") for n in range(len(sheets))]
    parts = {
        "xl/workbook.xml": f"<workbook {SHEET_SPACES}>{settings}<sheets>{entries}</sheets>"
        "</workbook>",
        "xl/_rels/workbook.xml.rels": links(*targets, ("styles", "styles.xml")),
        "xl/styles.xml": f"<styleSheet {SHEET_SPACES}><numFmts>{codes}</numFmts>"
        f"<cellXfs>{styles}</cellXfs></styleSheet>",
    }
    parts |= {f"xl/s{n}.xml": part for n, part in enumerate(sheets.values())}
    return package("xl/workbook.xml", parts)


def span(text, style):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def opendocument(kind, body):
    return archive(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:document-content {OPEN_SPACES}><office:automatic-styles>"
            f"{OPEN_STYLES}</office:automatic-styles><office:body><office:{kind}>{body}"
            f"</office:{kind}></office:body></office:document-content>",
            "meta.xml": f"<meta {DC}>{NAMES}</meta>",
            "META-INF/manifest.xml": "<manifest/>",
        }
    )


def open_row(*texts, attributes="", each=""):
    cells = (f"<table:table-cell {each}><text:p>{t}</text:p></table:table-cell>" for t in texts)
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


def open_sheet(name, *rows, style=""):
    names = f'table:name="{name}" table:style-name="{style}"'
    return f"<table:table {names}>{''.join(rows)}</table:table>"


def open_slide(title, text, style=""):
    frames = "".join(
        f'<draw:frame presentation:class="{role}"><draw:text-box><text:p>{words}</text:p>'
        "</draw:text-box></draw:frame>"
        for role, words in (("subtitle", text), ("title", title))
        if words
    )
    return f'<draw:page draw:style-name="{style}">{frames}</draw:page>'


def epub(*chapters, css=""):
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="text/c%20{n}.xhtml"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    head = '<head><title/><link rel="stylesheet" href="../a.css"/></head>'
    return archive(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="b/a.opf"/></container>',
            "b/a.opf": f"<package {DC}><metadata>{NAMES}</metadata><manifest>{items}</manifest>"
            f"<spine>{spine}</spine></package>",
            "b/a.css": css,
        }
        | {f"b/text/c {n}.xhtml": f"<html>{head}<body>{chapters[n]}</body></html>" for n in numbers}
    )


def rtf(body):
    info = r"{\info{\title Tid\'e9 report}{\author Ana Ru\u237?z}{\creatim\yr2024\mo3\dy5}}"
    return rf"{{\rtf1\ansi\ansicpg1252{{\fonttbl{{\f0 Arial;}}}}{info}{body}}}".encode()


_OPEN_AREA = f"Area 10{span('–2', 'up')} H{span('2', 'down')}O{span(' SECRET', 'heir')}"
_RAISED = '<r><rPr><vertAlign val="{}script"/></rPr><t>{}</t></r>'.format
_SHEET_AREA = (
    f"<r><t>Area 10</t></r>{_RAISED('super', '–2')}<r><t xml:space='preserve'> H</t></r>"
    f"{_RAISED('sub', '2')}<r><t>O</t></r>"
)
_SLIDE_AREA = run("Area 10") + run("–2", 30000) + run(" H") + run("2", -25000) + run("O")
_HIDDEN_COLUMN = '<table:table-column/><table:table-column table:visibility="collapse"/>'
SAMPLES = {
    "pptx": pptx(
        slide(shape(_SLIDE_AREA), shape(run("Tides"), "title"), shape(run("SECRET"), hidden=1)),
        slide(shape(run("SECRET"), "title"), show=0),
        slide(shape(run("No title here"))),
        notes=["Say hello", "SECRET"],
    ),
    "odp": opendocument(
        "presentation",
        open_slide("Tides", _OPEN_AREA)
        + open_slide("SECRET", "SECRET", "unseen")
        + open_slide("", "No title here"),
    ),
    "xlsx": xlsx(
        {
            "Ports": sheet(
                row("Port", "SECRET", "Fee", "SECRET"),
                row("SECRET", attributes='hidden="1"'),
                row("SECRET", attributes='ht="0" customHeight="1"'),
                row(_SHEET_AREA, "SECRET", 7, "SECRET"),
                before='<cols><col min="2" max="2" hidden="1"/><col min="4" max="4" width="0"/>'
                "</cols>",
            ),
            "SECRET": sheet(row("SECRET")),
        },
        states={"SECRET": "veryHidden"},
    ),
    "ods": opendocument(
        "spreadsheet",
        open_sheet(
            "Ports",
            _HIDDEN_COLUMN,
            open_row("Port", "SECRET", "Fee"),
            open_row("SECRET", attributes='table:visibility="filter"'),
            open_row("", each='office:value-type="string" office:string-value="SECRET"'),
            open_row(_OPEN_AREA, "SECRET", "7"),
        )
        + open_sheet("SECRET", open_row("SECRET"), style="unseen"),
    ),
    "odt": opendocument(
        "text",
        "<text:tracked-changes><text:changed-region><text:deletion><text:p>SECRET</text:p>"
        "</text:deletion></text:changed-region></text:tracked-changes>"
        f"<text:p>{_OPEN_AREA}<office:annotation><text:p>SECRET</text:p></office:annotation>"
        '</text:p><text:p text:style-name="unseen">SECRET</text:p>'
        '<text:p><text:hidden-paragraph text:is-hidden="true"/>SECRET</text:p>'
        '<text:section text:display="none"><text:p>SECRET</text:p></text:section>',
    ),
    "rtf": rtf(
        r"Area 10{\super\endash 2} H\sub 2\nosupersub O{\v SECRET{\b SECRET}\u1055?"
        r"{\footnote\pard\plain SECRET}}{\deleted SECRET}\v SECRET\v0\par"
    ),
    "epub": epub(
        '<p>Area 10<sup>–2</sup> H<span class="low">2</span><span>O</span></p>'
        '<p class="unseen">SECRET</p><p hidden="">SECRET</p><p style="display:none">SECRET</p>',
        css=".low { vertical-align: sub } .unseen { display: none }",
    ),
    "doc": saved("report.doc"),
    "xls": saved("ports.xls"),
    "ppt": saved("tides.ppt"),
}
