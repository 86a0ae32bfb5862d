"""Reads an e-book. Its chapters are HTML, so they are prepared as any page is."""

import posixpath
import re
from itertools import groupby
from urllib.parse import unquote

import attrs
import turbohtml

from pagewell import Page, UnsupportedContentError
from pagewell.toolkit.documents import Archive, Document, parse_part, read_properties
from pagewell.toolkit.nodes import attribute
from pagewell.toolkit.text import decode

CONTAINER = "META-INF/container.xml"

# An HTML parser would take these for opening tags.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z][\w:-]*+)((?:\s[^<>]*?)?)/>")
_SCRIPT_RULE = re.compile(r"\.([\w-]+)\s*\{[^{}]*?vertical-align:\s*(sup|sub)")
_PICTURES = "img, svg, audio, video"


@attrs.frozen
class Book:
    #: Chapters that follow each other and have the same styles make one page.
    pages: list[str]
    metadata: dict[str, str]

    def as_shown(self, page: Page) -> Document:
        html = "".join(page.derive(each).dom.inner_html for each in self.pages)
        return Document(html, self.metadata)


def read_book(archive: Archive) -> Book:
    package = next(parse_part(archive.read(CONTAINER)).iter("{*}rootfile")).attrib["full-path"]
    root = parse_part(listing := archive.read(package))
    items = {item.get("id"): item for item in root.iter("{*}item")}
    spine = (items[entry.get("idref")] for entry in root.iter("{*}itemref"))
    texts = (item for item in spine if not item.get("media-type", "").startswith("image/"))
    names = list(dict.fromkeys(_resolve(package, item.attrib["href"]) for item in texts))
    _refuse_locked(archive, names)
    numbers = {name: number for number, name in enumerate(names, 1)}
    chapters = (_chapter(archive, name, numbers) for name in names)
    pages = []
    for (sheets, own), run in groupby(chapters, lambda chapter: chapter[0]):
        css = "".join(decode(archive.read(name)) for name in sheets if name in archive.names) + own
        scripts, bodies = dict(_SCRIPT_RULE.findall(css)), [body for _, body in run]
        for span in (span for body in bodies for span in body.select("span[class]")):
            names = attribute(span, "class").split()
            span.tag = next((scripts[name] for name in names if name in scripts), "span")
        html = "".join(body.inner_html for body in bodies)
        pages.append(f"<style>{css.replace('<', ' ')}</style><body>{html}</body>")
    metadata = read_properties(listing)
    if authors := [each.text.strip() for each in root.iter("{*}creator") if each.text][1:]:
        metadata["author"] = ", ".join(filter(None, [metadata.get("author"), *authors[:20]]))
    return Book(pages, metadata)


def _refuse_locked(archive: Archive, chapters: list[str]) -> None:
    """Raise if a chapter is encrypted. Books that are free to read may scramble their fonts."""
    if (name := "META-INF/encryption.xml") in archive.names:
        locked = parse_part(archive.read(name)).iter("{*}CipherReference")
        if {_resolve("", each.get("URI", "")) for each in locked}.intersection(chapters):
            raise UnsupportedContentError("the e-book is encrypted with DRM")


def _chapter(
    archive: Archive, name: str, numbers: dict[str, int]
) -> tuple[tuple[list[str], str], turbohtml.Element]:
    """Return a chapter's style sheets and own styles, and its body with ids that are unique."""
    text = decode(archive.read(name), "application/xhtml+xml")
    document = turbohtml.parse(_SELF_CLOSED.sub(r"<\1\2></\1>", text), positions=False)
    links = document.select("link[rel=stylesheet i][href]")
    sheets = [_resolve(name, attribute(link, "href")) for link in links]
    own = "".join(style.text for style in document.select("head style"))
    body = document.select_one("body") or turbohtml.Element("body")
    body.remove(_PICTURES)
    for element in body.select("[id], a[name]"):
        key = "id" if element.attr("id") else "name"
        element.attrs[key] = f"{numbers[name]}-{attribute(element, key)}"
    for link in body.select("a[href]"):
        path, _, fragment = attribute(link, "href").partition("#")
        if not re.match(r"[a-zA-Z][\w+.-]*:|//", path):
            number = numbers.get(_resolve(name, path) if path else name)
            is_note = "noteref" in attribute(link, "epub:type") + attribute(link, "role")
            link.attrs["href"] = f"#{number}-{fragment}" if number and fragment else ""
            if is_note:
                link.attrs["role"] = "doc-noteref"
    return (sheets, own), body


def _resolve(base: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(href)))
