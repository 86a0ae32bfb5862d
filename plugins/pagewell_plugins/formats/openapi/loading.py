"""Reads JSON or YAML into the same plain values, with bounds on depth and on aliases."""

import json
import re
from typing import Any

import attrs

from pagewell import strip_controls
from pagewell.toolkit.threads import checkpoint
from pagewell_plugins.formats.openapi.references import listed, mapping

_DEEPEST = 200
#: Aliases may make a document this many times as large, beyond an allowance for small ones.
_GROWTH, _ALLOWANCE = 5, 1_000_000
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
# As in YAML 1.2, which OpenAPI uses: "no", "on" and dates are text.
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
#: As numbers, 1.10 would be 1.1.
_VERSIONS = ("version", "openapi", "swagger")


def load(text: str) -> Any:
    """Raise `ValueError` for text that is damaged or past the bounds."""
    import yaml

    fault: Exception | None = None
    if text.lstrip().startswith("{"):
        try:
            return json.loads(text, strict=False)
        except (ValueError, RecursionError) as error:
            fault = error  # it may yet be YAML, which allows bare keys and a last comma
    try:
        return _load_yaml(strip_controls(text))
    except (yaml.YAMLError, ValueError) as error:
        raise ValueError(" ".join(str(fault or error).split())[:300]) from None


@attrs.define
class _Open:
    """A list or a mapping that is being read. A mapping's keys and values alternate."""

    anchor: str | None
    is_mapping: bool
    size_before: int
    parts: list[Any] = attrs.Factory(list)

    def finished(self) -> Any:
        if not self.is_mapping:
            return self.parts
        own = dict(zip(map(str, self.parts[::2]), self.parts[1::2], strict=True))
        merged = reversed(listed(own.pop("<<", None)))
        return {key: value for other in merged for key, value in mapping(other).items()} | own

    def scalar(self, text: str) -> Any:
        if self.is_mapping and (len(self.parts) % 2 == 0 or self.parts[-1] in _VERSIONS):
            return text
        if number := _NUMBER.fullmatch(text):
            return float(text) if number[1] or number[2] else int(text)
        return _CONSTANTS.get(text.lower(), text)


def _load_yaml(text: str) -> Any:
    """Build values from the parser's events, since the library's own builder has no bounds."""
    import yaml

    stack, size = [_Open(None, False, 0)], 0
    anchors: dict[str | None, tuple[Any, int]] = {}
    for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.ScalarEvent):
            is_plain = not event.style and not (event.tag or "").endswith(":str")
            value = stack[-1].scalar(event.value) if is_plain else event.value
            size += (own_size := len(event.value) + 1)
            anchors[event.anchor] = value, own_size
        elif isinstance(event, yaml.CollectionStartEvent):
            checkpoint()
            stack.append(_Open(event.anchor, isinstance(event, yaml.MappingStartEvent), size))
            if len(stack) > _DEEPEST:
                raise ValueError(f"it nests over {_DEEPEST} levels deep")
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            closed, size = stack.pop(), size + 1
            anchors[closed.anchor] = (value := closed.finished()), size - closed.size_before
        elif isinstance(event, yaml.AliasEvent):
            # An alias within the value that it names is a cycle.
            value, own_size = anchors.get(event.anchor, ({"$ref": f"#{event.anchor}"}, 1))
            if (size := size + own_size) > _GROWTH * len(text) + _ALLOWANCE:
                raise ValueError("its aliases repeat too much")
        else:
            continue
        stack[-1].parts.append(value)
    documents = [document for document in stack[0].parts if document is not None]
    return documents[0] if len(documents) == 1 else documents
