"""The HTML in a stranger's Markdown: what is hidden goes, and what could run becomes text."""

from __future__ import annotations

import html
import re
from collections import defaultdict

import turbohtml

from pagewell.toolkit.parsing import UNDISPLAYED
from pagewell.toolkit.tags import BLOCK_TAGS

_RUNNING = "script|style|iframe|frame|frameset|object|embed|applet|base|meta|link|form|svg|math"
_SWALLOWING = "title|textarea|select|template|noscript|noembed|noframes|xmp|plaintext"
_VOID = frozenset({"br", "hr", "img", "input", "wbr", "source", "col", "BR", "HR"})
_NEED_NO_END = _VOID | {"p", "li", "dt", "dd", "tr", "th", "td", "thead", "tbody"}
_SCHEME = r"(?:javascript|vbscript|data(?=:\s*(?!image/(?:png|gif|jpe?g|webp))\w+/)):"
_LIVE_ADDRESS = re.compile(_SCHEME)
_IGNORED_IN_ADDRESS = re.compile(r"[\\\t\n\r]")
_LIVE_TAG = re.compile(rf"<(?=/?(?:{_RUNNING}|{_SWALLOWING})(?![^\s/>]))", re.IGNORECASE)
_HANDLER = re.compile(r"""[\s/"'](?:on[a-z]{1,40}+|srcdoc)\s*+=""", re.IGNORECASE)
_MAY_HIDE = re.compile("hidden|style", re.IGNORECASE)
_INSIDE_TAG = r"""[^<>=\n]++|=\s?(?:"[^"]{0,9999}+"|'[^']{0,9999}+'|)|\n(?![ \t]*+\n)"""
TAG = re.compile(
    rf"<(?P<end>/?)(?P<name>[A-Za-z][\w-]*+)(?=[\s/>])(?P<rest>(?:{_INSIDE_TAG}){{0,200}}+)>"
)
ATTRIBUTE = re.compile(r"""[\s/]?(?<![\w:-])([\w:-]++)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+)""")
_COMMENT = re.compile("<!--")
_BACKSLASHED = re.compile(rf"\\(?:\\|{_LIVE_TAG.pattern}|<(?=!--|[^<>]*?(?:hidden|style)))", re.I)
_COMMENT_LINE = re.compile(
    r"""^ {0,3}(?:\[[^\]\n]*+\]: *+(?:#|<>) ++["'(].*|\{/\*(?:[^*{]|\*(?!/))*+\*/\} *+)$\n?""", re.M
)
_LINE_OPENING = re.compile(r"(?:\A|\n)[ \t>]*\Z")


def is_live_address(text: str) -> bool:
    return bool(_LIVE_ADDRESS.search(_IGNORED_IN_ADDRESS.sub("", html.unescape(text)).lower()))


def looks_live(markdown: str) -> bool:
    """Say whether anything could run, were none of it code."""
    return bool(
        ("<" in markdown and (_LIVE_TAG.search(markdown) or _HANDLER.search(markdown)))
        or is_live_address(markdown)
    )


def is_live(markup: str) -> bool:
    running = _RUNNING.split("|")
    return any(
        token.tag in running
        or any(_is_live_attribute(name, value or "") for name, value in token.attrs or ())
        for token in turbohtml.tokenize(markup)
        if token.type is turbohtml.TokenType.START_TAG
    )


def _is_live_attribute(name: str, value: str) -> bool:
    if name.lower().startswith("on") or name.lower() == "srcdoc":
        return True
    return name.lower() not in ("alt", "title") and is_live_address(value)


