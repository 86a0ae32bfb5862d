"""Plugins that find a page's metadata."""
