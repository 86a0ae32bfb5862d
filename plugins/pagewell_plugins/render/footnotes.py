"""Pair each footnote's marks with its text, and gather the notes at the end."""

from __future__ import annotations

import copy
import itertools
import re
from collections import Counter

from turbohtml import Element, Text

from pagewell import Page
from pagewell.toolkit.nodes import (
    attribute,
    first_text,
    flat_text,
    is_alone,
    is_crowded,
    make,
    matches,
    names_of,
    node_after,
    node_before,
    opened_by,
    parent_of,
    remove,
    replace,
    with_gap,
)
from pagewell.toolkit.tags import HEADINGS
from pagewell_plugins.render.anchors import named_in
from pagewell_plugins.render.blocks import opening_line
from pagewell_plugins.render.vocabulary import NOTE, NOTE_MARK, drop_controls, drop_forged_marks

_LABEL = re.compile(r"[\[(]?\s?(?:(?:note|nb|n) )?(\d{1,4}|[a-z]|[*†‡§]{1,3})\s?[\])]?\.?")
_PLAIN = re.compile(r"[0-9a-z]{1,8}")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_NOTE_NAME = re.compile(r"fn|foot|note|ftn")
_REFERENCE_NAME = re.compile(r"cite|ref")
_WORD_END = re.compile(r"[^\W\d][.,;:!?”’\")]{0,2}\Z")
_BACK_LINK = re.compile(r"[↩↑⤴^⏎↵\ufe0e\ufe0f\s]++\d?|back|return", re.IGNORECASE)
_NOTE_BLOCKS = "li, p, aside, dd, [role=doc-footnote], div:is([class*=foot], [id*=fn], [id*=ftn])"
_NOTES_HEADING = re.compile(r"(?:foot|end|side)?notes?:?|references", re.IGNORECASE)
# A reader without footnotes would take such a note for the address of a link.
_LIVE_ADDRESS = re.compile(r"\W*(?:javascript|vbscript|data):", re.IGNORECASE)
#: A longer element that is not marked up as a note is a part of the page.
_LONGEST_UNMARKED = 5000


def link_footnotes(root: Element, page: Page) -> None:
    marks = [(link, name) for link in root.select("a[href*='#']") if (name := _note_named(link))]
    pairs = _pair(marks, root, page) if marks else []
    pairs += _sidenotes(root)
    labels = {note: mark.text.strip(" \n[]().") for mark, note in pairs}
    numbers = _numbers(labels)
    for mark, note in pairs:
        replace(_whole_mark(mark), make("sup", numbers[note], {NOTE_MARK: numbers[note]}))
    remove(a for a in root.select("a[href^='#']") if a.text.startswith("↩") and len(a.text) < 4)
    if not numbers:
        return
    section = Element("div")
    for note, number in sorted(numbers.items(), key=lambda pair: pair[1].zfill(8)):
        _take_out(note)
        _trim(note, labels[note])
        note.tag = "div"
        section.append(Element("div", {NOTE: number}, [note]))
    root.append(section)


def label_notes(root: Element) -> None:
    """Open each note with its number, for formats that have no footnotes of their own."""
    for note in root.select(f"[{NOTE}]"):
        opening_line(note).insert(0, Text(f"[{note.attr(NOTE)}] "))


def _numbers(labels: dict[Element, str]) -> dict[Element, str]:
    """Keep the page's own labels, which its text may cite. Signs and repeats get spare numbers."""
    owners: dict[str, Element] = {}
    for note, label in labels.items():
        if _PLAIN.fullmatch(plain := "".join(label.split())):
            owners.setdefault(plain, note)
    own = {note: label for label, note in owners.items()}
    spare = (number for number in map(str, itertools.count(1)) if number not in owners)
    return {note: own.get(note) or next(spare) for note in labels}


def _note_named(link: Element) -> str | None:
    """Return the name of the link's target, if the link looks like a footnote's mark."""
    text = link.text.strip()
    if not _LABEL.fullmatch(text) or _YEAR.search(text):
        return None
    name = attribute(link, "href").partition("#")[2]
    hints = f"{name.lower()} {names_of(link)} {attribute(link, 'role')}"
    raised = text[0] == "[" or link.closest("sup") or link.select_one("sup")
    # A reference that is read as a word of its sentence, as in "Theorem 2", stays a link.
    is_named = _NOTE_NAME.search(hints) or (_REFERENCE_NAME.search(hints) and _touches_word(link))
    return name if (raised or is_named) and not _opens_block(link) else None


def _touches_word(link: Element) -> bool:
    before = _whole_mark(link).previous_sibling
    return before is not None and bool(_WORD_END.search(before.text[-3:]))


