"""Writes a parameter, a body, a response or a schema as a line, with its parts listed under it.

A key that has no rule here is written as a fact, so nothing in the description is dropped.
"""

from __future__ import annotations

from itertools import groupby
from typing import Any

import attrs

from pagewell import LimitError, Page
from pagewell.toolkit.prose import Prose, code_block, escaped
from pagewell.toolkit.threads import checkpoint
from pagewell_plugins.formats.openapi.references import (
    Path,
    References,
    as_json,
    listed,
    mapping,
)

#: Keys that hold named parts, with the word that introduces each.
_NAMED_PARTS = {
    "headers": "Header", "examples": "Example", "links": "Link", "encoding": "Encoding of",
    "variables": "Variable", "flows": "Flow", "patternProperties": "Keys that match",
    "dependentSchemas": "If it has", "$defs": "Definition", "definitions": "Definition",
}  # fmt: skip
_LISTED_PARTS = {"oneOf": "One of", "anyOf": "Any of", "prefixItems": "Items, in order"}
_SINGLE_PARTS = {
    "additionalProperties": "Other keys", "unevaluatedProperties": "Other keys", "not": "Not",
    "propertyNames": "Each key", "contains": "Contains", "if": "If", "then": "Then",
    "else": "Else", "contentSchema": "Once decoded", "itemSchema": "Each item",
}  # fmt: skip
#: These say nothing when they are false.
_FLAGS = ("required", "deprecated", "nullable", "readOnly", "writeOnly", "uniqueItems")
_WORDS = ("in", "type", "format")
_TEXTS = ("summary", "description")
#: Markdown cannot nest lists much deeper. What lies below gets a section of its own.
_DEEPEST = 5
#: Descriptions' headings rank under an operation's.
_OPERATION_LEVEL = 3
_COST_OF_A_KEY = 10


@attrs.define
class Entry:
    """What is known of one thing. Each list holds HTML."""

    #: Where it stands, which names any section that it gets.
    path: Path
    depth: int
    kind: list[str] = attrs.Factory(list)
    facts: list[str] = attrs.Factory(list)
    texts: list[str] = attrs.Factory(list)
    parts: list[str] = attrs.Factory(list)
    required: dict[str, None] = attrs.Factory(dict)
    properties: dict[str, list[Any]] = attrs.Factory(dict)

    @property
    def is_bare(self) -> bool:
        return not (self.facts or self.texts or self.parts)

    def html(self, label: str = "") -> str:
        facts = "; ".join(filter(None, [", ".join(dict.fromkeys(self.kind)), *self.facts]))
        line = f"{label} ({facts})" if label and facts else label or facts
        text = "".join(dict.fromkeys(self.texts))
        if text.startswith("<p>") and line:
            text = f"<p>{line}: {text[3:]}"
        elif line:
            text = f"<p>{line}</p>{text}"
        return text + bullets(self.parts)


