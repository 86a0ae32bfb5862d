"""Words kept apart where a style sheet would have parted them, and emphasis kept simple."""

from __future__ import annotations

import re

from turbohtml import Element, Node, Text

from pagewell.toolkit.nodes import attribute, has_text, node_before, retag, text_nodes, unwrap
from pagewell.toolkit.tags import BLOCKS, FORMULA

_BOXES = ("span", "a", "button", "label", "time", "small", "strong", "b", "em", "cite", "data")
_CONTROLS = frozenset({"a", "button", "label", "time"})
# Shorter stems are more often the halves of a name: "JavaScript", "YouTube".
_WORD_END = re.compile(r"[^\W\d_][a-z]{4}|.{0,2}[a-z]{2}[.:!?]")
_CAPITALISED = re.compile(r"[A-Z](?:[a-z]| )")
_WHOLE_PART, _DECIMALS = re.compile(r"[$€£]?\d{1,6}"), re.compile(r"[.,]\d\d?")
#: Declarations in the reference pages of Sphinx, Javadoc, rustdoc, Doxygen, DocBook and TypeDoc.
_SIGNATURES = (
    ".sig-object, dt.sig, dt:has(> .sig-paren, > .descname), .member-signature, .type-signature, "
    ".code-header, .fqn, .memproto, .memItemLeft, .memItemRight, .memTemplItemRight, "
    ".methodsynopsis, .funcsynopsis, .tsd-signature"
)
_EXACT = f"code, pre, tt, kbd, samp, {_SIGNATURES}"
_EMPHASIS = ("strong", "em", "del", "code")
_INLINE = (*_EMPHASIS, "sup", "sub", "q")
_REDUNDANT = (
    "strong strong, em em, del del, code code, :is(code, pre) :is(strong, em, del, sup, sub, q), "
    ":is(sup, sub) :is(sup, sub)"
)
#: The commonest come first, since they are tried in turn.
_PROSE = f"div,a,span,p,li,img,td,strong,b,i,em,br,code,{BLOCKS},font,sup,sub,u"
_ODD_SPACES = "\xa0\u2002\u2003\u2009\u200a\u2028\u2029\u202f\u3000\u200d"
# Between words, an ideographic space is meant. A joiner is padding only when it stands alone.
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u2028\u2029\u202f]|(?<!\\S)\u3000|\u3000(?!\\S)")
#: From here on, scripts are written without spaces.
_FIRST_UNSPACED = "\u2e80"


def plain_spaces(root: Element) -> None:
    """Make ordinary spaces of those that do not collapse, with which pages indent and pad."""
    text = root.text
    odd = [space for space in _ODD_SPACES if space in text]
    for node in text_nodes(root) if odd else ():
        data = node.data
        if not data.isascii() and any(map(data.__contains__, odd)) and not node.closest("pre"):
            node.data = _ODD_SPACE.sub(" ", data) if data.strip().strip("\u200d") else " "


def separate_neighbours(root: Element) -> None:
    """Put a space between boxes such as `<span>Price</span><span>$5</span>`, but not in a word."""
    for box in list(root.iter_elements(_BOXES)):
        left, right = box.previous_sibling, box.next_sibling
        if isinstance(left, Element):
            if _is_echo(left, box):
                left.extract()
            elif _are_apart(left, box):
                box.insert_before(Text(" "))
        elif left is not None and _is_split_number(left, box):
            left.extract()
        elif left is not None and _starts_anew(left.text, box, box):
            box.insert_before(Text(" "))
        is_capital = isinstance(right, Text) and right.data[:1].isupper()
        if right and is_capital and _starts_anew(box.text, right, box):
            box.insert_after(Text(" "))
    for element in root.select(f":not({_PROSE})"):
        # Custom elements are nearly always laid out as blocks, unless they stand in a sentence.
        if "-" in element.tag and not element.closest("p, a, h1, h2, h3, h4, h5, h6, pre, code"):
            beside = (element.previous_sibling, element.next_sibling)
            if not any(isinstance(node, Text) and node.data.strip() for node in beside):
                element.tag = "div"
    for clause in root.select(".code-header > .where"):
        clause.insert_before(Text(" "))  # rustdoc's style sheet starts a line here.
    # Markers inside a signature would defeat a search for it.
    retag((each for each in root.iter_elements(("em", "i")) if each.closest(_SIGNATURES)), "span")


