"""Plugins that choose the main content of an HTML page."""
