"""Plugins that judge the quality of an extraction."""
