"""Tells Markdown from the source code and prose that are also served as plain text."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

from pagewell.toolkit.text import decode
from pagewell_plugins.formats.markdown.front_matter import FRONT_MATTER
from pagewell_plugins.formats.markdown.trimmings import without_banners

_NAME = re.compile(r"(?:\.(?:md|mdx|markdown|mdown|mkd)|/llms(?:-\w+)?\.txt)\Z", re.IGNORECASE)
_OTHER_NAME = re.compile(r"\.(?!txt\Z|html?\Z)[a-z]\w{0,9}\Z", re.IGNORECASE)
_BINARY = re.compile(r"\A%PDF-|[\x00-\x08]")
_HEADING = re.compile(r"\s*#{1,3} \S")
_FENCED = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)", re.DOTALL | re.MULTILINE)
_LINK = re.compile(r"^(?!#).*\]\([^\s()]*[/#.][^\s()]*\)", re.MULTILINE)
_SUBHEADING_OR_BOLD = re.compile(r"\n\n#{2,4} \S|^(?!#).*\*\*\w[^*\n]*\*\*", re.MULTILINE)
_SENTENCE = re.compile(r"^(?!#)(?:\S+ ){3,}\S*[.!?]$|。$", re.MULTILINE)
# Many languages open with a comment that looks like a heading.
_SOURCE = re.compile(
    r"^(?:import \S+$|from \S+ import |(?:def|class) \w+[(:]|[\w.-]+ ?[:+]?=|[a-z_-]+:(?: \S+)?$"
    r"|\"\"\"|FROM |\[[\w.-]+\]$)|[{}]$|\);$",
    re.MULTILINE,
)


def is_markdown(head: bytes, url: str | None) -> bool:
    text, path = decode(head).replace("\r\n", "\n"), urlsplit(url or "").path
    if _BINARY.search(text):
        return False
    if _NAME.search(path) or _OTHER_NAME.search(path):
        return bool(_NAME.search(path))
    front = FRONT_MATTER.match(text)
    body = without_banners(text[front.end() if front else 0 :])
    prose, fences = _FENCED.subn("", body)
    if not (front or _HEADING.match(body)) or _SOURCE.search(prose):
        return False
    is_marked = front or _SUBHEADING_OR_BOLD.search(prose)
    return bool(fences or _LINK.search(prose) or (is_marked and _SENTENCE.search(prose)))
