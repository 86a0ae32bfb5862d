"""Reads what a page calls the parts of a post, and who wrote it, when, and with what score."""

from __future__ import annotations

import functools
import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from turbohtml import Element, Node

_ROLES = {
    "author": r"author|autor|auteur|user ?name|nick|poster|creator|\b(?:user|name|fn|by|from)\b",
    "date": r"date|time|posted ?on|\b(?:age|ago|when|created)\b",
    "score": r"score(?! dislikes)|\b(?:(?:up)?vote(?:s|r| count)|points|likes|like count)\b",
    "accepted": r"accepted|best ?answer|\b(?:is|post|message) solution\b",
    "comment": r"comment|kommentar|comentario|\breview",
    "reply": r"repl[yi]|answer",
    "edit": r"edit(?:ed|or)\b|last ?edit|(?<!date )modified|post edit",
    "profile": r"profile|user ?(?:info|details|stats|extra|title)|author (?:stat|info|col|pane)"
    r"|^aside|avatar|join|regist|reputation|karma|badge|\b(?:rank|pls)\b",
    "furniture": r"\b(?:ads?|nav|menu|share|sharing|social|tools|actions?|notices?)\b|toolbar|login"
    r"|button|control|reaction|thank|popup|popover|tooltip|dropdown|advert|sponsor|sidebar|pagina",
    "signature": r"signatur|\bsig\b|^div sign$",
    "related": r"related|similar|recommend|suggested (?!answer)|more topics|breadcrumb",
    "content": r"attach|poll|spoiler|gallery",
}
#: Layout utilities and states say nothing of what an element is.
_MODIFIER = re.compile(r"\S*[:\[]\S*|\b(?:has|with|no|not|from|user-select)[-_]\S+")
_NUMBER = re.compile(r"\d.*")

_CLOCK, _DAY, _YEAR = r"\d\d?[:h]\d\d(?::\d\d)?(?: ?[ap]m)?", r"\d\d?(?:[a-z]{2}|\.)?", r"'?\d{2,4}"
_STEM = r"jan|f[eé]b|m[aä][riy]|a[pbv]r|ju[inl]|a[uo][gû]|sep|o[ck]t|nov|d[eéi][cz]"
_MONTH = rf"(?:{_STEM})(?:r?uary?|ch|il|ust|t?[eo]m?b[er]{{2}}|[eiytz])?\b\.?"
DATE = re.compile(
    rf"(?<![a-z\d#])(?:{_CLOCK},? (?:on |- )?)?(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:"
    r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?(?: ?日)?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)\b"
    rf"|{_DAY}[ -](?:de )?(?:{_MONTH}|[^\W\d]{{3,}}\.?(?=,? (?:de )?20\d\d))"
    rf"(?: ?,?[ -](?:de )?{_YEAR}\b(?!:))?|{_MONTH} (?:\d{{4}}|{_DAY}\b(?: ?,? {_YEAR}\b(?!:))?)"
    r"|(?:today|yesterday|heute|gestern|昨天)(?=\D{1,5}\d)|(?:vor|hace|há|il y a) \d+ \w+"
    r"|(?:(?:\d+ ?|an? )(?:sec|[hdwmy])[a-z]{0,6},? ){1,2}ago|\d+ ?\w{1,2}前"
    rf")(?:[ ,@·-]{{1,3}}(?:at |um |à )?{_CLOCK})?",
    re.IGNORECASE,
)
_PROFILE = re.compile(r"/u/|/[~@]\w|(?:\b|_)(?:user|member|memberlist|profile?|people|uid)s?[\W_]")
_EDITED = r"edit|modifi|updated|bearbeitet|geändert|编辑"
_OTHER_PERSON = re.compile(rf"(?:(?:{_EDITED})\D{{0,12}}(?:by|von|par|por)|\bto|@)\W*$", re.I)
_OTHER_DATE = re.compile(rf"(?:{_EDITED}|join|regist|since|seit|seen|inscri|注册)\D{{0,14}}$", re.I)
_AROUND_NAME = re.compile(r"^(?:(?:posted )?by|von|[–—-]) |\s*(?:says|said|wrote)?[:·•|,]$", re.I)
_NO_NAME = re.compile(r"(?:\w+ )?(?:by|on)|von|from|op|author|(?:original|thread) \w+|#\d+", re.I)
_SCORE = re.compile(r"([-+]?\d[\d.,]*k?)(?: (?:points?|votes?|likes?))?", re.IGNORECASE)
#: How plainly a value was given, the value, and its nodes.
_Reading = tuple[float, str, list[Node]]


class Label(NamedTuple):
    """A node of a post, with the elements around it, innermost first, and their roles."""

    node: Node
    line: tuple[Element, ...]
    roles: frozenset[str]


