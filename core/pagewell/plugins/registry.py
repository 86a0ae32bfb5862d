"""The plugins of one `Fetch`, in order."""

from __future__ import annotations

import functools
import logging
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard

import attrs

from pagewell.config import Config, ConfigSource, load_config
from pagewell.config.settings import secrets_of
from pagewell.errors import ConfigError, nearest
from pagewell.plugins.discovery import discover
from pagewell.plugins.files import PluginFile
from pagewell.plugins.fingerprint import digest
from pagewell.plugins.loading import Loader
from pagewell.plugins.plugin import Plugin
from pagewell.remedies import Remedy
from pagewell.values import PLUGIN_OPTIONS, Options

if TYPE_CHECKING:
    import click

AUTO = "auto"
_HOOKS_THAT_SHAPE_NOTHING = {"lookup_result", "store_result", "register_commands", "load_cookies"}
_HOOKS_OF_ACCESS = {*_HOOKS_THAT_SHAPE_NOTHING, "fetch", "check_url", "explain_status"}
# A server's workers are sent two registries in turn.
_MOST_RESTORED = 4

log = logging.getLogger("pagewell.plugins")


class Registry:
    def __init__(
        self,
        config: Config,
        given: Sequence[object],
        arguments: Mapping[str, Any],
        environ: Mapping[str, str],
        *,
        commands: bool = False,
    ) -> None:
        paths = (*config.plugin_files, *filter(_is_path, given))
        files = dict.fromkeys(Path(path).expanduser().absolute() for path in paths)
        self._given = (*map(PluginFile.read, files), *(p for p in given if not _is_path(p)))
        sources = discover(self._given)
        for name in (*config.disable, *config.enable, *config.plugins):
            if name not in sources:
                raise ConfigError(f"unknown plugin {name!r}. {nearest(name, sources)}")
        loader = Loader(config, arguments, environ)
        loaded = sorted(loader.load(sources.values(), commands=commands), key=_place)

        self.config = attrs.evolve(config, plugins=loader.tables, plugin_files=())
        self.hooks = loader.hooks
        self.infos = [plugin.info for plugin in loaded]
        self._ready = [plugin for plugin in loaded if plugin.implementations]
        self._orders: dict[str, list[Plugin]] = {}
        self.secrets = [secret for plugin in self._ready for secret in secrets_of(plugin.instance)]
        self._identity = os.urandom(16)

    def __reduce__(self) -> tuple[Any, ...]:
        needed = [plugin.name for plugin in self._shaping(_HOOKS_OF_ACCESS)]
        return _restore, (self._identity, self.config, self._given, needed)

    @functools.cached_property
    def fingerprint(self) -> str:
        """Differs between configurations, so that those who share a store get their own results."""
        plugins = self._shaping(_HOOKS_THAT_SHAPE_NOTHING)
        shaping = [(attrs.astuple(plugin.info), self._setup(plugin)) for plugin in plugins]
        return digest(self.config.network, self.config.limits, shaping)

    @functools.cached_property
    def recipe(self) -> str:
        """A digest of what makes a result of a reply. It may be shown, since no secret is in it."""
        plugins = [
            (p.name, p.info.version, self._setup(p)) for p in self._shaping(_HOOKS_OF_ACCESS)
        ]
        limits = self.config.limits
        return digest(plugins, limits.max_depth, limits.max_table_cells, hiding=self.secrets)

    def _shaping(self, other_hooks: set[str]) -> list[Plugin]:
        return [plugin for plugin in self._ready if plugin.implementations.keys() - other_hooks]

    def _setup(self, plugin: Plugin) -> tuple[object, ...]:
        own = plugin.instance if any(plugin.instance is given for given in self._given) else None
        hooks = () if plugin.info.version else plugin.implementations.values()
        code = [getattr(hook.function, "__code__", None) for hook in hooks]
        version = getattr(plugin.instance, "version", None)
        return version, self.config.plugins[plugin.name], own, code

    def implementing(self, hook: str, strategy: str = AUTO) -> list[Plugin]:
        """Return the plugins to call: the one `strategy` names, or else all the active ones."""
        if strategy != AUTO and (named := self.named(strategy, hook)):
            return [named]
        if hook not in self._orders:
            own = (p for p in self._ready if hook in p.implementations and p.info.state == "active")
            self._orders[hook] = sorted(own, key=lambda plugin: plugin.info.place_in(hook))
        return self._orders[hook]

    def named(self, name: str, hook: str) -> Plugin | None:
        """Return the plugin of this name, if it is ready and has the hook."""
        return next((p for p in self._ready if hook in p.implementations and p.name == name), None)

    @property
    def strategies(self) -> list[str]:
        hooks = ("extract", "fetch")
        names = [p.name for hook in hooks for p in self._ready if hook in p.implementations]
        return [AUTO, *dict.fromkeys(names)]

    @property
    def tool_strategies(self) -> list[str]:
        """The strategies without the fetchers that stay out of the chain, unless enabled."""
        withheld = {
            info.name
            for info in self.infos
            if info.state == "on request" and "fetch" in info.hooks
            if info.name not in self.config.enable
        }
        return [name for name in self.strategies if name not in withheld]

    def check(self, options: Options) -> None:
        """Refuse what no plugin in use would carry out."""
        if options.strategy not in self.strategies:
            raise self._unusable("strategy", options.strategy, self.strategies)
        renderers = self.implementing("render")
        if not any(renderer.writes(options.format) for renderer in renderers):
            hint = nearest(options.format, {name for r in renderers for name in r.formats})
            raise ConfigError(f"unknown format {options.format!r}: no plugin writes it. {hint}")
        tables = options.extra.values() if isinstance(options.extra, Mapping) else [None]
        if not all(isinstance(table, Mapping) for table in tables):
            raise ConfigError('extra must look like {"plugin": {"option": value}}')
        for name in options.extra:
            if name not in (names := [plugin.name for plugin in self._ready]):
                raise self._unusable("plugin", name, names)
        for option in PLUGIN_OPTIONS:
            if getattr(options, option) not in (None, False):
                self._require_taker(option, options.strategy)

    def _require_taker(self, option: str, strategy: str) -> None:
        extractors = self.implementing("extract", strategy)
        others = [plugin for plugin in self._ready if "extract" not in plugin.implementations]
        if not any(option in plugin.info.takes for plugin in (*extractors, *others)):
            cause = f"none of the plugins in use takes the option {option!r}"
            disabled = Remedy(f"the config disables {', '.join(self.config.disable)}", "config")
            raise ConfigError(cause, disabled) if self.config.disable else ConfigError(cause)

    def _unusable(self, kind: str, name: str, known: Sequence[str]) -> ConfigError:
        for info in self.infos:
            if info.name == name and info.state != "active":
                return ConfigError(f"the {kind} {name!r} is {info.state}: {info.reason}")
        return ConfigError(f"unknown {kind} {name!r}. {nearest(name, known)}")


