"""Decides what a model is offered by a tool framework that registers a whole `Fetch`.

toolregistry makes a tool of each public method but class methods, with the arguments that the
bound method's signature has. This module changes what it sees, and no call.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, Literal, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# Not `proxy` or `headers`: with them a model could reach private addresses, or send anything.
_OFFERED = ("self", "url", "timeout", "strategy", "format")


class _Withheld(classmethod):  # type: ignore[type-arg]
    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is not None:
            return self.__func__.__get__(instance)
        # `unittest.mock` expects a class method to show no `self`.
        return _showing(self.__func__, [*inspect.signature(self.__func__).parameters.values()][1:])


def withheld(method: F) -> F:
    return cast(F, _Withheld(method))


@functools.lru_cache(maxsize=32)
def offered(method: Any, strategies: tuple[str, ...]) -> Any:
    """Return the method showing its safe arguments alone, and these strategies as an enum."""
    parameters = dict(inspect.signature(method, eval_str=True).parameters)
    parameters["strategy"] = parameters["strategy"].replace(annotation=Literal[strategies])
    copy = _showing(method, [parameters[name] for name in _OFFERED])
    copy.__annotations__ = {**method.__annotations__, "strategy": Literal[strategies]}
    return copy


def _showing(method: Any, parameters: list[inspect.Parameter]) -> Any:
    copy: Any = FunctionType(method.__code__, method.__globals__, None, method.__defaults__)
    copy.__kwdefaults__ = method.__kwdefaults__
    copy.__signature__ = inspect.signature(method).replace(parameters=parameters)
    return functools.update_wrapper(copy, method)
