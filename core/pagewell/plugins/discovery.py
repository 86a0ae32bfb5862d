"""Lists the plugins that are installed, in files or passed in. No installed one is imported."""

from __future__ import annotations

import functools
import logging
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType

import attrs

from pagewell.plugins.files import plugins_in

log = logging.getLogger("pagewell.plugins")

_GROUP = "pagewell"
#: Plugins of this group are imported by the command line alone.
_COMMAND_GROUP = "pagewell.commands"


@attrs.frozen
class Source:
    name: str
    #: Returns the plugin: a class to be given its settings, or a module or other object.
    load: Callable[[], object]
    distribution: str | None = None
    version: str | None = None
    is_command: bool = False


def discover(files: Iterable[str], given: Iterable[object]) -> dict[str, Source]:
    """Return sources by name. One in a file, or given, replaces an installed one of its name."""
    found = {source.name: source for source in _installed(tuple(sys.path))}
    for path in map(Path, files):
        plugins, version = plugins_in(path)
        for plugin in plugins:
            name = _name_of(plugin, path.stem if isinstance(plugin, ModuleType) else None)
            if name in found:
                log.warning("the plugin %r of %s replaces another of that name", name, path)
            found[name] = Source(name, functools.partial(_same, plugin), str(path), version)
    for plugin in given:
        name = _name_of(plugin)
        found[name] = Source(name, functools.partial(_same, plugin))
    return found


def _name_of(plugin: object, default: str | None = None) -> str:
    if isinstance(name := getattr(plugin, "name", None), str):
        return name
    own = str(getattr(plugin, "__name__", type(plugin).__name__)).rpartition(".")[2]
    return (default or own).lower()


def _same(plugin: object) -> object:
    return plugin


# Scanning takes tens of milliseconds, too long for programs that make a Fetch for every call.
@functools.lru_cache(maxsize=1)
def _installed(search_path: tuple[str, ...]) -> tuple[Source, ...]:
    from importlib.metadata import entry_points

    installed = entry_points()
    points = [*installed.select(group=_COMMAND_GROUP), *installed.select(group=_GROUP)]
    # Reading a distribution's metadata is slow too, and most points share one.
    about = {dist: dist.metadata for dist in {point.dist for point in points} if dist}
    return tuple(
        Source(
            point.name,
            point.load,
            about[point.dist]["Name"] if point.dist else None,
            about[point.dist]["Version"] if point.dist else None,
            is_command=point.group == _COMMAND_GROUP,
        )
        for point in points
    )
