"""Imports, configures and checks the plugins, or gives the reason why one cannot be used."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import attrs
import pluggy

from pagewell import hookspecs
from pagewell.config import Config, structure
from pagewell.config.settings import overrides
from pagewell.errors import ConfigError, NotConfigured, nearest
from pagewell.plugins.discovery import Source
from pagewell.plugins.mistakes import likely_mistakes
from pagewell.plugins.plugin import DEFAULT_PRIORITY, Plugin, PluginInfo, media_types_of
from pagewell.values import PLUGIN_OPTIONS

log = logging.getLogger("pagewell.plugins")


@attrs.define
class _Entry:
    """A plugin on its way in."""

    source: Source
    info: PluginInfo
    #: What the source gave, and then the instance that was made of it.
    plugin: Any = None
    implementations: Mapping[str, pluggy.HookImpl] = {}

    def note(self, **facts: Any) -> None:
        self.info = attrs.evolve(self.info, **facts)


class Loader:
    """Loads plugins one at a time, so that a broken one cannot take the others with it."""

    def __init__(self, config: Config, arguments: Mapping[str, Any], environ: Mapping[str, str]):
        self._config, self._arguments, self._environ = config, arguments, environ
        self._manager = pluggy.PluginManager("pagewell")
        self._manager.add_hookspecs(hookspecs)
        #: Each plugin's settings from all sources: enough to load it alike in another process.
        self.tables = {name: dict(table) for name, table in config.plugins.items()}
        #: The arguments of each hook, those that plugins declare included.
        self.hooks: dict[str, tuple[str, ...]] = {}

    def load(self, sources: Iterable[Source], *, commands: bool) -> list[Plugin]:
        """Return every plugin. One that cannot be called has no implementations."""
        entries = [_Entry(source, self._first_info(source, commands)) for source in sources]
        wanted = [entry for entry in entries if commands or not entry.source.is_command]
        # All hooks are declared before any is checked, so the order of loading does not matter.
        self._for_each(wanted, self._build)
        declared = {name: c.spec for name, c in vars(self._manager.hook).items() if name[0] != "_"}
        self.hooks = {name: declared[name].argnames for name in sorted(declared)}
        for entry in wanted:
            entry.note(hooks=tuple(hook for hook in self.hooks if hasattr(entry.plugin, hook)))
        self._for_each(wanted, self._register)
        return [Plugin(entry.info, entry.plugin, entry.implementations) for entry in entries]

    def _first_info(self, source: Source, commands: bool) -> PluginInfo:
        is_disabled = source.name in self._config.disable
        is_unread = source.is_command and not commands and not is_disabled
        return PluginInfo(
            name=source.name,
            state="disabled" if is_disabled else "active",
            reason="listed under disable in the config" if is_disabled else None,
            hooks=("register_commands",) if is_unread else (),
            distribution=source.distribution,
            version=source.version,
        )

    def _for_each(self, entries: list[_Entry], step: Callable[[_Entry], None]) -> None:
        for entry in (entry for entry in entries if entry.info.state == "active"):
            try:
                step(entry)
            except ConfigError:
                raise
            except NotConfigured as error:
                entry.note(state="unconfigured", reason=str(error))
            except (Exception, SystemExit) as error:
                reason = " ".join(f"{type(error).__name__}: {error}".split())
                log.warning("plugin %r is broken and is left out: %s", entry.info.name, reason)
                entry.note(state="broken", reason=reason)

    def _build(self, entry: _Entry) -> None:
        name, loaded = entry.info.name, entry.source.load()
        entry.plugin = loaded
        entry.note(
            priority=self._priority(name, loaded),
            media_types=media_types_of(loaded) if hasattr(loaded, "extract") else (),
        )
        if getattr(loaded, "opt_in", False) and name not in self._config.enable:
            entry.note(state="off", reason=f'turn it on with enable = ["{name}"] in the config')
            return
        entry.plugin = plugin = self._configure(name, loaded)
        declare = getattr(plugin, "add_hookspecs", None)
        if declare and hasattr(declare, "pagewell_impl") and (namespace := declare()):
            self._manager.add_hookspecs(namespace)

    def _priority(self, name: str, loaded: object) -> float:
        own = getattr(loaded, "priority", DEFAULT_PRIORITY)
        priority = self.tables.get(name, {}).get("priority", own)
        if isinstance(priority, bool) or not isinstance(priority, int | float):
            fault = TypeError if priority is own else ConfigError
            raise fault(f"plugins.{name}.priority must be a number")
        return priority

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

    def _register(self, entry: _Entry) -> None:
        name, plugin = entry.info.name, entry.plugin
        self._manager.register(plugin, name)
        found = {
            caller.name: implementation
            for caller in self._manager.get_hookcallers(plugin) or ()
            for implementation in caller.get_hookimpls()
            if implementation.plugin is plugin
        }
        self._validate(found, entry.source)
        entry.note(
            hooks=tuple(hook for hook in self.hooks if hook in found),
            media_types=media_types_of(plugin) if "extract" in found else (),
            takes=tuple(o for o in PLUGIN_OPTIONS if getattr(plugin, f"takes_{o}", False)),
            tryfirst=tuple(hook for hook in found if found[hook].tryfirst),
            trylast=tuple(hook for hook in found if found[hook].trylast),
            warnings=tuple(likely_mistakes(plugin, found, self.hooks)),
        )
        for warning in entry.info.warnings:
            log.warning("plugin %r: %s", name, warning)
        if reason := getattr(plugin, "on_request", None):
            entry.note(state="on request", reason=reason)
        entry.implementations = found

    def _validate(self, implementations: Mapping[str, pluggy.HookImpl], source: Source) -> None:
        if not implementations:
            raise TypeError("it implements no hook; is @hookimpl missing?")
        for hook, implementation in implementations.items():
            if hook not in self.hooks and not implementation.optionalhook:
                raise TypeError(f"there is no hook {hook!r}. {nearest(hook, self.hooks)}")
            if implementation.wrapper or implementation.hookwrapper:
                raise TypeError(f"{hook} is a hook wrapper, which the chain does not call")
            is_async = inspect.iscoroutinefunction(implementation.function)
            if is_async and hook in self.hooks and hook not in hookspecs.ASYNC_HOOKS:
                raise TypeError(f"{hook} must be a plain function, not async")
            if source.is_command and hook != "register_commands":
                group = "list the plugin in the entry-point group pagewell"
                log.warning("plugin %r: %s is never called; %s", source.name, hook, group)
