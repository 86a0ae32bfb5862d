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
from pagewell.toolkit.tags import FORMULA
from pagewell.toolkit.text import decode
from pagewell.toolkit.threads import checkpoint

CONTAINER = "META-INF/container.xml"

# An HTML parser would take these for opening tags.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z][\w:-]*+)((?:\s[^<>]*?)?)/>")
_CLASS_RULE = re.compile(r"\.([\w-]++)\s*+\{([^{}]*+)")
_SHIFT = re.compile(r"vertical-align:\s*(su[pb])|position:\s*relative;\s*top:\s*(-?)0?\.[1-9]")
_OPENING = re.compile(r"\s*<[a-zA-Z!?]")
_LOCKED = "the e-book is encrypted with DRM"
_AFTER_SCRIPTS = f":is(sup, sub) + span:not([id], [{FORMULA}])"
_PICTURES = "img, svg, audio, video"


@attrs.frozen
class Book:
    #: Chapters that follow each other and have the same styles make one page.
    pages: list[str]
    metadata: dict[str, str]
    doubt: str | None

    def as_shown(self, page: Page) -> Document:
        shown = []
        for html in self.pages:
            checkpoint()
            # The renderer would part a script from a span that goes on with its word.
            shown.append(page.derive(html).dom.strip_tags(_AFTER_SCRIPTS).inner_html)
        return Document("".join(shown), self.metadata, self.doubt)


def read_book(archive: Archive) -> Book:
    package = next(parse_part(archive.read(CONTAINER)).iter("{*}rootfile")).attrib["full-path"]
    root = parse_part(listing := archive.read(package))
    items = {item.get("id"): item for item in root.iter("{*}item")}
    spine = (items[entry.get("idref")] for entry in root.iter("{*}itemref"))
    texts = (item for item in spine if not item.get("media-type", "").startswith("image/"))
    names = list(dict.fromkeys(_resolve(package, item.attrib["href"]) for item in texts))
    _refuse_locked(archive, names)
    numbers = {name: number for number, name in enumerate(names, 1) if name in archive.names}
    chapters = (_chapter(archive, name, numbers) for name in numbers)
    pages = []
    for (sheets, own), run in groupby(chapters, lambda chapter: chapter[0]):
        css = "".join(decode(archive.read(name)) for name in sheets if name in archive.names) + own
        rules, bodies = dict(_CLASS_RULE.findall(css)), [body for _, body in run]
        for span in (span for body in bodies for span in body.select("span")):
            styles = (rules.get(name, "") for name in attribute(span, "class").split())
            if shift := _SHIFT.search(attribute(span, "style") + "".join(styles)):
                span.tag = shift[1] or ("sup" if shift[2] else "sub")
        html = "".join(body.inner_html for body in bodies)
        pages.append(f"<style>{css.replace('<', ' ')}</style><body>{html}</body>")
    metadata = read_properties(listing)
    if authors := [each.text.strip() for each in root.iter("{*}creator") if each.text][1:]:
        metadata["author"] = ", ".join(filter(None, [metadata.get("author"), *authors[:20]]))
    missing = len(names) - len(numbers)
    doubt = f"the e-book is damaged: it lacks {missing} of its chapters" if missing else None
    return Book(pages, metadata, doubt)


def _refuse_locked(archive: Archive, chapters: list[str]) -> None:
    """Raise if a chapter is encrypted. Books that are free to read may scramble their fonts."""
    if (name := "META-INF/encryption.xml") in archive.names:
        locked = parse_part(archive.read(name)).iter("{*}CipherReference")
        if {_resolve("", each.get("URI", "")) for each in locked}.intersection(chapters):
            raise UnsupportedContentError(_LOCKED)


def _chapter(
    archive: Archive, name: str, numbers: dict[str, int]
) -> tuple[tuple[list[str], str], turbohtml.Element]:
    """Return a chapter's style sheets and own styles, and its body with ids that are unique."""
    text = decode(archive.read(name), "application/xhtml+xml")
    if text.strip() and not _OPENING.match(text):
        if any(each.endswith("rights.xml") for each in archive.names):
            raise UnsupportedContentError(_LOCKED)
        raise ValueError(f"{name} is not HTML")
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
