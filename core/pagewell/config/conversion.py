"""Converts a setting to its annotated type. cattrs does so; these hooks make it strict."""

from __future__ import annotations

import contextlib
import inspect
import os
import re
import types
import typing
from collections.abc import Callable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any

import attrs
import cattrs
import cattrs.cols

from pagewell.config.settings import Variable
from pagewell.errors import ConfigError, nearest

_IN_WORDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}
_COLLECTIONS = (list, tuple, set, frozenset, Sequence, Set)


def convert(value: Any, hint: Any, where: str) -> Any:
    try:
        return _converter.structure(value, hint)
    except Exception as error:
        raise _config_error(error, where) from None


def _config_error(error: Exception, where: str) -> ConfigError:
    """Report the first fault. Its value is left out, since that may be a key."""
    faults: list[BaseException] = []
    path = cattrs.transform_error(error, where, lambda fault, _: faults.append(fault) or "")[0]  # type: ignore[func-returns-value]
    where, fault = re.sub(r"\['(.*?)'\]", r".\1", path.removeprefix(" @ ")), faults[0]
    if isinstance(fault, cattrs.ForbiddenExtraKeysError):
        key, known = min(fault.extra_fields), inspect.signature(fault.cl).parameters
        return ConfigError(f"unknown setting '{where}.{key}'. {nearest(key, known)}")
    if isinstance(fault, KeyError):
        return ConfigError(f"{where} is missing")
    cause = str(fault.args[0]) if fault.args else repr(fault)
    return ConfigError(f"{where} {cause}" if cause.startswith("must be") else f"{where}: {cause}")


def _scalar(value: Any, kind: type) -> Any:
    if isinstance(value, Variable):
        with contextlib.suppress(ValueError):
            return attrs.converters.to_bool(value) if kind is bool else kind(value)
    if kind is str and isinstance(value, os.PathLike):
        return os.fspath(value)
    accepted = (int, float) if kind is float else kind
    if not isinstance(value, accepted) or (isinstance(value, bool) and kind is not bool):
        given = "" if isinstance(value, Variable) else f", not {type(value).__name__}"
        raise TypeError(f"must be {_IN_WORDS[kind]}{given}")
    return value


def _union(value: Any, hint: Any) -> Any:
    members = typing.get_args(hint)
    if value is None and type(None) in members:
        return None
    *others, last = (member for member in members if member is not type(None))
    for member in others:
        with contextlib.suppress(Exception):
            return _converter.structure(value, member)
    return _converter.structure(value, last)


def _literal(value: Any, hint: Any) -> Any:
    if value not in (choices := typing.get_args(hint)):
        raise ValueError(f"it cannot be {value!r}. {nearest(value, map(str, choices))}")
    return value


def _container(hint: Any) -> Callable[[Any, Any], Any]:
    """Check a list's or a table's shape before cattrs takes it apart."""
    inner = _standard_hook(hint)

    def hook(value: Any, _: Any) -> Any:
        if _origin(hint) not in _COLLECTIONS:
            if attrs.has(hint) and isinstance(value, hint):
                return value
            if not isinstance(value, Mapping):
                raise TypeError("must be a table")
        elif isinstance(value, Variable):
            value = [Variable(item.strip()) for item in value.split(",")]
        elif isinstance(value, str):
            value = [value]
        elif not isinstance(value, _COLLECTIONS):
            raise TypeError("must be a list")
        return inner(value, hint)

    return hook


def _standard_hook(hint: Any) -> Callable[[Any, Any], Any]:
    if attrs.has(hint):
        return _converter.gen_structure_attrs_fromdict(hint)
    if _origin(hint) not in _COLLECTIONS:
        return _converter.gen_structure_mapping(hint)
    item = next(iter(typing.get_args(hint)), Any)
    items = cattrs.cols.list_structure_factory(list[item], _converter)  # type: ignore[valid-type]
    build = {Sequence: tuple, Set: frozenset}.get(_origin(hint), _origin(hint))
    return lambda value, _: build(items(value, list[item]))  # type: ignore[valid-type]


def _origin(hint: Any) -> Any:
    return typing.get_origin(hint) or hint


_converter = cattrs.Converter(
    forbid_extra_keys=True,
    use_alias=True,
    # An object of the user's own class, given in a mapping, is passed as it is.
    structure_fallback_factory=lambda _: lambda value, _: value,
)
for _kind in _IN_WORDS:
    _converter.register_structure_hook(_kind, _scalar)
_converter.register_structure_hook(Path, lambda value, _: Path(value).expanduser())
_converter.register_structure_hook_func(lambda hint: _origin(hint) is typing.Literal, _literal)
_converter.register_structure_hook_func(
    lambda hint: _origin(hint) in (typing.Union, types.UnionType), _union
)
_converter.register_structure_hook_factory(
    lambda hint: attrs.has(hint) or _origin(hint) in (*_COLLECTIONS, dict, Mapping), _container
)
