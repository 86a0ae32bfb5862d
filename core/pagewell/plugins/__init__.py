"""Finding, configuring and ordering plugins."""

from pagewell.plugins.plugin import Plugin, PluginInfo
from pagewell.plugins.registry import Registry
from pagewell.plugins.settings import setting

__all__ = ["Plugin", "PluginInfo", "Registry", "setting"]
