"""Imports, configures and checks one plugin, or gives the reason why it cannot be used."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Mapping
from typing import Any

import attrs
import pluggy

from pagewell import hookspecs
from pagewell.config import Config, nearest, structure
from pagewell.config.settings import overrides
from pagewell.errors import ConfigError, NotConfigured
from pagewell.plugins.discovery import Source
from pagewell.plugins.plugin import DEFAULT_PRIORITY, Plugin, PluginInfo, media_types_of
from pagewell.values import PLUGIN_OPTIONS

log = logging.getLogger("pagewell.plugins")


class Loader:
    """Loads plugins one at a time, so that a broken one cannot take the others with it."""

    def __init__(self, config: Config, arguments: Mapping[str, Any], environ: Mapping[str, str]):
        self._config, self._arguments, self._environ = config, arguments, environ
        self._manager = pluggy.PluginManager("pagewell")
        self._manager.add_hookspecs(hookspecs)
        self._hooks = [name for name in vars(self._manager.hook) if not name.startswith("_")]
        #: Each plugin's settings from all sources: enough to load it alike in another process.
        self.tables = {name: dict(table) for name, table in config.plugins.items()}

    def load(self, source: Source, *, commands: bool) -> Plugin | PluginInfo:
        info = PluginInfo(
            name=source.name,
            state="active",
            distribution=source.distribution,
            version=source.version,
        )
        if info.name in self._config.disable:
            return attrs.evolve(info, state="disabled", reason="listed under disable in the config")
        if source.is_command and not commands:
            return attrs.evolve(info, hooks=("register_commands",))
        try:
            loaded = source.load()
            info = self._describe(info, loaded)
            if getattr(loaded, "opt_in", False) and info.name not in self._config.enable:
                remedy = f'turn it on with enable = ["{info.name}"] in the config'
                return attrs.evolve(info, state="off", reason=remedy)
            return self._register(info, self._configure(info.name, loaded))
        except ConfigError:
            raise
        except NotConfigured as error:
            return attrs.evolve(info, state="unconfigured", reason=str(error))
        except (Exception, SystemExit) as error:
            reason = " ".join(f"{type(error).__name__}: {error}".split())
            log.warning("plugin %r is broken and is left out: %s", info.name, reason)
            return attrs.evolve(info, state="broken", reason=reason)

    def _describe(self, info: PluginInfo, loaded: object) -> PluginInfo:
        own = getattr(loaded, "priority", DEFAULT_PRIORITY)
        priority = self.tables.get(info.name, {}).get("priority", own)
        if isinstance(priority, bool) or not isinstance(priority, int | float):
            fault = TypeError if priority is own else ConfigError
            raise fault(f"plugins.{info.name}.priority must be a number")
        hooks = tuple(hook for hook in self._hooks if hasattr(loaded, hook))
        media_types = media_types_of(loaded) if "extract" in hooks else ()
        return attrs.evolve(info, priority=priority, hooks=hooks, media_types=media_types)

    def _configure(self, name: str, loaded: object) -> object:
        table = self.tables.setdefault(name, {})
        if isinstance(loaded, type):
            table.update(overrides(loaded, self._arguments, self._environ))
        settings = {key: value for key, value in table.items() if key != "priority"}
        if isinstance(loaded, type):
            return structure(loaded, settings, f"plugins.{name}", also=["priority"])
        if settings:
            raise ConfigError(
                f"unknown setting 'plugins.{name}.{next(iter(settings))}'. "
                "Only a plugin that is a class takes settings other than 'priority'."
            )
        return loaded

    def _register(self, info: PluginInfo, instance: object) -> Plugin:
        self._manager.register(instance, info.name)
        implementations = {
            caller.name: implementation
            for caller in self._manager.get_hookcallers(instance) or ()
            for implementation in caller.get_hookimpls()
            if implementation.plugin is instance
        }
        self._validate(implementations)
        info = attrs.evolve(
            info,
            hooks=tuple(hook for hook in self._hooks if hook in implementations),
            media_types=media_types_of(instance) if "extract" in implementations else (),
            takes=tuple(o for o in PLUGIN_OPTIONS if getattr(instance, f"takes_{o}", False)),
        )
        if reason := getattr(instance, "on_request", None):
            info = attrs.evolve(info, state="on request", reason=reason)
        return Plugin(info, instance, implementations)

    def _validate(self, implementations: Mapping[str, pluggy.HookImpl]) -> None:
        if not implementations:
            raise TypeError("it implements no hook; is @hookimpl missing?")
        for hook, implementation in implementations.items():
            if hook not in self._hooks and not implementation.optionalhook:
                raise TypeError(f"there is no hook {hook!r}. {nearest(hook, self._hooks)}")
            if implementation.wrapper or implementation.hookwrapper:
                raise TypeError(f"{hook} is a hook wrapper, which the chain does not call")
            is_async = inspect.iscoroutinefunction(implementation.function)
            if is_async and hook in self._hooks and hook not in hookspecs.ASYNC_HOOKS:
                raise TypeError(f"{hook} must be a plain function, not async")
