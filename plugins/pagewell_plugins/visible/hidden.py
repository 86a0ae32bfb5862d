"""Decides which elements are hidden for good, from their attributes, classes and styles."""

from __future__ import annotations

import re
from itertools import islice

from turbohtml import Document, Element

from pagewell.toolkit.nodes import ClassIndex, attribute, names_of, outermost, text_length
from pagewell.toolkit.tags import HEADINGS
from pagewell_plugins.visible.collapsed import Panels
from pagewell_plugins.visible.duplicates import drop_duplicates, variants_by_class
from pagewell_plugins.visible.styles import Look, look_of
from pagewell_plugins.visible.stylesheet import hidden_by_rules

_GONE_CLASSES = frozenset(
    {"hidden", "hide", "d-none", "is-hidden", "u-hidden", "invisible", "display-none", "ng-hide"}
    | {"w-condition-invisible", "w-hidden", "uk-hidden", "tw-hidden"}
)
_CONCEALED_CLASSES = frozenset(
    {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only"}
    | {"element-invisible", "show-for-sr", "offscreen", "a-offscreen", "assistive-text"}
    | {"u-visually-hidden", "govuk-visually-hidden", "usa-sr-only", "is-sr-only", "hidden-visually"}
    # Icon fonts draw a picture in place of the word.
    | {"material-icons", "material-icons-outlined", "material-symbols-outlined"}
    | {"material-symbols-rounded"}
)
_HIDING_CLASSES = _GONE_CLASSES | _CONCEALED_CLASSES
#: A utility class that shows the element again: at some width, or in some state.
_SHOWN_AGAIN = re.compile(
    r"[:_](?:tw-|!)?(?:block|flex|grid|inline|table|contents|visible|not-sr-only)"
    r"|\bd-(?:sm|md|lg|xl|xxl)-(?!none)|@(?:sm|md|lg|medium|large)|\b(?:show|visible)-"
)
_ANIMATION = re.compile(
    r"trans(?:ition|late)|matrix|anim|will-ch|fade|reveal|data-(?:w-id|aos|fram)"
)
#: With less text than this outside its links, a page has not shown its content yet.
_LEAST_CONTENT = 250
_LONGEST_ICON_NAME = 20


def drop_hidden(source: Document, body: Element) -> None:
    classes = ClassIndex(body)
    by_rule, variants = hidden_by_rules(source, body, classes, _HIDING_CLASSES)
    looks = dict(by_rule)
    for element in classes.having(_HIDING_CLASSES):
        names = attribute(element, "class")
        if _SHOWN_AGAIN.search(names):
            looks.pop(element, None)
        else:
            concealed = not _CONCEALED_CLASSES.isdisjoint(names.split())
            looks[element] = Look.CONCEALED if concealed else Look.GONE
    looks.update(_hidden_by_attributes(body))

    panels = Panels(body)
    hidden = [element for element, look in looks.items() if _stays_hidden(element, look, panels)]
    if cloak := _cloak(hidden, body):
        # One rule may cloak every section of the page.
        shared = set(attribute(cloak, "class").split()) - _GONE_CLASSES
        alike = set(classes.having(shared)).intersection(by_rule) if cloak in by_rule else set()
        hidden = [element for element in hidden if element != cloak and element not in alike]
    for element in hidden:
        element.extract()
    drop_duplicates(body, variants + variants_by_class(body, classes))


def _hidden_by_attributes(body: Element) -> dict[Element, Look]:
    looks = {}
    known: dict[str, Look] = {}
    for element in body.select("[style]"):
        style = element.attr("style") or ""
        look = known.get(style) or known.setdefault(style, look_of(style))
        if look is not Look.SHOWN:
            looks[element] = look
    return looks | dict.fromkeys(body.select("[hidden], dialog:not([open])"), Look.GONE)


def _stays_hidden(element: Element, look: Look, panels: Panels) -> bool:
    if next(element.stripped_strings, None) is None:
        # Lazy pictures wait unseen until they have loaded.
        return look is Look.GONE and element.tag == "img" and "lazy" not in element.html
    if look is Look.TINY:
        return element.select_one("[class], [style]") is None
    if look is Look.CONCEALED:
        if _stands_for_icon(element):
            return False
        # Carousels slide their track sideways.
        return not re.search("track|slide|swiper|carousel|stage", names_of(element))
    if look is Look.FADED and _fades_in(element):
        return False
    return element not in panels


def _stands_for_icon(element: Element) -> bool:
    """A word or two, such as "Included", that is all that a table's cell says."""
    text = element.text.strip()
    cell = element.closest("td") if len(text) <= _LONGEST_ICON_NAME else None
    return cell is not None and all(line == text for line in islice(cell.stripped_strings, 2))


def _fades_in(element: Element) -> bool:
    opening = " ".join([*element.attrs, attribute(element, "style"), attribute(element, "class")])
    if _ANIMATION.search(opening.lower()):
        return True
    return element.matches(HEADINGS) or element.select_one(f"{HEADINGS}, img") is not None


def _cloak(hidden: list[Element], body: Element) -> Element | None:
    """Find the wrapper with which a page hides its whole content until a script has run."""
    large = outermost(element for element in hidden if len(element.text) > _LEAST_CONTENT)
    if not large:
        return None
    cloak = max(large, key=text_length)
    size = text_length(cloak)
    if size <= _LEAST_CONTENT or len(cloak.select("p, li, div, br")) < 2:
        return None
    doomed = set(hidden)
    if any(doomed.isdisjoint((h1, *h1.ancestors)) for h1 in body.select("h1")):
        # A page that shows its headline has shown its content, unless the rest is next to nothing.
        spare = size > 20 * _LEAST_CONTENT and _shown_length(body, hidden) < _LEAST_CONTENT
    elif cloak.matches("main") or cloak.select_one("h1, main"):
        spare = size > _shown_length(body, hidden)
    else:
        spare = _shown_length(body, hidden) < min(_LEAST_CONTENT, size / 10)
    return cloak if spare else None


def _shown_length(body: Element, hidden: list[Element]) -> int:
    aside = outermost([*hidden, *body.select("a, nav, header, footer")])
    return text_length(body) - sum(map(text_length, aside))
