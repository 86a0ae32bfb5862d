"""Plugins that read content which is not HTML."""
