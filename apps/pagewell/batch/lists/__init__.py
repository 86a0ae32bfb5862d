"""Plugins that find the URLs in lists and in pages."""
