"""Turns YAML front matter into metadata."""

from __future__ import annotations

import re
from datetime import datetime
from typing import TYPE_CHECKING, Any

import attrs

if TYPE_CHECKING:
    import yaml

MAX_FRONT_MATTER = 32_000
MAX_DEPTH = 20

FRONT_MATTER = re.compile(
    r"---[ \t]*\r?\n(?P<yaml>.*?)^(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)(?:\r?\n)*",
    re.DOTALL | re.MULTILINE,
)
# Numbers that print back as written: a version such as 1.10 or a code such as 007 stays text.
WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]")
CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}

#: The front-matter keys that state each standard field, best first.
FIELD_KEYS = {
    "title": ("title",),
    "author": ("author", "authors"),
    "published": ("published", "date", "pubdate", "publishdate", "published_at", "datepublished"),
    "language": ("language", "lang"),
    "description": ("description", "summary"),
    "site_name": ("site_name", "sitename"),
}


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """Return the metadata and the body. What is not a YAML mapping stays in the body."""
    block = FRONT_MATTER.match(text, endpos=MAX_FRONT_MATTER)
    if not block:
        return {}, text
    stated = _parse_yaml(block["yaml"])
    if not isinstance(stated, dict):
        return {}, text
    # Other keys stay under one name, so that a page cannot pose as `status_code` or `reason`.
    return {**_standard_fields(stated), "front_matter": stated}, text[block.end() :]


def _parse_yaml(source: str) -> Any:
    import yaml

    try:
        # Composing builds no objects, whatever the tags ask for.
        root = yaml.compose(source, Loader=yaml.BaseLoader)
        return _YamlToJson().convert(root, depth=0) if root else None
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return None


@attrs.define
class _YamlToJson:
    """The budget bounds the work, since aliases can multiply a small document."""

    budget: int = 2 * MAX_FRONT_MATTER

    def convert(self, node: yaml.Node, depth: int) -> Any:
        is_scalar = isinstance(node.value, str)
        self.budget -= 1 + (len(node.value) if is_scalar else 0)
        if self.budget < 0 or depth > MAX_DEPTH:
            raise ValueError("the front matter is too large")
        if is_scalar:
            return _scalar(node.value, quoted=bool(getattr(node, "style", None)))
        if node.tag.endswith(":map") or (node.value and isinstance(node.value[0], tuple)):
            return {
                str(self.convert(key, depth + 1)): self.convert(value, depth + 1)
                for key, value in node.value
            }
        return [self.convert(item, depth + 1) for item in node.value]


def _scalar(text: str, quoted: bool) -> Any:
    if quoted:
        # JSON writers spell emoji as two escapes, which YAML leaves as lone surrogates.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if WHOLE_NUMBER.fullmatch(text):
        return int(text)
    if DECIMAL.fullmatch(text):
        return float(text)
    return CONSTANTS.get(text.lower(), text)


def _standard_fields(stated: dict[str, Any]) -> dict[str, str]:
    by_key = {key.lower(): value for key, value in stated.items()}
    fields = {}
    for field, keys in FIELD_KEYS.items():
        values = [_as_text(by_key.get(key)) for key in keys]
        if field == "published":
            values = [_iso_date(value) for value in values]
        if value := next(filter(None, values), None):
            fields[field] = value
    return fields


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(filter(None, map(_as_text, value)))
    if isinstance(value, dict):
        return _as_text(value.get("name"))
    return "" if value is None or isinstance(value, bool) else " ".join(str(value).split())


def _iso_date(text: str) -> str:
    try:
        return datetime.fromisoformat(text).date().isoformat()
    except ValueError:
        return ""
