"""Turns a Word file into HTML and metadata. It runs in a child process: small zips hold much."""

import contextlib
import io

import mammoth
from lxml import etree

from pagewell import Remedy, UnsupportedContentError
from pagewell.toolkit.documents import (
    COMPOUND_FILE,
    Archive,
    Document,
    drawn_lines,
    pack,
    parse_part,
    password_error,
    read_properties,
    related,
    reporting_damage,
)
from pagewell_plugins.formats.docx import equations
from pagewell_plugins.formats.docx.numbering import Numbering
from pagewell_plugins.formats.docx.shown import ITEM_STYLE, add_text_box, rewrite_as_shown
from pagewell_plugins.formats.docx.structure import restore_structure
from pagewell_plugins.formats.docx.styles import Styles

_STYLES = f"""
p[style-name='Title'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='Block Text'] => blockquote > p:fresh
p[style-name='Quotations'] => blockquote > p:fresh
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
p[style-name='Preformatted Text'] => pre:separator('\\n')
r[style-name='Emphasis'] => em
r[style-name='Verbatim Char'] => code
r[style-name='HTML Code'] => code
r.{equations.STYLE} => span.math:fresh
r.{ITEM_STYLE} => span.item:fresh
"""
_STORIES = ("document", "footnotes", "endnotes")
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_document(data: bytes, max_bytes: int) -> Document:
    if data.startswith(COMPOUND_FILE):
        if _ENCRYPTED in data:
            raise password_error()
        raise UnsupportedContentError(
            "the Word file has a password or is in the old .doc format",
            Remedy("the old format needs an extra: pip install 'pagewell[office]'"),
        )
    with reporting_damage("Word document"):
        parts = Archive(data, max_bytes).xml_parts()
        _rewrite(parts)
        converted = mammoth.convert_to_html(
            io.BytesIO(pack(parts)),
            style_map=_STYLES,
            include_embedded_style_map=False,  # it could write any HTML
            external_file_access=False,
            convert_image=lambda image: [],
        )
        html = restore_structure(converted.value)
    embeds = any("altChunk" in message.message for message in converted.messages)
    doubt = "the Word file has embedded documents, which are left out" if embeds else None
    return Document(html, read_properties(parts.get("docProps/core.xml", b"")), doubt)


def _rewrite(parts: dict[str, bytes]) -> None:
    """Rewrite the parts so that mammoth reads what Word shows."""
    names: dict[str, list[str]] = {}
    # A part is known by its root, since programs name the parts as they like.
    for name, part in parts.items():
        with contextlib.suppress(etree.XMLSyntaxError):
            _, root = next(etree.iterparse(io.BytesIO(part), ("start",), resolve_entities=False))
            if "wordprocessingml" in str(root.tag) and "glossary/" not in name:
                names.setdefault(etree.QName(root).localname, []).append(name)
    style_part = min(names.get("styles", [""]), key=len)
    styles = Styles(parse_part(parts.get(style_part, b"<styles/>")))
    lists = parse_part(parts.get(names.get("numbering", [""])[0], b"<numbering/>"))
    for name in (name for story in _STORIES for name in names.get(story, ())):
        root = parse_part(parts[name])
        links = related(parts, name)
        for diagram in root.findall(".//{*}relIds"):
            targets = (links.get(link, ("", "")) for link in diagram.values())
            for data in (data for kind, data in targets if kind == "diagramData" and data in parts):
                add_text_box(diagram, drawn_lines(parse_part(parts.pop(data))), root)
        rewrite_as_shown(root, styles, Numbering(lists, styles))
        equations.rewrite_equations(root)
        parts[name] = etree.tostring(root)
    # Mammoth would number the lists again, and is slow to read what it has no use for.
    parts |= dict.fromkeys(names.get("numbering", ()), b"<numbering/>")
    if style_part:
        parts[style_part] = styles.names_only()
