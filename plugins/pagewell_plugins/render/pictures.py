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
    r"(?:(?:spacer|1x1|placeholder|lazy)[\w.-]{0,12}\.(?:gif|png|svg)"
    # These words also name real pictures: "nuclear.png", "loading-dock.png".
    r"|(?<![a-z])(?:blank|pixel|transparent|clear|loading)(?:[\w-]{0,12}\.gif|\.png|\.svg))"
    r"(?:$|\?)"
)
# An address may hold commas; it ends only at white space.
_CANDIDATE = re.compile(r"[\s,]*+(\S++)(?:(?<=,)|\s*+(\d{1,6}(?:\.\d{1,6})?)?[^,]*+)")
_PICTURE_ADDRESS = re.compile(r"(?:https?:)?/[^\s?]*\.(?:jpe?g|png|webp|avif|gif)(?:\?\S*+)?")
# Image servers take their instructions as parameters in the path or the query.
_PARAMETER = r"(?:{})(?:[,&:]|(?=[/?]|$))"
_BLUR = r"(?:e_|filters:)?blur(?:[_=:]|%28)[1-9][\d%]*|e_blur|(?:q|quality)[_=](?:1?\d|20)"
_BLURRED = re.compile(rf"[/,?&:]{_PARAMETER.format(_BLUR)}|[/_.-]lqip[/_.-]")
_TINY = re.compile("[/,?&:]" + _PARAMETER.format(r"(?:w|width)[_=][1-6]?\d"))
_REDUCTION = re.compile(
    "(?<=[/,?&:])" + _PARAMETER.format(rf"{_BLUR}|(?:[wh]|width|height)[_=]\d+")
)
_EMPTY_PARAMETERS = re.compile(r"(?<=[^:/])[,/](?=/)|[?&]$")
#: The address of a picture's variant may end with the picture's own, or start with it.
_ORIGINAL = re.compile(r".+?/(https?://.+)|([^?]+?\.(?:jpe?g|png|webp|avif|gif))/.+", re.IGNORECASE)
#: A picture that is shown this wide, in pixels, is no icon.
_WIDE = 200
_TRACKER_SIZES = frozenset({"0", "1", "2", "1px"})


def resolve_pictures(root: Element, resolver: Resolver, *, keep: bool) -> None:
    previous = None
    pictures = list(root.iter_elements("img"))
    addresses = [_address(picture, resolver) if keep else (None, None) for picture in pictures]
    for index, (picture, (address, reduced)) in enumerate(zip(pictures, addresses, strict=True)):
        alt = " ".join(strip_invisible(attribute(picture, "alt")).split())
        if 0 < len(alt) < 12 and "emoji" in attribute(picture, "class") and not alt.isascii():
            replace(picture, Text(alt))
            continue
        if reduced:
            beside = [sharp for sharp, _ in addresses[max(index - 1, 0) : index + 2] if sharp]
            address = _restored(reduced, beside) if _is_stand_in(reduced, picture) else reduced
        if address is None or (address, picture.parent) == previous:
            replace(picture, Text(" "))
            continue
        previous = (address, picture.parent)
        picture.attrs["src"] = address
        picture.attrs["alt"] = alt
        picture.attrs.pop("title", None)


def _address(picture: Element, resolver: Resolver) -> tuple[str | None, str | None]:
    """Return a picture's address, or else, in second place, that of a blurred or tiny copy."""
    reduced = None
    for written in filter(None, _candidates(picture)):
        if written.startswith("data:") or _PLACEHOLDER.search(written[-60:]):
            continue
        # A lazy loader fills in the width that it needs.
        address = resolver.resolve(written.replace("{width}", "1200"))
        if address and not (_BLURRED.search(address) or _TINY.search(address)):
            return address, None
        reduced = reduced or address
    return None, reduced


def _is_stand_in(address: str, picture: Element) -> bool:
    width = attribute(picture, "width")[:5]
    is_wide = width.isdecimal() and int(width) >= _WIDE
    return is_wide or bool(_BLURRED.search(address))


def _restored(stand_in: str, neighbours: list[str]) -> str | None:
    """Return the address of the picture itself, or None if that picture stands next to it."""
    name = _file_name(stand_in)
    if "." in name and name in map(_file_name, neighbours):
        return None
    if original := _ORIGINAL.fullmatch(stand_in):
        return original[1] or original[2]
    return _EMPTY_PARAMETERS.sub("", _REDUCTION.sub("", stand_in))


def _file_name(address: str) -> str:
    return address.partition("?")[0].rpartition("/")[2]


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
