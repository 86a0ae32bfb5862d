"""Lists the plugins that are installed or passed in, importing none of them."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterable

import attrs

ENTRY_POINT_GROUP = "pagewell"


@attrs.frozen
class Candidate:
    name: str
    #: Returns the plugin: a class to be given its settings, or a module or other object.
    load: Callable[[], object]
    distribution: str | None = None


def discover(given: Iterable[object]) -> dict[str, Candidate]:
    """Return candidates by name. One that is given replaces an installed one of its name."""
    found = {candidate.name: candidate for candidate in _installed(tuple(sys.path))}
    for plugin in given:
        name = name_of(plugin)
        found[name] = Candidate(name, functools.partial(_same, plugin))
    return found


def name_of(plugin: object) -> str:
    if isinstance(name := getattr(plugin, "name", None), str):
        return name
    return str(getattr(plugin, "__name__", type(plugin).__name__)).rpartition(".")[2].lower()


def _same(plugin: object) -> object:
    return plugin


# Scanning takes tens of milliseconds, too long for programs that make a Fetch for every call.
@functools.lru_cache(maxsize=1)
def _installed(search_path: tuple[str, ...]) -> tuple[Candidate, ...]:
    from importlib.metadata import entry_points

    points = entry_points(group=ENTRY_POINT_GROUP)
    distributions = {dist: dist.name for dist in {point.dist for point in points} if dist}
    return tuple(
        Candidate(point.name, point.load, distributions[point.dist] if point.dist else None)
        for point in points
    )
