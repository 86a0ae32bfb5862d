"""Builds a class from a table of settings, strictly, with errors that name the key."""

from __future__ import annotations

import difflib
import inspect
import os
import types
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar

import attrs

from pagewell.errors import ConfigError

T = TypeVar("T")

_IN_WORDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


def nearest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests what a misspelt name should have been."""
    names = sorted(known)
    if close := difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0.55):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."


def structure(cls: type[T], table: object, path: str, *, also: Iterable[str] = ()) -> T:
    """Call `cls` with `table` as keywords. `also` names keys that the caller has taken out."""
    if not isinstance(table, Mapping):
        raise ConfigError(f"{path} must be a table")
    if not table and not path:
        return cls()
    parameters = inspect.signature(cls).parameters
    hints = _hints(cls) if table else {}
    values = {}
    for key, value in table.items():
        where = f"{path}.{key}" if path else key
        if key not in parameters:
            raise ConfigError(f"unknown setting {where!r}. {nearest(key, [*parameters, *also])}")
        values[key] = _convert(value, hints.get(key, Any), where)
    try:
        return cls(**values)
    except (TypeError, ValueError) as error:
        if not table or isinstance(error, ConfigError):
            raise
        raise ConfigError(f"{path}: {error.args[0] if error.args else error}") from None


def _hints(cls: type) -> dict[str, Any]:
    try:
        return typing.get_type_hints(cls if attrs.has(cls) else cls.__init__)  # type: ignore[misc]
    except NameError:  # an annotation imported only for type checkers
        return {}


def _convert(value: Any, hint: Any, where: str) -> Any:
    origin, members = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return _convert_union(value, members, where)
    if origin is Literal:
        if value not in members:
            raise ConfigError(f"{where} cannot be {value!r}. {nearest(value, map(str, members))}")
        return value
    if origin in (tuple, list, Sequence, frozenset):
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list | tuple | set | frozenset):
            raise ConfigError(f"{where} must be a list")
        converted = [_convert(item, members[0], f"{where}[{i}]") for i, item in enumerate(items)]
        return (tuple if origin is Sequence else origin)(converted)
    if origin in (dict, Mapping):
        if not isinstance(value, Mapping):
            raise ConfigError(f"{where} must be a table")
        return {key: _convert(item, members[1], f"{where}.{key}") for key, item in value.items()}
    if isinstance(hint, type) and attrs.has(hint) and not isinstance(value, hint):
        return structure(hint, value, where)
    return _convert_scalar(value, hint, where)


def _convert_union(value: Any, members: tuple[Any, ...], where: str) -> Any:
    if value is None and type(None) in members:
        return None
    *others, last = (member for member in members if member is not type(None))
    for member in others:
        try:
            return _convert(value, member, where)
        except ConfigError:
            continue
    return _convert(value, last, where)


def _convert_scalar(value: Any, hint: Any, where: str) -> Any:
    if hint not in _IN_WORDS:
        return value
    if hint is str and isinstance(value, os.PathLike):
        return os.fspath(value)
    accepted = (int, float) if hint is float else hint
    if not isinstance(value, accepted) or (isinstance(value, bool) and hint is not bool):
        # The value itself is left out, since it may be a key.
        raise ConfigError(f"{where} must be {_IN_WORDS[hint]}, not {type(value).__name__}")
    return value
