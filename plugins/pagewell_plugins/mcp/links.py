"""Shortens a page's links to its own site, whose addresses would be much of a reply."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

from pagewell.toolkit.urls import without_fragment

_FENCE = re.compile(r"[ >\t]*+(?:(?:[-*+]|\d{1,9}[.)]) ++)*+(`{3,}+(?=[^`]*+$)|~{3,}+)")
# Escapes and code come first, so that nothing in them is taken for a link.
_INLINE = re.compile(r"\\.|(`{1,8}+)(?!`).{1,1000}?(?<!`)\1(?!`)|\]\((https?://[^()\s]++)(?=[) ])")


def with_relative_links(markdown: str, url: str) -> str:
    """Every line keeps its number, so the result's anchors still hold."""
    page = without_fragment(url)
    parts = urlsplit(page)
    origin = f"{parts.scheme}://{parts.netloc}"
    folder = origin + parts.path[: parts.path.rfind("/") + 1]

    def shorten(match: re.Match[str]) -> str:
        if not (target := match[2]) or not target.startswith(f"{origin}/"):
            return match[0]
        if target.startswith(f"{page}#"):
            return "](" + target.removeprefix(page)
        # Other names would be read as a scheme, a host, or a part of this page's address.
        name = target.removeprefix(folder)
        if name != target and re.match(r"[\w%-][^/?#:]*+(?!:)", name):
            return f"]({name}"
        path = target.removeprefix(origin)
        return match[0] if path.startswith("//") else f"]({path}"

    lines, fence = markdown.split("\n"), ""
    for number, line in enumerate(lines):
        found = _FENCE.match(line)
        if fence:
            closes = found and found[1].startswith(fence) and not line[found.end() :].strip()
            fence = "" if closes else fence
        elif found:
            fence = found[1]
        elif origin in line:
            lines[number] = _INLINE.sub(shorten, line)
    return "\n".join(lines)
