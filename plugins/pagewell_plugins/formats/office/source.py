"""A file as the library is given it: without its hidden text, and with marks in its text.

The library has no word for a superscript, for the start of a slide or for a date's format. Each is
written into the text as a character that Unicode reserves for a program's own use.
"""

from typing import Any, Literal

import attrs
from lxml import etree

SUPERSCRIPT, SUBSCRIPT, DATE, END = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
SLIDE = "\ufdd4"
#: A twin has these in place of the letters of its superscripts and subscripts.
TWIN_LETTERS = {SUPERSCRIPT: "^", SUBSCRIPT: "_"}


@attrs.define
class Source:
    data: bytes
    format: Literal["doc", "odt", "ppt", "pptx", "rtf", "xlsx", "ods", "odp"]
    metadata: dict[str, Any] = attrs.Factory(dict)
    #: Each sheet's name, or None if it is hidden.
    sheets: list[str | None] = attrs.Factory(list)
    #: The lines that are drawn over each sheet, by its name.
    text_boxes: dict[str, list[str]] = attrs.Factory(dict)
    #: Whether each slide is shown.
    slides: list[bool] = attrs.Factory(list)
    #: The formats that `DATE` marks cite by number.
    dates: list[str] = attrs.Factory(list)
    counts_from_1904: bool = False
    #: Marks cannot be inserted into an old binary file. They overwrite the letters of this copy.
    twin: bytes | None = None
    doubt: str | None = None


def marked(text: str | None, script: str | None) -> str | None:
    return f"{script}{text}{END}" if script and text and text.strip() else text


def remove(element: etree._Element) -> None:
    """Remove an element, and keep the text that follows it."""
    if (parent := element.getparent()) is None:
        return
    if element.tail:
        if (before := element.getprevious()) is None:
            parent.text = (parent.text or "") + element.tail
        else:
            before.tail = (before.tail or "") + element.tail
    parent.remove(element)
