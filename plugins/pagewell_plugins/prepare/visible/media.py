"""Judges the condition of an `@media` or `@supports` rule as a desktop browser would."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable

from pagewell_plugins.prepare.visible.declarations import HEIGHT, WIDTH, pixels

#: A condition's truth. `and` takes the least of its terms, `or` the greatest, `not` the opposite.
NO, MAYBE, YES = 0, 1, 2

_MEASURES = {"width": WIDTH, "height": HEIGHT, "aspect-ratio": WIDTH / HEIGHT, "color": 8.0}
_MEASURES |= {"resolution": 1.0, "pixel-ratio": 1.0}
_KEYWORDS = {
    "orientation": "landscape",
    "hover": "hover",
    "pointer": "fine",
    "scripting": "enabled",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "forced-colors": "none",
}
_WORDS = {"all": YES, "screen": YES, "print": NO, "speech": NO, "handheld": NO}
_WORDS |= {f"#{truth}": truth for truth in (NO, MAYBE, YES)}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_PREFIXES = re.compile(r"-webkit-|device-|any-|\bonly\s")
_OPERATOR = re.compile(r"([<>]=?|=)")
_INNERMOST = re.compile(r"\(([^()]*+)\)")
_RATIO = re.compile(r"(\d*\.?\d++)(?:\s*+/\s*+([1-9]\d*+)|(dpi)|dppx|x)?")
_SUPPORTED = re.compile(
    r"(?:display|position|color|content-visibility): ?(?:block|flex|grid|sticky|red|hidden|auto)"
)
_LONGEST_CONDITION, _DEEPEST_BRACKETS = 500, 5


def suits_desktop(queries: str) -> int:
    queries = _PREFIXES.sub("", queries.lower()).strip() or "all"
    return _truth(queries, _has_feature)


def is_supported(condition: str) -> int:
    return _truth(condition.lower(), lambda test: YES if _SUPPORTED.fullmatch(test) else MAYBE)


def _truth(condition: str, judge: Callable[[str], int]) -> int:
    """Replace each pair of brackets by its truth, as `#2`, from the inside out."""

    def settle(brackets: re.Match[str]) -> str:
        inside = brackets[1].strip()
        return f"#{_combined(inside) if inside.startswith(('#', 'not ')) else judge(inside)}"

    if len(condition := " ".join(condition.split())) > _LONGEST_CONDITION:
        return MAYBE
    for _ in range(min(condition.count("("), _DEEPEST_BRACKETS)):
        condition = _INNERMOST.sub(settle, condition)
    if "(" in condition:
        return MAYBE
    return max(map(_combined, condition.split(",")))


def _combined(terms: str) -> int:
    if (terms := terms.strip()).startswith("not "):
        return YES - _combined(terms[4:])
    return max(
        min(_WORDS.get(term, MAYBE) for term in choice.split(" and "))
        for choice in terms.split(" or ")
    )


def _has_feature(term: str) -> int:
    name, colon, value = (part.strip() for part in term.partition(":"))
    if name in _KEYWORDS:
        actual = _KEYWORDS[name]
        return YES * (value == actual if colon else actual not in ("none", "no-preference"))
    if colon:
        sign = {"min-": ">=", "max-": "<="}.get(name[:4])
        term = f"{name[4:]}{sign}{value}" if sign else f"{name}={value}"
    parts = [part.strip() for part in _OPERATOR.split(term)]
    measure = pixels if "width" in parts or "height" in parts else _ratio
    sizes = [_MEASURES.get(part) or measure(part) for part in parts[::2]]
    if any(map(math.isnan, sizes)):
        return MAYBE
    steps = zip(parts[1::2], sizes, sizes[1:], strict=False)
    return YES * all(_COMPARISONS.get(sign, operator.eq)(a, b) for sign, a, b in steps)


def _ratio(value: str) -> float:
    if not (ratio := _RATIO.fullmatch(value)):
        return math.nan
    return float(ratio[1]) / (96 if ratio[3] else float(ratio[2] or 1))