def register_commands(
    cli: click.Group, config: ConfigSource = None, plugins: Sequence[object] = ()
) -> None:
    """Add the subcommands of the installed plugins, and of those given, to a click group."""
    registry = Registry(load_config(config), plugins, {}, os.environ, commands=True)
    # Last first, so that of two commands with one name the earlier plugin's stands.
    for plugin in reversed(registry.implementing("register_commands")):
        try:
            plugin.call("register_commands", cli=cli)
        except Exception as error:
            log.warning("the plugin %r could not add its commands: %r", plugin.name, error)


def _is_path(plugin: object) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(plugin, str | os.PathLike)


def _place(plugin: Plugin) -> tuple[float, str]:
    return math.inf if plugin.info.priority is None else plugin.info.priority, plugin.name


_restored: dict[bytes, Registry] = {}


def _restore(identity: bytes, config: Config, given: list[object], needed: list[str]) -> Registry:
    """Unpickle a registry. A worker is sent the same one with every page, and loads it once."""
    if (registry := _restored.get(identity)) is None:
        registry = Registry(config, given, arguments={}, environ={})
        for info in registry.infos:
            if info.name in needed and info.state == "broken":  # results would differ without it
                raise ConfigError(f"the plugin {info.name!r} fails in a worker: {info.reason}")
        if len(_restored) >= _MOST_RESTORED:
            _restored.clear()
        _restored[identity] = registry
    return registry