class Byline(NamedTuple):
    author: str
    date: str
    score: str
    #: Whether the markup calls the author one, who is not merely a word in bold.
    is_sure: bool
    #: The nodes that were read.
    nodes: list[Node]


def roles_of(node: Node) -> frozenset[str]:
    """Return what an element's tag, class, id and microdata say that it is."""
    if not isinstance(node, Element):
        return frozenset()
    own_id = (name := node.attr("id")) and _NUMBER.sub("", name)
    return _roles(node.tag, node.attr("class"), own_id, node.attr("itemprop"))


@functools.lru_cache(maxsize=4096)
def _roles(*names: str | None) -> frozenset[str]:
    line = _MODIFIER.sub("", " ".join(filter(None, names))[:300])
    words = " ".join(re.findall(r"[A-Z]?[a-z]+", line)).lower()
    return frozenset(role for role, pattern in _ROLES.items() if re.search(pattern, words))


def kind_of(element: Element) -> tuple[str, str]:
    """Return what an element shares with its counterparts in other posts."""
    names = (element.attr("class") or element.attr("id") or "").split(maxsplit=1)
    return element.tag, _NUMBER.sub("", names[0]) if names else ""


def is_name(element: Element) -> bool:
    href = element.attr("href")
    return bool(href and _PROFILE.search(href)) or "author" in roles_of(element)


def read_byline(labels: list[Label], has_body: bool) -> Byline:
    """Read the texts outside a post's body. Of the plainest names and dates, the first stands."""
    texts = [" ".join(label.node.text.split()) for label in labels]
    names = (_name(*each) for each in zip(labels, texts, ["", *texts], strict=False))
    rank, author, signed = max(filter(None, names), key=lambda n: n[0], default=(0, "", []))
    _, date, dated = max(_dates(labels, texts, has_body), key=lambda d: d[0], default=(0, "", []))
    pairs = zip(labels, texts, strict=True)
    votes = (_SCORE.fullmatch(t) for e, t in pairs if e.roles & {"score", "profile"} == {"score"})
    return Byline(author, date, next((v[1] for v in votes if v), ""), rank > 2, signed + dated)


def _name(label: Label, text: str, before: str) -> _Reading | None:
    name, near = _AROUND_NAME.sub("", text), label.line[:4]
    if not 1 < len(name) < 50 or _NO_NAME.fullmatch(name) or _OTHER_PERSON.search(before):
        return None
    link = next((each for each in near if each.tag == "a"), None)
    stated = [each.attr("itemprop") for each in label.line]
    if "author" in stated and "name" in stated:
        return 8, name, [link or label.node]
    if "edit" in label.roles or not re.search(r"[^\W\d]", name) or DATE.search(name):
        return None
    is_named = any(map(is_name, near if link else near[:2]))
    is_bold = any(each.tag in ("b", "strong", "cite") for each in near[:2])
    rank = (3 * is_named or is_bold) + 2 * ("author" in stated) + (is_named and bool(link))
    doubt = 0.5 * bool(label.roles & {"furniture", "date"}) + (name[0] == "@")
    whole = " ".join(link.stripped_strings) if link and len(link.text) < 60 else name
    return (rank - doubt, whole, [link or label.node]) if rank else None


def _dates(labels: list[Label], texts: list[str], has_body: bool) -> list[_Reading]:
    """Return each date, with its rank, but for those of an edit or of the writer's joining."""
    line, starts = " ".join(texts), [0, *accumulate(len(text) + 1 for text in texts)]
    spans = {bisect_right(starts, m.start()) - 1: m.span() for m in [*DATE.finditer(line)][::-1]}
    found: list[_Reading] = []
    for n, (label, text) in enumerate(zip(labels, texts, strict=True)):
        is_named = "date" in label.roles and any("date" in roles_of(e) for e in label.line[:2])
        if n not in spans and not (is_named and len(text) < 30 and re.search(r"\d\D", text)):
            continue
        start, stop = spans.get(n) or (starts[n], starts[n + 1] - 1)
        is_other = "edit" in label.roles or _OTHER_DATE.search(line[max(0, start - 25) : start])
        # A line that only mentions a date belongs to the text.
        if len(text) - (stop - start) < (60 if is_named or has_body else 12) and not is_other:
            shown = line[start:stop].replace(" ,", ",")
            values = " ".join(f"{e.attr('datetime')} {e.attr('title')}" for e in label.line[:3])
            day = re.search(r"\d\d(\d\d)-\d\d-\d\d", values)
            rank = is_named + (n in spans) + (":" in shown) - 2 * ("profile" in label.roles)
            # "3 hours ago" is soon untrue, so the day goes with it where the markup has one.
            if day and day[1] not in shown:
                shown = f"{shown} ({day[0]})" if n in spans else day[0]
            nodes = [each.node for each in labels[n : bisect_right(starts, stop - 1)]]
            found.append((rank + bool(day), shown, nodes))
    return found
