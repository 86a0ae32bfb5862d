"""Builds a class from a table of settings, strictly, with errors that name the key."""

from __future__ import annotations

import inspect
import typing
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import attrs

from pagewell.errors import ConfigError, nearest

T = TypeVar("T")


def structure(cls: type[T], table: Mapping[str, Any], path: str, *, also: Iterable[str] = ()) -> T:
    """Call `cls` with `table` as keywords. `also` names keys that the caller has taken out."""
    if not table:
        return cls()
    from pagewell.config.conversion import convert  # slow to import, and seldom needed

    parameters, hints = inspect.signature(cls).parameters, _hints(cls)
    values = {}
    for key, value in table.items():
        where = f"{path}.{key}" if path else key
        if key not in parameters:
            raise ConfigError(f"unknown setting {where!r}. {nearest(key, [*parameters, *also])}")
        values[key] = convert(value, hints.get(key, Any), where)
    try:
        return cls(**values)
    except ConfigError:
        raise
    except (TypeError, ValueError) as error:
        raise ConfigError(f"{path}: {error.args[0] if error.args else error}") from None


def _hints(cls: type) -> dict[str, Any]:
    try:
        return typing.get_type_hints(cls if attrs.has(cls) else cls.__init__)  # type: ignore[misc]
    except NameError:  # an annotation imported only for type checkers
        return {}
