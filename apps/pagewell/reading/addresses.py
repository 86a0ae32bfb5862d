"""Takes the links' addresses, or the images, out of finished Markdown."""

from __future__ import annotations

import re

import attrs

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n|$)")
_LITERAL = r"\\.|(?P<ticks>`{1,8}+)(?!`).{1,1000}?(?<!`)(?P=ticks)(?!`)"
_WORD = r"\\.|`[^`]{1,200}+`|[^\[\]\\]"
# A target with none of these marks is more likely a part of a formula, as in f[n](x).
_TARGET = r"\((?=[^()]{0,200}?[/.#:?])(?:\\.|[^()\\]|\((?:\\.|[^()\\])*+\))*+\)"
_USE = re.compile(
    rf"{_LITERAL}|</?(?P<tag>a|img)(?:\s(?:\"[^\"<]*+\"|[^<>])*+)?>"
    rf"|(?P<image>!)?\[(?P<words>(?:{_WORD}|\[(?:{_WORD}){{0,2000}}+\]){{0,2000}}+)\]"
    rf"(?:(?P<inline>{_TARGET})|\[(?P<label>(?!\^)[^\[\]]*+)\])?",
    re.DOTALL,
)
_DEFINITION = re.compile(r"^ {0,3}\[(?!\^)([^\[\]\n]++)\]: *+\S++(?: ++[\"'(].*)?$", re.MULTILINE)


@attrs.frozen
class Stripper:
    """Every line keeps its number, so the result's anchors still hold."""

    #: What is to be kept.
    links: bool
    images: bool
    _defined: set[str] = attrs.Factory(set)
    #: Whether each definition that is used is still needed.
    _needed: dict[str, bool] = attrs.Factory(dict)

    def strip(self, markdown: str) -> str:
        pieces = _code_and_prose(markdown)
        prose = pieces[1::2]
        self._defined.update(_key(label) for text in prose for label in _DEFINITION.findall(text))
        prose = [_USE.sub(self._use, text) for text in prose]
        pieces[1::2] = [_DEFINITION.sub(self._definition, text) for text in prose]
        return "".join(pieces)

    def _use(self, found: re.Match[str]) -> str:
        is_kept = self.images if found["image"] or found["tag"] == "img" else self.links
        if found["words"] is None:
            return found[0] if is_kept or not found["tag"] else "\n" * found[0].count("\n")
        if _DEFINITION.match(found.string, found.start()):
            return found[0]
        key, words = _key(found["label"] or found["words"]), _USE.sub(self._use, found["words"])
        if not found["inline"] and key in self._defined:
            self._needed[key] = is_kept or self._needed.get(key, False)
        elif not found["inline"]:
            is_kept = True
        if is_kept and (words.strip() or not found["words"].strip()):
            return found[0].replace(f"[{found['words']}]", f"[{words}]", 1)
        words = "" if found["image"] else words
        # At the start of a line, these would open a block.
        opens_line = found.string[found.start() - 1 : found.start()] in ("", "\n")
        escape = "\\" if opens_line and words.startswith(("#", ">", "-", "+", "=")) else ""
        return escape + words + "\n" * (found[0].count("\n") - words.count("\n"))

    def _definition(self, found: re.Match[str]) -> str:
        return found[0] if self._needed.get(_key(found[1]), True) else ""


def _key(label: str) -> str:
    return " ".join(label.split()).casefold()


def _code_and_prose(markdown: str) -> list[str]:
    """Cut a text in pieces. Every second one is a paragraph, a heading or a table."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100})
    tokens = parser.disable(["inline", "reference"]).parse(markdown)
    lines = _LINE.findall(markdown)
    edges = [line for token in tokens if token.type == "inline" for line in token.map or ()]
    return ["".join(lines[a:b]) for a, b in zip([0, *edges], [*edges, None], strict=True)]
