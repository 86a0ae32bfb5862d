"""Callouts as quotes, and lists that Markdown can hold."""

from __future__ import annotations

import re

from turbohtml import Element, Node, Text

from pagewell.toolkit.nodes import (
    attribute,
    has_text,
    is_blank,
    make,
    matches,
    node_before,
    parent_of,
    remove,
    unwrap,
    with_gap,
)
from pagewell.toolkit.tags import HEADINGS
from pagewell_plugins.render.vocabulary import ADDED

_CALLOUTS = (
    ":is(div, aside, section):is(.admonition, .callout, .alert, .markdown-alert, .notecard, "
    ".admonitionblock, .theme-admonition, .starlight-aside, .custom-block, [data-callout], "
    "[role=note], .note, .warning, .tip)"
)
_TITLE = ":is(p, div, span):is([class*=title i], [class*=heading i])"
_KIND = re.compile(r"\b(note|tip|warning|caution|danger|important|info)\b")
_OWN_LABEL = re.compile(r"\w{1,15} ?[:：](?!/)")
_LONGEST_TITLE = 80
_LISTS = ("ul", "ol", "menu", "dir")
_JUMPING = "[start], [reversed], :has(> li[value])"
_LIST_STYLE = re.compile(r"list-style(?:-type)?:\s*(lower|upper)-(alpha|latin|roman)")
_NUMERALS = {
    1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl",
    10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i",
}  # fmt: skip


def mark_callouts(root: Element) -> None:
    callouts = root.select(_CALLOUTS)
    most = len(root.text) * 0.8 if callouts else 0
    for callout in callouts:
        text = callout.text.strip()
        if not text or len(text) > max(most, 500) or callout.closest("td, blockquote"):
            continue
        # Sections in a quote would be missing from the outline. One opening heading is a title.
        headings = [heading.text.strip() for heading in callout.select(HEADINGS)]
        if headings[1:] or (headings and not text.startswith(headings[0])):
            continue
        callout.tag = "blockquote"
        title = callout.select_one(_TITLE)
        words = title.text.strip() if title else ""
        kind = _KIND.search(f"{attribute(callout, 'data-callout')} {attribute(callout, 'class')}")
        if title and 0 < len(words) <= _LONGEST_TITLE and text.startswith(words):
            title.strip_tags("div, p").tag = "p"
            title.wrap_children(Element("strong"))
        elif kind and kind[1] not in text[:30].lower() and not _OWN_LABEL.match(text):
            # The kind was shown by a colour or an icon.
            label = make("strong", kind[1].title())
            callout.insert(0, Element("p", {ADDED: ""}, [label]))


def tidy_lists(root: Element) -> None:
    for item in root.select("li"):
        if not has_text(item) and not item.select_one("img"):
            item.extract()
        elif (parent := parent_of(item)) and parent.tag not in _LISTS:
            _adopt(item, parent)
    for stray in root.select(":is(ul, ol) > :not(li)"):
        if stray.select_one("li") and stray.tag not in ("ul", "ol"):
            unwrap(stray)
    for holder in reversed(list(root.iter_elements(_LISTS))):
        _place_strays(holder)
    for numbered in list(root.iter_elements("ol")):
        styled = _LIST_STYLE.search(attribute(numbered, "style"))
        kind = attribute(numbered, "type")
        if styled:
            kind = "i" if styled[2] == "roman" else "a"
            kind = kind.upper() if styled[1] == "upper" else kind
        numbered.attrs.pop("type", None)
        runs = _split_at_jumps(numbered) if numbered.matches(_JUMPING) else [numbered]
        for run in runs if kind in ("a", "A", "i", "I") else ():
            run.attrs["type"] = kind


def _place_strays(holder: Element) -> None:
    """Move what is no item into the item above it, or out of the list at its ends."""
    if not holder.select_one(":scope > li"):
        holder.tag = "div"
        return
    item: Element | None = None
    strays: list[Node] = []
    for child in list(holder.children):
        if isinstance(child, Element) and child.tag == "li":
            if item is None and not all(map(is_blank, strays)):
                holder.insert_before(Element("div", None, strays))
            elif item is not None and not all(map(is_blank, strays)):
                item.extend([Text(" "), *strays])
            item, strays = child, []
            continue
        strays.append(child)
        if item is not None and child.select_one("li"):
            item.extend(strays)  # A list is nested in the item above it, even in the last.
            strays = []
    if not all(map(is_blank, strays)):
        holder.insert_after(Element("div", None, strays))


def spell_out_letters(root: Element) -> None:
    """Open each lettered item with its letter or numeral, as Markdown counts only in digits."""
    for lettered in root.select("ol[type]"):
        kind = attribute(lettered, "type")
        lettered.tag = "ul"
        items = lettered.select(":scope > li")
        for number, item in enumerate(items, _number(lettered, "start", 1)):
            label = _roman(number) if kind in "iI" else _letters(number)
            label = (label.upper() if kind.isupper() else label) or str(number)
            opening_line(item).insert(0, Text(f"{label}. "))


def opening_line(block: Element) -> Element:
    """Return the element in which the block's first line starts."""
    first = next((child for child in block.children if not is_blank(child)), None)
    return opening_line(first) if matches(first, "p, div") else block


def _letters(number: int) -> str:
    return _letters((number - 1) // 26) + chr(ord("a") + (number - 1) % 26) if number else ""


def _roman(number: int) -> str:
    numeral, rest = "", number if number < 4000 else 0
    for value, letters in _NUMERALS.items():
        count, rest = divmod(rest, value)
        numeral += letters * count
    return numeral


def _split_at_jumps(numbered: Element) -> list[Element]:
    """Split a list at each jump in its numbers, since Markdown lists only count up."""
    items = numbered.select(":scope > li")
    step = 1 if numbered.attr("reversed") is None else -1
    number = _number(numbered, "start", 1 if step == 1 else len(items))
    numbered.attrs.clear()
    run, expected = numbered, None
    runs = [run]
    for node in list(numbered.children):
        if isinstance(node, Element) and node.tag == "li":
            number = _number(node, "value", max(number, 0))
            if expected is not None and number != expected:
                run.insert_after(run := Element("ol"))
                runs.append(run)
            if number not in (expected, 1):
                run.attrs["start"] = str(number)
            node.attrs.pop("value", None)
            number, expected = number + step, number + 1
        if run is not numbered:
            run.append(node)
    return runs


def _number(element: Element, name: str, default: int) -> int:
    value = attribute(element, name).strip()
    return int(value) if re.fullmatch(r"[0-9]{1,8}", value) else default


def _adopt(item: Element, parent: Element) -> None:
    """Give a list to an item that has none."""
    if parent.matches(":is(ul, ol) > :not(li)"):
        return
    if matches(before := node_before(item), "ul"):
        remove(with_gap(item))
        before.append(item)
    else:
        item.wrap(Element("ul"))
