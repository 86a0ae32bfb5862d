"""Makes a whole `Fetch` register as one safe tool.

toolregistry makes a tool of each public method that is not a class method, and offers a model the
arguments in its signature. This module changes what toolregistry sees, and changes no call.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, Literal, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# Not `proxy` or `headers`: with them a model could reach private addresses, or send anything.
_SAFE_ARGUMENTS = ("self", "url", "timeout", "strategy", "format")


class _NotATool(classmethod):  # type: ignore[type-arg]
    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is not None:
            return self.__func__.__get__(instance)
        # `unittest.mock` expects a class method to show no `self`.
        return _with_parameters(
            self.__func__, [*inspect.signature(self.__func__).parameters.values()][1:]
        )


def not_a_tool(method: F) -> F:
    """Make a method pass for a class method, which toolregistry leaves out."""
    return cast(F, _NotATool(method))


@functools.lru_cache(maxsize=32)
def with_safe_signature(method: Any, strategies: tuple[str, ...]) -> Any:
    """Return a copy of the method whose signature has only the safe arguments and strategies."""
    parameters = dict(inspect.signature(method, eval_str=True).parameters)
    parameters["strategy"] = parameters["strategy"].replace(annotation=Literal[strategies])
    copy = _with_parameters(method, [parameters[name] for name in _SAFE_ARGUMENTS])
    copy.__annotations__ = {**method.__annotations__, "strategy": Literal[strategies]}
    return copy


def _with_parameters(method: Any, parameters: list[inspect.Parameter]) -> Any:
    copy: Any = FunctionType(method.__code__, method.__globals__, None, method.__defaults__)
    copy.__kwdefaults__ = method.__kwdefaults__
    copy.__signature__ = inspect.signature(method).replace(parameters=parameters)
    return functools.update_wrapper(copy, method)
