"""The user's settings: reading them, and checking them against what can be set."""

from pagewell.config.file import Config, ConfigSource, Limits, Network, load_config
from pagewell.config.structure import structure

__all__ = ["Config", "ConfigSource", "Limits", "Network", "load_config", "structure"]
