"""Finding, configuring and ordering plugins."""

from pagewell.plugins.plugin import Plugin, PluginInfo
from pagewell.plugins.registry import Registry, register_commands

__all__ = ["Plugin", "PluginInfo", "Registry", "register_commands"]
