"""Rewrites a Word file's XML to hold what Word shows, in the elements that mammoth reads."""

import re

from lxml import etree

from pagewell_plugins.formats.docx.numbering import Numbering
from pagewell_plugins.formats.docx.styles import Styles, attribute, is_on, number, value

#: A run of this style opens each list item, and holds its depth and its label.
ITEM_STYLE = "PagewellItem"

#: Some releases of mammoth drop these wrappers with their text.
_WRAPPERS = ("{*}fldSimple", "{*}moveTo", "{*}dir", "{*}bdo")
_MERGES = ("{*}gridSpan", "{*}vMerge", "{*}tblHeader")
_RENAMED = {"cr": "br", "ptab": "tab"}
_HEADING = re.compile(r"heading ?[1-9]|title", re.IGNORECASE)
#: Contracts give an outline level to whole clauses too.
_LONGEST_HEADING = 150


def rewrite_as_shown(root: etree._Element, styles: Styles, numbering: Numbering) -> None:
    word = f"{{{etree.QName(root).namespace}}}"
    _choose_alternatives(root)
    _remove_deleted(root, word)
    etree.strip_tags(root, *_WRAPPERS)
    for old, new in _RENAMED.items():
        for element in list(root.iter(word + old)):
            element.tag = word + new
    _spell_out_fields(root, word)
    _mend_rows(root, styles, word)
    for paragraph in list(root.iter(f"{word}p")):
        style = value(paragraph, "pPr/pStyle")
        _apply_run_styles(paragraph, style, styles, word)
        _apply_paragraph_style(paragraph, style, styles, numbering, word)


def add_text_box(diagram: etree._Element, lines: list[str], root: etree._Element) -> None:
    """Put a diagram's lines into it as a text box, which mammoth can read."""
    word = f"{{{etree.QName(root).namespace}}}"
    box = etree.SubElement(diagram, f"{word}txbxContent")
    for line in lines:
        etree.SubElement(etree.SubElement(box, f"{word}p"), f"{word}r").append(_text(line, word))


def _choose_alternatives(root: etree._Element) -> None:
    """Keep one copy of what is written twice, such as a text box, so that it is counted once."""
    for choice in root.findall(".//{*}AlternateContent/{*}Choice"):
        if (around := choice.getparent()) is None:
            continue
        if around.find("{*}Fallback") is None:
            choice.tag = str(choice.tag).replace("}Choice", "}Fallback")
        else:
            around.remove(choice)
    # Mammoth finds a text box only in the older kind of drawing.
    for drawing in root.findall(".//{*}drawing"):
        if boxes := [box for box in drawing.iter("{*}txbxContent") if _is_outermost(box, drawing)]:
            drawing[:] = boxes
            drawing.tag = str(drawing.tag).replace("}drawing", "}pict")


def _is_outermost(box: etree._Element, drawing: etree._Element) -> bool:
    return next(box.iterancestors("{*}txbxContent", "{*}drawing")) is drawing


def _remove_deleted(root: etree._Element, word: str) -> None:
    for mark in list(root.iter(f"{word}del", f"{word}moveFrom", f"{word}cellDel")):
        if (parent := mark.getparent()) is None:
            continue
        if parent.tag == f"{word}rPr":
            mark.tag = f"{word}del"  # mammoth joins such a paragraph to the next
        elif parent.tag in (f"{word}trPr", f"{word}tcPr"):
            _remove(parent.getparent())
        else:
            parent.remove(mark)


def _spell_out_fields(root: etree._Element, word: str) -> None:
    """Write out the choice of each drop-down list, and each phonetic guide after its word."""
    for choices in root.findall(f".//{word}ddList"):
        entries = [attribute(entry, "val") for entry in choices.iterfind(f"{word}listEntry")]
        chosen = number(value(choices, "result") or value(choices, "default"), 0)
        for field in choices.iterancestors(f"{word}fldChar") if chosen < len(entries) else ():
            field.addprevious(_text(entries[chosen] or "", word))
    for ruby in root.findall(f".//{word}ruby"):
        base, guide = (_words(ruby.find(word + part)) for part in ("rubyBase", "rt"))
        ruby.clear()
        ruby.tag, ruby.text = f"{word}t", f"{base}({guide})"


