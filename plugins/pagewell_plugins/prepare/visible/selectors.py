"""Takes a CSS selector apart: what it needs of a page, and where to look for it."""

from __future__ import annotations

import re
from typing import NamedTuple

from turbohtml.convert import css_specificity

from pagewell_plugins.prepare.visible.declarations import unescape

#: A name in ASCII. Spelled out, it matches faster than with `\w`.
WORD = "[a-zA-Z0-9_-]++"
_IDENTIFIER = rf"(?:{WORD}|[^\x00-\x7f]|\\[\da-fA-F]{{1,6}}\s?|\\.)++"
_TOKEN = re.compile(rf"(?:[.#]|::?)?{_IDENTIFIER}|\[[^\]]*+\]?|[()]|[\s>+~]++")
#: Names joined as descendants or children, which most selectors are.
_SIMPLE = re.compile(r"[a-zA-Z0-9_ .#>-]*+(?<=[\w-])")
_NAME = re.compile(f"[.#]{WORD}")
_PART = re.compile(f"[.#]?{WORD}")
_ATTRIBUTE = re.compile(r"\[\s*+([a-zA-Z][\w-]*+)\s*+[\]=~|^$*]")
#: Boxes that are no element, and selectors for other browsers or for a shadow tree.
_ELSEWHERE = re.compile(r"::|:(?:before|after|first-l|-moz-|-ms-|host)")
#: What every browser knows, and what never selects an element of the page.
_NO_ELEMENT = re.compile(
    r"::(?:-webkit-[\w-]++|marker|selection|placeholder|backdrop|file-selector-button)"
    r"|::?(?:before|after|first-line|first-letter)|:host(?![\w(-])"
)
#: States that last only until a script has run.
_UNTIL_SCRIPTED = re.compile(r":defined|cloak\]|\.no-?js\b")
#: A name or a bare value that starts with a digit. Browsers refuse it, though our matcher does not.
_NUMERIC = re.compile(r"\"[^\"]*+\"|'[^']*+'|\\.|([.#=]\d)")
_PSEUDO_CLASS = re.compile(r"(?<!\\):[\w-]++(?:\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))?")
_SCANNING = re.compile(r"~|:nth|-of-type|:has", re.IGNORECASE)

Specificity = tuple[int, int, int]


class Selector(NamedTuple):
    text: str
    #: The classes and ids that a page must have, as `.name` and `#name`.
    needs: list[str]
    #: The tag, classes, ids and attributes of the styled element, as `a`, `.b`, `#c`, `[d]`.
    subject: list[str]
    #: How many of its parts look along an element's siblings.
    scans: int = 0
    #: Whether one match may look through the whole page.
    is_costly: bool = False

    @classmethod
    def of_name(cls, name: str) -> Selector:
        return cls(name, [name], [name])

    @property
    def key(self) -> str:
        """The part of the subject that fewest elements are likely to have."""
        if len(self.subject) == 1:
            return self.subject[0]
        return max(self.subject, key=lambda part: "[.#".find(part[0]), default="*")


def read_selector(text: str) -> Selector | None:
    text = text.strip()
    if _NAME.fullmatch(text):
        return Selector.of_name(text)
    if text.isalnum():
        return Selector(text.lower(), [], [text.lower()])
    if _SIMPLE.fullmatch(text) and "no-js" not in text and "nojs" not in text:
        needs = _NAME.findall(text)
        subject = _PART.findall(text.rpartition(" ")[2].rpartition(">")[2])
        subject[0] = subject[0] if subject[0][0] in ".#" else subject[0].lower()
        return Selector(text, needs, subject)
    if not text or _ELSEWHERE.search(text) or (":" not in text and _UNTIL_SCRIPTED.search(text)):
        return None
    return _take_apart(text)


def specificity_of(text: str) -> Specificity | None:
    """Weigh the first selector of a list. None means that a browser may read the list otherwise."""
    if any(_NUMERIC.findall(text)):
        return None
    try:
        return css_specificity(_NO_ELEMENT.sub(":is(*)", text) if ":" in text else text)[0]
    except ValueError:
        return None


def is_matchable(text: str) -> bool:
    return bool(specificity_of(text) and ":scope" not in text and not _UNTIL_SCRIPTED.search(text))


def loosened(selector: Selector) -> Selector:
    """Let each pseudo-class that cannot be matched be true of all, at the weight of a class."""
    text = selector.text.replace(":-webkit-any(", ":is(")
    return _take_apart(
        _PSEUDO_CLASS.sub(lambda m: m[0] if is_matchable(m[0]) else ":not([_])", text)
    )


def _take_apart(text: str) -> Selector:
    needs: list[str] = []
    subject: list[str] = []
    depth = scans = 0
    is_costly = False
    for token in _TOKEN.findall(text):
        first = token[0]
        if first not in ".#[" and _SCANNING.search(token):
            scans += 1
            is_costly = is_costly or depth > 0 or token.lower() == ":has"
        if first in "()":
            depth += 1 if first == "(" else -1
        elif depth:
            continue
        elif first in ".#":
            needs.append(unescape(token) if "\\" in token else token)
            subject.append(needs[-1])
        elif name := _ATTRIBUTE.match(token):
            subject.append(f"[{name[1].lower()}]")
        elif first.isalpha() or token == ":root":
            subject.append("html" if first == ":" else token.lower())
        elif first not in ":[":
            subject = []
    return Selector(text, needs, subject, scans, is_costly)
