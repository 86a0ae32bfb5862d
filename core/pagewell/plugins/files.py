"""Loads plugins from a Python file that is in no package."""

from __future__ import annotations

import hashlib
import sys
import threading
import traceback
from pathlib import Path
from types import ModuleType

from pagewell.errors import ConfigError
from pagewell.toolkit.text import decode

_loading = threading.RLock()


def plugins_in(path: Path) -> tuple[list[object], str]:
    """Return the file's public classes that have hooks, and its module if that has any.

    The second value is a digest of the file, which serves as their version.
    """
    try:
        source = decode(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"cannot read the plugin file {path}: {error.strerror}") from None
    version = hashlib.sha256(source.encode()).hexdigest()[:12]
    with _loading:
        module = _run(path, source, f"pagewell_file_{version}")
    classes = (
        value
        for name, value in vars(module).items()
        if isinstance(value, type) and value.__module__ == module.__name__ and name[0] != "_"
    )
    if not (plugins := [each for each in (module, *classes) if _has_hooks(each)]):
        raise ConfigError(f"the plugin file {path} implements no hook; is @hookimpl missing?")
    return list(plugins), version


def _run(path: Path, source: str, name: str) -> ModuleType:
    """Run the file once in a process, under a name that can shadow no real module."""
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
            cause = f"{type(error).__name__}: {error}"
            raise ConfigError(f"the plugin file {path}{''.join(lines[-1:])}: {cause}") from error
    return sys.modules[name]


def _has_hooks(plugin: object) -> bool:
    return any(hasattr(getattr(plugin, name, None), "pagewell_impl") for name in dir(plugin))
