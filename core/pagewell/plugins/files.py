"""Loads plugins from a Python file that is in no package."""

from __future__ import annotations

import operator
import sys
import threading
import traceback
from pathlib import Path
from types import ModuleType

import attrs

from pagewell.errors import ConfigError
from pagewell.plugins.fingerprint import digest
from pagewell.toolkit.text import decode

_loading = threading.RLock()


@attrs.frozen
class PluginFile:
    """The file as it was read, so that every process runs the same code whatever is edited."""

    path: str
    source: str = attrs.field(repr=False)

    @classmethod
    def read(cls, path: Path) -> PluginFile:
        try:
            return cls(str(path), decode(path.read_bytes()))
        except OSError as error:
            raise ConfigError(f"cannot read the plugin file {path}: {error.strerror}") from None

    def plugins(self) -> list[object]:
        """Return the file's public classes that have hooks, and its module if that has any."""
        module = self._module()
        classes = (
            value
            for name, value in vars(module).items()
            if isinstance(value, type) and value.__module__ == module.__name__ and name[0] != "_"
        )
        if plugins := [each for each in (module, *classes) if _has_hooks(each)]:
            return list(plugins)
        raise ConfigError(f"the plugin file {self.path} implements no hook; is @hookimpl missing?")

    def find(self, qualified_name: str) -> object:
        return operator.attrgetter(qualified_name)(self._module())

    def _module(self) -> ModuleType:
        """Run the file once in a process, under a name that can shadow no real module."""
        name, path = f"pagewell_file_{digest(self.path, self.source)[:12]}", self.path
        with _loading:
            if name in sys.modules:
                return sys.modules[name]
            module = sys.modules[name] = ModuleType(name)
            vars(module).update(__file__=path, __plugin_file__=self)
            try:
                exec(compile(self.source, path, "exec", dont_inherit=True), vars(module))
            except (Exception, SystemExit) as error:
                del sys.modules[name]
                frames = traceback.extract_tb(error.__traceback__)
                lines = [f", line {frame.lineno}" for frame in frames if frame.filename == path]
                cause = f"{''.join(lines[-1:])}: {type(error).__name__}: {error}"
                raise ConfigError(f"the plugin file {path}{cause}") from error
            return module


def _has_hooks(plugin: object) -> bool:
    return any(hasattr(getattr(plugin, name, None), "pagewell_impl") for name in dir(plugin))
