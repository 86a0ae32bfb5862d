"""Cuts a page's text and titles into the pieces that a wall's patterns are matched against."""

from __future__ import annotations

import re

from pagewell.toolkit.text import sentence_ends
from pagewell.toolkit.words import QUOTATION
from pagewell_plugins.classify.wall.kinds import WallKind

TITLE_BREAK = re.compile(r" [-|–—·•:/»]+ |[|｜_]")
#: Prose that reports what walls say, as an article, a help page or a question does.
REPORTING = re.compile(
    r"\b(?:says?|saying|said|reads|means|indicates|status code|message|such as|asks?|asking"
    r"|users|visitors|readers|people|my|i(?: \w+)? (?:get|got|getting|see))\b"
)


def find_phrase(kind: WallKind, sentence: str) -> re.Match[str] | None:
    """The kind's phrase, where the sentence addresses it to the visitor."""
    found = kind.phrase_pattern.search(sentence)
    return None if not found or REPORTING.search(sentence, endpos=found.start()) else found


def sentences(text: str) -> list[str]:
    breaks = rf"\n|(?<=[.!?]) |(?<=[{sentence_ends(text)}])(?<![.!?])"
    parts = re.split(breaks, QUOTATION.sub("…", text))
    return [sentence for part in parts if (sentence := plain(part))]


def title_parts(*titles: object) -> list[str]:
    """Each title's parts. A long part is a subject: "404 - what it is and how to mend it"."""
    parts = []
    for title in filter(None, titles):
        line = plain(str(title)[:200])
        marks = f" …{sentence_ends(line)}"
        pieces = [piece.strip(marks) for piece in TITLE_BREAK.split(line)]
        parts += [p for p in pieces if all(o is p or len(o.split()) <= 5 for o in pieces)]
    return parts


def plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())
