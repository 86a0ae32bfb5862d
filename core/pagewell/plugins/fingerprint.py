"""A digest of settings that is the same in every process, for the keys of stored results."""

from __future__ import annotations

import hashlib
import inspect
import re
from collections.abc import Mapping, Set
from types import CodeType, FunctionType, ModuleType
from typing import Any

import attrs

_DEEPEST = 12
_CONSTANTS = (str, int, float, bool, tuple, frozenset, re.Pattern)
_ADDRESS = re.compile(r" at 0x\w+")


def digest(*values: object) -> str:
    return _digest(values, {}, 0)


def _digest(value: Any, seen: dict[int, tuple[object, str]], depth: int) -> str:
    """No memory address and no chance order gets in. `seen` ends cycles, and spares repeats."""
    if isinstance(value, str | bytes | int | float | None):
        return ascii(value)
    if id(value) not in seen:
        seen[id(value)] = value, "..."
        members = _members(value) if depth < _DEEPEST else []
        parts = [_digest(member, seen, depth + 1) for member in members]
        text = ascii(sorted(parts) if isinstance(value, Mapping | Set) else parts)
        seen[id(value)] = value, hashlib.sha256(text.encode()).hexdigest()
    return seen[id(value)][1]


def _members(value: Any) -> list[Any]:
    kind: Any = type(value)
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, list | tuple | Set):
        return list(value)
    if isinstance(value, type | ModuleType):
        constants = {k: v for k, v in vars(value).items() if k[0] != "_" and type(v) in _CONSTANTS}
        return [getattr(value, "__module__", None), value.__name__, constants]
    if isinstance(value, FunctionType):
        return [value.__code__, value.__defaults__, inspect.getclosurevars(value).nonlocals]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names]
    if attrs.has(kind):
        return [kind, *(getattr(value, field.name) for field in attrs.fields(kind) if field.init)]
    return [kind, _ADDRESS.sub("", repr(value)), object.__getstate__(value)]
