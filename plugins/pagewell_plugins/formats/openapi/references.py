"""Resolves references within the file, and decides which are written out where they are used."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from pagewell.toolkit.threads import checkpoint

Path = tuple[str, ...]

#: A target this small, in characters of JSON, is always written out unless it refers to others.
_SMALL = 250
_LONGEST_CHAIN = 20


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


class References:
    """Whatever is not written out in place is owed a section of its own."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self._spec = spec
        self._sizes: dict[Path, tuple[int, bool]] = {}
        self._owed: list[tuple[Path, Any]] = []
        self._promised: set[Path] = set()
        self._in_section: set[Path] = set()
        #: What has been written out somewhere.
        self.shown: set[Path] = set()
        #: The characters of JSON that the current section may still take in.
        self.room = 0

    def start_section(self, room: int) -> None:
        self.room, self._in_section = room, set()

    def find(self, reference: Any) -> tuple[Path, Any] | None:
        """Return the path and the value that a reference names, if they are in this file."""
        if not isinstance(reference, str) or not reference.startswith("#/"):
            return None
        steps = unquote(reference[2:]).split("/")
        path = tuple(step.replace("~1", "/").replace("~0", "~") for step in steps)
        target: Any = self._spec
        try:
            for step in path:
                target = target[int(step)] if isinstance(target, list) else mapping(target)[step]
        except (LookupError, ValueError):
            return None
        return path, target

    def followed(self, node: Any) -> dict[str, Any]:
        """Return a node, laid over what its references lead to."""
        checkpoint()
        node = mapping(node)
        for _ in range(_LONGEST_CHAIN):
            if not (found := self.find(node.get("$ref"))):
                break
            node = mapping(found[1]) | {key: node[key] for key in node if key != "$ref"}
        return mapping(node)

    def take(self, path: Path, target: Any) -> bool:
        """Say whether to write a target out here. No section has it twice, which ends cycles."""
        if path not in self._sizes:
            source = as_json(target)
            self._sizes[path] = len(source), len(source) <= _SMALL and '"$ref"' not in source
        size, is_small = self._sizes[path]
        if not is_small:
            if path in self._in_section or size > self.room:
                self.owe(path, target)
                return False
            self.room -= size
            self._in_section.add(path)
        self.shown.add(path)
        return True

    def owe(self, path: Path, target: Any) -> None:
        if path not in self._promised:
            self._promised.add(path)
            self._owed.append((path, target))

    def owed(self) -> Iterator[tuple[Path, Any]]:
        """Yield each target that needs a section, also those that are owed meanwhile."""
        while self._owed:
            yield self._owed.pop()
