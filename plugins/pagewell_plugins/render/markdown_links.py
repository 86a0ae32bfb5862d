"""The links and images in the prose of a stranger's Markdown: inline, by reference, and HTML."""

from __future__ import annotations

import re

from pagewell_plugins.render.markdown_tags import ATTRIBUTE, TAG, is_live_address
from pagewell_plugins.render.urls import Resolver

_PARENTHESES = r"\((?:[^()\n]|\([^()\n]*+\))*+\)"
_TITLE = r"""(?:\s++(?:"[^"\n]*+"|'[^'\n]*+'|\([^()\n]*+\)))?"""
_TARGET = r"(?P<target><[^<>\n]*+>|(?:\\[()]|[^\s()<\x01]|\([^\s()]*+\))++)"
_LABEL = r"\[(?!\^)(?P<label>[^\[\]]*+)\]"
_INLINE = re.compile(rf"\](?<!\\\])\(\s*+{_TARGET}{_TITLE}\s*+\)")
_DEFINITION = re.compile(rf"^[ >]*+{_LABEL}:[ \t]*+\n?[ \t]*+{_TARGET}{_TITLE}[ \t]*+$\n?", re.M)
_ADDRESS = re.compile(rf"(?<=\]){_PARENTHESES}|(?<=\]:)\s*+\S++|<[A-Za-z]++:[^<>\s]*+>")
_WORDS = r"\[(?P<words>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]"
_USE = rf"{_WORDS}(?:(?P<inline>{_PARENTHESES})|{_LABEL})?"
_IMAGE = re.compile(rf"(?<!\\)!{_USE}")
_LINK = re.compile(rf"(?<!\\)(?P<image>!)?{_USE}")
_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z\d+.-]*+:|\{")  # or an expression of MDX
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


def without_live_addresses(prose: str) -> str:
    def address(found: re.Match[str]) -> str:
        if not is_live_address(found[0]):
            return found[0]
        return {"(": "()", "<": f"&lt;{found[0][1:]}"}.get(found[0][0], " <>")

    return _ADDRESS.sub(address, prose) if is_live_address(prose) else prose


def made_absolute(prose: str, resolver: Resolver) -> str:
    def absolute(address: str) -> str:
        if _ABSOLUTE.match(address) or "\x01" in address:
            return address
        return resolver.resolve(_ESCAPED.sub(r"\1", address)) or address

    def target(found: re.Match[str]) -> str:
        old = found["target"].strip("<>")
        if (new := absolute(old)) == old:
            return found[0]
        start, end = found.span("target")
        return prose[found.start() : start] + new + prose[end : found.end()]

    def attribute(found: re.Match[str]) -> str:
        old = found[2].strip("\"'")
        if found[1].lower() not in ("href", "src") or (new := absolute(old)) == old:
            return found[0]
        return f' {found[1]}="{new}"'

    prose = _INLINE.sub(target, prose)
    prose = _DEFINITION.sub(target, prose)
    return TAG.sub(lambda tag: ATTRIBUTE.sub(attribute, tag[0]), prose)


def without(prose: str, *, links: bool, images: bool) -> str:
    """Drop the links, keeping their words, or the images. Their definitions go with them."""
    defined = {_key(found) for found in _DEFINITION.finditer(prose)}

    def is_use(found: re.Match[str]) -> bool:
        return bool(found["inline"]) or _key(found) in defined

    def words(found: re.Match[str]) -> str:
        is_link = is_use(found) and not found["image"] and found.start() not in definitions
        return found["words"] if is_link else found[0]

    if images:
        prose = _IMAGE.sub(lambda found: "" if is_use(found) else found[0], prose)
    if links:
        definitions = {found.start("label") - 1 for found in _DEFINITION.finditer(prose)}
        prose = _LINK.sub(words, prose)
    rest = _DEFINITION.sub("", prose)
    used = {_key(found) for pattern in (_LINK, _IMAGE) for found in pattern.finditer(rest)}
    prose = _DEFINITION.sub(lambda found: found[0] if _key(found) in used else "", prose)
    dropped = {"a": links, "img": images}
    return TAG.sub(lambda tag: "" if dropped.get(tag["name"].lower()) else tag[0], prose)


def _key(found: re.Match[str]) -> str:
    return " ".join((found["label"] or found.groupdict().get("words", "")).split()).casefold()
