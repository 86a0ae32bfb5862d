"""Writes links briefly, since their addresses would be much of a reply."""

from __future__ import annotations

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from pagewell.toolkit.urls import without_fragment

_FENCE = re.compile(r"[ >\t]*+(?:(?:[-*+]|\d{1,9}[.)]) ++)*+(`{3,}+(?=[^`]*+$)|~{3,}+)")
# Escapes and code come first, so that nothing in them is taken for a link.
_LITERAL = r"\\.|(?P<ticks>`{1,8}+)(?!`).{1,1000}?(?<!`)(?P=ticks)(?!`)"
_TARGET = re.compile(rf"{_LITERAL}|\]\((?P<target>https?://[^()\s]++)(?=[) ])")
_LINK = re.compile(
    rf"{_LITERAL}|(?<!!)\[(?P<text>(?:\\.|[^\[\]\\]){{1,200}}+)\]\([^()\s]{{20,2000}}+\)"
)
# Other forms would be read as a scheme, or as a part of the page's own address.
_RELATIVE = re.compile(r"/|[\w%.-][^/?#:]*+(?!:)")
_MOST_LEVELS_UP = 2


def with_relative_links(markdown: str, url: str) -> str:
    """Make the links within the site relative. Lines keep their numbers, so anchors hold."""
    page = without_fragment(url)
    parts = urlsplit(page)
    origin = f"{parts.scheme}://{parts.netloc}"
    folders = parts.path.split("/")[:-1]
    # Each beginning of an address, with what may stand for it.
    stems = [(f"{origin}/", "/")] + [
        (origin + "/".join([*folders[: len(folders) - up], ""]), "../" * up)
        for up in range(min(len(folders), _MOST_LEVELS_UP + 1))
    ]

    def shorten(match: re.Match[str]) -> str:
        # Resolvers disagree about an empty step in a path.
        if not (target := match["target"]) or target.count("//") > 1:
            return match[0]
        if target.startswith(f"{page}#"):
            return "](" + target.removeprefix(page)
        forms = (short + target[len(stem) :] for stem, short in stems if target.startswith(stem))
        return "](" + min(filter(_RELATIVE.match, forms), key=len, default=target)

    return _outside_code(markdown, _TARGET, shorten)


def without_repeated_links(markdown: str) -> str:
    """Keep only the words of a link that has appeared before, with the same words and address."""
    seen: set[str] = set()

    def shorten(match: re.Match[str]) -> str:
        if match["text"] and match[0] in seen:
            return match["text"]
        seen.add(match[0])
        return match[0]

    return _outside_code(markdown, _LINK, shorten)


def _outside_code(
    markdown: str, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]
) -> str:
    lines, fence = markdown.split("\n"), ""
    for number, line in enumerate(lines):
        found = _FENCE.match(line)
        if fence:
            closes = found and found[1].startswith(fence) and not line[found.end() :].strip()
            fence = "" if closes else fence
        elif found:
            fence = found[1]
        elif "](" in line:
            lines[number] = pattern.sub(replace, line)
    return "\n".join(lines)
