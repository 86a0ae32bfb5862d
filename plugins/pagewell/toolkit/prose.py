"""Writes the pieces of Markdown and code in a file as HTML, so that none can affect the next."""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from turbohtml import Text

from pagewell import LimitError, Page
from pagewell.toolkit.nodes import attribute, replace
from pagewell.toolkit.tags import BLOCK_TAGS, HEADINGS
from pagewell.toolkit.text import strip_controls
from pagewell.toolkit.threads import checkpoint

_BASE64 = re.compile(r";base64, ?[A-Za-z\d+/=%]{16,}+(?:(?:\r?\n|\\n)[A-Za-z\d+/=]{40,}+)*+")
_MARKUP = re.compile(r"[\n\\`*\[<&$~]|(?<![^\W_])_|\A(?:[#>+-]|\d+[.)])")
_TAG = re.compile(r"<!--(?:(?!<!--).)*?-->|<(?:/?([A-Za-z][\w:-]*+)(?=[\s/>]))?", re.DOTALL)
_END_TAG = re.compile(r"</(\w+)")
_CODE_BLOCK = re.compile(r"\s*<(script|style)\b.*</\1>\s*", re.DOTALL | re.IGNORECASE)
_NEED_NO_END = {"br", "hr", "img", "p", "li", "tr", "td", "th", "div", "center", "font"}
_FORMATTING = (BLOCK_TAGS - {"body", "form", "dialog"}) | {
    "a", "abbr", "b", "big", "button", "cite", "code", "del", "em", "i", "ins", "kbd", "mark", "q",
    "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "tt", "u", "var",
}  # fmt: skip
_FORMULA = re.compile(
    r"\$\$(?P<display>[^$`]++)\$\$|\$(?!\s)(?P<inline>(?:[^$`\\]|\\.)++)(?<!\s)\$(?!\d)"
    r"|\$ (?P<spaced>(?=[^$]{0,200}?[\\^_=])[^$`]{1,2000}+)\$(?!\d)"
    r"|(?P<whole>\\begin\{(?P<name>[a-zA-Z*]{1,20})\}[^`]{1,5000}?\\end\{(?P=name)\})",
    re.DOTALL,
)
#: Parsing a longer or deeper text could take quadratic time, or lose a part. It is kept as code.
_LONGEST, _DEEPEST = 200_000, 40
_LONGEST_FORMULA = 2000
#: The work that a file may take, in characters parsed for each of `max_elements`.
_ROOM_AN_ELEMENT = 5
_COST_TO_PARSE, _COST_TO_CLEAN, _COST_OF_A_CELL, _COST_OF_A_BEGIN = 50, 1000, 5, 100


def without_base64(text: str) -> str:
    """Cut the data out of each `data:` URL."""
    return _BASE64.sub(",…", text) if ";base64," in text else text


def escaped(text: str) -> str:
    return html.escape(strip_controls(without_base64(text)), quote=False)


def code_block(text: str, language: str = "") -> str:
    name = html.escape(strip_controls(language.lower()))
    return f'<pre><code class="{name and f"language-{name}"}">{escaped(text)}</code></pre>'


def picture_note(description: str = "") -> str:
    """Return the words that stand for a picture which has no address."""
    return f"(Picture: {description})" if description.strip() else "(Picture)"


