"""Cut the tree down to the few elements that the writers know."""

from __future__ import annotations

from turbohtml import Element, Text

from pagewell.toolkit.nodes import attribute, flat_text, replace, retag
from pagewell.toolkit.tags import BLOCKS, FORMULA, HEADING_TAGS, HEADINGS
from pagewell.toolkit.words import ACCORDION_TITLE, COPY_LABEL

#: Set on a footnote and on each mark that refers to it, to the note's number.
NOTE, NOTE_MARK = "data-note", "data-note-mark"
#: Set on words of our own, which plain text leaves out.
ADDED = "data-pagewell-added"

TAGS = frozenset(
    f"{HEADINGS},p,div,br,hr,ul,ol,li,dl,dt,dd,blockquote,pre,code,table,caption,thead,tbody,"
    "tfoot,tr,th,td,figure,figcaption,details,summary,a,img,strong,em,del,sub,sup,q".split(",")
)
_RENAMED = (
    dict.fromkeys(("section", "article", "main", "aside", "header", "footer", "nav"), "div")
    | dict.fromkeys(("address", "center", "form", "fieldset", "legend", "hgroup", "body"), "div")
    | dict.fromkeys(("dialog", "search", "marquee"), "div")
    | dict.fromkeys(("kbd", "samp", "tt"), "code")
    | {"b": "strong", "i": "em", "s": "del", "strike": "del", "menu": "ul", "dir": "ul"}
)
#: The commonest come first, since they are tried in turn.
_UNKNOWN = f":not(div,a,p,li,{','.join(sorted(TAGS))},span[{FORMULA}],li > input:first-child)"
#: A label longer than this is a sentence of the page: a question, a card.
_LONGEST_COMMAND = 28


def drop_forged_marks(root: Element) -> Element:
    """Remove the renderer's own attributes wherever a page has written them."""
    for element in (root, *root.select(f"[{NOTE}], [{NOTE_MARK}], [{ADDED}]")):
        for name in (NOTE, NOTE_MARK, ADDED):
            element.attrs.pop(name, None)
    return root


def drop_controls(root: Element) -> None:
    """Remove buttons and fields, but for those that are part of a heading or a sentence."""
    root.remove("input:not(li > [type=checkbox]), [role=toolbar], clipboard-copy, progress")
    for button in root.select("button"):
        if not _is_content(button):
            replace(button, Text(" "))


def _is_content(button: Element) -> bool:
    label = flat_text(button)
    if not label or COPY_LABEL.fullmatch(label):
        return not label and button.select_one("img[alt]:not([alt=''], [src*='.svg'])") is not None
    if len(label) > _LONGEST_COMMAND or label.endswith("?") or button.select_one(HEADINGS):
        return True
    # "Copy link" beside a heading's words is a command. "Copy protection" alone is the heading.
    if label.lower().startswith("copy ") and (heading := button.closest(HEADINGS)):
        return flat_text(heading) == label
    return bool(button.closest(f"{HEADINGS},p,dt,th,summary")) or button.matches(ACCORDION_TITLE)


def restrict_tags(root: Element) -> None:
    retag(root.select("span[data-as=p]"), "p")
    for element in list(root.iter_elements(_RENAMED)):
        element.tag = _RENAMED[element.tag]
    for reading in list(root.iter_elements("rt")):
        reading.text = f"({reading.text})"
    root.strip_tags(_UNKNOWN)
    _untangle(root)
    # The library would read styles too, and fence any block that keeps its white space.
    for element in (root, *root.select("[style]")):
        element.attrs.pop("style", None)
    # It also takes a language from the class of a `pre`, unchecked.
    for block in list(root.iter_elements("pre")):
        block.attrs.pop("class", None)
    for code in root.select("pre > code[class]"):
        names = attribute(code, "class").split()
        code.attrs["class"] = [name for name in names if _is_language(name)][:1]


def _untangle(root: Element) -> None:
    """Remove blocks from headings and paragraphs, and empty code, which no format can write."""
    for heading in list(root.iter_elements(HEADING_TAGS)):
        for inner in heading.select(BLOCKS):
            inner.insert_before(Text(" "))
            inner.append(Text(" "))
            inner.unwrap()
    for block in list(root.iter_elements(("p", "pre"))):
        if block.select_one(BLOCKS) if block.tag == "p" else not block.text.strip():
            block.tag = "div"


def task_mark(box: Element) -> str:
    return "[ ] " if box.attr("checked") is None else "[x] "


def _is_language(name: str) -> bool:
    return name.startswith("language-") and all(c.isalnum() or c in "+#._-" for c in name)