def _opens_block(element: Element) -> bool:
    """Say whether it starts a line. A number there is a note's own label, and no mark."""
    around = list(opened_by(element))
    is_first = any(each.matches(f"{_NOTE_BLOCKS}, div, td") for each in around)
    return is_first or matches(node_before(around[-1] if around else element), "br")


def _pair(
    marks: list[tuple[Element, str]], root: Element, page: Page
) -> list[tuple[Element, Element]]:
    names = {name for _, name in marks}
    notes = _notes(root, names)
    # A mark is no use without its note, so those that the extractor left out are brought back.
    if page.is_html and (missing := names - named_in(root).keys()):
        for name, note in _notes(page.dom, missing).items():
            notes[name] = drop_forged_marks(copy.deepcopy(note))
            drop_controls(notes[name])
    pairs = [(link, notes[name]) for link, name in marks if name in notes]
    citing = {each for link, _ in pairs for each in link.ancestors if not each.matches("li")}
    return [(a, note) for a, note in pairs if note not in citing and note not in a.ancestors]


def _notes(root: Element, names: set[str]) -> dict[str, Element]:
    notes = {}
    for name, target in named_in(root).items():
        if name not in names:
            continue
        note: Element | None = target
        is_long_span = target.tag == "span" and len(target.text) > 10
        if not (is_long_span or target.matches(f"{_NOTE_BLOCKS}, div")):
            note = target.closest(_NOTE_BLOCKS) if _opens_block(target) else None
        if note is not None and _is_note(note):
            notes[name] = note
    # Notes that share one block are left as they are.
    seen = Counter(notes.values())
    return {name: note for name, note in notes.items() if seen[note] == 1}


def _is_note(note: Element) -> bool:
    text = note.text.strip()
    if not text or _LABEL.fullmatch(text) or _LIVE_ADDRESS.search(text):
        return False
    if len(text) > _LONGEST_UNMARKED and note.tag == "div" and not note.matches(_NOTE_BLOCKS):
        return False
    return note.select_one(HEADINGS) is None


def _sidenotes(root: Element) -> list[tuple[Element, Element]]:
    """Return the notes that are written in the sentence and shown in the margin, with marks."""
    pairs = []
    for note in root.select("span:is(.sidenote, .marginnote, .footnote, .ltx_note_outer)"):
        note.remove(".ltx_note_mark, .ltx_note_type, .ltx_tag_note")
        if len(note.text.strip()) > 10 and _is_note(note) and not _opens_block(note):
            mark = node_before(note)
            if not matches(mark, "label, sup"):
                note.insert_before(mark := Element("sup"))
            pairs.append((mark, note))
    if pairs:
        _drop_repeats({flat_text(note).lstrip("0123456789 ") for _, note in pairs}, root)
    return pairs


def _drop_repeats(sidenotes: set[str], root: Element) -> None:
    """Remove the copies of side notes that a page lists at its foot for narrow screens."""
    for note in root.select("div > div[role=doc-footnote]"):
        entry = parent_of(note) or note
        if not is_crowded(note, 3) and flat_text(entry).lstrip("0123456789 ") in sidenotes:
            entry.clear()


def _whole_mark(mark: Element) -> Element:
    """Return the mark with the `sup` and brackets around it."""
    for _ in range(3):
        if not matches(parent := mark.parent, "sup, span") or is_crowded(mark, 2):
            break
        if parent.text.strip(" \n[]()") != mark.text.strip(" \n[]()"):
            break
        mark = parent
    return mark


def _take_out(note: Element) -> None:
    """Detach the note, along with a list, rule or heading that would be left with nothing."""
    emptied = note
    while (parent := parent_of(emptied)) and parent.parent and is_alone(emptied):
        emptied = parent
    before = node_before(emptied)
    if node_after(emptied) is None and isinstance(before, Element):
        titles_notes = before.matches(HEADINGS) and _NOTES_HEADING.fullmatch(before.text.strip())
        if titles_notes or before.tag == "hr":
            before.extract()
    remove([emptied] if emptied.tag == "span" else with_gap(emptied))
    note.extract()


def _trim(note: Element, label: str) -> None:
    """Remove the note's own number, and its links back to the text."""
    note.remove(".mw-cite-backlink, .fn-bracket, .backrefs, [role=doc-backlink]")
    remove(link for link in note.select("a[href*='#']") if _BACK_LINK.fullmatch(link.text.strip()))
    if label and (first := first_text(note)):
        own = rf"\s*[\[(]?{re.escape(label)}(?:[\])]\.?|[.:](?!\d)|\s*$)"
        if found := re.match(own, first.data):
            first.data = first.data[found.end() :]
