"""Finds the slips in a plugin that would otherwise have no effect, and go unnoticed."""

from __future__ import annotations

import difflib
import functools
import inspect
from collections.abc import Collection, Iterator, Mapping

from pagewell.values import PLUGIN_OPTIONS

#: The attributes that the kernel reads, each with the hook that it matters for, if only one.
_ATTRIBUTES = {"media_types": "extract", "formats": "render", "direct": "fetch"} | dict.fromkeys(
    ("priority", "opt_in", "on_request", *(f"takes_{option}" for option in PLUGIN_OPTIONS))
)
# "prioirty" is this close to "priority", and "redirect" is not this close to "direct".
_CLOSE = 0.86


def likely_mistakes(
    plugin: object, implemented: Collection[str], hooks: Mapping[str, Collection[str]]
) -> Iterator[str]:
    """Yield a sentence for each. `hooks` has the arguments of every hook that exists."""
    settings = [field.name for field in getattr(plugin, "__attrs_attrs__", ())]
    for name in dir(plugin):
        if name[0] == "_" or name in settings or name in implemented:
            continue
        if name in hooks and _could_implement(getattr(plugin, name), hooks[name]):
            yield f"{name} is never called; is @hookimpl missing?"
        meant = _meant_by(name)
        if meant and not hasattr(plugin, meant) and _ATTRIBUTES[meant] in (None, *implemented):
            yield f"the attribute {name!r} has no effect. Did you mean {meant!r}?"


@functools.lru_cache(maxsize=1024)
def _meant_by(name: str) -> str | None:
    return next(iter(difflib.get_close_matches(name, _ATTRIBUTES, n=1, cutoff=_CLOSE)), None)


def _could_implement(member: object, arguments: Collection[str]) -> bool:
    is_declaration = hasattr(member, "pagewell_spec")
    if is_declaration or not (inspect.isfunction(member) or inspect.ismethod(member)):
        return False
    names = inspect.signature(member).parameters
    return bool(names) and all(name in arguments for name in names)
