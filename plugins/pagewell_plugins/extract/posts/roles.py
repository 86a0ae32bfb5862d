"""Reads what a page's markup calls an element: an author, a date, furniture and so on."""

from __future__ import annotations

import functools
import re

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
    r"|^aside|avatar|join|regist|reputation|karma|badge(?!r)|\b(?:rank|pls)\b",
    "furniture": r"\b(?:ads?|nav|menu|share|sharing|social|tools|actions?|notices?)\b|toolbar|login"
    r"|button|control|reaction|thank|popup|popover|tooltip|dropdown|advert|sponsor|sidebar|pagina",
    "signature": r"signatur|sig\b|^div sign$",
    "related": r"related|similar|recommend|suggested (?!answer)|more topics|breadcrumb",
    "content": r"attach|poll|spoiler|gallery",
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
#: Layout utilities and states say nothing of what an element is.
_MODIFIER = re.compile(r"\S*[:\[]\S*|\b(?:has|with|no|not|from|user-select)[-_A-Z]\S+")
_NUMBER = re.compile(r"\d.*")
_PROFILE = re.compile(r"/u/|/[~@]\w|(?:\b|_)(?:user|member|memberlist|profile?|people|uid)s?[\W_]")
_LONGEST_NAMES = 300


def roles_of(node: Node) -> frozenset[str]:
    """Return what an element's tag, class, id and microdata say that it is."""
    if not isinstance(node, Element):
        return frozenset()
    own_id = (name := node.attr("id")) and _NUMBER.sub("", name)
    return _roles(node.tag, node.attr("class"), own_id, node.attr("itemprop"))


@functools.lru_cache(maxsize=4096)
def _roles(*names: str | None) -> frozenset[str]:
    line = _MODIFIER.sub("", " ".join(filter(None, names))[:_LONGEST_NAMES])
    words = " ".join(re.findall(r"[A-Z]?[a-z]+", line)).lower()
    return frozenset(role for role, pattern in _PATTERNS.items() if pattern.search(words))


def kind_of(element: Element) -> tuple[str, str]:
    """Return what an element shares with its counterparts in other posts: tag and first name."""
    return element.tag, _first_name(element.attr("class") or element.attr("id") or "")


@functools.lru_cache(maxsize=4096)
def _first_name(names: str) -> str:
    return _NUMBER.sub("", "".join(names.split()[:1]))


def is_name(element: Element) -> bool:
    """Whether an element links to a profile, or is called an author."""
    href = element.attr("href")
    return bool(href and _PROFILE.search(href)) or "author" in roles_of(element)