def _is_echo(left: Element, right: Element) -> bool:
    """Say whether these are one text twice: for the eye, and for screen readers."""
    if "true" not in (left.attr("aria-hidden"), right.attr("aria-hidden")):
        return False
    return len(text := left.text.strip()) > 2 and text == right.text.strip()


def _is_split_number(gap: Node, box: Element) -> bool:
    """Say whether a gap parts a rating or a price from its decimals, set in smaller type."""
    whole = gap.previous_sibling
    if box.tag != "span" or not isinstance(whole, Element) or not gap.text.isspace():
        return False
    if not (_DECIMALS.fullmatch(box.text) and _WHOLE_PART.fullmatch(whole.text)):
        return False
    styled_apart = whole.attr("class") != box.attr("class")
    return styled_apart and node_before(whole) is None and box.closest(_EXACT) is None


def _starts_anew(before: str, following: Node, box: Element) -> bool:
    """Say whether a whole word runs straight into a capitalised one at the edge of a box."""
    if before[-1:].isspace() or not _WORD_END.fullmatch(before[-5:]):
        return False
    return bool(_CAPITALISED.match(following.text)) and box.closest(_EXACT) is None


def _are_apart(left: Element, right: Element) -> bool:
    before, after = left.text, right.text
    last, first = before[-1:], after[:1]
    if not last.strip() or not (first.isalnum() or first in ("$", "€", "£", "(")):
        return False
    if max(last, first) >= _FIRST_UNSPACED or right.closest(_EXACT):
        return False
    if (last == "." and first.islower()) or (first == "(" and not after[1:2].isdigit()):
        return False  # A dotted name, or a call.
    if not (last.isalnum() or last in ".:!?)%,;") or (last in ".,:" and first.isdigit()):
        return last == ":" and not before[-2:-1].isdigit()
    if left.tag in _CONTROLS and right.tag in _CONTROLS:
        return not left.attr("href") or left.attr("href") != right.attr("href")
    if len(before.strip()) == 1 and last.isalpha():
        return False  # A drop capital, or a word set letter by letter.
    if last.isdigit() and first.islower() and len(after.strip()) <= 2:
        return False  # A unit or an ordinal's ending.
    if (first.isupper() and not last.isupper()) or last.isalpha() != first.isalpha():
        return True
    differ = attribute(left, "class") != attribute(right, "class")
    return (differ and right.closest("p") is None) or first in "$€£"


def drop_empty_emphasis(root: Element) -> None:
    for element in list(root.iter_elements(_EMPHASIS)):
        if not has_text(element):
            unwrap(element)


def tidy_emphasis(root: Element) -> None:
    """Leave emphasis only around words, never doubled, and whole where the markup had split it."""
    holders = [element for element in root.iter_elements(_INLINE) if element.select_one("*")]
    if holders or root.select_one("pre > :not(code)"):
        root.strip_tags(_REDUNDANT)
    for element in holders:
        if element.parent is not None and element.select_one(BLOCKS):
            _move_inside_blocks(element)
    drop_empty_emphasis(root)
    for element in list(root.iter_elements(_EMPHASIS)):
        before = element.previous_sibling
        if isinstance(before, Element) and before.tag == element.tag:
            before.extend(list(element.children))
            element.extract()


def _move_inside_blocks(element: Element) -> None:
    if element.tag in _EMPHASIS:
        for node in text_nodes(element):
            if node.data.strip() and not node.closest(f"pre, code, [{FORMULA}]"):
                node.wrap(Element(element.tag))
    element.unwrap()
