"""Prepares an RTF file for the library, and reads its properties."""

import re
from typing import NamedTuple

import anydoc

from pagewell.toolkit.documents import as_metadata
from pagewell_plugins.formats.office.source import END, SUBSCRIPT, SUPERSCRIPT, Source

_LETTER_WORDS = rb"e[mn]dash|[lr](?:dbl)?quote|bullet"
_TOKEN = re.compile(
    rb"(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\u-?\d+ ?|\\[\\{}~_-]|\\(?:%b)\b ?)++)"
    rb"|\\(?P<word>[a-zA-Z]+|\*)(?P<number>-?\d{1,10})? ?|\\?." % _LETTER_WORDS,
    re.DOTALL,
)
#: The text of these groups is no part of the document.
_SETTINGS = (b"*", b"fonttbl", b"colortbl", b"stylesheet", b"info", b"pict", b"listtext", b"pntext")
#: These groups hold the document's text again, even inside one of those.
_STORIES = (b"footnote", b"shptxt", b"fldrslt", b"result")
_UNSEEN_WORDS = (b"par", b"line", b"tab", b"footnote", b"chftn")
_SCRIPTS = {b"super": SUPERSCRIPT, b"sub": SUBSCRIPT, b"up": SUPERSCRIPT, b"dn": SUBSCRIPT}
_PROPERTIES = {b"title": "title", b"author": "creator", b"doccomm": "description"}
_TIMES = {"created": rb"creatim", "modified": rb"revtim"}
_CODE_PAGE = re.compile(rb"\\ansicpg\d+")


class _State(NamedTuple):
    is_hidden: bool = False
    is_deleted: bool = False
    script: str | None = None
    is_setting: bool = False
    #: The property whose value the group holds.
    field: str | None = None
    #: It is a note or a box that hangs on unseen text, and no reset shows it.
    is_buried: bool = False

    @property
    def is_unseen(self) -> bool:
        return self.is_hidden or self.is_deleted or self.is_buried


def prepare(data: bytes) -> Source:
    written: list[bytes] = []
    values: dict[str, list[bytes]] = {}
    states, at = [_State()], 0
    while token := _TOKEN.match(data, at):
        piece, state, at = token[0], states[-1], token.end()
        if token["text"] and state.field:
            values.setdefault(state.field, []).append(piece)
        elif token["text"]:
            piece = _as_shown(piece, state)
        elif token["word"] == b"bin":
            at += max(int(token["number"] or 0), 0)
            piece = data[token.start() : at]
        elif token["word"]:
            states[-1] = _after(state, token["word"], int(token["number"] or 1))
            if state.is_unseen and token["word"] in _UNSEEN_WORDS:
                piece = b""
            elif not piece.endswith((b" ", b"*")):
                piece += b" "  # what ended the word may be about to go
            if states[-1].field != state.field:
                values.pop(states[-1].field or "", None)  # a Unicode copy follows the plain one
        elif piece == b"{":
            states.append(state)
        elif piece == b"}" and len(states) > 1:
            states.pop()
        written.append(piece)
    # Many writers forget a closing brace, but a file that was cut off ends in the middle.
    if (is_open := len(states) > 1) and not data.rstrip(b"\0\x1a \t\r\n").endswith(b"}"):
        raise ValueError("it ends in the middle of its text")
    doubt = "the file has no proper end, so it may be cut short" if is_open else None
    return Source(b"".join(written), "rtf", _metadata(data, values), doubt=doubt)


def _as_shown(text: bytes, state: _State) -> bytes:
    if state.is_unseen:
        return b""
    if state.script and text.strip() and not state.is_setting:
        return _mark(state.script) + text + _mark(END)
    return text


def _after(state: _State, word: bytes, number: int) -> _State:
    if word == b"v":
        return state._replace(is_hidden=bool(number))
    if word == b"deleted":
        return state._replace(is_deleted=bool(number))
    if word in (b"up", b"dn") and number < 4:
        return state  # too slight a shift to be a script
    if word in _SCRIPTS or word == b"nosupersub":
        return state._replace(script=_SCRIPTS.get(word) if number else None)
    if word == b"plain":
        return state._replace(is_hidden=False, is_deleted=False, script=None)
    if word in _SETTINGS:
        return state._replace(is_setting=True)
    if word in _STORIES:
        return state._replace(is_setting=False, is_buried=state.is_unseen)
    return state._replace(field=_PROPERTIES[word]) if word in _PROPERTIES else state


def _mark(character: str) -> bytes:
    return rb"{\uc0\u%d }" % (ord(character) - 0x10000)


def _metadata(data: bytes, values: dict[str, list[bytes]]) -> dict[str, str]:
    code_page = found[0] if (found := _CODE_PAGE.search(data)) else b""

    def look_up(name: str) -> str | None:
        if word := _TIMES.get(name):
            day = re.search(rb"\\%b\\yr(\d{4})\\mo(\d\d?)\\dy(\d\d?)" % word, data)
            return "-".join(part.decode().zfill(2) for part in day.groups()) if day else None
        if name not in values:
            return None
        # The library decodes the value as a document of its own.
        alone = rb"{\rtf1\ansi%b %b}" % (code_page, b"".join(values[name]))
        blocks = anydoc.to_document(alone, "rtf").blocks
        return "".join(inline.text or "" for block in blocks for inline in block.content or ())

    return as_metadata(look_up)
