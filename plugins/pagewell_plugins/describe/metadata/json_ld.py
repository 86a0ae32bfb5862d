"""Finds what a page's JSON-LD says about the page itself, as against its images or comments."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, TypeAlias

from pagewell_plugins.describe.metadata.text import tidy_stated

Node: TypeAlias = dict[str, Any]

MAX_NODES = 500
MAX_VALUES = 50

_DECODER = json.JSONDecoder(strict=False)
_ARTICLE_ENDINGS = ("article", "posting", "report", "recipe", "question", "howto", "blogpost")
_OTHER_WORKS = ("review", "creativework", "book", "episode", "dataset", "course", "thesis")


class JsonLd:
    def __init__(self, scripts: Iterable[str]) -> None:
        nodes = _top_nodes([_load(script) for script in scripts])
        articles, pages, others = [], [], []
        self.by_type: dict[str, list[Node]] = {}
        for node in nodes:
            kinds = types_of(node)
            for kind in kinds:
                self.by_type.setdefault(kind, []).append(node)
            if any(kind.endswith(_ARTICLE_ENDINGS) for kind in kinds):
                articles.append(node)
            elif any(kind.endswith("page") for kind in kinds):
                pages.append(node)
            elif any(kind.endswith(_OTHER_WORKS) for kind in kinds):
                others.append(node)
        if len({str(node.get("headline"))[:200] for node in articles}) > 3:
            articles = []  # An index of other pages.
        if len(others) > 1:
            others = []  # Customers' reviews, or a catalogue.
        #: The nodes that describe the page's content: articles first, then the page as such.
        self.works, self.has_article = [*articles, *others, *pages], bool(articles)
        self._by_id = {n["@id"]: n for n in nodes if isinstance(n.get("@id"), str) and "name" in n}

    def texts(self, value: Any) -> list[str]:
        """Return a property's values as text. An object gives its name, by reference if need be."""
        found = []
        for item in value[:MAX_VALUES] if isinstance(value, list) else [value]:
            text = self._name_of(item) if isinstance(item, dict) else item
            if isinstance(text, str) and (text := tidy_stated(text)):
                found.append(text)
        return found

    def _name_of(self, node: Node) -> Any:
        if "name" not in node and isinstance(node.get("@id"), str):
            node = self._by_id.get(node["@id"], node)
        name = node.get("name") or node.get("@value")
        if isinstance(name, str):
            return name
        parts = name if isinstance(name, list) else [node.get("givenName"), node.get("familyName")]
        separator = "; " if isinstance(name, list) else " "
        return separator.join(part for part in parts[:MAX_VALUES] if isinstance(part, str))


def types_of(node: Node) -> list[str]:
    stated = node.get("@type")
    kinds = stated[:MAX_VALUES] if isinstance(stated, list) else [stated]
    return [kind.rpartition("/")[2].lower() for kind in kinds if isinstance(kind, str)]


def _load(script: str) -> Any:
    """Parse a script's JSON, past the CDATA marks and semicolons that templates put around it."""
    if "<![CDATA[" in script[:40]:
        script = script.partition("<![CDATA[")[2]
    starts = [at for at in (script.find("{"), script.find("[")) if at >= 0]
    try:
        return _DECODER.raw_decode(script, min(starts))[0]
    except (ValueError, RecursionError):
        return None


def _top_nodes(documents: list[Any]) -> list[Node]:
    nodes: list[Node] = []
    pending = documents[::-1]
    while pending and len(nodes) < MAX_NODES:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            nodes.append(value)
            pending.append(value.get("@graph"))
            # A list of main entities is a FAQ's questions, not the page's subject.
            if isinstance(value.get("mainEntity"), dict):
                pending.append(value["mainEntity"])
    return nodes
