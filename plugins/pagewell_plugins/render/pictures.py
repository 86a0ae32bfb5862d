"""Pictures at their real addresses, without placeholders, trackers or `data:` blobs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from turbohtml import Element, Text

from pagewell.toolkit.nodes import attribute, node_before, replace
from pagewell.toolkit.text import strip_invisible
from pagewell_plugins.render.urls import Resolver

_LAZY = (
    "data-src", "data-lazy-src", "data-original", "data-lazy", "data-original-src", "data-url",
    "data-actualsrc", "data-echo", "data-hi-res-src", "nitro-lazy-src",
)  # fmt: skip
_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_PLACEHOLDER = re.compile(
    r"(?:(?:spacer|1x1|placeholder|lazy)[\w-]{0,12}\.(?:gif|png|svg)"
    # These words also name real pictures: "nuclear.png", "loading-dock.png".
    r"|(?<![a-z])(?:blank|pixel|transparent|clear|loading)(?:[\w-]{0,12}\.gif|\.png|\.svg))"
    r"(?:$|\?)"
)
# An address may hold commas; it ends only at white space.
_CANDIDATE = re.compile(r"[\s,]*+(\S++)(?:(?<=,)|\s*+(\d{1,6}(?:\.\d{1,6})?)?[^,]*+)")
_PICTURE_ADDRESS = re.compile(r"(?:https?:)?/[^\s?]*\.(?:jpe?g|png|webp|avif|gif)(?:\?\S*+)?")
_TRACKER_SIZES = frozenset({"0", "1", "2", "1px"})


def resolve_pictures(root: Element, resolver: Resolver, *, keep: bool) -> None:
    previous = None
    for picture in list(root.iter_elements("img")):
        alt = " ".join(strip_invisible(attribute(picture, "alt")).split())
        if 0 < len(alt) < 12 and "emoji" in attribute(picture, "class") and not alt.isascii():
            replace(picture, Text(alt))
            continue
        address = _address(picture, resolver) if keep else None
        if address is None or (address, picture.parent) == previous:
            replace(picture, Text(" "))
            continue
        previous = (address, picture.parent)
        picture.attrs["src"] = address
        picture.attrs["alt"] = alt
        picture.attrs.pop("title", None)


def _address(picture: Element, resolver: Resolver) -> str | None:
    for written in filter(None, _candidates(picture)):
        if written.startswith("data:") or _PLACEHOLDER.search(written[-60:]):
            continue
        if address := resolver.resolve(written):
            return address
    return None


def _candidates(picture: Element) -> Iterator[str | None]:
    yield from filter(None, map(picture.attr, _LAZY))
    yield _largest(picture.attr("data-srcset") or picture.attr("data-lazy-srcset"))
    if _TRACKER_SIZES.isdisjoint((picture.attr("width"), picture.attr("height"))):
        yield _largest(picture.attr("srcset"))
        yield picture.attr("src")
    source = node_before(picture)
    if isinstance(source, Element) and source.tag == "source":
        yield from (_largest(source.attr(name)) for name in _SETS)
    # Lazy loaders are countless, and each has an attribute of its own.
    for name in picture.attrs:
        if name.startswith("data-") and _PICTURE_ADDRESS.fullmatch(attribute(picture, name)):
            yield picture.attr(name)


def _largest(srcset: str | None) -> str | None:
    if not srcset:
        return None
    found = _CANDIDATE.findall(srcset.rstrip(" \t\n\r\f,"))
    return max(found, key=lambda pair: float(pair[1] or 1), default=[""])[0].rstrip(",")
