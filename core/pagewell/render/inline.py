"""Words kept apart where a style sheet would have parted them, and emphasis kept simple."""

from __future__ import annotations

from turbohtml import Element, Text

from pagewell.dom.nodes import BLOCKS, attribute, unwrap

_BOXES = ":is(span, a, button, label, time, small, strong, b, cite, data)"
_CONTROLS = frozenset({"a", "button", "label", "time"})
_EMPHASIS = ("strong", "em", "del", "code")
_PROSE = f"{BLOCKS},span,a,b,i,em,strong,font,br,img,code,sup,sub,tbody,thead,u"
#: From here on, scripts are written without spaces.
_FIRST_UNSPACED = "\u2e80"


def separate_neighbours(root: Element) -> None:
    """`<span>Price</span><span>$5</span>` is two boxes, but `<b>whole</b><b>meal</b>` one word."""
    for right in root.select(f"* + {_BOXES}"):
        left = right.previous_sibling
        if isinstance(left, Element) and _are_apart(left, right):
            right.insert_before(Text(" "))
    for element in root.select(f":not({_PROSE})"):
        # Custom elements are nearly always laid out as blocks, unless they stand in a sentence.
        if "-" in element.tag and not element.closest("p, a, h1, h2, h3, h4, h5, h6, pre, code"):
            beside = (element.previous_sibling, element.next_sibling)
            if not any(isinstance(node, Text) and node.data.strip() for node in beside):
                element.tag = "div"
    for element in root.select("span:is(.block, .d-block, [style*='display:block'])"):
        element.insert_before(Text(" "))
        element.insert_after(Text(" "))


def _are_apart(left: Element, right: Element) -> bool:
    before, after = left.text, right.text
    last, first = before[-1:], after[:1]
    if not last.strip() or not (first.isalnum() or first in ("$", "€", "£", "(")):
        return False
    if max(last, first) >= _FIRST_UNSPACED or right.closest("code, pre"):
        return False
    if not (last.isalnum() or last in ".:!?)%,;") or (last in ".,:" and first.isdigit()):
        return last == ":" and not before[-2:-1].isdigit()
    if left.tag in _CONTROLS and right.tag in _CONTROLS:
        return not left.attr("href") or left.attr("href") != right.attr("href")
    if len(before.strip()) == 1 and last.isalpha():
        return False  # A drop capital, or a word set letter by letter.
    if (first.isupper() and not last.isupper()) or last.isalpha() != first.isalpha():
        return True
    differ = attribute(left, "class") != attribute(right, "class")
    return (differ and right.closest("p") is None) or first in "$€£"


def tidy_emphasis(root: Element) -> None:
    """Drop emphasis that is empty or doubled, and join runs that the markup had split."""
    root.strip_tags(
        "strong strong, em em, del del, code code, code :is(strong, em, del), pre :is(strong, em, del)"
    )
    for element in list(root.iter_elements(_EMPHASIS)):
        before = element.previous_sibling
        if not element.text.strip():
            unwrap(element)
        elif isinstance(before, Element) and before.tag == element.tag:
            before.extend(list(element.children))
            element.extract()