def _mend_rows(root: etree._Element, styles: Styles, word: str) -> None:
    for table in root.iter(f"{word}tbl"):
        rows = table.findall(f"{word}tr")
        # A header with merged cells may be a title or have several rows, so its text decides.
        if rows[1:] and not list(rows[0].iter(*_MERGES)) and styles.shows_header(table):
            _set(rows[0], "trPr", "tblHeader", "1", word)
    for header in root.findall(f".//{word}tblHeader"):
        if not is_on(attribute(header, "val") or ""):
            _remove(header)
    # A row may start some columns in, and its cells would slip to the left.
    for properties in root.findall(f".//{word}trPr"):
        if skipped := number(value(properties, "gridBefore"), 0):
            properties.addnext(cell := etree.Element(f"{word}tc"))
            _set(cell, "tcPr", "gridSpan", str(skipped), word)
    # Anything but rows and cells in a table stops mammoth from merging cells.
    for holder in ("tbl", "tr"):
        for bookmark in root.findall(f".//{word}{holder}/{word}bookmarkStart"):
            _remove(bookmark)


def _apply_run_styles(
    paragraph: etree._Element, style: str | None, styles: Styles, word: str
) -> None:
    """Empty the hidden runs, and raise or lower those whose style says so."""
    for run in list(paragraph.iter("{*}r")):
        if next(run.iterancestors(f"{word}p"), None) is not paragraph:
            continue
        own = value(run, "rPr/rStyle")
        if is_on(styles.setting(run, "rPr/vanish", own, style)):
            run[:] = run.findall(f"{word}fldChar")  # a field's marks must stay paired
        elif styles.inherited(own, "rPr/vertAlign") and _words(run):
            _set(run, "rPr", "vertAlign", styles.setting(run, "rPr/vertAlign", own) or "", word)


def _apply_paragraph_style(
    paragraph: etree._Element, style: str | None, styles: Styles, numbering: Numbering, word: str
) -> None:
    """Write the paragraph's number into it, and make it a heading if the outline has it."""
    words, properties = _words(paragraph).strip(), paragraph.find(f"{word}pPr")
    if properties is None or value(properties, "rPr/del") is not None:
        return
    if not words and is_on(styles.setting(properties, "rPr/vanish", style)):
        return
    is_heading = _HEADING.fullmatch(styles.inherited(style, "name") or style or "")
    level = number(styles.setting(paragraph, "pPr/outlineLvl", style), 9) + 1
    if level <= 9 and (level > 6 or not is_heading) and len(words) <= _LONGEST_HEADING:
        is_heading = _HEADING.fullmatch(heading := f"Heading{min(level, 6)}")
        _set(paragraph, "pPr", "pStyle", heading, word)
    item = numbering.count(paragraph, style)
    if item is None or item.label == "" or (is_heading and not (item.label and words)):
        return
    properties.addnext(run := etree.Element(f"{word}r"))
    if is_heading:
        run.append(_text(f"{item.label} ", word))
    else:
        _set(run, "rPr", "rStyle", ITEM_STYLE, word)
        run.append(_text(f"{item.depth}{item.label or ''}", word))


def _set(element: etree._Element, group: str, name: str, setting: str, word: str) -> None:
    if (properties := element.find(word + group)) is None:
        element.insert(0, properties := etree.Element(word + group))
    properties.insert(0, etree.Element(word + name, {f"{word}val": setting}))


def _text(words: str, word: str) -> etree._Element:
    element = etree.Element(f"{word}t")
    element.text = words
    return element


def _words(element: etree._Element | None) -> str:
    return "" if element is None else "".join(text.text or "" for text in element.iter("{*}t"))


def _remove(element: etree._Element | None) -> None:
    if element is not None and (parent := element.getparent()) is not None:
        parent.remove(element)
