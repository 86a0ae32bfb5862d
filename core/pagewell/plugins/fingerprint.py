"""A digest of settings that is the same in every process, for the keys of stored results."""

from __future__ import annotations

import hashlib
import inspect
import re
from collections.abc import Mapping, Sequence, Set
from types import CodeType, FunctionType, ModuleType
from typing import Any

import attrs

from pagewell.toolkit.secrets import is_secret, redact

_DEEPEST = 12
_CONSTANTS = (str, int, float, bool, tuple, frozenset, re.Pattern)
_ADDRESS = re.compile(r" at 0x\w+")


def digest(*values: object, hiding: Sequence[str] | None = None) -> str:
    """With `hiding`, those secrets are left out, and so is whatever looks like another."""
    return _digest(values, {}, 0, hiding)


def _digest(value: Any, seen: dict[int, Any], depth: int, hiding: Sequence[str] | None) -> str:
    """No memory address and no chance order gets in. `seen` ends cycles, and spares repeats."""
    if isinstance(value, str | bytes | int | float | None):
        return ascii(value if hiding is None else redact(str(value), hiding))
    if id(value) not in seen:
        seen[id(value)] = value, "..."
        members = _members(value, hiding is not None) if depth < _DEEPEST else []
        parts = [_digest(member, seen, depth + 1, hiding) for member in members]
        text = ascii(sorted(parts) if isinstance(value, Mapping | Set) else parts)
        seen[id(value)] = value, hashlib.sha256(text.encode()).hexdigest()
    return str(seen[id(value)][1])


def _members(value: Any, is_public: bool) -> list[Any]:
    kind: Any = type(value)
    if isinstance(value, Mapping):
        return [(k, v) for k, v in value.items() if not (is_public and _holds_secret(f"{k}", v))]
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
        return [kind, {f.name: getattr(value, f.name) for f in attrs.fields(kind) if f.init}]
    if is_public:  # a repr may show secrets, and slots may hold a hash that differs by process
        return [kind, getattr(value, "__dict__", None) or _ADDRESS.sub("", repr(value))]
    return [kind, _ADDRESS.sub("", repr(value)), object.__getstate__(value)]


def _holds_secret(name: str, value: object) -> bool:
    return isinstance(value, str) and (is_secret(name, value) or name.lower().endswith("cookie"))