class Prose:
    """Converts the texts of one file, within its limits. With `maths`, it reads TeX."""

    def __init__(self, page: Page, *, maths: bool = False) -> None:
        self._page = page
        self._room = page.limits.max_elements * _ROOM_AN_ELEMENT
        self._done: dict[tuple[str, int], str] = {}
        self._parser = parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST})
        parser.enable(["table", "strikethrough"])
        # The renderer refuses unsafe addresses, and keeps the link's words.
        parser.validateLink = lambda url: True  # type: ignore[method-assign]
        if maths:
            parser.block.ruler.after("fence", "maths", _formula_block, {"alt": ["paragraph"]})
            parser.inline.ruler.before("escape", "maths", _formula_span)

    def of_markdown(self, text: str, below: int = 0) -> str:
        """Return balanced HTML, whose headings rank under one of the level `below`."""
        if not _MARKUP.search(text := text.strip("\n").rstrip()):
            return text and f"<p>{escaped(text)}</p>"
        if (text, below) not in self._done:
            self._done[text, below] = self._convert(strip_controls(without_base64(text)), below)
        return self._done[text, below]

    def of_html(self, markup: str, below: int = 0) -> str:
        """Return what a reader would see of some HTML, balanced."""
        self._spend(_COST_TO_CLEAN)
        body = self._page.derive(f"<body>{strip_controls(without_base64(markup))}").dom
        for picture in body.select("img:is([src^='data:'], [src^='attachment:'])"):
            replace(picture, Text(picture_note(attribute(picture, "alt"))))
        headings = body.select(HEADINGS)
        shift = max(0, below + 1 - min((int(h.tag[1]) for h in headings), default=0))
        for heading in headings:
            heading.tag = f"h{min(int(heading.tag[1]) + shift, 6)}"
        # Once parsed again, these would swallow what follows.
        return body.strip_tags("plaintext, xmp, form").inner_html

    def _convert(self, text: str, below: int) -> str:
        if len(text) > _LONGEST:
            return code_block(text)
        # A table's short rows are filled out to the width of its header.
        cells = sum(
            block.count("\n") * max(line.count("|") for line in block.split("\n"))
            for block in text.split("\n\n")
        )
        self._spend(_COST_TO_PARSE + len(text) + _COST_OF_A_CELL * cells)
        self._spend(_COST_OF_A_BEGIN * text.count("\\begin"))
        blocks = self._parser.parse(text)
        tokens = [token for block in blocks for token in (block, *(block.children or ()))]
        if any(token.level >= _DEEPEST - 1 for token in tokens):
            return code_block(text)
        # Each use of a reference repeats its address.
        self._spend(sum(len(str(value)) for token in tokens for value in token.attrs.values()))
        raw = [token for token in tokens if token.type in ("html_block", "html_inline")]
        _escape_other_tags(raw, text)
        markup: str = self._parser.renderer.render(blocks, self._parser.options, {})
        is_plain = not raw and not any(t.type in ("image", "heading_open") for t in tokens)
        return markup if is_plain else self.of_html(markup, below)

    def _spend(self, work: int) -> None:
        checkpoint()
        self._room -= work
        if self._room < 0:
            raise LimitError.past("max_elements", "the file has too much Markdown")


def _escape_other_tags(tokens: list[Token], text: str) -> None:
    """Keep the tags that format text. Any other, such as `<token>` or `<script>`, becomes text."""
    kept = _NEED_NO_END | (_FORMATTING & set(_END_TAG.findall(text.lower())))

    def edit(tag: re.Match[str]) -> str:
        if tag[0].startswith("<!--"):
            return ""
        return tag[0] if (tag[1] or "").lower() in kept else f"&lt;{tag[0][1:]}"

    for token in tokens:
        is_code = _CODE_BLOCK.fullmatch(token.content)
        token.content = "" if is_code else _TAG.sub(edit, token.content)


def _formula_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep the lines of a formula in one paragraph, though they look like a list or a rule."""
    at = state.bMarks[start] + state.tShift[start]
    found = _FORMULA.match(state.src, at, state.bMarks[end])
    if not found or not (found["display"] or found["whole"]) or "\n" not in found[0]:
        return False
    paragraph = state.src[max(at - _LONGEST_FORMULA, 0) : at].rpartition("\n\n")[2]
    if paragraph.count("$$") % 2 or (found["display"] and "\n\n" in found[0]):
        return False  # this line is within a formula, or closes one
    if not silent:
        state.line = start + found[0].count("\n") + 1
        state.push("paragraph_open", "p", 1)
        inline = state.push("inline", "", 0)
        inline.content = state.getLines(start, state.line, state.blkIndent, False)
        inline.children = []
        state.push("paragraph_close", "p", -1)
    return True


def _formula_span(state: StateInline, silent: bool) -> bool:
    if not (found := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        display, inline = found["display"] or found["whole"], found["inline"] or found["spaced"]
        state.push("span_open", "span", 1).attrSet("class", "math")
        state.push("text", "", 0).content = rf"\[{display} \]" if display else rf"\({inline} \)"
        state.push("span_close", "span", -1)
    state.pos = found.end()
    return True
