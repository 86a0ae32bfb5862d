"""Gives a figure that a script counts up to its final value."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from pagewell.toolkit.nodes import ClassIndex, attribute, names_of, parent_of, text_nodes

_MARKED = (
    "[data-to], [data-to-value], [data-count], [data-target], [data-number-value], [data-number], "
    "[data-end], [data-counter], [data-count-to]"
)
_TARGET = re.compile(
    r"data-(?:(?:pure)?count(?:er|up)?-?|num(?:ber)?-?)?"
    r"(?:to|end|stop|target|final|count(?:er|up)?|num(?:ber)?|val(?:ue)?)(?:-?(?:val(?:ue)?|number))?"
)
_START = re.compile(r"data-(?:\w+-)?(?:from|start)(?:-?(?:value|number))?")
_SEPARATOR = re.compile(r"data-(?:\w+-)?(?:delimiter|separator)")
#: Words in an element's names that say that it is animated, and those that only suggest it.
_ANIMATED = re.compile(r"(?<![a-z])(?:pure)?count(?:er|[-_]?(?:up|to))|odometer|-duration|-speed")
_FIGURE = re.compile(r"(?<![a-z])(?:count|num(?:ber)?|stats?|timer)(?![a-z])")
_NUMBER = re.compile(r"-?[0-9][0-9.,]{0,19}")
_SHOWN = re.compile(rf"(\D*?)({_NUMBER.pattern})(\D*)")
_LONGEST_FIGURE = 30


def finish_counting(body: Element, classes: ClassIndex) -> None:
    for element in body.select(f"{classes.containing(('count', 'odometer'))}, {_MARKED}"):
        if element.has_class("odometer") and (reels := element.select(".odometer-digit")):
            # Each reel has an unseen 8 that sets its width.
            digits = element.select(".odometer-value, .odometer-formatting-mark")
            element.text = "".join(digit.text for digit in digits or reels)
        elif _NUMBER.fullmatch(target := _setting(element, _TARGET)):
            _finish(element, target)


def _setting(element: Element, name: re.Pattern[str]) -> str:
    return next((attribute(element, each) for each in element.attrs if name.fullmatch(each)), "")


def _finish(counter: Element, target: str) -> None:
    names = " ".join([names_of(counter), names_of(parent_of(counter) or counter), *counter.attrs])
    is_animated = _ANIMATED.search(names) is not None
    if not (is_animated or _FIGURE.search(names)) or "countdown" in names:
        return
    place = counter.select_one("[class$=value], [class$=number]") or counter
    shown = place.text.strip()
    if len(shown) > _LONGEST_FIGURE:
        return
    if separator := _setting(counter, _SEPARATOR).replace("true", ","):
        whole, point, fraction = target.partition(".")
        if whole.isdecimal() and separator in (",", ".", " ", "'"):
            target = f"{int(whole):,}".replace(",", separator) + point + fraction
    if figure := _SHOWN.fullmatch(shown):
        start = figure[2]
        if not start.strip("0.,") or start == _setting(counter, _START):
            for node in text_nodes(place):
                node.data = node.data.replace(start, target)
    elif is_animated and place.tag != "input" and not any(map(str.isalnum, shown)):
        place.insert(0, Text(target))
