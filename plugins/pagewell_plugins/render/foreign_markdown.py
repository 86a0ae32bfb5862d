"""Markdown that a server or a service wrote: kept as it is, but for anything that could run."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING

import turbohtml

from pagewell import LimitError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

    from pagewell import Limits

_DEEPEST = 40
#: An opening bracket can take the parser as long as this many lines.
_BRACKET_COST = 5
_LIVE_TAGS = "script|style|iframe|frame|frameset|object|embed|applet|base|meta|link|form|svg|math"
_SCHEME = r"(?:javascript|vbscript|data(?=:\s*(?!image/(?:png|gif|jpe?g|webp))\w+/)):"
_LIVE_ADDRESS = re.compile(_SCHEME, re.IGNORECASE)
_HTML = re.compile(r"<[A-Za-z]")
_IGNORED_IN_ADDRESS = dict.fromkeys(map(ord, "\\\t\n\r"))

_SCRIPT = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|(?=<\1\b)|\Z)", re.IGNORECASE | re.DOTALL)
_LIVE_TAG = re.compile(rf"</?(?:{_LIVE_TAGS})(?![\w-])[^<>]*+>?", re.IGNORECASE)
_TAG = re.compile(r"""<[A-Za-z](?:"[^"<]*+"|'[^'<]*+'|[^<>])*+>""")
_ATTRIBUTE = re.compile(r"""[\s/]?(?<![\w:-])([\w:-]++)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+)""")
_PARENTHESES = r"\((?:[^()\n]|\([^()\n]*+\))*+\)"
_ADDRESS = re.compile(rf"(?<=\]){_PARENTHESES}|(?<=\]:)\s*+\S++|<[A-Za-z]++:[^<>\s]*+>")
_IMAGE = re.compile(rf"(?<!\\)!\[[^\[\]]*+\]{_PARENTHESES}")
_LINK = re.compile(rf"(?<![!\\])\[((?:[^\[\]]|\[[^\[\]]*+\])*+)\]{_PARENTHESES}")
_BACKTICKS = re.compile(r"(?<![\\`])`++")
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.*\n){0,100}?---\n")
# Stands in for each piece of code while the rest is edited. Controls have been removed by now.
_CODE = re.compile("\x01([0-9]+)\x01")


def check_size(markdown: str, limits: Limits) -> None:
    if markdown.count("\n") + _BRACKET_COST * markdown.count("[") > limits.max_elements:
        raise LimitError(
            "the Markdown has too many lines and links; raise max_elements under [limits]"
        )


def to_html(markdown: str) -> str:
    front = _FRONT_MATTER.match(markdown)
    return _render(markdown[front.end() if front else 0 :])


def _render(markdown: str) -> str:
    parser = _parser()
    tokens = parser.parse(markdown)
    # The parser silently skips what lies deeper.
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        raise LimitError(f"the Markdown nests its lists and quotes over {_DEEPEST} levels deep")
    return str(parser.renderer.render(tokens, parser.options, {}))


def defuse(markdown: str) -> str:
    """Remove scripts, event handlers and addresses that run code. Code blocks are left alone."""
    if not (_HTML.search(markdown) or _is_live_address(markdown)):
        return markdown
    # Each remedy is blunter than the one before. The parser says when one has been enough.
    for remedy in (_remove_live_parts, _escape_markup):
        if not _is_live(markdown):
            return markdown
        markdown = _outside_code(markdown, remedy)
    return _escape_markup(markdown) if _is_live(markdown) else markdown


def without(markdown: str, *, links: bool, images: bool) -> str:
    """Drop the inline links, keeping their words, or the inline images."""

    def drop(prose: str) -> str:
        prose = _IMAGE.sub("", prose) if images else prose
        return _LINK.sub(r"\1", prose) if links else prose

    # Closing a gap could join two halves of something live.
    return defuse(_outside_code(markdown, drop)) if links or images else markdown


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    # The reader's own parser may be as trusting, so every address must show.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser


def _is_live_address(text: str) -> bool:
    return bool(_LIVE_ADDRESS.search(html.unescape(text).translate(_IGNORED_IN_ADDRESS)))


def _is_live(markdown: str) -> bool:
    live_tags = _LIVE_TAGS.split("|")
    for token in turbohtml.tokenize(_render(markdown)):
        if token.type is turbohtml.TokenType.START_TAG and (
            token.tag in live_tags
            or any(_is_live_attribute(name, value or "") for name, value in token.attrs or ())
        ):
            return True
    return False


def _is_live_attribute(name: str, value: str) -> bool:
    if name.lower().startswith("on") or name.lower() == "srcdoc":
        return True
    return name.lower() not in ("alt", "title") and _is_live_address(value)


def _remove_live_parts(prose: str) -> str:
    def attribute(found: re.Match[str]) -> str:
        return "" if _is_live_attribute(found[1], found[2]) else found[0]

    def address(found: re.Match[str]) -> str:
        if not _is_live_address(found[0]):
            return found[0]
        return {"(": "()", "<": ""}.get(found[0][0], " <>")

    prose = _LIVE_TAG.sub("", _SCRIPT.sub("", prose))
    prose = _TAG.sub(lambda tag: _ATTRIBUTE.sub(attribute, tag[0]), prose)
    return _ADDRESS.sub(address, prose)


def _escape_markup(prose: str) -> str:
    return prose.replace("<", "&lt;").replace("](", "]\\(").replace("]:", "]\\:")


def _outside_code(markdown: str, edit: Callable[[str], str]) -> str:
    code: list[str] = []
    prose, end = [], 0
    for start, stop in _code_ranges(markdown):
        if start >= end:
            prose += [markdown[end:start], f"\x01{len(code)}\x01"]
            code.append(markdown[start:stop])
            end = stop
    edited = edit("".join(prose) + markdown[end:])
    return _CODE.sub(lambda found: code[int(found[1])], edited)


def _code_ranges(markdown: str) -> Iterator[tuple[int, int]]:
    offsets = [0, *(found.end() for found in re.finditer("\n", markdown)), len(markdown)]
    previous = None
    for token in _parser().parse(markdown):
        if token.map and token.type in ("fence", "code_block"):
            yield offsets[token.map[0]], offsets[token.map[1]]
        elif token.map and token.type == "inline" and token.map != previous:
            previous = token.map  # The cells of a row share their line.
            yield from _code_spans(markdown, offsets[token.map[0]], offsets[token.map[1]])


def _code_spans(markdown: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """A span runs from some backticks to the next run of as many."""
    runs = list(_BACKTICKS.finditer(markdown, start, stop))
    following: dict[str, int] = {}
    closers = {}
    for position in reversed(range(len(runs))):
        closers[position] = following.get(runs[position][0])
        following[runs[position][0]] = position
    position = 0
    while position < len(runs):
        if (closer := closers[position]) is not None:
            yield runs[position].start(), runs[closer].end()
        position = (closer or position) + 1
