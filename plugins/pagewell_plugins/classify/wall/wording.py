"""Cuts a page's text and titles into the pieces that a wall's patterns are matched against."""

from __future__ import annotations

import re

from pagewell.toolkit.text import sentence_ends
from pagewell.toolkit.words import QUOTATION

TITLE_BREAK = re.compile(r" [-|–—·•:/»]+ |[|｜_]")


def sentences(text: str) -> list[str]:
    breaks = rf"\n|(?<=[.!?]) |(?<=[{sentence_ends(text)}])(?<![.!?])"
    parts = re.split(breaks, QUOTATION.sub("…", text))
    return [sentence for part in parts if (sentence := plain(part))]


def title_parts(*titles: object) -> list[str]:
    """Split titles into parts, but skip those beside a subject: "404 - what it is and means"."""
    parts = []
    for title in filter(None, titles):
        line = plain(str(title)[:200])
        marks = f" …{sentence_ends(line)}"
        pieces = [piece.strip(marks) for piece in TITLE_BREAK.split(line)]
        parts += [p for p in pieces if all(o is p or len(o.split()) <= 5 for o in pieces)]
    return parts


def plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())
