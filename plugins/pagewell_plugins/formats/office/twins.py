"""Marks the text of an old binary file by comparing it with that of its twin.

Such a file addresses its text by offset, so nothing can be inserted. Its twin is a copy in which
letters are overwritten: those of scripts with `TWIN_LETTERS`, and those of a slide with its letter.
"""

from collections.abc import Callable
from itertools import groupby
from string import ascii_lowercase

import anydoc

from pagewell_plugins.formats.office.source import SLIDE, TWIN_LETTERS, Source, marked
from pagewell_plugins.formats.office.writing import Writer

_SCRIPTS = {letter: script for script, letter in TWIN_LETTERS.items()}


def overwrite(data: bytearray, start: int, end: int, width: int, letter: str) -> None:
    """Overwrite characters of `width` bytes, but for spaces, controls and halves of pairs."""
    for at in range(start, min(end, len(data) - width + 1), width):
        character = data[at : at + width].decode("cp1252" if width == 1 else "utf-16-le", "ignore")
        if character.strip() and character.isprintable():
            data[at : at + width] = ord(letter).to_bytes(width, "little")


def slide_letter(index: int) -> str:
    return ascii_lowercase[index % len(ascii_lowercase)]


def twin_marks(twin: anydoc.Document, source: Source) -> Callable[[str], str]:
    """Return a function that is given the file's pieces of text in order, and marks each."""
    pieces: list[str] = []

    def collect(text: str) -> str:
        pieces.append(text)
        return ""

    writer = Writer(twin, source, collect)
    writer.blocks(twin.blocks)
    writer.notes()
    twins, slide = iter(pieces), -1

    def mark(text: str) -> str:
        nonlocal slide
        other, before = next(twins, ""), slide
        letter = next((each for each in other if each in ascii_lowercase), None)
        while source.slides and letter and (slide < 0 or slide_letter(slide) != letter):
            slide += 1
        if other != text and len(other) == len(text):
            runs = groupby(zip(text, other, strict=True), _script)
            text = "".join(marked("".join(a for a, _ in run), key) or "" for key, run in runs)
        return SLIDE * (slide - before) + text

    return mark


def _script(pair: tuple[str, str]) -> str | None:
    return None if pair[0] == pair[1] else _SCRIPTS.get(pair[1])