def bullets(items: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>" if items else ""


def name_of(path: Path) -> str:
    """Return a component's own name, or the whole path of anything else."""
    own = path[2:] if path[0] == "components" else path[1:] if path[0] != "paths" else path
    return ".".join(own or path)


class Entries:
    def __init__(self, references: References, page: Page) -> None:
        self._references, self._prose = references, Prose(page)
        self._limit = self._room = page.limits.max_body_bytes

    def spend(self, characters: int) -> None:
        self._room -= characters
        if self._room < 0:
            cause = f"the API description comes to over {self._limit:,} characters"
            raise LimitError.past("max_body_bytes", cause)

    def words(self, value: Any) -> str:
        self.spend(len(text := value if isinstance(value, str) and value else as_json(value)))
        return escaped(text)

    def code(self, value: Any) -> str:
        return f"<code>{self.words(value)}</code>"

    def text(self, value: Any, below: int = _OPERATION_LEVEL) -> str:
        if not isinstance(value, str):
            return "" if value is None else f"<p>{self.code(value)}</p>"
        self.spend(len(value))
        return self._prose.of_markdown(value, below)

    def describe(self, node: Any, path: Path, depth: int = 0) -> Entry:
        checkpoint()
        entry = Entry(path, depth)
        if depth >= _DEEPEST and _has_parts(node):
            self._references.owe(path, node)
            entry.kind.append(f"see {self.code(name_of(path))}")
            return entry
        self._absorb(entry, node)
        fields = []
        for name, schemas in entry.properties.items():
            field = self._part(entry, name, {"allOf": schemas} if schemas[1:] else schemas[0])
            field.kind += ["required"] * (name in entry.required)
            fields.append(field.html(self.code(name)))
        entry.parts[:0] = fields
        if others := [name for name in entry.required if name not in entry.properties]:
            entry.facts.append(f"requires {', '.join(map(self.code, others))}")
        return entry

    def _part(self, entry: Entry, name: str, node: Any, levels: int = 1) -> Entry:
        return self.describe(node, (*entry.path, name), entry.depth + levels)

    def _absorb(self, entry: Entry, node: Any) -> None:
        """Add what a node says to an entry, which may be made of several."""
        self.spend(_COST_OF_A_KEY * (len(mapping(node)) + 1))
        if not isinstance(node, dict):
            entry.kind.append("anything" if node is True else self.code(node))
            return
        entry.kind += (self._word(key, node) for key in _WORDS if _is_word(key, node))
        entry.texts += (self.text(node[key]) for key in _TEXTS if key in node)
        for key, value in node.items():
            is_said = key in _TEXTS or _is_word(key, node) or _repeats_name(key, value, entry)
            if not is_said and not self._merge(entry, key, value):
                self._add(entry, key, value)

    def _word(self, key: str, node: dict[str, Any]) -> str:
        words = " or ".join(self.words(word) for word in listed(node[key]))
        return f"in {words}" if key == "in" else words

    def _merge(self, entry: Entry, key: str, value: Any) -> bool:
        """Take in a key that says more of the entry itself, and say whether it was one."""
        match key, value:
            case "$ref", _:
                self._refer(entry, value)
            case "schema", _:
                self._absorb(entry, value)
            case "allOf", list():
                for schema in value:
                    self._absorb(entry, schema)
            case "anyOf" | "oneOf", [schema, {"type": "null"}] | [{"type": "null"}, schema]:
                self._absorb(entry, schema)
                entry.kind.append("nullable")
            case "required", list():
                entry.required |= dict.fromkeys(map(str, value))
            case "properties", dict():
                for name, schema in value.items():
                    entry.properties.setdefault(name, []).append(schema)
            case "items", dict():
                self._items(entry, value)
            case "content", dict():
                self._content(entry, value)
            case _:
                return False
        return True

    def _add(self, entry: Entry, key: str, value: Any) -> None:
        """Add a key as parts, or else as a fact."""
        if key in _NAMED_PARTS and isinstance(value, dict):
            for name, part in value.items():
                # In Swagger 2.0, an example is the value itself, under its media type.
                node = {"value": part} if key == "examples" and "/" in name else part
                label = f"{_NAMED_PARTS[key]} {self.code(name)}"
                entry.parts.append(self._part(entry, name, node).html(label))
        elif key in _LISTED_PARTS and isinstance(value, list):
            self._choices(entry, key, value)
        elif key in _SINGLE_PARTS and isinstance(value, dict):
            entry.parts.append(self._part(entry, key, value or True).html(_SINGLE_PARTS[key]))
        elif key in _FLAGS and isinstance(value, bool):
            entry.kind += [key] * value
        elif isinstance(value, str) and "\n" in value.strip():
            self.spend(len(value))
            entry.parts.append(f"<p>{self.words(key)}:</p>{code_block(value)}")
        elif key == "externalDocs" and "url" in mapping(value):
            entry.texts.append(self.link(value["url"], value.get("description")))
        else:
            is_series = key in ("enum", "examples", "consumes", "produces", "schemes") and value
            values = listed(value) if is_series else [value]
            entry.facts.append(f"{self.words(key)}: {', '.join(map(self.code, values))}")

    def link(self, url: Any, words: Any) -> str:
        address = self.words(url).replace('"', "%22")
        return f'<p>See <a href="{address}">{self.words(words or url)}</a></p>'

    def _refer(self, entry: Entry, reference: Any) -> None:
        if (found := self._references.find(reference)) is None:
            place = "not found" if str(reference).startswith("#") else "in another file"
            entry.kind.append(f"{self.code(reference)} {place}")
            return
        path, target = found
        if not self._references.take(path, target):
            entry.kind.append(f"see {self.code(name_of(path))}")
            return
        if {"schemas", "definitions"} & set(path[:2]):
            entry.kind.append(self.code(name_of(path)))
        entry.path = path
        self._absorb(entry, target)

    def _items(self, entry: Entry, schema: Any) -> None:
        item = self._part(entry, "items", schema, levels=0)
        if item.kind:
            kind = f"array of {', '.join(dict.fromkeys(item.kind)).removeprefix('see ')}"
            entry.kind = [word for word in entry.kind if word != "array"] + [kind]
        # An item's properties are listed straight under the array, which spares a level.
        fields, item.parts = item.parts[: len(item.properties)], item.parts[len(item.properties) :]
        if not item.is_bare:
            entry.parts.append(attrs.evolve(item, kind=[]).html("Each item"))
        entry.parts += fields

    def _content(self, entry: Entry, content: dict[str, Any]) -> None:
        runs = [(list(names), media) for media, names in groupby(content, content.get)]
        for names, media in runs:
            label = " or ".join(map(self.code, names))
            if len(runs) == 1:
                entry.kind.append(label)
                self._absorb(entry, media or {})
            else:
                entry.parts.append(self._part(entry, names[0], media or {}).html(label))

    def _choices(self, entry: Entry, key: str, schemas: list[Any]) -> None:
        choices = [self._part(entry, f"{key}{n}", each, 2) for n, each in enumerate(schemas, 1)]
        if key != "prefixItems" and all(c.is_bare and len(c.kind) == 1 for c in choices):
            entry.kind.append(" or ".join(choice.kind[0] for choice in choices))
        else:
            items = [
                choice.html(f"Option {n}" if choice.parts else "")
                for n, choice in enumerate(choices, 1)
            ]
            entry.parts.append(f"<p>{_LISTED_PARTS[key]}:</p>{bullets(items)}")


def _is_word(key: str, node: dict[str, Any]) -> bool:
    return key in _WORDS and isinstance(node.get(key), str | list)


def _repeats_name(key: str, value: Any, entry: Entry) -> bool:
    """Say whether a title only spells the entry's name, as those that frameworks make do."""
    return key == "title" and _letters(str(value)) == _letters(entry.path[-1])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def _has_parts(node: Any) -> bool:
    keys = mapping(node).keys()
    return not keys.isdisjoint(("properties", "allOf", "items", *_LISTED_PARTS, *_SINGLE_PARTS))