class Tags:
    """The tags of one text, each paired with its end tag if it has one."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._last_comment_end = text.rfind("-->")
        self._tags = {tag.start(): tag for tag in TAG.finditer(text)}
        self._ends: dict[int, int] = {}
        unclosed: dict[str, list[int]] = defaultdict(list)
        for start, tag in self._tags.items():
            opened = unclosed[tag["name"].lower()]
            if not tag["end"]:
                opened.append(start)
            elif opened:
                self._ends[opened.pop()] = tag.end()

    def is_text(self, start: int) -> bool:
        """Say whether what opens here needs escaping: it would run, or vanish like `List<T>`."""
        if self._text.startswith("<!--", start):
            return start > self._last_comment_end
        if _LIVE_TAG.match(self._text, start):
            return True
        tag = self._tags.get(start)
        if not tag or tag["end"] or start in self._ends:
            return False
        if _is_hidden(tag):
            return tag["name"] not in _VOID and not _opens_line(self._text, start)
        is_escaped_or_address = self._text.endswith(("\\", "](", "]: "), 0, start)
        if is_escaped_or_address or tag["name"] in _NEED_NO_END or "=" in tag["rest"]:
            return False
        return not (tag["name"] in BLOCK_TAGS and _opens_line(self._text, start))

    def edited(self) -> str:
        parts, done = [], 0
        for start, tag in self._tags.items():
            if start < done:
                continue
            parts.append(self._text[done:start])
            done = self._end_of_hidden(tag)
            if not done:
                done = tag.end()
                parts.append(f"&lt;{tag[0][1:]}" if self.is_text(start) else _disarmed(tag[0]))
        return _LIVE_TAG.sub("&lt;", "".join(parts) + self._text[done:])

    def _end_of_hidden(self, tag: re.Match[str]) -> int:
        if not _is_hidden(tag):
            return 0
        if tag["name"] in _VOID or (tag["rest"].endswith("/") and tag.start() not in self._ends):
            return tag.end()
        if tag.start() in self._ends or self.is_text(tag.start()):
            return self._ends.get(tag.start(), 0)
        ends_with_block = tag["name"] in _NEED_NO_END or tag["name"] not in BLOCK_TAGS
        gap = self._text.find("\n\n", tag.end()) if ends_with_block else -1
        return gap if gap > 0 else len(self._text)


def defused(prose: str) -> str:
    # A backslash escapes nothing inside an HTML block. An entity does everywhere.
    prose = _BACKSLASHED.sub(lambda found: found[0].replace("\\<", "&lt;"), prose)
    return Tags(_without_comments(prose)).edited()


def _without_comments(prose: str) -> str:
    """Remove comments. One that opens within a line must end in its paragraph, or it is text."""
    parts, done, end, gap = [], 0, 0, 0
    for opening in _COMMENT.finditer(prose):
        if (start := opening.start()) < done:
            continue
        # Each search is kept until it is passed, so that many openings cost one scan.
        end = prose.find("-->", start + 2) if 0 <= end < start + 2 else end
        gap = prose.find("\n\n", start) if 0 <= gap <= start else gap
        if end > 0 and (not 0 <= gap < end or _opens_line(prose, start)):
            parts.append(prose[done:start])
            done = end + 3
    return _COMMENT_LINE.sub("", _COMMENT.sub("&lt;!--", "".join(parts) + prose[done:]))


def _disarmed(tag: str) -> str:
    return ATTRIBUTE.sub(lambda it: "" if _is_live_attribute(it[1], it[2]) else it[0], tag)


def _opens_line(text: str, start: int) -> bool:
    return bool(_LINE_OPENING.search(text, max(start - 40, 0), start))


def _is_hidden(tag: re.Match[str]) -> bool:
    if tag["end"] or not _MAY_HIDE.search(tag["rest"]):
        return False
    token = next(iter(turbohtml.tokenize(tag[0])), None)
    stated = {name: value or "" for name, value in reversed((token and token.attrs) or ())}
    style = re.sub("[\"']", "", f"{stated.get('style', '')} {tag['rest'].partition('style={{')[2]}")
    hidden = stated.get("hidden", "until-found") not in ("until-found", "{false}")
    return hidden or bool(UNDISPLAYED.search(style))
