"""Lists the plugins that are installed, in files or passed in. No installed one is imported."""

from __future__ import annotations

import functools
import logging
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType

import attrs

from pagewell.plugins.files import PluginFile
from pagewell.plugins.fingerprint import digest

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


def discover(given: Iterable[object]) -> dict[str, Source]:
    """Return sources by name. One in a file, or given, replaces an installed one of its name."""
    found = {source.name: source for source in _installed(tuple(sys.path))}
    for each in given:
        for plugin in each.plugins() if isinstance(each, PluginFile) else [each]:
            source = _source_of(plugin, each if isinstance(each, PluginFile) else None)
            if source.name in found and (path := source.distribution):
                log.warning("the plugin %r of %s replaces another of that name", source.name, path)
            found[source.name] = source
    return found


def _source_of(plugin: object, file: PluginFile | None) -> Source:
    if not isinstance(name := getattr(plugin, "name", None), str):
        own = str(getattr(plugin, "__name__", type(plugin).__name__)).rpartition(".")[2]
        name = (Path(file.path).stem if file and isinstance(plugin, ModuleType) else own).lower()
    return Source(name, lambda: plugin, *((file.path, digest(file.source)[:12]) if file else ()))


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
