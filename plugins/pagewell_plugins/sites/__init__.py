"""Plugins for single sites, where the general extractors fall short."""
