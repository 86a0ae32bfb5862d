"""The plugins of one `Fetch`, in order."""

from __future__ import annotations

import functools
import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from pagewell.config import Config, nearest
from pagewell.errors import ConfigError
from pagewell.plugins.discovery import discover
from pagewell.plugins.loading import Loader
from pagewell.plugins.plugin import Plugin, PluginInfo
from pagewell.plugins.settings import secrets_of

AUTO = "auto"


class Registry:
    def __init__(
        self,
        config: Config,
        given: Sequence[object],
        arguments: Mapping[str, Any],
        environ: Mapping[str, str],
    ) -> None:
        candidates = discover(given)
        for name in (*config.disable, *config.enable, *config.plugins):
            if name not in candidates:
                raise ConfigError(f"unknown plugin {name!r}. {nearest(name, candidates)}")
        loader = Loader(config, arguments, environ)
        loaded = sorted(map(loader.load, candidates.values()), key=_place)

        self.config = attrs.evolve(config, plugins=loader.tables)
        self.infos = [_info(entry) for entry in loaded]
        self._ready = [entry for entry in loaded if isinstance(entry, Plugin)]
        self.secrets = [secret for plugin in self._ready for secret in secrets_of(plugin.instance)]
        self._given = tuple(given)
        self._identity = os.urandom(16)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._identity, self.config, self._given)

    @functools.cached_property
    def fingerprint(self) -> str:
        """Differs between configurations, so that those who share a store get their own results."""
        active = [(plugin.name, plugin.info.priority) for plugin in self._ready]
        return ascii((active, attrs.astuple(self.config)))

    def implementing(self, hook: str, strategy: str = AUTO) -> list[Plugin]:
        """Return the plugins to call: the one `strategy` names, or else all the active ones."""
        if named := self.named(strategy, hook):
            return [named]
        return [p for p in self._ready if hook in p.implementations and p.info.state == "active"]

    def named(self, name: str, hook: str) -> Plugin | None:
        """Return the plugin of this name, if it is ready and has the hook."""
        return next((p for p in self._ready if p.name == name and hook in p.implementations), None)

    @property
    def strategies(self) -> list[str]:
        hooks = ("extract", "fetch")
        names = [p.name for hook in hooks for p in self._ready if hook in p.implementations]
        return [AUTO, *dict.fromkeys(names)]

    def require_strategy(self, name: str) -> None:
        if name in (strategies := self.strategies):
            return
        for info in self.infos:
            if info.name == name and info.state != "active":
                raise ConfigError(f"the strategy {name!r} is {info.state}: {info.reason}")
        raise ConfigError(f"unknown strategy {name!r}. {nearest(name, strategies)}")


def _info(entry: Plugin | PluginInfo) -> PluginInfo:
    return entry.info if isinstance(entry, Plugin) else entry


def _place(entry: Plugin | PluginInfo) -> tuple[float, str]:
    info = _info(entry)
    return math.inf if info.priority is None else info.priority, info.name


_last_restored: dict[bytes, Registry] = {}


def _restore(identity: bytes, config: Config, given: Sequence[object]) -> Registry:
    """Unpickle a registry. A worker is sent the same one with every page, and loads it once."""
    if (registry := _last_restored.get(identity)) is None:
        registry = Registry(config, given, arguments={}, environ={})
        _last_restored.clear()
        _last_restored[identity] = registry
    return registry
